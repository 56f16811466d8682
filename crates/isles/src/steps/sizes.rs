//! Dropping regions by their sizes, which is the same work in memory, in a stream and in chunks.

use super::stage::{Sees, Work};
use super::{Cleaned, Steps, stages_of};
use crate::lists::{collect, filled};
use crate::measures::touches_border;
use crate::{Error, Result};

/// All that some stages need to know of a region.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    /// The number of cells.
    pub area: u64,
    /// The cells' common value as the engine holds it, or 0 for a mask.
    pub value: u64,
    /// Whether it reaches the edge of the grid.
    pub is_on_border: bool,
}

/// How many regions were dropped for each reason, as in [`Cleaned`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Dropped {
    pub on_border: u64,
    pub too_small: u64,
    pub too_large: u64,
    pub not_passing: u64,
    pub not_largest: u64,
}

pub(super) type Sizes<'a> = &'a mut dyn ExactSizeIterator<Item = Size>;

/// Says of each region whether it stays, and counts those that do not.
pub type Sift = fn(&Steps, Sizes<'_>, &mut Dropped) -> Result<Vec<bool>>;

/// Whether each of these regions stays after the steps, all of which must go by sizes alone.
pub fn sift(steps: &Steps, sizes: &[Size]) -> Result<Vec<bool>> {
    let mut stays = filled(true, sizes.len())?;
    for (stage, option) in stages_of(steps) {
        let Sees::Sizes(sift) = stage.sees else {
            return Err(Error::Conflict { option: option.name, other: "chunks" });
        };
        let left = collect(sizes.iter().zip(&stays).filter(|pair| *pair.1).map(|pair| *pair.0))?;
        let kept = sift(steps, &mut left.into_iter(), &mut Dropped::default())?;
        stays.iter_mut().filter(|stays| **stays).zip(kept).for_each(|(stays, kept)| *stays = kept);
    }
    Ok(stays)
}

impl From<&Cleaned> for Dropped {
    fn from(cleaned: &Cleaned) -> Self {
        let &Cleaned { on_border, too_small, too_large, not_passing, not_largest, .. } = cleaned;
        Self { on_border, too_small, too_large, not_passing, not_largest }
    }
}

impl Work<'_> {
    pub fn sift(&mut self, sift: Sift) -> Result<()> {
        let (steps, grid, cleaned) = (self.steps, self.input.sides(), self.so_far()?);
        let (wrap, mut dropped) = (cleaned.regions.wrap, Dropped::from(&*cleaned));
        let mut sizes = self.tallies()?.iter().map(|tally| Size {
            area: tally.area,
            value: tally.value,
            is_on_border: touches_border(tally, &grid, wrap),
        });
        let kept = sift(steps, &mut sizes, &mut dropped)?;
        self.retain(&kept)?;
        let cleaned = self.so_far()?;
        Dropped {
            on_border: cleaned.on_border,
            too_small: cleaned.too_small,
            too_large: cleaned.too_large,
            not_passing: cleaned.not_passing,
            not_largest: cleaned.not_largest,
        } = dropped;
        Ok(())
    }
}
