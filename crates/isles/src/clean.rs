//! Filling holes and dropping unwanted regions.

use std::cmp::Reverse;

use crate::{Input, Labeller, Regions, Result};

/// What [`Labeller::clean`] does. The steps run in the order of the methods here, in whatever order
/// they were set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cleaning {
    fill_holes: bool,
    drop_border: bool,
    min_area: u64,
    max_area: Option<u64>,
    largest: Option<u64>,
}

impl Cleaning {
    /// A cleaning that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fills the holes of a mask: the background regions that do not reach the grid's edge.
    /// Cells with no data are never filled.
    #[must_use]
    pub fn fill_holes(self, fill_holes: bool) -> Self {
        Self { fill_holes, ..self }
    }

    /// Drops the regions that touch the grid's edge.
    #[must_use]
    pub fn drop_border(self, drop_border: bool) -> Self {
        Self { drop_border, ..self }
    }

    /// Drops the regions of fewer cells than this.
    #[must_use]
    pub fn min_area(self, cells: u64) -> Self {
        Self { min_area: cells, ..self }
    }

    /// Drops the regions of more cells than this.
    #[must_use]
    pub fn max_area(self, cells: u64) -> Self {
        Self { max_area: Some(cells), ..self }
    }

    /// Keeps only this many regions, the largest. A tie goes to the lower label.
    #[must_use]
    pub fn largest(self, regions: u64) -> Self {
        Self { largest: Some(regions), ..self }
    }

    fn drops_any(&self) -> bool {
        *self != Self::new().fill_holes(self.fill_holes)
    }
}

/// What a cleaning kept, and how many regions each of its steps dropped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cleaned {
    /// The surviving regions, numbered afresh.
    pub regions: Regions,
    /// All regions, after holes were filled and before any was dropped.
    pub found: Regions,
    /// The number that were dropped for touching the edge.
    pub on_border: u64,
    /// The number that were under the least area.
    pub too_small: u64,
    /// The number that were over the greatest area.
    pub too_large: u64,
    /// The number that were not among the largest.
    pub not_largest: u64,
}

impl Labeller {
    /// Finds the regions that survive a cleaning.
    ///
    /// ```
    /// use isles::{Cleaning, Grid, Labeller};
    ///
    /// let ring_and_speck = Grid::new(&[
    ///     1, 1, 1, 0, 1,
    ///     1, 0, 1, 0, 0,
    ///     1, 1, 1, 0, 0,
    /// ], &[3, 5])?.nonzero();
    /// let cleaned = Labeller::new().clean(&ring_and_speck, &Cleaning::new().fill_holes(true).min_area(2))?;
    /// assert_eq!(cleaned.too_small, 1);
    /// assert_eq!(cleaned.regions.to_vec::<u8>()?, [
    ///     1, 1, 1, 0, 0,
    ///     1, 1, 1, 0, 0,
    ///     1, 1, 1, 0, 0,
    /// ]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn clean(&self, input: &Input<'_>, cleaning: &Cleaning) -> Result<Cleaned> {
        let found = if cleaning.fill_holes {
            self.label_mask(self.filled(input)?)?
        } else {
            self.label(input)?
        };
        let mut cleaned = Cleaned {
            regions: found.clone(),
            found,
            on_border: 0,
            too_small: 0,
            too_large: 0,
            not_largest: 0,
        };
        if cleaning.drops_any() {
            cleaned.drop_regions(cleaning)?;
        }
        Ok(cleaned)
    }
}

impl Cleaned {
    fn drop_regions(&mut self, cleaning: &Cleaning) -> Result<()> {
        let mut survivors = Vec::new();
        for region in self.found.measure()?.iter() {
            if cleaning.drop_border && region.touches_border() {
                self.on_border += 1;
            } else if region.area() < cleaning.min_area {
                self.too_small += 1;
            } else if cleaning.max_area.is_some_and(|most| region.area() > most) {
                self.too_large += 1;
            } else {
                survivors.push((Reverse(region.area()), region.label()));
            }
        }
        if let Some(most) = cleaning.largest.filter(|&most| most < survivors.len() as u64) {
            self.not_largest = survivors.len() as u64 - most;
            survivors.select_nth_unstable(most as usize);
            survivors.truncate(most as usize);
        }
        let mut kept = self.found.each(false)?;
        for (_, label) in survivors {
            kept[label as usize - 1] = true;
        }
        self.regions.retain(|label| kept[label as usize - 1]);
        Ok(())
    }
}
