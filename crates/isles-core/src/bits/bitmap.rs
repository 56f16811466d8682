//! A flat string of bits that can be read at any offset, a word or eight words at a time.

use std::array;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Range};

use crate::Result;
use crate::grid::layout::BitLayout;
use crate::memory::buffer::Buffer;

/// The words in a [`Group`].
pub(crate) const GROUP: usize = 8;

/// The words of a [`Group`], at rest.
pub(crate) type Words = [u64; GROUP];

/// Words that are worked on together. The compiler keeps them in vector registers.
#[derive(Clone, Copy)]
pub(crate) struct Group<const N: usize = GROUP>(pub [u64; N]);

impl<const N: usize> Group<N> {
    pub const EMPTY: Self = Self([0; N]);

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The bits, and those of `gain` that follow one of them within its word.
    #[inline(always)]
    pub fn widened(self, gain: Self) -> Self {
        self | Self(array::from_fn(|lane| self.0[lane] << 1)) & gain
    }

    /// Each bit some places back within its word.
    #[inline(always)]
    pub fn earlier(self, places: u32) -> Self {
        Self(array::from_fn(|lane| self.0[lane] >> places))
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident $function:path),*) => {$(
        impl<const N: usize> $operator for Group<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for lane in 0..N {
                    self.0[lane] = $function(self.0[lane], other.0[lane]);
                }
                self
            }
        }
    )*};
}
word_by_word!(BitAnd bitand u64::bitand, BitOr bitor u64::bitor, BitXor bitxor u64::bitxor, Add add u64::wrapping_add);

impl<const N: usize> Not for Group<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(array::from_fn(|lane| !self.0[lane]))
    }
}

/// The runs of `open` that hold one of the `seeds`, as far as each lies in one word.
#[inline(always)]
pub(crate) fn runs_with<const N: usize>(seeds: Group<N>, open: Group<N>) -> Group<N> {
    // An addition carries to the end of a run. The way back is gone in steps that double.
    let (mut filled, mut clear_ahead) = (seeds | open & !(open + seeds), open);
    for step in [1, 2, 4, 8, 16, 32] {
        filled = filled | clear_ahead & filled.earlier(step);
        clear_ahead = clear_ahead & clear_ahead.earlier(step);
    }
    filled
}

/// A word whose lowest `count` bits are set, for `count` below 64.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    (1 << count) - 1
}

/// A word whose bits are all set or all clear, to stand in for a branch.
#[inline(always)]
pub(crate) fn all_or_none(all: bool) -> u64 {
    if all { u64::MAX } else { 0 }
}

/// The 64 bits that start `shift` bits into `low` and go on into `high`.
#[inline(always)]
fn splice(low: u64, high: u64, shift: usize) -> u64 {
    debug_assert!(shift < 64);
    // A shift by 64 would overflow, so `high` moves in two steps, and vanishes if `shift` is 0.
    (low >> shift) | ((high << 1) << (63 - shift))
}

/// One bit for each position of a [`BitLayout`], lowest bit first, between two clear margins that let
/// the kernels look at any neighbour with no test for the ends.
#[derive(Debug)]
pub(crate) struct Bitmap {
    words: Buffer<u64>,
    /// The words in each margin.
    margin: usize,
}

impl Bitmap {
    #[inline(always)]
    pub fn clear(layout: &BitLayout) -> Result<Self> {
        let (len, margin) = Self::measure(layout);
        Ok(Self { words: Buffer::zeroed(len)?, margin })
    }

    /// A bitmap whose body holds anything, for a caller that sets all of it.
    #[inline(always)]
    pub fn stale(layout: &BitLayout) -> Result<Self> {
        let (len, margin) = Self::measure(layout);
        let mut words = Buffer::stale(len)?;
        words[..margin].fill(0);
        words[len - margin..].fill(0);
        Ok(Self { words, margin })
    }

    /// The words in all, and in each margin.
    #[inline(always)]
    fn measure(layout: &BitLayout) -> (usize, usize) {
        // The farthest neighbour lies a layer, a row and a pixel away, and kernels look one past it.
        let farthest = layout.layer_bits() + layout.row_bits() + 2;
        let margin = farthest / 64 + 2;
        (layout.bits().div_ceil(64).next_multiple_of(GROUP) + 2 * margin, margin)
    }

    #[inline(always)]
    pub fn try_clone(&self) -> Result<Self> {
        let mut words = Buffer::with_capacity(self.words.len())?;
        words.extend_from_slice(&self.words);
        Ok(Self { words, margin: self.margin })
    }

    /// The words between the margins: a whole number of groups.
    #[inline(always)]
    pub fn body(&self) -> &[u64] {
        &self.words[self.margin..self.words.len() - self.margin]
    }

    #[inline(always)]
    pub fn body_mut(&mut self) -> &mut [u64] {
        let end = self.words.len() - self.margin;
        &mut self.words[self.margin..end]
    }

    /// Sets each group of the body from the index of its first word and what it holds now.
    #[inline(always)]
    pub fn update(&mut self, mut new: impl FnMut(usize, Group) -> Group) {
        for (index, group) in self.body_mut().as_chunks_mut().0.iter_mut().enumerate() {
            *group = new(index * GROUP, Group(*group)).0;
        }
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> bool {
        self.word(position / 64) >> (position % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        self.words[self.margin + index]
    }

    /// The 64 bits from `position` on.
    #[inline(always)]
    pub fn word_at(&self, position: usize) -> u64 {
        let pair = &self.words[self.margin + position / 64..][..2];
        splice(pair[0], pair[1], position % 64)
    }

    /// `count` words of bits from `position` on.
    #[inline(always)]
    pub fn words_at(&self, position: usize, count: usize) -> impl ExactSizeIterator<Item = u64> {
        let words = &self.words[self.margin + position / 64..][..=count];
        words[..count]
            .iter()
            .zip(&words[1..])
            .map(move |(&low, &high)| splice(low, high, position % 64))
    }

    /// The group that starts at word `index`.
    #[inline(always)]
    pub fn group(&self, index: usize) -> Group {
        let words = &self.words[self.margin + index..][..GROUP];
        Group(array::from_fn(|lane| words[lane]))
    }

    /// For each bit of the group at word `index`, the bit `distance` before it.
    #[inline(always)]
    pub fn behind(&self, index: usize, distance: usize) -> Group {
        self.shifted(index, self.margin * 64 - distance)
    }

    /// For each bit of the group at word `index`, the bit `distance` after it.
    #[inline(always)]
    pub fn ahead(&self, index: usize, distance: usize) -> Group {
        self.shifted(index, self.margin * 64 + distance)
    }

    /// For each bit of the group at word `index`, the bit at `offset` from it.
    #[inline(always)]
    pub fn beside(&self, index: usize, offset: isize) -> Group {
        self.shifted(index, (self.margin * 64).wrapping_add_signed(offset))
    }

    #[inline(always)]
    fn shifted(&self, index: usize, origin: usize) -> Group {
        let words = &self.words[origin / 64 + index..][..=GROUP];
        let mut group = Group::EMPTY;
        for lane in 0..GROUP {
            group.0[lane] = splice(words[lane], words[lane + 1], origin % 64);
        }
        group
    }

    /// Within `span`, also sets each bit that lies `distance` after a set one.
    #[inline]
    pub fn smear(&mut self, span: Range<usize>, distance: usize) {
        // From the last word back, so that none is read after it has changed.
        let (first, mut stop) = (span.start + distance, span.end);
        while stop > first {
            let start = first.max((stop - 1) / 64 * 64);
            let bits = self.word_at(start - distance) & (u64::MAX >> (64 - (stop - start)));
            self.words[self.margin + start / 64] |= bits << (start % 64);
            stop = start;
        }
    }

    /// Starts to write at `position`. The bits from there on must be clear.
    #[inline(always)]
    pub fn writer(&mut self, position: usize) -> Writer<'_> {
        let words = &mut self.words[self.margin..];
        Writer { pending: words[position / 64], words, position }
    }

    /// Writes `span` of `other` at `position`. The bits from there on must be clear.
    #[inline]
    pub fn copy(&mut self, position: usize, other: &Self, span: Range<usize>) {
        let mut writer = self.writer(position);
        let tail = span.len() % 64;
        writer.extend(other.words_at(span.start, span.len() / 64));
        writer.push(other.word_at(span.end - tail) & low_bits(tail), tail);
    }
}

/// Appends bits to a [`Bitmap`].
pub(crate) struct Writer<'a> {
    words: &'a mut [u64],
    position: usize,
    /// What the word at `position` holds so far, kept here to spare a load after each store.
    pending: u64,
}

impl Writer<'_> {
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.position
    }

    /// Appends whole words. The last is stored in full only by the next [`Self::push`].
    #[inline(always)]
    pub fn extend(&mut self, words: impl ExactSizeIterator<Item = u64>) {
        let (used, mut pending) = (self.position % 64, self.pending);
        let slots = &mut self.words[self.position / 64..][..words.len()];
        self.position += 64 * slots.len();
        for (slot, bits) in slots.iter_mut().zip(words) {
            *slot = pending | (bits << used);
            pending = (bits >> 1) >> (63 - used);
        }
        self.pending = pending;
    }

    /// Appends the lowest `count` bits, up to 64. Any higher ones must be clear.
    #[inline(always)]
    pub fn push(&mut self, bits: u64, count: usize) {
        debug_assert!(count == 64 || bits >> count == 0);
        let used = self.position % 64;
        let (low, high) = (self.pending | (bits << used), (bits >> 1) >> (63 - used));
        self.words[self.position / 64..][..2].copy_from_slice(&[low, high]);
        self.pending = if used + count < 64 { low } else { high };
        self.position += count;
    }

    /// Leaves `count` bits clear.
    #[inline(always)]
    pub fn skip(&mut self, count: usize) {
        self.position += count;
        self.pending = self.words[self.position / 64];
    }
}
