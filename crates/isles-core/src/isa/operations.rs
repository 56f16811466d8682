//! The interface that kernels are written against.

use super::portable;
use super::words::{Adoption, flags, up_to_lowest};

/// Operations on one word, which stands for 64 pixels. The provided methods are the portable ones.
pub(crate) trait Isa: Copy {
    /// Runs `kernel` with this instruction set enabled. Only inlined code benefits.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// One bit for each flag. A flag is 0 or 255.
    #[inline(always)]
    fn gather(self, flags: &[u8; 64]) -> u64 {
        portable::gather(flags)
    }

    /// One boolean for each bit.
    #[inline(always)]
    fn spread(self, bits: u64) -> [bool; 64] {
        portable::spread(bits)
    }

    /// For each of four words, the one before it and the one after it, or else 0.
    #[inline(always)]
    fn beside(self, [first, second, third, fourth]: [u64; 4]) -> [[u64; 4]; 2] {
        [[0, first, second, third], [second, third, fourth, 0]]
    }

    /// Moves the lowest bits of `bits`, in order, to the places that are set in `places`.
    #[inline(always)]
    fn deposit(self, bits: u64, places: u64) -> u64 {
        portable::deposit(bits, places)
    }

    /// Lists `base` plus the index of each set bit. The rest of `out` may be overwritten. `is_sparse`
    /// hints that the words round this one have few bits.
    #[inline(always)]
    fn positions(self, bits: u64, base: u32, _is_sparse: bool, out: &mut [u32; 64]) {
        portable::for_bits(bits, out, |rest| base.wrapping_add(rest.trailing_zeros()));
    }

    /// For each set bit of `at`, lists `base` plus the number of `starts` up to and including it.
    /// The rest of `out` may be overwritten.
    #[inline(always)]
    fn ranks(self, at: u64, starts: u64, base: u32, out: &mut [u32; 64]) {
        portable::for_bits(at, out, |rest| base + (starts & up_to_lowest(rest)).count_ones());
    }

    /// Gives the runs that start in a word the parents of the earlier runs that they first touch.
    /// The 64 nodes from the first of those runs on must exist, and still be their own parents.
    #[inline(always)]
    fn adopt(self, word: Adoption, parents: &mut [u32]) {
        portable::adopt(word, parents);
    }

    /// Replaces the parents of the sixteen nodes from `first` on with labels, given the `count` of
    /// roots before them, and gives the new count. The earlier nodes must have their labels.
    #[inline(always)]
    fn number(self, nodes: &mut [u32], first: usize, count: u32) -> u32 {
        portable::number(nodes, first, count)
    }

    /// Paints the pixels of a word. A set pixel gets the label that the number
    /// of `starts` up to and including it indexes, and every other pixel 0.
    #[inline(always)]
    fn paint(self, pixels: u64, starts: u64, labels: &[u32; 65], out: &mut [u32; 64]) {
        portable::paint(pixels, starts, labels, out);
    }

    /// Copies `labels`, past the cache if `out` is aligned for a vector. Nothing may use `out` again
    /// before a [`fence`](Self::fence).
    #[inline(always)]
    fn bypass(self, labels: &[u32; 64], out: &mut [u32; 64]) {
        *out = *labels;
    }

    /// Waits until what has [bypassed](Self::bypass) the cache can be seen by every thread.
    #[inline(always)]
    fn fence(self) {}

    /// One bit for each of 64 tests, which compare values as wide as `T`.
    #[inline(always)]
    fn test<T>(self, test: impl FnMut(usize) -> bool) -> u64 {
        self.gather(&flags(test))
    }

    /// One bit for each word that is not zero.
    #[inline(always)]
    fn nonzero(self, words: &[u64; 64]) -> u64 {
        self.test::<u64>(|word| words[word] != 0)
    }
}

/// The instruction set of any processor, which overrides no operation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Isa for Portable {
    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
}
