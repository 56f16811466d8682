//! What the attributes of an array say about its values, by the CF conventions that xarray and
//! GDAL follow.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::node::Node;
use crate::raster::meaning::Scaling;
use crate::raster::{Error, Header, Number, Result};
use crate::text::quoted;

/// Gives `header` the scale, the offset and the no-data value of `array`.
pub fn describe(array: &Node, is_image: bool, header: &mut Header) -> Result<()> {
    let attribute = |name: &str| match &array.attributes[name] {
        Value::Null => Ok(None),
        value => number(value)
            .map(Some)
            .ok_or_else(|| Error::damaged(format!("its {name} {} is no number", quoted(value)))),
    };
    let scale = attribute("scale_factor")?.map(Number::to_f64);
    let offset = attribute("add_offset")?.map(Number::to_f64);
    let scaling = Scaling::new(scale, offset, array.attributes["units"].as_str());
    header.scaling = scaling.filter(Scaling::changes_values);

    // GDAL keeps its no-data value as the fill value, and so does xarray in version 2. Others that
    // name their axes in xarray's way fill with 0, but have no scale.
    let is_mapped =
        ["_ARRAY_DIMENSIONS", "_CRS"].iter().any(|&key| !array.attributes[key].is_null());
    let fill = number(&array.description["fill_value"]).filter(|fill| {
        is_mapped && !is_image && (fill.to_f64() != 0.0 || header.scaling.is_some())
    });
    let marks = [attribute("_FillValue")?.or(fill), attribute("missing_value")?];
    header.no_data = match marks.map(|mark| mark.filter(|mark| !mark.to_f64().is_nan())) {
        [Some(one), Some(other)] if one.to_f64() != other.to_f64() => {
            let both = format!("an array with two no-data values, {one} and {other},");
            return Err(Error::unsupported(both));
        }
        [one, other] => one.or(other),
    };
    Ok(())
}

/// A number, perhaps quoted or alone in a list. xarray writes a float as its bytes in base64.
pub fn number(value: &Value) -> Option<Number> {
    match value {
        Value::Bool(truth) => Some(Number::Integer((*truth).into())),
        Value::Number(number) => number.to_string().parse().ok(),
        Value::String(text) => text.parse().ok().or_else(|| {
            let bytes = BASE64_STANDARD.decode(text).ok()?.try_into().ok()?;
            Some(Number::Float(f64::from_le_bytes(bytes)))
        }),
        Value::Array(list) if list.len() == 1 => number(&list[0]),
        _ => None,
    }
}
