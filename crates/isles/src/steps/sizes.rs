//! Dropping regions by their sizes, which is the same work in memory, in a stream and in chunks.

use super::stage::{Sees, Work};
use super::{Dropped, Steps, stages_of};
use crate::graticule::Graticule;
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
    /// Its area on the ellipsoid if the steps go by that, and else 0. Its few digits hide the order in
    /// which it was summed.
    pub true_area: f32,
}

/// Makes the stages that drop regions go by their areas on the ellipsoid.
#[derive(Clone, Debug, PartialEq)]
pub struct TrueLimits {
    pub graticule: Graticule,
    pub least: f64,
    pub most: f64,
}

impl TrueLimits {
    pub fn none(graticule: Graticule) -> Self {
        Self { graticule, least: 0.0, most: f64::INFINITY }
    }
}

impl Size {
    /// What orders regions by their size. The bits of a positive float order as it does.
    pub(super) fn rank(self) -> (u32, u64) {
        (self.true_area.to_bits(), self.area)
    }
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
        let limits = steps.true_limits.as_ref();
        let areas = limits.map(|it| cleaned.regions.true_areas(&it.graticule, 0)).transpose()?;
        let mut sizes = self.tallies()?.iter().enumerate().map(|(index, tally)| Size {
            true_area: areas.as_ref().map_or(0.0, |areas| areas[index] as f32),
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
