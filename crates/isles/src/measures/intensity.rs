//! The samples that lie under each region.

use crate::error::OrError;
use crate::{Grid, Regions, Result, Sample};

/// The samples that lie under a region. If one of them is NaN, so are all three measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intensity<T> {
    sum: f64,
    cells: u64,
    min: T,
    max: T,
}

impl<T: Sample> Intensity<T> {
    /// Their mean.
    pub fn mean(&self) -> f64 {
        self.sum / self.cells as f64
    }

    /// The least of them.
    pub fn min(&self) -> T {
        self.min
    }

    /// The greatest of them.
    pub fn max(&self) -> T {
        self.max
    }

    #[inline]
    fn with(self, sample: T) -> Self {
        let is_nan = sample.to_float().is_nan();
        Self {
            sum: self.sum + sample.to_float(),
            cells: self.cells + 1,
            min: if is_nan || sample < self.min {
                sample
            } else {
                self.min
            },
            max: if is_nan || sample > self.max {
                sample
            } else {
                self.max
            },
        }
    }
}

impl Regions {
    /// The mean, least and greatest sample of `grid` under each region. It needs the regions' shape.
    pub fn intensities<T: Sample>(&self, grid: &Grid<'_, T>) -> Result<Vec<Intensity<T>>> {
        self.shape.require_same(&grid.shape)?;
        let mut intensities = self.each(Intensity {
            sum: 0.0,
            cells: 0,
            min: T::GREATEST,
            max: T::LEAST,
        })?;
        let frame = self.labelling.frame();
        let visit = |run: isles_core::Run| {
            let intensity = &mut intensities[run.label - 1];
            *intensity = grid
                .line(frame.turn(run.start), frame.run_axis(), run.len)
                .fold(*intensity, Intensity::with);
        };
        self.labelling.for_each_run(visit).or_error()?;
        Ok(intensities)
    }
}
