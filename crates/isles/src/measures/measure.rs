//! What an entry of the catalogue says about its measure.

use std::fmt;

use super::accumulator::AccumulatorType;
use super::catalogue::{DISTANCES, LENGTHS, NEIGHBOURS, OF_THE_GRID, WRAPPING};
use super::objects::Objects;
use super::totals::Facts;
use crate::sample_type::Values;
use crate::{Error, Need, Result};

/// A measure that a table can have beyond the label, area, box and centroid.
/// [`Measure::all`] lists them.
pub struct Measure {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    /// The columns for a picture, and for a volume. None means that it is not defined there.
    pub(crate) picture: &'static [&'static str],
    pub(crate) volume: &'static [&'static str],
    pub(crate) needs: Needs,
    /// The accumulators that the formula reads, beside the tallies.
    pub(crate) accumulators: &'static [AccumulatorType],
    pub(crate) formula: Formula,
}

/// What a measure needs beside regions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Needs {
    Nothing,
    Greys,
    /// Regions that were found in a mask, and so do not touch.
    Mask,
    Transform,
}

/// Makes a measure's columns, in the order of their names.
#[derive(Clone, Copy)]
pub(crate) enum Formula {
    /// From accumulators, so that it also serves a grid that comes in slabs or chunks.
    Merged(fn(&Facts<'_>) -> Result<Vec<Values>>),
    /// From all the runs of each region at once.
    Whole(fn(&Facts<'_>, &Objects<'_>) -> Result<Vec<Values>>),
    /// This percentile of the intensities. Those of one table are found together.
    Percentile(f64),
}

impl Measure {
    /// The name by which it is asked for.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it is, in a line. The wording may change.
    pub fn help(&self) -> &'static str {
        self.help
    }

    /// The names of its columns for a grid of 2 or 3 axes: none if it is not defined for those.
    pub fn columns(&self, axes: usize) -> &'static [&'static str] {
        if axes == 3 { self.volume } else { self.picture }
    }

    /// Whether it is a measure of intensities.
    pub fn needs_intensity(&self) -> bool {
        self.needs == Needs::Greys
    }

    /// Whether it gives lengths or surfaces, which need a spacing where pixels are not square.
    pub fn gives_lengths(&self) -> bool {
        LENGTHS.contains(&self)
    }

    /// Whether it needs one size of a pixel for the whole grid.
    pub(crate) fn needs_distances(&self) -> bool {
        DISTANCES.contains(&self)
    }

    /// Whether it can be put together from the slabs or chunks of a grid.
    pub fn merges(&self) -> bool {
        matches!(self.formula, Formula::Merged(_))
    }

    /// Whether a region's measure can depend on pixels far from it, or on regions that were dropped for
    /// touching the edge, if some `are_cropped`.
    pub(crate) fn needs_whole_grid(&self, are_cropped: bool) -> bool {
        OF_THE_GRID.contains(&self) || are_cropped && *self == NEIGHBOURS
    }

    /// Whether it takes account of wrapped edges.
    pub(crate) fn can_wrap(&self) -> bool {
        WRAPPING.contains(&self) || self.percent().is_some()
    }

    /// Which percentile it is, if it is one.
    pub(crate) fn percent(&self) -> Option<f64> {
        if let Formula::Percentile(percent) = self.formula { Some(percent) } else { None }
    }

    pub(crate) fn refusal(&self, needs: Need) -> Error {
        Error::MeasureNeeds { measure: self.name, needs }
    }
}

impl PartialEq for Measure {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Measure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}
