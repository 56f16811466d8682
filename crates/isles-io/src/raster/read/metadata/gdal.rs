//! What GDAL records about a band, in the words that it uses in TIFF and in sidecars.

use super::xml;
use crate::raster::meaning::Scaling;
use crate::raster::memory::Limit;
use crate::raster::{Error, Number, Result, SampleType};
use crate::text::quoted;

/// The no-data value in `text`, for pixels of the type `sample`.
pub fn no_data(text: &str, sample: SampleType) -> Result<Option<Number>> {
    let plain = text.trim().replace(',', ".").to_ascii_lowercase();
    let sign = if plain.starts_with('-') { -1.0 } else { 1.0 };
    // Microsoft's C library prints `-1.#INF`, `1.#QNAN`, `-1.#IND` and `-nan(ind)`.
    let number = match plain.trim_start_matches(['-', '+']) {
        "" if plain.is_empty() => return Ok(None),
        rest if ["1.#inf", "inf"].iter().any(|start| rest.starts_with(start)) => {
            return Ok(Some(Number::Float(sign * f64::INFINITY)));
        }
        rest if ["1.#", "nan"].iter().any(|start| rest.starts_with(start)) => {
            Number::Float(f64::NAN)
        }
        _ => plain.parse().map_err(|_| {
            Error::damaged(format!("its no-data value {} is no number", quoted(text)))
        })?,
    };
    let extreme = if sample == SampleType::F32 { f32::MAX.into() } else { f64::MAX };
    Ok(Some(match sample.kind() {
        // Rounding its digits can take the extreme float out of range.
        'f' if number.to_f64().abs() > extreme => Number::Float(sign * extreme),
        'f' => number,
        _ => number.to_integer().map_or(number, Number::Integer),
    }))
}

/// The items of a TIFF's `GDALMetadata` that have a role: their band, role and text.
#[derive(Default)]
pub struct BandItems(Vec<(usize, String, String)>);

impl BandItems {
    pub fn parse(text: &str, limit: Limit) -> Self {
        let Some(document) = xml::parse(text, limit) else {
            return Self::default();
        };
        let items = xml::children(document.root_element(), "Item").filter_map(|item| {
            // GDAL escapes the text once more than XML asks.
            let escapes = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
            let unescape = |text: String, (from, to)| text.replace::<&str>(from, to);
            let text = escapes.into_iter().fold(item.text()?.into(), unescape);
            Some((xml::attribute(item, "sample")?, item.attribute("role")?.into(), text))
        });
        Self(items.collect())
    }

    pub fn scaling(&self, band: usize) -> Option<Scaling> {
        let text = |role: &str| {
            self.0.iter().find(|item| (item.0, &*item.1) == (band, role)).map(|item| &*item.2)
        };
        let number = |role| text(role)?.trim().parse().ok();
        Scaling::new(number("scale"), number("offset"), text("unittype"))
    }

    pub fn names(&self, bands: usize) -> Vec<String> {
        let mut names = Vec::new();
        for (band, role, text) in &self.0 {
            if role == "description" && *band < bands {
                names.resize(names.len().max(band + 1), String::new());
                names[*band].clone_from(text);
            }
        }
        names
    }
}
