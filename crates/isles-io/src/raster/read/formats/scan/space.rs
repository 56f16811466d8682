//! The place of a scan's pixels, from its own coordinates to NIfTI's.

use crate::raster::geometry::{Basis, Geometry, Placement, Transform};
use crate::raster::unit::Scale;

/// The signs that take x, y and z from left, posterior and superior to right, anterior and superior.
pub const LPS: [f64; 3] = [-1.0, -1.0, 1.0];

/// The first three of any number of coordinates.
pub fn vector(coordinates: &[f64]) -> [f64; 3] {
    [0, 1, 2].map(|axis| coordinates.get(axis).copied().unwrap_or(0.0))
}

/// Pixels that have these `steps` along their axes, and the first one's centre at `origin`.
pub fn placed(steps: &[[f64; 3]], origin: [f64; 3], signs: [f64; 3], scale: Scale) -> Geometry {
    let (i, j) = match *steps {
        [i, j, ..] => (i, j),
        _ => return sized(&Vec::from_iter(steps.iter().map(|step| length(*step))), scale),
    };
    let normal = [(1, 2), (2, 0), (0, 1)].map(|(a, b)| i[a] * j[b] - i[b] * j[a]);
    let k = steps.get(2).copied().unwrap_or(normal.map(|part| part / length(normal)));
    // Adding 0 turns -0 into 0.
    let rows = [0, 1, 2].map(|n| [i[n], j[n], k[n], origin[n]].map(|part| signs[n] * part + 0.0));
    let geometry = Geometry::new(Basis::Specimen, Transform(rows).starting_at([-0.5; 3]), scale);
    geometry.with_depth(steps.len() > 2).placed(Placement::Patient)
}

/// Pixels that have only a size along each axis. NaN is one that is unknown.
pub fn sized(sides: &[f64], scale: Scale) -> Geometry {
    let depth = sides.get(2).copied().filter(|depth| depth.is_normal());
    let side = |axis: usize| sides.get(axis).copied().unwrap_or(1.0);
    let affine = Transform::upright([side(0), side(1), depth.unwrap_or(1.0)], [0.0; 3]);
    let geometry = Geometry::new(Basis::Specimen, affine.starting_at([-0.5; 3]), scale);
    geometry.with_depth(depth.is_some())
}

fn length([x, y, z]: [f64; 3]) -> f64 {
    x.hypot(y).hypot(z)
}
