//! Area, box and coordinate sums, added up a run at a time and merged across seams.

use crate::Result;
use crate::grid::layout::{Frame, Pixel};
use crate::isa::SimdLevel;
use crate::join::part::Part;
use crate::join::seams::{Ids, Merge};
use crate::memory::allocation::reserve;

/// The exact measures of a region, or of a piece of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    /// The number of pixels.
    pub area: u64,
    /// The sum of the pixels' coordinates on each axis.
    pub sums: [u64; 3],
    /// The least coordinate on each axis.
    pub start: [u32; 3],
    /// One more than the greatest coordinate on each axis.
    pub stop: [u32; 3],
    /// The pixels' common value as [`Lane::to_raw`](crate::Lane::to_raw) gives it, or 0 for a mask.
    pub value: u64,
}

impl Default for Tally {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Tally {
    /// The tally of no pixels.
    pub const EMPTY: Self =
        Self { area: 0, sums: [0; 3], start: [u32::MAX; 3], stop: [0; 3], value: 0 };

    /// Adds the pixels of another piece of the same region.
    #[inline]
    pub fn merge(&mut self, other: &Self) {
        self.area += other.area;
        self.value |= other.value;
        for axis in 0..3 {
            self.sums[axis] += other.sums[axis];
            self.start[axis] = self.start[axis].min(other.start[axis]);
            self.stop[axis] = self.stop[axis].max(other.stop[axis]);
        }
    }

    /// Makes the tally of a block's piece that of the grid in which the block begins at `origin`.
    pub fn shift(&mut self, origin: Pixel) {
        for (axis, offset) in origin.into_iter().enumerate() {
            self.sums[axis] += self.area * offset as u64;
            self.start[axis] += offset as u32;
            self.stop[axis] += offset as u32;
        }
    }

    /// Adds a run. Runs come in scan order.
    #[inline(always)]
    pub(super) fn add<const VOLUME: bool>(&mut self, [plane, row, col]: Pixel, len: usize) {
        let (pixels, stop) = (len as u64, col + len);
        self.area += pixels;
        if VOLUME {
            self.sums[0] += pixels * plane as u64;
            self.start[0] = self.start[0].min(plane as u32);
            self.stop[0] = plane as u32 + 1;
        }
        self.sums[1] += pixels * row as u64;
        self.start[1] = self.start[1].min(row as u32);
        self.stop[1] = if VOLUME { self.stop[1].max(row as u32 + 1) } else { row as u32 + 1 };
        self.sums[2] += pixels * (col + stop - 1) as u64 / 2;
        self.start[2] = self.start[2].min(col as u32);
        self.stop[2] = self.stop[2].max(stop as u32);
    }

    /// The same tally with its axes in the owner's order.
    #[inline]
    pub(crate) fn turned(self, frame: &Frame) -> Self {
        let Self { sums, start, stop, .. } = self;
        Self { sums: frame.turn(sums), start: frame.turn(start), stop: frame.turn(stop), ..self }
    }
}

/// The tally of each local label over a part's own layers, in a list with `room` for more.
pub(crate) fn tally_part(level: SimdLevel, part: &Part, room: usize) -> Result<Vec<Tally>> {
    fn add_runs<const VOLUME: bool>(level: SimdLevel, part: &Part, tallies: &mut [Tally]) {
        part.for_each_run::<VOLUME>(level, move |run| {
            tallies[run.label - 1].add::<VOLUME>(run.start, run.len)
        });
    }
    let mut blank = Tally::EMPTY;
    if !part.runs.layout.volume {
        (blank.start[0], blank.stop[0]) = (0, 1);
    }
    let mut tallies = Vec::new();
    reserve(&mut tallies, part.count as usize + room)?;
    tallies.resize(part.count as usize, blank);
    if part.runs.layout.volume {
        add_runs::<true>(level, part, &mut tallies)
    } else {
        add_runs::<false>(level, part, &mut tallies)
    }
    for (&value, &label) in part.runs.run_values().iter().zip(part.labels.iter()).skip(1) {
        tallies[label as usize - 1].value = value;
    }
    Ok(tallies)
}

/// The tallies of the regions seen so far, in the order of their ids.
#[derive(Debug, Default)]
pub(crate) struct Ledger {
    ids: Vec<u64>,
    /// An absorbed region stays here, empty, until there are enough to be worth a sweep.
    tallies: Vec<Tally>,
    absorbed: usize,
}

impl Ledger {
    /// Adds the tallies of the next part.
    pub fn add(&mut self, ids: &Ids, tallies: Vec<Tally>) -> Result<()> {
        let (inherited, new) = tallies.split_at(ids.inherited.len());
        for (&id, tally) in ids.inherited.iter().zip(inherited) {
            self.entry(id).merge(tally);
        }
        reserve(&mut self.ids, new.len())?;
        self.ids.extend((ids.earlier + 1..).take(new.len()));
        if self.tallies.is_empty() {
            self.tallies = tallies;
        } else {
            reserve(&mut self.tallies, new.len())?;
            self.tallies.extend_from_slice(new);
        }
        Ok(())
    }

    /// Merges regions, in the order in which they were found to be one.
    pub fn merge(&mut self, merges: &[Merge]) {
        for merge in merges {
            let absorbed = std::mem::replace(self.entry(merge.absorbed), Tally::EMPTY);
            self.entry(merge.into).merge(&absorbed);
        }
        self.absorbed += merges.len();
        if self.absorbed > self.tallies.len() / 4 {
            let mut tallies = self.tallies.iter();
            self.ids.retain(|_| tallies.next().is_some_and(|tally| tally.area > 0));
            self.tallies.retain(|tally| tally.area > 0);
            self.absorbed = 0;
        }
    }

    /// The tallies in the order of the final labels.
    pub fn finish(mut self) -> Vec<Tally> {
        if self.absorbed > 0 {
            self.tallies.retain(|tally| tally.area > 0);
        }
        self.tallies
    }

    fn entry(&mut self, id: u64) -> &mut Tally {
        &mut self.tallies[self.ids.partition_point(|&other| other < id)]
    }
}
