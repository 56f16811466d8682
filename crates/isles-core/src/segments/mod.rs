//! A labelling as plain lists, for the work that looks at what lies beside a region.
//!
//! Each row is cut into *segments* that cover it, background included. Two rows are then compared by
//! one merge, at a cost that follows their runs.
//!
//! ```text
//! labels     1 1 1 0 0 2 2
//! segments   (3, 1) (5, 0) (7, 2)     each with its stop and its label
//! ```

mod pack;
mod rings;
mod touches;

use std::ops::Range;

pub use rings::{Ring, Rings};
pub use touches::Touch;

use crate::memory::allocation::reserve;
use crate::work::interrupt::Pace;
use crate::{Fault, Frame, Labelling, Result, filled};

/// Pixels side by side with one label, which begin where the segment before them stops.
#[derive(Clone, Copy, Debug)]
struct Segment {
    stop: u32,
    label: u32,
}

/// The segments of every row, in scan order. Two that lie side by side differ in their labels.
#[derive(Debug)]
pub struct Segments {
    frame: Frame,
    /// The first is [`OUTSIDE`].
    all: Vec<Segment>,
    /// Where each row's segments begin, and then where the last row's end.
    firsts: Vec<usize>,
}

/// A whole row of background, which stands for what lies beyond the grid.
const OUTSIDE: Range<usize> = 0..1;

/// The columns that a segment of one row shares with a segment of another.
#[derive(Clone, Copy)]
struct Overlap {
    /// The two segments' places in the list of all.
    places: [usize; 2],
    labels: [u32; 2],
    start: u32,
    stop: u32,
}

/// Two labels, and a number of pixels side by side that have both.
type Stretch = ([u32; 2], u32);

impl Segments {
    /// The segments of a labelling of fewer than 2^32 regions.
    pub fn of(labelling: &Labelling) -> Result<Self> {
        u32::try_from(labelling.count()).map_err(|_| Fault::TooLarge)?;
        let mut segments = Self::with_room(labelling.frame(), 2 * labelling.runs())?;
        let [_, rows, _] = segments.frame.layout.shape;
        let mut at = 0;
        labelling.for_each_run(|run| {
            let [plane, row, start] = run.start;
            while segments.rows() < plane * rows + row {
                segments.end_row(std::mem::take(&mut at));
            }
            if start as u32 > at {
                segments.all.push(Segment { stop: start as u32, label: 0 });
            }
            at = (start + run.len) as u32;
            segments.extend_to(at, run.label as u32);
        })?;
        while segments.rows() < row_count(&segments.frame) {
            segments.end_row(std::mem::take(&mut at));
        }
        Ok(segments)
    }

    /// The start of a grid whose rows are to be [appended](Self::append).
    pub fn without_rows(frame: Frame) -> Result<Self> {
        Self::with_room(frame, 0)
    }

    /// Adds the rows of the next slab. `rename` gives each of its regions another label, all different.
    pub fn append(&mut self, slab: &Self, rename: impl Fn(u32) -> u32) -> Result<()> {
        reserve(&mut self.all, slab.all.len())?;
        reserve(&mut self.firsts, slab.rows())?;
        for row in 0..slab.rows() {
            self.all.extend(slab.all[slab.row(row)].iter().map(|&Segment { stop, label }| {
                Segment { stop, label: if label == 0 { 0 } else { rename(label) } }
            }));
            self.firsts.push(self.all.len());
        }
        Ok(())
    }

    /// No row yet, but room for `segments` and for one more in each row.
    fn with_room(frame: Frame, segments: usize) -> Result<Self> {
        let (mut all, mut firsts, rows) = (Vec::new(), Vec::new(), row_count(&frame));
        reserve(&mut all, OUTSIDE.end + segments + rows)?;
        reserve(&mut firsts, rows + 1)?;
        all.push(Segment { stop: frame.layout.cols() as u32, label: 0 });
        firsts.push(OUTSIDE.end);
        Ok(Self { frame, all, firsts })
    }

    /// Gives the open row this label from where it ends up to `stop`.
    #[inline(always)]
    fn extend_to(&mut self, stop: u32, label: u32) {
        let first = self.firsts[self.rows()];
        match self.all[first..].last_mut() {
            Some(last) if last.label == label => last.stop = stop,
            _ => self.all.push(Segment { stop, label }),
        }
    }

    /// Ends the open row, which is background from column `at` on.
    #[inline]
    fn end_row(&mut self, at: u32) {
        if at < self.cols() {
            self.extend_to(self.cols(), 0);
        }
        self.firsts.push(self.all.len());
    }

    /// The number of rows in all planes together.
    #[inline(always)]
    fn rows(&self) -> usize {
        self.firsts.len() - 1
    }

    #[inline(always)]
    fn cols(&self) -> u32 {
        self.frame.layout.cols() as u32
    }

    /// The places of a row's segments.
    #[inline(always)]
    fn row(&self, row: usize) -> Range<usize> {
        self.firsts[row]..self.firsts[row + 1]
    }

    /// The most segments that a row has.
    fn longest_row(&self) -> usize {
        (0..self.rows()).map(|row| self.row(row).len()).max().unwrap_or(0)
    }

    /// Gives `visit` the columns and the label of each segment of a row.
    #[inline(always)]
    fn for_each_in(&self, row: usize, mut visit: impl FnMut(Range<usize>, u32)) {
        let mut start = 0;
        for segment in &self.all[self.row(row)] {
            visit(start..segment.stop as usize, segment.label);
            start = segment.stop as usize;
        }
    }

    /// Gives `visit` the overlaps of a row here and a row of `other`, from left to right.
    #[inline(always)]
    fn overlaps(&self, other: &Self, rows: [Range<usize>; 2], mut visit: impl FnMut(Overlap)) {
        let (mut places, mut start, cols) = (rows.map(|row| row.start), 0, self.cols());
        while start < cols {
            let (ours, theirs) = (self.all[places[0]], other.all[places[1]]);
            let stop = ours.stop.min(theirs.stop);
            visit(Overlap { places, labels: [ours.label, theirs.label], start, stop });
            places[0] += usize::from(ours.stop <= theirs.stop);
            places[1] += usize::from(theirs.stop <= ours.stop);
            start = stop;
        }
    }

    /// Gives each pixel the label that `mix` makes of its label here and its label in `other`, whose
    /// rows must be as many and as long.
    pub fn mixed(&self, other: &Self, mix: impl Fn(u32, u32) -> u32) -> Result<Self> {
        let mut mixed = Self::with_room(self.frame, self.all.len() + other.all.len())?;
        let mut pace = Pace::default();
        for row in 0..self.rows() {
            self.overlaps(other, [self.row(row), other.row(row)], |overlap| {
                mixed.extend_to(overlap.stop, mix(overlap.labels[0], overlap.labels[1]));
            });
            mixed.end_row(self.cols());
            pace.advance(self.cols() as usize);
        }
        Ok(mixed)
    }

    /// Gives `visit`, a row at a time, the stretches that have a label both here and in `other`,
    /// whose rows must be as many and as long: the two labels, and the number of pixels.
    pub fn for_overlaps(
        &self,
        other: &Self,
        visit: &mut dyn FnMut(&[Stretch]) -> Result<()>,
    ) -> Result<()> {
        let mut stretches = filled(([0; 2], 0), self.longest_row() + other.longest_row())?;
        let mut pace = Pace::default();
        for row in 0..self.rows() {
            let mut len = 0;
            self.overlaps(other, [self.row(row), other.row(row)], |overlap| {
                stretches[len] = (overlap.labels, overlap.stop - overlap.start);
                len += usize::from((overlap.labels[0] != 0) & (overlap.labels[1] != 0));
            });
            visit(&stretches[..len])?;
            pace.advance(self.cols() as usize);
        }
        Ok(())
    }

    /// The last layer here, and then the first layer of `next` with `offset` added to its labels.
    /// Both have pixels, and layers of one shape.
    pub fn seam_with(&self, next: &Self, offset: u32) -> Result<Self> {
        let layout = self.frame.layout.with_layers(2);
        let frame = Frame::new(layout.shape, layout.volume, false)?;
        let rows = row_count(&frame) / 2;
        let layers = [(self, self.rows() - rows, 0), (next, 0, offset)];
        let lengths = layers.map(|(of, first, _)| of.firsts[first + rows] - of.firsts[first]);
        let mut seam = Self::with_room(frame, lengths.iter().sum())?;
        for (of, first, offset) in layers {
            for row in first..first + rows {
                of.for_each_in(row, |cols, label| seam.extend_to(cols.end as u32, label + offset));
                seam.end_row(self.cols());
            }
        }
        Ok(seam)
    }

    /// The label of each segment, in scan order.
    pub fn labels(&self) -> impl Iterator<Item = u32> {
        self.all[OUTSIDE.end..].iter().map(|segment| segment.label)
    }

    /// The number of pixels of each label from 0 to `count`.
    pub fn areas(&self, count: usize) -> Result<Vec<u64>> {
        let mut areas = filled(0, count + 1)?;
        for row in 0..self.rows() {
            self.for_each_in(row, |cols, label| areas[label as usize] += cols.len() as u64);
        }
        Ok(areas)
    }
}

fn row_count(frame: &Frame) -> usize {
    let [planes, rows, _] = frame.layout.shape;
    if frame.layout.is_empty() { 0 } else { planes * rows }
}
