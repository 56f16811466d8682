//! Dropping regions by their sizes, which is the same work in memory, in a stream and in chunks.

use super::stage::{Sees, Work};
use super::{Dropped, Steps, stages_of};
use crate::lists::{collect, filled};
use crate::measures::touches_border;
use crate::{Error, Result};

/// All that some stages need to know of a region.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    /// The number of pixels.
    pub area: u64,
    /// The pixels' common value as the engine holds it, or 0 for a mask.
    pub value: u64,
    /// Whether it reaches the edge of the grid.
    pub is_on_border: bool,
}

pub(super) type Sizes<'a> = &'a mut dyn ExactSizeIterator<Item = Size>;

/// Says of each region whether it stays, and counts those that do not.
pub type Sift = fn(&Steps, Sizes<'_>, &mut Dropped) -> Result<Vec<bool>>;

/// Whether each of these regions stays after the steps, all of which must go by sizes alone.
pub fn sift(steps: &Steps, sizes: &[Size]) -> Result<Vec<bool>> {
    let mut stays = filled(true, sizes.len())?;
    for (stage, option) in stages_of(steps) {
        let Sees::Sizes(sift) = stage.sees else {
            return Err(Error::NeedsWholeGrid { option: option.option });
        };
        let left = collect(sizes.iter().zip(&stays).filter(|pair| *pair.1).map(|pair| *pair.0))?;
        let kept = sift(steps, &mut left.into_iter(), &mut Dropped::default())?;
        stays.iter_mut().filter(|stays| **stays).zip(kept).for_each(|(stays, kept)| *stays = kept);
    }
    Ok(stays)
}

impl Work<'_> {
    pub fn sift(&mut self, sift: Sift) -> Result<()> {
        let (steps, grid, cleaned) = (self.steps, self.input.sides(), self.so_far()?);
        let (wrap, mut dropped) = (cleaned.regions.wrap, cleaned.dropped);
        let mut sizes = self.tallies()?.iter().map(|tally| Size {
            area: tally.area,
            value: tally.value,
            is_on_border: touches_border(tally, &grid, wrap),
        });
        let kept = sift(steps, &mut sizes, &mut dropped)?;
        self.retain(&kept)?;
        self.so_far()?.dropped = dropped;
        Ok(())
    }
}
