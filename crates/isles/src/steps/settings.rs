//! Which steps are asked for.

use super::Cleaning;
use crate::{Condition, Spacing, Wrap};

/// What [`Labeller::find`](crate::Labeller::find) does with a grid's regions: a [`Cleaning`], and
/// the steps beyond it. They run in a fixed order, in whatever order they were set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Steps {
    pub(super) cleaning: Cleaning,
    pub(super) spacing: Option<Spacing>,
    pub(super) wrap: Option<Wrap>,
    pub(super) sieve: Option<u64>,
    pub(crate) max_hole: Option<u64>,
    pub(super) split: bool,
    pub(super) split_depth: Option<f64>,
    pub(super) join: Option<Vec<u64>>,
    pub(super) keep: Vec<Condition>,
    pub(super) largest_per_value: Option<u64>,
    pub(super) grow: Option<f64>,
    pub(super) renumber: bool,
}

impl Steps {
    /// Steps that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fills holes and drops regions as this cleaning does.
    #[must_use]
    pub fn cleaning(self, cleaning: Cleaning) -> Self {
        Self { cleaning, ..self }
    }

    /// Sets the unit of the steps' distances, and of the columns that [`keep`](Self::keep) tests. The
    /// limits on areas stay in cells.
    #[must_use]
    pub fn spacing(self, spacing: Spacing) -> Self {
        Self { spacing: Some(spacing), ..self }
    }
}
