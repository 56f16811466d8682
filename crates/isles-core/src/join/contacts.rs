//! Turns the bits at which runs touch into pairs of runs: the ranks at a bit name the two.

use std::ops::Range;

use crate::bits::bitmap::{GROUP, Group, low_bits};
use crate::bits::runs::{BLOCK, Runs, busy_words};
use crate::isa::{Adoption, Isa, set_bits, window, window_mut};
use crate::join::links::Link;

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
        Self { ours: [0; ROOM], theirs: [0; ROOM], len: 0 }
    }
}

/// The contacts of one link within one block of words.
pub(crate) struct Contacts {
    block: Range<usize>,
    distance: usize,
    /// The contacts that are yet to be settled.
    bits: [u64; BLOCK],
    /// Where the earlier row's runs start, moved to lie level with ours.
    their_starts: [u64; BLOCK],
    /// One bit for each run that starts in a word: its first contact, or its end if it has none.
    ///
    /// An addition finds them all at once. A bit that is added at a run's start carries through
    /// the untouched pixels, and comes to rest on the first pixel that is not one. The lowest bit is
    /// on the left:
    ///
    /// ```text
    /// pixels       .#####..###..##.
    /// contacts    ...#.#.......#..
    /// untouched   .##.#...###...#.    pixels & !contacts
    /// starts      .#......#....#..
    /// sum         ...##......#.##.    untouched + starts
    /// probes      ...#.......#.#..    sum & !untouched
    /// ```
    ///
    /// The nth probe is thus the nth run's, so that a vector of runs lines up with the ranks at the
    /// probes. A carry out of the word is lost, and that run's contacts are listed like any others.
    probes: [u64; BLOCK],
    /// The probes that are contacts.
    firsts: [u64; BLOCK],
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
            firsts: words,
        }
    }

    /// Marks a link's contacts in the words of `block`.
    #[inline(always)]
    pub fn find(&mut self, runs: &Runs, link: &Link, block: Range<usize>) {
        let contacts = self.bits[..block.len()].as_chunks_mut().0;
        link.mark(runs, block.start, contacts, self.their_starts.as_chunks_mut().0);
        if link.is_certain() {
            link.keep_alike(runs, block.start, contacts);
        }
        (self.block, self.distance) = (block, link.distance);
    }

    /// Drops the contacts that the link skips.
    #[inline(always)]
    pub fn skip(&mut self, runs: &Runs, link: &Link) {
        link.skip(runs, self.block.start, self.bits[..self.block.len()].as_chunks_mut().0);
    }

    /// Settles the first contact of each run, which is most contacts, a word at a time. The link
    /// must be [certain](Link::is_certain), and no run of the block may have been united yet.
    #[inline(always)]
    pub fn adopt(&mut self, isa: impl Isa, runs: &Runs, parents: &mut [u32]) {
        for at in (0..self.block.len()).step_by(GROUP) {
            let (contacts, index) = (Group(*window(&self.bits, at)), self.block.start + at);
            let mut untouched = runs.pixels.group(index) & !contacts;
            if runs.values.is_some() {
                // With no gap between two runs, a carry must stop at the first one's last pixel.
                untouched = untouched & !runs.lasts(index);
            }
            let probes = (untouched + runs.starts.group(index)) & !untouched;
            *window_mut(&mut self.probes, at) = probes.0;
            *window_mut(&mut self.firsts, at) = (contacts & probes).0;
            *window_mut(&mut self.bits, at) = (contacts & !probes).0;
        }
        let busy = busy_words(isa, &self.firsts, self.block.len());
        let before = &runs.before[self.block.clone()];
        let is_crowded =
            runs.before[self.block.end] - runs.before[self.block.start] > 2 * busy.count_ones();
        for word in set_bits(busy) {
            debug_assert!({
                let started = runs.starts.word(self.block.start + word).count_ones();
                matches!(started.checked_sub(self.probes[word].count_ones()), Some(0 | 1))
            });
            let adoption = Adoption {
                probes: self.probes[word],
                contacts: self.firsts[word],
                before: before[word] as usize,
                their_starts: self.their_starts[word],
                their_before: self.their_before(runs, word),
                is_crowded,
            };
            isa.adopt(adoption, parents);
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
        let (starts, before) =
            (&runs.starts.body()[self.block.clone()], &runs.before[self.block.clone()]);
        let mut busy = busy_words(isa, &self.bits, self.block.len());
        while busy != 0 {
            let mut len = 0;
            while len <= BATCH && busy != 0 {
                let word = busy.trailing_zeros() as usize;
                let (at, their_before) = (self.bits[word], self.their_before(runs, word) as u32);
                isa.ranks(at, starts[word], before[word], window_mut(&mut pairs.ours, len));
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

    /// The number of runs that start before the earlier pixels that a word of the block touches.
    /// The word must have a contact.
    #[inline(always)]
    fn their_before(&self, runs: &Runs, word: usize) -> usize {
        // Those pixels lie across the start of a word, where the count is known.
        let before = runs.before[self.block.start + word - self.distance / 64];
        (before - (self.their_starts[word] & low_bits(self.distance % 64)).count_ones()) as usize
    }
}
