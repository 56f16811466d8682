//! What a measure is given: runs with an owner, however the owners were found.

use std::cell::OnceCell;

use isles_core::{Frame, Pace, Pixel, Run};

use super::greys::Greys;
use super::nesting::Nesting;
use super::run_index::{RunIndex, Span};
use crate::graticule::Graticule;
use crate::lists::{push, with_capacity};
use crate::{Regions, Result};

/// The fewest runs that are worth a thread.
const RUNS_PER_THREAD: usize = 1 << 14;

/// The regions of a grid, or of one block of it.
pub(crate) struct Objects<'a> {
    pub regions: &'a Regions,
    /// Where the block begins in the whole grid.
    pub origin: Pixel,
    /// Each channel of intensities.
    pub greys: Vec<Greys<'a>>,
    /// The holes and parents of a mask, if a measure needs those.
    pub nesting: Option<Vec<Nesting>>,
    /// The true sizes of the whole grid's pixels, if those change from row to row.
    pub graticule: Option<Graticule>,
    index: OnceCell<RunIndex>,
}

impl<'a> Objects<'a> {
    pub fn new(regions: &'a Regions, origin: Pixel, greys: Vec<Greys<'a>>) -> Self {
        Self { regions, origin, greys, nesting: None, graticule: None, index: OnceCell::new() }
    }

    /// Turns the axes of runs into the grid's. Runs lie along whichever axis is dense in memory.
    pub fn frame(&self) -> Frame {
        self.regions.labelling.frame()
    }

    /// Adds each region's runs to a total, in no stated order.
    #[inline]
    pub fn fold<A: Clone + Default + Send>(
        &self,
        add: impl Fn(&mut A, Run) + Sync,
        merge: fn(&mut A, &A),
    ) -> Result<Vec<A>> {
        let add = |totals: &mut [A], runs: &[Run]| {
            runs.iter().for_each(|&run| add(&mut totals[run.label], run));
        };
        self.fold_batches(&add, merge)
    }

    /// The same for a kernel that takes many runs at once. A run's label is the index of its total.
    pub fn fold_batches<A: Clone + Default + Send>(
        &self,
        add: &(dyn Fn(&mut [A], &[Run]) + Sync),
        merge: fn(&mut A, &A),
    ) -> Result<Vec<A>> {
        Ok(self.regions.labelling.accumulate(add, merge)?)
    }

    /// Adds the intensities under each region to a total, a stretch of present ones at a time. Its
    /// first pixel is in scan order.
    pub fn fold_greys<A: Clone + Default + Send>(
        &self,
        channel: usize,
        add: impl Fn(&mut A, Pixel, &[f64]) + Sync,
        merge: fn(&mut A, &A),
    ) -> Result<Vec<A>> {
        let greys = &self.greys[channel];
        let add = |totals: &mut [A], runs: &[Run]| {
            greys.floats(&mut runs.iter().copied(), &mut |run, values| {
                add(&mut totals[run.label], run.start, values)
            });
        };
        self.fold_batches(&add, merge)
    }

    /// Calls `measure` with all the runs of each region. Its first argument is for it to reuse.
    #[inline]
    pub fn map<S: Default, R: Send>(
        &self,
        measure: impl Fn(&mut S, &[Span]) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let index = match self.index.get() {
            Some(index) => index,
            None => {
                let index = RunIndex::new(&self.regions.labelling)?;
                self.index.get_or_init(|| index)
            }
        };
        let (plan, count) = (self.regions.labelling.plan(), self.regions.count() as usize);
        let jobs = plan.workers().min(index.runs() / RUNS_PER_THREAD).max(1);
        let lists = plan.map(0..jobs, |job| {
            let (share, mut scratch) = (count * job / jobs..count * (job + 1) / jobs, S::default());
            Ok(with_capacity(if job == 0 { count } else { share.len() }).and_then(|mut list| {
                let mut pace = Pace::default();
                for region in share {
                    pace.steps(index.of(region).len());
                    push(&mut list, measure(&mut scratch, index.of(region))?)?;
                }
                Ok(list)
            }))
        });
        let mut lists = lists?.into_iter();
        let mut all = lists.next().unwrap_or(Ok(Vec::new()))?;
        for list in lists {
            all.append(&mut list?);
        }
        Ok(all)
    }
}
