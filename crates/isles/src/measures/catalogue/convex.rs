//! The cells within a region's convex outline, as scikit-image's `convex_hull_image` has them.

use isles_core::Tally;

use super::hull::Hull;
use crate::lists::collect;
use crate::measures::accumulator::accumulator;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::totals::column;

pub static CONVEX: Measure = Measure {
    name: "convex",
    help: "The area of the cells within its convex hull, and the share of them that it fills",
    picture: &["convex_area", "solidity"],
    volume: &[],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Hull>()],
    formula: Formula::Merged(|facts| {
        let (mut outline, mut rows) = (Hull::default(), Vec::new());
        let cells = collect(facts.list::<Hull>().iter().map(|hull| {
            hull.outline(&mut outline);
            outline.covered_rows(&mut rows);
            rows.iter().map(|(_, [left, right])| (right - left + 1) as u64).sum::<u64>()
        }))?;
        let regions = facts.list::<Tally>().iter().zip(&cells);
        let solidities = column(regions.map(|(tally, &cells)| tally.area as f64 / cells as f64))?;
        Ok(vec![facts.areas(cells.into_iter())?, solidities])
    }),
};
