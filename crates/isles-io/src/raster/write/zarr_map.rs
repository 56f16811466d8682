//! A map in Zarr, as xarray and GDAL write one: a group of the pixels, the coordinates of their
//! centres, and the coordinate system.

use serde_json::{Value, json};

use super::zarr::AddFile;
use crate::raster::{Geometry, Header, Result};

/// The arrays of such a group. The first has the pixels.
pub const ARRAYS: [&str; 4] = ["data", "y", "x", "spatial_ref"];

/// The group's attribute `source`, by which isles knows what it may replace.
pub const SOURCE: &str = "isles";

/// The name, the first centre and the step of the axes down and across, if coordinates can say them.
pub fn axes(header: &Header) -> Option<[(&'static str, f64, f64); 2]> {
    let Geometry { affine, crs, .. } = &header.geometry;
    let has_steps = header.shape.iter().rev().take(2).all(|&side| side > 1);
    let is_named = crs.as_ref().is_none_or(|crs| crs.definition().is_some());
    match affine.starting_at([0.5; 3]).0 {
        _ if !header.geometry.is_georeferenced() || !has_steps || !is_named => None,
        [[across, 0.0, _, x], [0.0, down, _, y], _] => Some([("y", y, down), ("x", x, across)]),
        [[0.0, down, _, x], [across, 0.0, _, y], _] => Some([("x", x, down), ("y", y, across)]),
        _ => None,
    }
}

/// Writes all but the array of the pixels, and gives the attributes of that.
pub fn write(add: &mut AddFile<'_>, header: &Header) -> Result<Value> {
    let group = json!({"zarr_format": 3, "node_type": "group", "attributes": {"source": SOURCE}});
    add("zarr.json", format!("{group:#}").as_bytes())?;
    let sides = &header.shape[header.shape.len() - 2..];
    for ((name, first, step), &side) in axes(header).into_iter().flatten().zip(sides) {
        let array = floats(&[side], &[name], &json!({"axis": name.to_uppercase()}));
        add(&format!("{name}/zarr.json"), array.as_bytes())?;
        let centres = (0..side).flat_map(|index| (first + step * index as f64).to_le_bytes());
        add(&format!("{name}/c/0"), &Vec::from_iter(centres))?;
    }
    let Some(crs) = &header.geometry.crs else { return Ok(json!({})) };
    let (name, wkt) = (ARRAYS[3], crs.old_wkt().or_else(|| crs.definition()));
    let wkt = crs.wkt().map(String::from).or(wkt);
    add(&format!("{name}/zarr.json"), floats(&[], &[], &json!({"crs_wkt": wkt})).as_bytes())?;
    let own = match crs.epsg() {
        Some(code) => json!({"url": format!("http://www.opengis.net/def/crs/EPSG/0/{code}")}),
        None => json!({"wkt": wkt}),
    };
    Ok(json!({"_CRS": own, "grid_mapping": name, "coordinates": name}))
}

/// The description of an array of floats in one chunk.
fn floats(shape: &[usize], names: &[&str], attributes: &Value) -> String {
    let array = json!({
        "zarr_format": 3,
        "node_type": "array",
        "shape": shape,
        "dimension_names": names,
        "attributes": attributes,
        "data_type": "float64",
        "fill_value": "NaN",
        "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": shape}},
        "chunk_key_encoding": {"name": "default", "configuration": {"separator": "/"}},
        "codecs": [{"name": "bytes", "configuration": {"endian": "little"}}],
    });
    format!("{array:#}")
}
