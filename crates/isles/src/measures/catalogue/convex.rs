//! The pixels within a region's convex outline, as scikit-image's `convex_hull_image` has them.

use isles_core::{Pace, Tally};

use super::hull::Hull;
use crate::lists::with_capacity;
use crate::measures::accumulator::accumulator;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::totals::column;

pub static CONVEX: Measure = Measure {
    name: "convex",
    help: "The area of the pixels within its convex hull, and the share of them that it fills",
    picture: &["convex_area", "solidity"],
    volume: &[],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Hull>()],
    formula: Formula::Merged(|facts| {
        let (mut outline, mut rows) = (Hull::default(), Vec::new());
        let (mut areas, mut pace) = (with_capacity(facts.list::<Hull>().len())?, Pace::default());
        for hull in facts.list::<Hull>() {
            hull.outline(&mut outline)?;
            outline.covered_rows(&mut rows)?;
            pace.steps(rows.len());
            areas
                .push(rows.iter().map(|(_, [left, right])| (right - left + 1) as u64).sum::<u64>());
        }
        let regions = facts.list::<Tally>().iter().zip(&areas);
        let solidities = column(regions.map(|(tally, &pixels)| tally.area as f64 / pixels as f64))?;
        Ok(vec![facts.areas(areas.into_iter())?, solidities])
    }),
};
