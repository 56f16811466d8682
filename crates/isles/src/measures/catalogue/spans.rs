//! Whether a region percolates.

use isles_core::Tally;

use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::totals::column;

pub static SPANS: Measure = Measure {
    name: "spans",
    help: "Whether it joins the opposite edges of each axis, or winds round one that wraps",
    picture: &["spans_row", "spans_col"],
    volume: &["spans_row", "spans_col", "spans_plane"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Merged(|facts| {
        let along = |axis| {
            let regions = facts.list::<Tally>().iter().enumerate();
            column(regions.map(|(at, tally)| facts.unrolled.spans(at, tally, &facts.grid, axis)))
        };
        [1, 2, 0].into_iter().take(facts.axes().len()).map(along).collect()
    }),
};
