//! The place of an array on a map, as GDAL and xarray keep it: in arrays beside it.
//!
//! Those that are named after its axes hold the coordinates of the centres of its pixels. The
//! coordinate system is in its attribute `_CRS`, or in the array that its `grid_mapping` names.

use std::path::Path;

use serde_json::Value;

use super::array::Array;
use super::block;
use super::node::{Node, items};
use super::store::Store;
use crate::raster::geometry::{Basis, Crs, Geometry, Transform};
use crate::raster::read::decoding::rows;
use crate::raster::unit::Scale;
use crate::raster::{Error, Header, Result, Sample, Samples};
use crate::with_samples;

/// The steps by which a coordinate may miss its even place, since it may have only 32 bits.
const MOST_UNEVENNESS: f64 = 0.1;

/// Gives `header` the geometry of an array that is a map. `space` are the array's axes of space.
pub fn describe(store: &Store, node: &Node, space: &[usize], header: &mut Header) -> Result<()> {
    let names =
        node.description.get("dimension_names").or(node.attributes.get("_ARRAY_DIMENSIONS"));
    let name = |axis: usize| names.map(items)?.get(axis)?.as_str();
    let Some((down, across)) = name(space[space.len() - 2]).zip(name(space[space.len() - 1]))
    else {
        return Ok(());
    };
    let group = store.parents(&node.key).into_iter().next().map(|(group, _)| group);
    let is_latitude = |name: &str| ["lat", "latitude"].contains(&&*name.to_lowercase());
    let in_degrees = is_latitude(down) || is_latitude(across);
    let crs = crs(group.as_ref(), node)?;
    let is_declared = crs.is_some() || in_degrees || (down, across) == ("Y", "X");
    if !is_declared && !["yx", "xy"].contains(&&*format!("{down}{across}").to_lowercase()) {
        return Ok(());
    }
    let axis = |name, back: usize| match &group {
        Some(group) => match coordinates(group, name, header.shape[header.shape.len() - back]) {
            // The coordinates of any array may be no numbers, but names or dates.
            Err(Error::Unsupported(..)) if !is_declared => Ok(None),
            found => found,
        },
        None => Ok(None),
    };
    let (Some([top, height]), Some([left, width])) = (axis(down, 2)?, axis(across, 1)?) else {
        if crs.is_some() {
            header
                .warnings
                .push("it has no evenly spaced coordinates, so it is read as no map".into());
        }
        return Ok(());
    };
    if !is_declared && [top, height, left, width] == [0.0, 1.0, 0.0, 1.0] {
        // A plain index is no place.
        return Ok(());
    }
    let (by_col, by_row) = ([width, 0.0, left], [0.0, height, top]);
    let is_swapped = is_latitude(across) || across.eq_ignore_ascii_case("y");
    let affine =
        if is_swapped { Transform::flat(by_row, by_col) } else { Transform::flat(by_col, by_row) };
    header.geometry = Geometry::new(Basis::Map, affine.counted_from_centre(), Scale::Unnamed);
    if let Some(crs) = crs.or_else(|| in_degrees.then(|| Crs::of_epsg(4326))) {
        header.geometry.set_crs(crs);
    }
    Ok(())
}

fn crs(group: Option<&Store>, node: &Node) -> Result<Option<Crs>> {
    let own = &node.attributes["_CRS"];
    let mut mapping = Value::Null;
    // This is rioxarray's name for it, which it may list only among the `coordinates`.
    let name = node.attributes["grid_mapping"].as_str().unwrap_or("spatial_ref");
    if let Some(group) = group
        && let Some(array) = Node::at(group, Path::new(name))?
    {
        mapping = array.attributes;
    }
    let texts = [&own["url"], &own["wkt"], &mapping["crs_wkt"], &mapping["spatial_ref"]];
    let mut texts = texts.into_iter().filter_map(Value::as_str).peekable();
    let is_named = texts.peek().is_some();
    match texts.find_map(Crs::of_text) {
        None if is_named => Err(Error::damaged("its coordinate system cannot be read")),
        crs => Ok(crs),
    }
}

/// The first of the `count` numbers in the array `name` and their step, if that is even.
fn coordinates(group: &Store, name: &str, count: usize) -> Result<Option<[f64; 2]>> {
    let Some(node) = Node::at(group, Path::new(name))?.filter(|node| node.is_array) else {
        return Ok(None);
    };
    let array = Array::new(group.clone(), &node)?;
    if array.shape != [count] || count < 2 {
        return Ok(None);
    }
    let stored = block::read(&array, std::slice::from_ref(&(0..count)), &[0], 1)?;
    let mut samples = Samples::default();
    samples.reset(array.packing.sample, count, group.limit)?;
    let stored = rows::from_reader(std::io::Cursor::new(stored));
    array.packing.unpack(stored, 1, group.limit)(samples.bytes_mut())?;
    Ok(with_samples!(&samples, numbers => {
        let first = numbers[0].to_f64();
        let step = (numbers[count - 1].to_f64() - first) / (count - 1) as f64;
        let is_even = numbers.iter().enumerate().all(|(index, number)| {
            ((number.to_f64() - first) / step - index as f64).abs() <= MOST_UNEVENNESS
        });
        is_even.then_some([first, step])
    }))
}
