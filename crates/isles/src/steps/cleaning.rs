//! The commonest steps as one small value, and the result of any steps.

use crate::{Regions, Result};

/// What [`Labeller::clean`](crate::Labeller::clean) does. The steps run in the order of the methods here, in whatever order
/// they were set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cleaning {
    pub(super) fill_holes: bool,
    pub(super) drop_border: bool,
    pub(super) min_area: u64,
    pub(super) max_area: Option<u64>,
    pub(super) largest: Option<u64>,
}

impl Cleaning {
    /// A cleaning that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fills the holes: the background regions that do not reach the grid's edge. By value or by
    /// label, a hole is filled if one region alone borders it. Cells with no data are never filled.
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
}

/// What a cleaning kept, and how many regions each of its steps dropped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cleaned {
    /// The surviving regions, numbered afresh.
    pub regions: Regions,
    /// All regions, after the steps that fill, split or join them, and before any was dropped.
    pub found: Regions,
    /// The number that were dropped for touching the edge.
    pub on_border: u64,
    /// The number that were under the least area.
    pub too_small: u64,
    /// The number that were over the greatest area.
    pub too_large: u64,
    /// The number that failed a test of [`Steps::keep`](crate::Steps::keep).
    pub not_passing: u64,
    /// The number that were not among the largest, of all or of their value.
    pub not_largest: u64,
}

impl Cleaned {
    pub(super) fn new(found: Regions) -> Result<Self> {
        Ok(Self {
            regions: found.try_clone()?,
            found,
            on_border: 0,
            too_small: 0,
            too_large: 0,
            not_passing: 0,
            not_largest: 0,
        })
    }
}
