//! The result of the steps.

use crate::{Regions, Result};

/// What the [`Steps`](crate::Steps) kept, and how many regions they dropped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cleaned {
    /// The surviving regions, numbered afresh.
    pub regions: Regions,
    /// All regions, after the steps that fill, split or join them, and before any was dropped.
    pub found: Regions,
    /// How many were dropped for each reason.
    pub dropped: Dropped,
}

/// How many regions were dropped for each reason. A region counts under the first that applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    /// For touching the edge.
    pub on_border: u64,
    /// For being under the least area.
    pub too_small: u64,
    /// For being over the greatest area.
    pub too_large: u64,
    /// For failing a test of [`Steps::keep`](crate::Steps::keep).
    pub not_passing: u64,
    /// For not being among the largest, of all or of their value.
    pub not_largest: u64,
    /// For having no pixel left after [`Regions::minus`].
    pub emptied: u64,
}

impl Cleaned {
    pub(super) fn new(found: Regions) -> Result<Self> {
        Ok(Self { regions: found.try_clone()?, found, dropped: Dropped::default() })
    }
}
