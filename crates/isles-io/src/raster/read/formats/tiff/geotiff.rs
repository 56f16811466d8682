//! The geometry in the fields of a page: GeoTIFF's georeferencing, or else the resolution.

use super::directory::Directory;
use super::geo_keys::GeoKeys;
use crate::raster::Result;
use crate::raster::geometry::{Basis, Geometry, Transform};
use crate::raster::tags::{self, geo_key};
use crate::raster::unit::{Scale, Unit};

/// The raster type in which coordinates are those of the centres of pixels.
const PIXEL_IS_POINT: u64 = 2;

pub fn geometry(directory: &Directory) -> Result<Geometry> {
    let keys = GeoKeys::of(directory);
    let mut geometry = match (transform(directory)?, resolution(directory)?) {
        (Some(transform), _) if keys.number(geo_key::RASTER_TYPE) == Some(PIXEL_IS_POINT) => {
            Geometry::new(Basis::Map, transform.counted_from_centre(), keys.scale())
        }
        (Some(transform), _) => Geometry::new(Basis::Map, transform, keys.scale()),
        // A world file may give the transform.
        _ if directory.has(tags::GEO_KEYS) => {
            Geometry { scale: keys.scale(), ..Geometry::default() }
        }
        // Without a unit, equal resolutions only say that pixels are square.
        (_, None | Some(([1.0, 1.0], Scale::Unnamed))) => Geometry::default(),
        (_, Some((resolution, scale))) => Geometry::of_resolution(resolution, scale),
    };
    if let Some(crs) = keys.crs() {
        geometry.set_crs(crs);
    }
    Ok(geometry)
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

/// The pixels to a unit across and down, and that unit.
pub fn resolution(directory: &Directory) -> Result<Option<([f64; 2], Scale)>> {
    let read = |tag| -> Result<Option<f64>> {
        Ok(directory.reals(tag)?.first().copied().filter(|dots| dots.is_normal() && *dots > 0.0))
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
