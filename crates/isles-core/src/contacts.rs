//! Finds the pairs of runs that touch, with no walk along the rows.
//!
//! Two runs that overlap do so first at the start of one of them, so a few logical operations mark
//! one contact for each pair, 512 cells at a time. The ranks at that bit name the two runs.
//!
//! ```text
//! earlier row   ###..##..####
//! this row      .######.##...
//! contacts      .#...#...#...
//! ```

use std::ops::Range;

use crate::bitmap::{GROUP, Group};
use crate::isa::{Adoption, Isa, set_bits, window, window_mut};
use crate::layout::Layout;
use crate::neighbourhood::Neighbourhood;
use crate::runs::{BLOCK, Runs, busy_words};

/// One way in which runs touch the runs of an earlier row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    /// How many bits back the earlier cell lies.
    distance: usize,
    touch: Touch,
    detour: Detour,
}

#[derive(Clone, Copy, Debug)]
enum Touch {
    /// The runs overlap.
    Overlap,
    /// The runs overlap or meet at a corner. Only for masks, where a gap follows every run.
    OverlapOrCorner,
    /// This run's first cell meets the last cell of the earlier run.
    FirstMeetsLast,
    /// This run's last cell meets the first cell of the earlier run.
    LastMeetsFirst,
}

/// Cells that prove two runs of a mask to be joined by other contacts, so that theirs can be skipped.
#[derive(Clone, Copy, Debug)]
enum Detour {
    None,
    /// The earlier run is one cell away from its predecessor, and both join the row before them.
    Pinhole,
    /// Both of the cells at these distances: they complete a square.
    Both(usize, usize),
    /// Either of the cells at these distances: it lies between the two runs.
    Either(usize, usize),
}

impl Link {
    /// Gives `visit` the links that make up a neighbourhood, nearest first.
    #[inline(always)]
    pub fn for_each(
        near: Neighbourhood,
        layout: &Layout,
        by_value: bool,
        mut visit: impl FnMut(Self),
    ) {
        let (row, plane) = (layout.row_bits(), layout.layer_bits());
        let earlier_rows = [
            ([0, -1], row, Detour::Pinhole),
            ([-1, 0], plane, Detour::Both(row, plane + row)),
            ([-1, -1], plane + row, Detour::Either(row, plane)),
            ([-1, 1], plane - row, Detour::Either(plane, plane)),
        ];
        let detours_hold = near.is_standard() && !by_value;
        for &([planes, rows], distance, detour) in
            &earlier_rows[..if layout.volume { 4 } else { 1 }]
        {
            let detour = if detours_hold { detour } else { Detour::None };
            let mut link = |distance, touch| {
                visit(Self {
                    distance,
                    touch,
                    detour,
                })
            };
            let [left, ahead, right] = [-1, 0, 1].map(|col| near.has([planes, rows, col]));
            let wide = left && ahead && right && near.joins_sideways();
            if wide && !by_value {
                link(distance, Touch::OverlapOrCorner);
                continue;
            }
            if ahead {
                link(distance, Touch::Overlap);
            }
            if left {
                link(
                    distance + 1,
                    if wide {
                        Touch::FirstMeetsLast
                    } else {
                        Touch::Overlap
                    },
                );
            }
            if right {
                link(
                    distance - 1,
                    if wide {
                        Touch::LastMeetsFirst
                    } else {
                        Touch::Overlap
                    },
                );
            }
        }
    }

    /// The contacts in the group at word `index`, given where the earlier row's runs start.
    #[inline(always)]
    fn contacts(&self, runs: &Runs, index: usize, their_starts: Group) -> Group {
        let (cells, far) = (&runs.cells, self.distance);
        let (ours, our_starts) = (cells.group(index), runs.starts.group(index));
        let theirs = cells.behind(index, far);
        let contacts = match self.touch {
            Touch::Overlap => ours & theirs & (our_starts | their_starts),
            Touch::OverlapOrCorner => {
                our_starts & (theirs | cells.behind(index, far + 1))
                    | their_starts & (ours | cells.behind(index, 1))
            }
            Touch::FirstMeetsLast => {
                let next_is_apart =
                    runs.starts.behind(index, far - 1) | !cells.behind(index, far - 1);
                our_starts & theirs & next_is_apart
            }
            Touch::LastMeetsFirst => {
                let next_is_apart = runs.starts.ahead(index, 1) | !cells.ahead(index, 1);
                their_starts & ours & next_is_apart
            }
        };
        let needless = match self.detour {
            Detour::None => return contacts,
            Detour::Both(one, other) => cells.behind(index, one) & cells.behind(index, other),
            Detour::Either(one, other) => cells.behind(index, one) | cells.behind(index, other),
            Detour::Pinhole => {
                let closed = cells.behind(index, 1) & cells.behind(index, 2 * far + 1);
                let pinhole = their_starts & cells.behind(index, far + 2) & closed;
                if let Touch::OverlapOrCorner = self.touch {
                    pinhole
                } else {
                    let corners = cells.behind(index, 2 * far) & cells.behind(index, 2 * far + 2);
                    pinhole & corners & cells.behind(index, 2)
                }
            }
        };
        contacts & !needless
    }
}

/// The pairs that are gathered before they are handed on.
const BATCH: usize = 128;
/// Room for a batch and for the word that overfills it.
const ROOM: usize = BATCH + 64;

/// Runs, and the earlier runs that they touch, in the first `len` places of two lists.
pub(crate) struct Pairs {
    pub ours: [u32; ROOM],
    pub theirs: [u32; ROOM],
    pub len: usize,
}

impl Pairs {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            ours: [0; ROOM],
            theirs: [0; ROOM],
            len: 0,
        }
    }
}

/// The contacts of one link within one block of words.
pub(crate) struct Contacts {
    block: Range<usize>,
    distance: usize,
    bits: [u64; BLOCK],
    their_starts: [u64; BLOCK],
    probes: [u64; BLOCK],
}

impl Contacts {
    #[inline(always)]
    pub fn new() -> Self {
        let words = [0; BLOCK];
        Self {
            block: 0..0,
            distance: 0,
            bits: words,
            their_starts: words,
            probes: words,
        }
    }

    #[inline(always)]
    pub fn find(&mut self, runs: &Runs, link: &Link, block: Range<usize>) {
        for at in (0..block.len()).step_by(GROUP) {
            let their_starts = runs.starts.behind(block.start + at, link.distance);
            *window_mut(&mut self.their_starts, at) = their_starts.0;
            *window_mut(&mut self.bits, at) = link.contacts(runs, block.start + at, their_starts).0;
        }
        (self.block, self.distance) = (block, link.distance);
    }

    /// Settles the first contact of each run of a mask, which is most contacts, a word at a time.
    /// No run of the block may have been united yet.
    #[inline(always)]
    pub fn adopt(&mut self, isa: impl Isa, runs: &Runs, parents: &mut [u32]) {
        for at in (0..self.block.len()).step_by(GROUP) {
            let (contacts, index) = (Group(*window(&self.bits, at)), self.block.start + at);
            // A bit added at a run's start carries up to its first contact, or else past its end.
            let untouched = runs.cells.group(index) & !contacts;
            *window_mut(&mut self.probes, at) =
                ((untouched + runs.starts.group(index)) & !untouched).0;
        }
        let busy = isa.test(|word| self.bits[word] & self.probes[word] != 0);
        let before = &runs.before[self.block.clone()];
        for word in set_bits(busy & u64::MAX >> (BLOCK - self.block.len())) {
            let adoption = Adoption {
                probes: self.probes[word],
                contacts: self.bits[word] & self.probes[word],
                before: before[word] as usize,
                their_starts: self.their_starts[word],
                their_before: self.their_before(runs, word),
            };
            isa.adopt(adoption, parents);
        }
        for (bits, probes) in self.bits.iter_mut().zip(&self.probes) {
            *bits &= !probes;
        }
    }

    /// Gives `visit` the pairs of runs at the contacts that are left, in scan order.
    #[inline(always)]
    pub fn list(
        &mut self,
        isa: impl Isa,
        runs: &Runs,
        pairs: &mut Pairs,
        mut visit: impl FnMut(&mut Pairs),
    ) {
        let (starts, before) = (
            &runs.starts.body()[self.block.clone()],
            &runs.before[self.block.clone()],
        );
        let mut busy = busy_words(isa, &self.bits, self.block.len());
        while busy != 0 {
            let mut len = 0;
            while len <= BATCH && busy != 0 {
                let word = busy.trailing_zeros() as usize;
                let (at, their_before) = (self.bits[word], self.their_before(runs, word) as u32);
                isa.ranks(
                    at,
                    starts[word],
                    before[word],
                    window_mut(&mut pairs.ours, len),
                );
                isa.ranks(
                    at,
                    self.their_starts[word],
                    their_before,
                    window_mut(&mut pairs.theirs, len),
                );
                len += at.count_ones() as usize;
                busy &= busy - 1;
            }
            pairs.len = len;
            visit(pairs);
        }
    }

    /// The number of runs that start before the earlier cells that a word of the block touches.
    #[inline(always)]
    fn their_before(&self, runs: &Runs, word: usize) -> usize {
        runs.count_before(((self.block.start + word) * 64).saturating_sub(self.distance))
    }
}
