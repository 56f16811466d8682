//! Plain descriptions of shape, from the area, the box, the moments and the perimeter.

use std::f64::consts::PI;

use isles_core::Tally;

use super::axes::ellipse;
use super::crofton::{Crossings, perimeter};
use super::moments::Moments;
use crate::measures::accumulator::accumulator;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::totals::column;

pub static SHAPE: Measure = Measure {
    name: "shape",
    help: "The diameter of a disc or ball of its size, the share of its box that it fills, and in 2-D how long and how round it is",
    picture: &["equivalent_diameter", "extent", "eccentricity", "circularity"],
    volume: &["equivalent_diameter", "extent"],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Moments>(), accumulator::<Crossings>()],
    formula: Formula::Merged(|facts| {
        let size_of = facts.size_of();
        let sizes = facts.list::<Tally>().iter().enumerate().map(|(at, one)| size_of(at, one.area));
        let diameters = column(sizes.map(|size| {
            if facts.grid.volume { (6.0 * size / PI).cbrt() } else { (4.0 * size / PI).sqrt() }
        }))?;
        let extents = facts.tally_column(|tally| {
            let sides = (0..3).map(|axis| f64::from(tally.stop[axis] - tally.start[axis]));
            tally.area as f64 / sides.product::<f64>()
        })?;
        if facts.grid.volume {
            return Ok(vec![diameters, extents]);
        }
        let eccentricities = facts.column(|tally, moments: &Moments| {
            let [major, minor, _] = ellipse(moments.covariances(tally, facts.shape_at(tally)));
            if tally.area == 1 { 0.0 } else { (1.0 - (minor / major).powi(2)).sqrt() }
        })?;
        let perimeter = perimeter(facts, facts.pixel_shape);
        // The estimate of a small region's perimeter can fall short of a circle's.
        let circularities = facts.column(|tally, crossings: &Crossings| {
            let area = tally.area as f64 * facts.shape_at(tally).iter().product::<f64>();
            (4.0 * PI * area / perimeter(tally, crossings).powi(2)).min(1.0)
        })?;
        Ok(vec![diameters, extents, eccentricities, circularities])
    }),
};
