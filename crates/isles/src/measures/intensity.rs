//! The samples that lie under each region.

use crate::error::OrError;
use crate::{Grid, Regions, Result, Sample};

/// The samples that lie under a region. If one of them is NaN, so are all three measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intensity<T> {
    mean: f64,
    min: T,
    max: T,
}

impl<T: Sample> Intensity<T> {
    /// Their mean.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The least of them.
    pub fn min(&self) -> T {
        self.min
    }

    /// The greatest of them.
    pub fn max(&self) -> T {
        self.max
    }
}

/// The samples seen so far under one region.
#[derive(Clone, Copy)]
struct Running<T> {
    sum: f64,
    /// What rounding has taken from `sum`. Without it the mean would depend on the order of the
    /// additions, which follows the memory order of the labelled grid.
    lost: f64,
    cells: u64,
    min: T,
    max: T,
}

impl<T: Sample> Running<T> {
    const EMPTY: Self = Self { sum: 0.0, lost: 0.0, cells: 0, min: T::GREATEST, max: T::LEAST };

    fn finish(self) -> Intensity<T> {
        let lost = if self.lost.is_finite() { self.lost } else { 0.0 };
        Intensity { mean: (self.sum + lost) / self.cells as f64, min: self.min, max: self.max }
    }

    #[inline]
    fn with(self, sample: T) -> Self {
        let value = sample.to_float();
        let (sum, is_nan) = (self.sum + value, value.is_nan());
        // Knuth's two-sum. Narrow integers add up exactly without it.
        let added = sum - self.sum;
        let lost = match size_of::<T>() {
            ..4 => 0.0,
            _ => self.lost + ((self.sum - (sum - added)) + (value - added)),
        };
        Self {
            sum,
            lost,
            cells: self.cells + 1,
            min: if is_nan || sample < self.min { sample } else { self.min },
            max: if is_nan || sample > self.max { sample } else { self.max },
        }
    }
}

impl Regions {
    /// The mean, least and greatest sample of `grid` under each region. It needs the regions' shape.
    pub fn intensities<T: Sample>(&self, grid: &Grid<'_, T>) -> Result<Vec<Intensity<T>>> {
        self.shape.require_same(&grid.shape)?;
        let mut totals = self.each(Running::EMPTY)?;
        let frame = self.labelling.frame();
        let visit = |run: isles_core::Run| {
            let total = &mut totals[run.label - 1];
            *total = grid
                .line(frame.turn(run.start), frame.run_axis(), run.len)
                .fold(*total, Running::with);
        };
        self.labelling.for_each_run(visit).or_error()?;
        Ok(totals.into_iter().map(Running::finish).collect())
    }
}
