//! Segments as a source to label afresh, with no label image in between.

use super::Segments;
use crate::bits::bitmap::{Bitmap, all_or_none};
use crate::bits::packable::{Packable, Packing, ValueRuns};
use crate::work::interrupt::Pace;
use crate::{Result, filled};

#[derive(Clone, Copy)]
struct Valued<'a> {
    segments: &'a Segments,
    values: &'a [Option<u64>],
}

impl Segments {
    /// A grid by value in which the pixels of label `n` have `values[n]`, or are background if that
    /// is `None`. It is for this frame, and for a neighbourhood that joins pixels side by side.
    pub fn with_values<'a>(&'a self, values: &'a [Option<u64>]) -> impl Packable + 'a {
        Valued { segments: self, values }
    }
}

impl Packable for Valued<'_> {
    fn by_value(&self) -> bool {
        true
    }

    fn pack(&self, job: Packing<'_>) -> Result<()> {
        let Packing { frame, layers, into, at, pixels, values: runs, .. } = job;
        let (Self { segments, values }, layout) = (*self, frame.layout);
        let mut unwanted = None;
        let runs = match runs {
            Some(runs) => runs,
            None => unwanted.insert(ValueRuns::new(&into, true)?),
        };
        // To compare each row with the one above would cost more than it spares the labelling.
        runs.values.compared_from = usize::MAX;

        // A bit wherever the foreground begins or ends.
        let mut edges = Bitmap::clear(&into)?;
        let (edges, starts) = (edges.body_mut(), runs.starts.body_mut());
        let (mut listed, mut pace) = (filled(0, segments.longest_row())?, Pace::default());
        let skipped = layers.start * layout.layer_bits();
        let (planes, rows) = layout.span(layers);
        for (plane, row) in planes.flat_map(|plane| rows.clone().map(move |row| (plane, row))) {
            let first = at + layout.position([plane, row, 0]) - skipped;
            let (mut was_set, mut before, mut len) = (false, 0, 0);
            segments.for_each_in(plane * layout.shape[1] + row, |cols, label| {
                let value = values[label as usize];
                let (is_set, raw) = (value.is_some(), value.unwrap_or(0));
                let is_fresh = is_set & (!was_set | (raw != before));
                mark(edges, first + cols.start, is_set != was_set);
                mark(starts, first + cols.start, is_fresh);
                listed[len] = raw;
                (was_set, before, len) = (is_set, raw, len + usize::from(is_fresh));
            });
            mark(edges, first + layout.cols(), was_set);
            runs.values.of_run.make_room(len)?;
            runs.values.of_run.extend_from_slice(&listed[..len]);
            pace.advance(layout.cols());
        }

        // A pixel is set if an odd number of edges lie up to it.
        let mut carry = 0;
        for (word, &edges) in pixels.body_mut().iter_mut().zip(&*edges) {
            let odd = [1, 2, 4, 8, 16, 32].into_iter().fold(edges, |odd, by| odd ^ odd << by);
            *word |= odd ^ carry;
            carry ^= all_or_none(odd >> 63 != 0);
        }
        Ok(())
    }
}

#[inline(always)]
fn mark(words: &mut [u64], position: usize, bit: bool) {
    words[position / 64] |= u64::from(bit) << (position % 64);
}
