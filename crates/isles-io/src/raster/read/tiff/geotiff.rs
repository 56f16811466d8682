//! The geometry in the fields of a page: GeoTIFF's georeferencing, or else the resolution.

use super::directory::Directory;
use crate::raster::Result;
use crate::raster::geometry::{Basis, Geometry, Transform};
use crate::raster::tags::{self, geo_key};
use crate::raster::unit::{Scale, Unit};

/// The raster type in which coordinates are those of the centres of cells.
const PIXEL_IS_POINT: u64 = 2;

/// From this code on, a coordinate system is the file's own.
const USER_DEFINED: u64 = 32767;

pub fn geometry(directory: &Directory) -> Result<Geometry> {
    // Metadata that makes no sense is no reason to refuse the cells.
    let keys = directory.numbers(tags::GEO_KEYS).unwrap_or_default();
    // A key is its number, the field that has its value or 0, a count, and the value.
    let key = |key| {
        let mut entries = keys.as_chunks::<4>().0.iter().skip(1);
        entries.find(|entry| entry[..2] == [key, 0]).map(|entry| entry[3])
    };
    let is_geographic = match key(geo_key::MODEL) {
        Some(model) => model == geo_key::GEOGRAPHIC,
        None => key(geo_key::GEOGRAPHIC_CODE).is_some() && key(geo_key::PROJECTED_CODE).is_none(),
    };
    let code = key(if is_geographic { geo_key::GEOGRAPHIC_CODE } else { geo_key::PROJECTED_CODE });
    let epsg = code.filter(|code| (1..USER_DEFINED).contains(code)).map(|code| code as u32);
    let scale = match (key(geo_key::LINEAR_UNIT), epsg) {
        _ if is_geographic => Scale::Other("degrees".into()),
        // Web Mercator and the UTM zones, for files that leave the unit to the code.
        (Some(9001), _) | (None, Some(3857 | 32601..=32760)) => Scale::of(Unit::Metre),
        (Some(9002..=9006), _) => Scale::of(Unit::Foot),
        (Some(9036), _) => Scale::named("km"),
        _ => Scale::Unnamed,
    };
    Ok(match (transform(directory)?, resolution(directory)?) {
        (Some(mut transform), _) => {
            if key(geo_key::RASTER_TYPE) == Some(PIXEL_IS_POINT) {
                transform = transform.counted_from_centre();
            }
            Geometry { epsg, ..Geometry::new(Basis::Map, transform, scale) }
        }
        _ if !keys.is_empty() => Geometry { epsg, scale, ..Geometry::default() },
        // Without a unit, equal resolutions only say that cells are square.
        (_, None | Some(([1.0, 1.0], Scale::Unnamed))) => Geometry::default(),
        (_, Some((resolution, scale))) => Geometry::of_resolution(resolution, scale),
    })
}

fn transform(directory: &Directory) -> Result<Option<Transform>> {
    let (scale, tie) = (directory.reals(tags::PIXEL_SCALE)?, directory.reals(tags::TIE_POINTS)?);
    if let (&[width, height, ..], &[col, row, _, x, y, ..]) = (&scale[..], &tie[..])
        && width != 0.0
    {
        // Like GDAL, this takes north to be up whatever the sign of the height.
        let height = height.abs();
        let (x, y) = (x - col * width, y + row * height);
        return Ok(Some(Transform::flat([width, 0.0, x], [0.0, -height, y])));
    }
    Ok(match directory.reals(tags::TRANSFORMATION)?[..] {
        [x_col, x_row, _, x, y_col, y_row, _, y, ..] => {
            Some(Transform::flat([x_col, x_row, x], [y_col, y_row, y]))
        }
        _ => None,
    })
}

/// The cells to a unit across and down, and that unit.
pub fn resolution(directory: &Directory) -> Result<Option<([f64; 2], Scale)>> {
    let read = |tag| -> Result<Option<f64>> {
        Ok(directory.reals(tag)?.first().copied().filter(|cells| cells.is_normal() && *cells > 0.0))
    };
    let scale = match directory.number(tags::RESOLUTION_UNIT).ok().flatten() {
        None | Some(2) => Scale::of(Unit::Inch),
        Some(3) => Scale::of(Unit::Centimetre),
        // These two are an extension that tifffile writes.
        Some(4) => Scale::of(Unit::Millimetre),
        Some(5) => Scale::of(Unit::Micrometre),
        Some(_) => Scale::Unnamed,
    };
    let across = read(tags::X_RESOLUTION)?;
    Ok(across.zip(read(tags::Y_RESOLUTION)?.or(across)).map(|(x, y)| ([x, y], scale)))
}
