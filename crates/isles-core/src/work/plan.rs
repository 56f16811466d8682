//! How a job is done: the neighbourhood, the instructions, and the division among threads.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::Result;
use crate::grid::layout::BitLayout;
use crate::grid::neighbourhood::Neighbourhood;
use crate::isa::SimdLevel;
use crate::work::workers::{cores, share};

/// The settings of one job. Only the neighbourhood affects the result.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// Which pixels touch.
    pub neighbourhood: Neighbourhood,
    /// The instructions to use.
    pub level: SimdLevel,
    /// The most threads to use, or 0 for one on each core.
    pub threads: usize,
    /// The fewest pixels that are worth a thread.
    pub pixels_per_thread: usize,
}

impl Plan {
    /// The fastest plan for this neighbourhood and limit on threads.
    #[inline]
    pub fn new(neighbourhood: Neighbourhood, threads: usize) -> Self {
        Self { neighbourhood, level: SimdLevel::best(), threads, pixels_per_thread: 1 << 19 }
    }

    /// The most threads that may be used.
    pub fn workers(&self) -> usize {
        if self.threads == 0 { cores() } else { self.threads }
    }

    /// Cuts a grid's layers into parts: one for each thread, or more if those would be too large.
    #[inline]
    pub(crate) fn cut(
        &self,
        layout: &BitLayout,
    ) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let layers = layout.layers();
        let parts = if layout.is_empty() {
            0
        } else if layout.bits() < self.pixels_per_thread {
            1
        } else {
            // A part's halo is work done twice, so each has at least two layers of its own.
            let worthwhile =
                (layers * layout.layer_pixels() / self.pixels_per_thread).min(layers / 2);
            worthwhile.min(self.workers()).max(layers.div_ceil(layout.most_part_layers() - 1))
        };
        let edge = move |part: usize| match part {
            0 => 0,
            _ if part == parts => layers,
            _ => (layers as u64 * part as u64 / parts as u64) as usize,
        };
        (0..parts).map(move |part| edge(part)..edge(part + 1))
    }

    /// Does `work` on each job, on this thread and others, and gives the results in order.
    #[inline]
    pub fn map<J: Send, R: Send>(
        &self,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(J) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        if jobs.len() < 2 || self.workers() < 2 {
            let mut results = Vec::with_capacity(jobs.len());
            for job in jobs {
                results.push(work(job)?);
            }
            return Ok(results);
        }
        let helpers = jobs.len().min(self.workers()) - 1;
        let (queue, done) = (Mutex::new(jobs.enumerate()), Mutex::new(Vec::new()));
        share(helpers, &|| {
            let next = || queue.lock().ok()?.next();
            while let Some((at, job)) = next() {
                let result = work(job);
                done.lock().unwrap_or_else(PoisonError::into_inner).push((at, result));
            }
        });
        let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
        done.sort_unstable_by_key(|&(at, _)| at);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
