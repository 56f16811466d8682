//! The true sizes of the pixels of a map whose rows run along parallels, such as one in degrees.
//!
//! A pixel is the part of an ellipsoid between two parallels and two meridians, so all pixels of a row
//! are alike. Its area, and the lengths of its edges, are then tables by row.

use std::sync::{Arc, OnceLock};

use geographiclib_rs::{Geodesic, InverseGeodesic};
use isles_core::{Frame, Run};

use crate::lists::collect;
use crate::{Error, Regions, Result};

/// The share by which sides may differ across a map while one size still serves for distances.
const MOST_UNEVENNESS: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub struct Graticule(Arc<Rows>);

#[derive(Debug, PartialEq)]
struct Rows {
    /// The semi-major axis, and the flattening.
    ellipsoid: [f64; 2],
    /// The radians of longitude that a column spans, and the latitude of each line between rows.
    width: f64,
    latitudes: Vec<f64>,
    /// The area of a pixel of each row, and its width at its middle.
    areas: Vec<f64>,
    widths: Vec<f64>,
    edges: OnceLock<Result<Edges>>,
}

/// The lengths of the edges of pixels.
#[derive(Debug, PartialEq)]
pub struct Edges {
    /// Those along each line between rows, of which there is one more than rows.
    pub level: Vec<f64>,
    /// Those across each row.
    pub upright: Vec<f64>,
}

impl Graticule {
    /// Lengths are in the unit of the `ellipsoid`'s radius. There is at least one row, and `latitude`
    /// counts rows from the outer edge of the first.
    pub fn new(
        ellipsoid: [f64; 2],
        width: f64,
        rows: usize,
        latitude: impl Fn(f64) -> f64,
    ) -> Result<Self> {
        let latitudes = collect((0..rows + 1).map(|line| latitude(line as f64)))?;
        let zones = || latitudes.windows(2).map(|zone| [zone[0], zone[1]]);
        let areas = collect(zones().map(|zone| width * zone_area(ellipsoid, zone)))?;
        let widths =
            collect(zones().map(|[one, other]| width * parallel(ellipsoid, (one + other) / 2.0)))?;
        Ok(Self(Arc::new(Rows {
            ellipsoid,
            width,
            latitudes,
            areas,
            widths,
            edges: OnceLock::new(),
        })))
    }

    /// The area of a pixel of each row.
    pub fn areas(&self) -> &[f64] {
        &self.0.areas
    }

    /// Refuses pixels that lie beyond the map's rows.
    pub fn require_rows(&self, rows: usize) -> Result<()> {
        let expected = "within the rows of its map";
        if rows <= self.areas().len() {
            Ok(())
        } else {
            Err(Error::Value { name: "a block", expected })
        }
    }

    /// They are worked out only for the few measures that need them.
    pub fn edges(&self) -> Result<&Edges> {
        let Rows { ellipsoid, width, ref latitudes, ref edges, .. } = *self.0;
        let work_out = || {
            let geodesic = Geodesic::new(ellipsoid[0], ellipsoid[1]);
            let degrees = |latitude: f64| latitude.to_degrees().clamp(-90.0, 90.0);
            let meridian = |zone: &[f64]| -> f64 {
                geodesic.inverse(degrees(zone[0]), 0.0, degrees(zone[1]), 0.0)
            };
            Ok(Edges {
                level: collect(
                    latitudes.iter().map(|&latitude| width * parallel(ellipsoid, latitude)),
                )?,
                upright: collect(latitudes.windows(2).map(meridian))?,
            })
        };
        edges.get_or_init(work_out).as_ref().map_err(Error::clone)
    }

    /// The sides of a pixel whose centre lies at this row, along the engine's three axes.
    #[inline]
    pub fn sides(&self, row: f64) -> [f64; 3] {
        let last = self.areas().len() - 1;
        let before = (row as usize).min(last);
        let between = |list: &[f64]| {
            list[before] + (row - before as f64) * (list[last.min(before + 1)] - list[before])
        };
        let width = between(&self.0.widths);
        [1.0, between(self.areas()) / width, width]
    }

    /// Whether the sides of its pixels differ too much across the map for one size to stand for all.
    pub fn is_uneven(&self) -> bool {
        [1, 2].into_iter().any(|axis| {
            let sides = || (0..self.areas().len()).map(|row| self.sides(row as f64)[axis]);
            sides().fold(0.0, f64::max)
                > sides().fold(f64::INFINITY, f64::min) * (1.0 + MOST_UNEVENNESS)
        })
    }

    /// The area of a run of a block that begins at the row `top`.
    #[inline]
    pub fn area_of(&self, frame: Frame, top: usize, run: Run) -> f64 {
        if frame.run_axis() == 2 {
            return self.areas()[top + run.start[1]] * run.len as f64;
        }
        self.areas()[top + frame.turn(run.start)[1]..][..run.len].iter().sum()
    }
}

impl Regions {
    /// The true area of each region of a block that begins at the row `top` of a map.
    pub(crate) fn true_areas(&self, graticule: &Graticule, top: usize) -> Result<Vec<f64>> {
        graticule.require_rows(top + self.shape.sides[1])?;
        let frame = self.labelling.frame();
        let add = |areas: &mut [f64], runs: &[Run]| {
            runs.iter().for_each(|&run| areas[run.label] += graticule.area_of(frame, top, run));
        };
        Ok(self.labelling.accumulate(&add, |ours, theirs| *ours += theirs)?)
    }
}

/// The radius of a parallel.
fn parallel([radius, flattening]: [f64; 2], latitude: f64) -> f64 {
    let (sine, cosine) = latitude.sin_cos();
    radius * cosine / (1.0 - flattening * (2.0 - flattening) * sine * sine).sqrt()
}

/// The area between two parallels, for each radian of longitude.
///
/// It is the difference of the areas from the equator to each, rearranged so that no digits cancel in a
/// narrow zone. A geodesic polygon would not do, since its sides leave the parallels.
fn zone_area([radius, flattening]: [f64; 2], [one, other]: [f64; 2]) -> f64 {
    let rise = (2.0 * ((one + other) / 2.0).cos() * ((other - one) / 2.0).sin()).abs();
    let (squared, [one, other]) = (flattening * (2.0 - flattening), [one.sin(), other.sin()]);
    if squared == 0.0 {
        return radius * radius * rise;
    }
    let (eccentricity, both) = (squared.sqrt(), squared * one * other);
    let rational =
        rise * (1.0 + both) / ((1.0 - squared * one * one) * (1.0 - squared * other * other));
    let logarithmic = (eccentricity * rise / (1.0 - both)).atanh() / eccentricity;
    radius * radius * (1.0 - squared) / 2.0 * (rational + logarithmic)
}
