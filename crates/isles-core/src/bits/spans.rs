//! Lists where runs start and stop, for the passes that take one run at a time.

use crate::bits::bitmap::GROUP;
use crate::bits::runs::{BLOCK, Runs, busy_words};
use crate::isa::{Isa, SimdLevel, dispatch, set_bits, window_mut};

/// The position at which a run starts, and the position just after it.
pub(crate) type Span = [u32; 2];

/// Takes the number of a run, and the spans of the runs from that one on.
type Visitor<'a> = dyn FnMut(usize, &[Span]) + 'a;

/// A list of positions is handed on once it is longer than this. One word adds at most 64.
const BATCH: usize = 255;
const ROOM: usize = BATCH + 65;
/// A block is sparse if its busy words list no more positions than this, on average.
const FEW: u32 = 5;

impl Runs {
    /// Gives `visit` all runs in order, a batch at a time.
    pub fn for_spans(&self, level: SimdLevel, visit: &mut Visitor<'_>) {
        if self.are_apart {
            dispatch!(level, isa => self.list_apart(isa, visit))
        } else {
            dispatch!(level, isa => self.list_abutting(isa, visit))
        }
    }

    /// Where a gap follows every run, starts and stops take turns, and one list holds both.
    #[inline(always)]
    fn list_apart(&self, isa: impl Isa, visit: &mut Visitor<'_>) {
        let (mut edges, mut listed, mut first_run) = ([0; ROOM], 0, 1);
        let mut bits = [0; BLOCK];
        for block in self.blocks() {
            for index in block.clone().step_by(GROUP) {
                let edges = self.pixels.group(index) ^ self.pixels.behind(index, 1);
                *window_mut(&mut bits, index - block.start) = edges.0;
            }
            let busy = busy_words(isa, &bits, block.len());
            let is_sparse =
                2 * (self.before[block.end] - self.before[block.start]) <= FEW * busy.count_ones();
            for word in set_bits(busy) {
                let base = ((block.start + word) * 64) as u32;
                isa.positions(bits[word], base, is_sparse, window_mut(&mut edges, listed));
                listed += bits[word].count_ones() as usize;
                if listed > BATCH {
                    visit(first_run, edges[..listed].as_chunks().0);
                    // At most one run is still open.
                    edges[0] = edges[listed - 1];
                    (first_run, listed) = (first_run + listed / 2, listed % 2);
                }
            }
        }
        visit(first_run, edges[..listed].as_chunks().0);
    }

    #[inline(always)]
    fn list_abutting(&self, isa: impl Isa, visit: &mut Visitor<'_>) {
        let (mut starts, mut stops, mut spans) = ([0; ROOM], [0; ROOM], [[0; 2]; ROOM]);
        let (mut started, mut stopped, mut first_run) = (0, 0, 1);
        let (mut edges, mut stop_bits) = ([0; BLOCK], [0; BLOCK]);
        for block in self.blocks() {
            for index in block.clone().step_by(GROUP) {
                let starts = self.starts.group(index);
                let stops = self.pixels.behind(index, 1) & (starts | !self.pixels.group(index));
                *window_mut(&mut stop_bits, index - block.start) = stops.0;
                *window_mut(&mut edges, index - block.start) = (starts | stops).0;
            }
            let start_bits = &self.starts.body()[block.clone()];
            let busy = busy_words(isa, &edges, block.len());
            let is_sparse =
                (self.before[block.end] - self.before[block.start]) <= FEW * busy.count_ones();
            for word in set_bits(busy) {
                let base = ((block.start + word) * 64) as u32;
                isa.positions(start_bits[word], base, is_sparse, window_mut(&mut starts, started));
                isa.positions(stop_bits[word], base, is_sparse, window_mut(&mut stops, stopped));
                started += start_bits[word].count_ones() as usize;
                stopped += stop_bits[word].count_ones() as usize;
                if started > BATCH || first_run + stopped > self.count() {
                    for at in 0..stopped.min(ROOM) {
                        spans[at] = [starts[at], stops[at]];
                    }
                    visit(first_run, &spans[..stopped]);
                    // At most one run is still open.
                    starts[0] = starts[stopped];
                    (first_run, started, stopped) = (first_run + stopped, started - stopped, 0);
                }
            }
        }
    }
}
