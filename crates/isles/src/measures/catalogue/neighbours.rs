//! How many regions touch each.

use isles_core::Pace;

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
        let (regions, mut all) = (objects.regions, objects.regions.try_clone()?);
        if let Some(cropped) = &regions.cropped {
            all.labelling = regions.labelling.followed_by(cropped)?;
        }
        let (mut counts, mut pace) = (all.each(0_i64)?, Pace::default());
        for table in all.touching_pairs(|(), _, _| ())? {
            pace.steps(table.len());
            for (one, other) in table.into_keys() {
                counts[one as usize - 1] += 1;
                counts[other as usize - 1] += 1;
            }
        }
        Ok(vec![column(counts.into_iter().take(regions.count() as usize))?])
    }),
};
