//! Which steps are asked for.

use super::TrueLimits;
use crate::graticule::Graticule;
use crate::{Condition, Spacing, SplitBy, Wrap};

/// What [`Labeller::find`](crate::Labeller::find) does with a grid's regions. The steps run in a
/// fixed order, in whatever order they were set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Steps {
    pub(crate) spacing: Option<Spacing>,
    pub(crate) pixel_shape: Option<Spacing>,
    /// The true sizes of a map's pixels: for the tests, and for the stages that go by areas.
    pub(crate) graticule: Option<Graticule>,
    pub(crate) true_limits: Option<TrueLimits>,
    pub(crate) wrap: Option<Wrap>,
    pub(crate) sieve: Option<u64>,
    pub(crate) open: Option<f64>,
    pub(crate) close: Option<f64>,
    pub(crate) fill_holes: bool,
    pub(crate) max_hole: Option<u64>,
    pub(crate) split: bool,
    pub(crate) split_by: Option<SplitBy>,
    pub(crate) split_size: Option<f64>,
    pub(crate) split_depth: Option<f64>,
    pub(crate) join: Option<Vec<u64>>,
    pub(crate) drop_border: bool,
    pub(crate) min_area: u64,
    pub(crate) max_area: Option<u64>,
    pub(crate) keep: Vec<Condition>,
    pub(crate) largest_per_value: Option<u64>,
    pub(crate) largest: Option<u64>,
    pub(crate) grow: Option<f64>,
    pub(crate) renumber: bool,
}

impl Steps {
    /// Steps that change nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the unit of the steps' distances, and of the columns that [`keep`](Self::keep) tests. The
    /// limits on areas stay in pixels.
    #[must_use]
    pub fn spacing(self, spacing: Spacing) -> Self {
        Self { spacing: Some(spacing), ..self }
    }

    /// Where there is no spacing, gives the proportions of a pixel to [`split`](Self::split), and to
    /// the [tested columns that have no unit](crate::Measuring::pixel_shape). The depth of a split is
    /// then in the pixel's shortest side.
    #[must_use]
    pub fn pixel_shape(self, sides: Spacing) -> Self {
        Self { pixel_shape: Some(sides), ..self }
    }
}
