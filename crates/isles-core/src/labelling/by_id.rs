//! The tallies of a label image, whose regions need no joining.
//!
//! Each pixel is compared with its left neighbour, the cuts are listed, and each run between two
//! cuts is added to the tally of its value:
//!
//! ```text
//! samples   5 5 5 7 0 0 5
//! cuts      0     3 4   6 7
//! ```

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::bits::bitmap::low_bits;
use crate::grid::layout::Frame;
use crate::grid::samples::{Lane, Samples, Selection, index};
use crate::isa::{Isa, dispatch, window_mut};
use crate::join::part::Run;
use crate::labelling::tally::Tally;
use crate::memory::allocation::{filled, reserve};
use crate::memory::prefetch::prefetch;
use crate::work::interrupt::Pace;
use crate::work::plan::Plan;
use crate::{Fault, Result};

/// The most pixels of a row whose cuts are listed at once.
const STRETCH: usize = 4096;
/// The fewest pixels by which memory is fetched ahead.
const LEAST_AHEAD: usize = 1024;
/// The runs that are handed on at once, at the least.
const BATCH: usize = 256;
/// A table that is indexed by value may have one entry for so many pixels.
const PIXELS_PER_ENTRY: usize = 16;
/// The slot of a value that has not been met.
const UNMET: u32 = u32::MAX;

/// Adds runs to some further totals, which must first be made so many. A run's label is an index.
pub type AddRuns<'a, A> = dyn Fn(&mut A, usize, &[Run]) -> Result<()> + Sync + 'a;

impl Selection<'_> {
    /// Whether the pixels lie side by side in the fastest frame, and none is marked as having no data.
    pub fn is_dense(&self) -> bool {
        self.no_data.is_empty()
            && self.fastest_frame().is_ok_and(|frame| frame.turn(self.strides)[2] == 1)
    }

    /// For each part of the grid, the tally of each selected value in it, and what `add` has made of
    /// their runs. The first tally of a part stands for no region. The grid must be
    /// [dense](Self::is_dense).
    pub fn tally_by_id<A: Default + Send>(
        &self,
        plan: &Plan,
        add: Option<&AddRuns<'_, A>>,
    ) -> Result<Vec<(Vec<Tally>, A)>> {
        let frame = self.fastest_frame()?;
        debug_assert!(self.is_dense());
        plan.map(plan.cut(&frame.layout), |layers| {
            let mut totals = A::default();
            let mut add = add.map(|add| {
                let totals = &mut totals;
                move |len: usize, runs: &[Run]| add(totals, len, runs)
            });
            let add = add.as_mut().map(|add| add as _);
            Ok((self.tally_layers(plan, frame, layers, add)?, totals))
        })
    }

    fn tally_layers(
        &self,
        plan: &Plan,
        frame: Frame,
        layers: Range<usize>,
        add: Option<&mut Add<'_>>,
    ) -> Result<Vec<Tally>> {
        let pixels = layers.len() * frame.layout.layer_pixels();
        let mut ids = Ids {
            selection: self,
            frame,
            tallies: vec![Tally::EMPTY],
            low: Vec::new(),
            most_low: (pixels / PIXELS_PER_ENTRY).max(256) as u64,
            high: FxHashMap::default(),
        };
        match self.samples {
            Samples::U8(samples) => ids.scan(plan, samples, layers, add),
            Samples::U16(samples) => ids.scan(plan, samples, layers, add),
            Samples::U32(samples) => ids.scan(plan, samples, layers, add),
            Samples::U64(samples) => ids.scan(plan, samples, layers, add),
            Samples::F32(samples) => ids.scan(plan, samples, layers, add),
            Samples::F64(samples) => ids.scan(plan, samples, layers, add),
        }?;
        ids.tallies.iter_mut().for_each(|tally| *tally = tally.turned(&frame));
        Ok(ids.tallies)
    }
}

type Add<'a> = dyn FnMut(usize, &[Run]) -> Result<()> + 'a;

/// The values of one part, each with a slot in the order in which they were met.
struct Ids<'a> {
    selection: &'a Selection<'a>,
    frame: Frame,
    /// For each slot. All values that are not selected share slot 0, which spares a branch.
    tallies: Vec<Tally>,
    /// The slots of the values below `most_low`, by value, and those of the others.
    low: Vec<u32>,
    most_low: u64,
    high: FxHashMap<u64, u32>,
}

impl Ids<'_> {
    #[inline(never)]
    fn scan<T: Lane>(
        &mut self,
        plan: &Plan,
        samples: &[T],
        layers: Range<usize>,
        mut add: Option<&mut Add<'_>>,
    ) -> Result<()> {
        let (layout, strides) = (self.frame.layout, self.frame.turn(self.selection.strides));
        let (cols, (planes, rows)) = (layout.cols(), layout.span(layers));
        let mut cuts = filled(0, cols.min(STRETCH) + 65)?;
        let room = if add.is_some() { BATCH + cols.min(STRETCH) } else { 0 };
        let (mut runs, mut len) = (filled(Run { start: [0; 3], len: 0, label: 0 }, room)?, 0);
        let (mut pace, ahead) = (Pace::default(), cols.clamp(LEAST_AHEAD, STRETCH));
        dispatch!(plan.level, isa => {
            for plane in planes {
                for row in rows.clone() {
                    for col in (0..cols).step_by(STRETCH) {
                        let from = &samples[index(self.selection.offset, strides, [plane, row, col])..];
                        let count = list_cuts(isa, from, STRETCH.min(cols - col), &mut cuts);
                        for ends in cuts[..count].windows(2) {
                            // Memory would idle while the runs are added up.
                            for at in [ends[0], ends[0].midpoint(ends[1])] {
                                prefetch(from.as_ptr().wrapping_add(ahead + at as usize).cast());
                            }
                            let label = self.slot(from[ends[0] as usize])?;
                            let start = [plane, row, col + ends[0] as usize];
                            let run = Run { start, len: (ends[1] - ends[0]) as usize, label };
                            self.tallies[label].add::<true>(run.start, run.len);
                            if let Some(place) = runs.get_mut(len) {
                                *place = run;
                                len += usize::from(label != 0);
                            }
                        }
                        if let (Some(add), BATCH..) = (&mut add, len) {
                            add(self.tallies.len(), &runs[..std::mem::take(&mut len)])?;
                        }
                        pace.advance(STRETCH.min(cols));
                    }
                }
            }
            add.map_or(Ok(()), |add| add(self.tallies.len(), &runs[..len]))
        })
    }

    #[inline(always)]
    fn slot<T: Lane>(&mut self, sample: T) -> Result<usize> {
        match usize::try_from(sample.to_raw()).ok().and_then(|value| self.low.get(value)) {
            Some(&slot) if slot != UNMET => Ok(slot as usize),
            _ => self.look_up(sample),
        }
    }

    #[inline(never)]
    fn look_up<T: Lane>(&mut self, sample: T) -> Result<usize> {
        let (value, band) = (sample.to_raw(), self.selection.band);
        let slot = if value < self.most_low {
            let more = (value as usize + 1).saturating_sub(self.low.len());
            reserve(&mut self.low, more)?;
            self.low.resize(self.low.len() + more, UNMET);
            &mut self.low[value as usize]
        } else {
            self.high.try_reserve(1).map_err(|_| Fault::OutOfMemory)?;
            self.high.entry(value).or_insert(UNMET)
        };
        if *slot == UNMET {
            *slot = 0;
            let is_within = sample.within(T::from_raw(band.low), T::from_raw(band.high));
            if is_within != band.outside && !sample.is_nan() {
                // A part has fewer than 2^32 pixels.
                *slot = self.tallies.len() as u32;
                reserve(&mut self.tallies, 1)?;
                self.tallies.push(Tally { value, ..Tally::EMPTY });
            }
        }
        Ok(*slot as usize)
    }
}

/// Lists where each run of the first `len` samples starts, and then `len`. Gives the list's length.
#[inline(always)]
fn list_cuts<T: Lane>(isa: impl Isa, samples: &[T], len: usize, cuts: &mut [u32]) -> usize {
    let mut count = 1;
    for first in (0..len - 1).step_by(64) {
        let (rest, left) = (&samples[first..], len - 1 - first);
        let differ = match rest.first_chunk::<65>() {
            Some(chunk) => !isa.test::<T>(|lane| chunk[lane] == chunk[lane + 1]),
            None => (0..left).fold(0, |bits, at| bits | u64::from(rest[at] != rest[at + 1]) << at),
        };
        let differ = if left < 64 { differ & low_bits(left) } else { differ };
        isa.positions(differ, first as u32 + 1, true, window_mut(cuts, count));
        count += differ.count_ones() as usize;
    }
    cuts[count] = len as u32;
    count + 1
}
