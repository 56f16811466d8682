//! Which pixel of a second grid lies at the centre of each pixel of a first.

use super::Placement;
use crate::raster::{Error, Header, Result};

/// A centre that lies on an edge belongs to the later pixel, as in GDAL, even if rounding has put it so
/// many pixels before that.
const NUDGE: f64 = 1e-8;

/// The share by which the sides of two fields of view may differ, since files round their spacings.
const MOST_ROUNDING: f64 = 1e-3;

/// The way from a first grid's pixels to a second's. Axes are in the order column, row, plane.
pub struct Sampling {
    /// Each of the second's indices, as factors of the first's indices and of 1.
    map: [[f64; 4]; 3],
    /// The sides of the first grid, and of the second.
    pub sides: [[usize; 3]; 2],
    /// The second's columns in a full circle of longitude, if it is a map in degrees.
    circle: Option<f64>,
}

impl Sampling {
    pub fn of(second: &Header, first: &Header) -> Result<Self> {
        let (ours, theirs) = (&second.geometry, &first.geometry);
        let sides = [first, second]
            .map(|header| [0, 1, 2].map(|axis| *header.shape.iter().rev().nth(axis).unwrap_or(&1)));
        let unfit =
            |cause: &str| Error::unfit(format!("it cannot be sampled on the input: {cause}"));
        if let (Some(ours), Some(theirs)) = (&ours.crs, &theirs.crs)
            && !ours.is_same(theirs)
        {
            return Err(unfit(&format!(
                "its coordinate system is {ours}, and the input's is {theirs}; reproject it"
            )));
        }
        let to_second = theirs.scale.convert(1.0, &ours.scale).unwrap_or(1.0);
        let (mut from, mut to) = (theirs.affine.scaled(to_second), ours.affine);
        let is_flat = first.shape.len() == 2
            && [ours, theirs].iter().any(|it| it.placement == Placement::ImageJ);
        if !(ours.has_depth && theirs.has_depth) || is_flat {
            if sides[0][2] != sides[1][2] {
                return Err(unfit(
                    "their planes differ in number, and one does not say where they lie",
                ));
            }
            for map in [&mut from, &mut to] {
                (map.0[0][2], map.0[1][2], map.0[2]) = (0.0, 0.0, [0.0, 0.0, 1.0, 0.0]);
            }
        }
        if !ours.shares_places_with(theirs) {
            // Without places, only one field of view at two resolutions is beyond doubt.
            let ratio = |axis: usize| sides[1][axis] as f64 / sides[0][axis] as f64;
            let fits =
                |axis| (to.step(axis) * ratio(axis) / from.step(axis) - 1.0).abs() < MOST_ROUNDING;
            if !(ours.is_calibrated() && theirs.is_calibrated() && (0..3).all(fits)) {
                return Err(unfit("that needs two files that say where their pixels lie"));
            }
            let map = super::Transform::upright([0, 1, 2].map(ratio), [0.0; 3]).0;
            return Ok(Self { map, sides, circle: None });
        }
        let map = from.in_indices_of(&to).ok_or_else(|| unfit("its pixels have no area"))?;
        let is_upright = to.0[0][1] == 0.0 && to.0[1][0] == 0.0;
        let circle = ours.crs.as_ref().and_then(|crs| crs.full_circle()).filter(|_| is_upright);
        Ok(Self { map, sides, circle: circle.map(|circle| circle / to.step(0)) })
    }

    /// Whether each of the first's rows lies in one of the second's, which is no earlier than the last.
    pub fn follows_rows(&self) -> bool {
        let is_plain =
            |axis: usize| (0..3).all(|other| other == axis || self.map[axis][other] == 0.0);
        self.sides[0][2] == 1 && (0..3).all(is_plain) && self.map[1][1] > 0.0
    }

    /// The second's index along `axis` at the centre of a pixel of the first, unless that is outside.
    #[inline]
    pub fn index(&self, axis: usize, pixel: [usize; 3]) -> Option<usize> {
        let line = self.map[axis];
        let moved = (0..3).map(|other| line[other] * (pixel[other] as f64 + 0.5)).sum::<f64>();
        let (mut place, inside) = (line[3] + moved + NUDGE, 0.0..self.sides[1][axis] as f64);
        if let Some(circle) = self.circle.filter(|_| axis == 0 && !inside.contains(&place)) {
            place = place.rem_euclid(circle);
        }
        inside.contains(&place).then_some(place as usize)
    }
}
