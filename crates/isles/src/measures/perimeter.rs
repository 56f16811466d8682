//! Crofton's perimeter: a curve's length follows from how often straight lines cross it.
//!
//! Along any one direction, the lines through the cells enter a region once for each of its cells
//! whose predecessor in that direction is not its own. Those predecessors are counted from the
//! overlaps of the runs in consecutive rows.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use isles_core::Run;

use crate::error::OrError;
use crate::{Regions, Result};

/// How often lines enter a region along the axes, and along the diagonals.
#[derive(Clone, Copy, Default)]
struct Entries {
    straight: u64,
    diagonal: u64,
}

impl Regions {
    /// The perimeter of each region of a picture, holes included: Crofton's estimate with four
    /// directions, as scikit-image's `perimeter_crofton`.
    pub fn perimeters(&self) -> Result<Vec<f64>> {
        self.shape.require_picture("the perimeter")?;
        let mut entries = self.each(Entries::default())?;
        let (mut above, mut current): (Vec<Run>, Vec<Run>) = Default::default();
        let mut passed = 0;
        let visit = |run: Run| {
            let previous = current.last().copied();
            if let Some(previous) = previous.filter(|previous| previous.start[1] != run.start[1]) {
                std::mem::swap(&mut above, &mut current);
                current.clear();
                passed = if previous.start[1] + 1 == run.start[1] { 0 } else { above.len() };
            }
            // Runs of one region lie side by side only in a neighbourhood that does not join them so.
            let continues = current
                .last()
                .is_some_and(|left| left.label == run.label && stop(left) == run.start[2]);
            let entries = &mut entries[run.label - 1];
            entries.straight += run.len as u64 + u64::from(!continues);
            entries.diagonal += 2 * run.len as u64;

            passed += above[passed..].iter().take_while(|other| stop(other) < run.start[2]).count();
            let near = above[passed..].iter().take_while(|other| other.start[2] <= stop(&run));
            for other in near.filter(|other| other.label == run.label) {
                entries.straight -= overlap(&run, 0, other, 0);
                entries.diagonal -= overlap(&run, 1, other, 0) + overlap(&run, 0, other, 1);
            }
            current.push(run);
        };
        self.labelling.for_each_run(visit).or_error()?;
        let length = |entries: Entries| {
            FRAC_PI_4 * (entries.straight as f64 + entries.diagonal as f64 * FRAC_1_SQRT_2)
        };
        Ok(entries.into_iter().map(length).collect())
    }
}

fn stop(run: &Run) -> usize {
    run.start[2] + run.len
}

/// The columns that two runs share when each is moved to the right by its shift.
fn overlap(one: &Run, one_shift: usize, other: &Run, other_shift: usize) -> u64 {
    let start = (one.start[2] + one_shift).max(other.start[2] + other_shift);
    (stop(one) + one_shift).min(stop(other) + other_shift).saturating_sub(start) as u64
}
