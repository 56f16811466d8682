//! How many regions touch each.

use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::totals::column;

pub static NEIGHBOURS: Measure = Measure {
    name: "neighbours",
    help: "The number of other regions that touch it",
    picture: &["neighbours"],
    volume: &["neighbours"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Whole(|_, objects| {
        let mut counts = objects.regions.each(0_i64)?;
        for (one, other) in objects.regions.touching_pairs()?.into_keys() {
            counts[one as usize - 1] += 1;
            counts[other as usize - 1] += 1;
        }
        Ok(vec![column(counts.into_iter())?])
    }),
};
