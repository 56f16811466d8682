//! What kernels and back ends share: ways to walk a word and to view a slice as an array.

use std::ops::Not;

use bytemuck::Pod;

/// The first contacts of the runs that start in one word, for [`adopt`](super::Isa::adopt).
#[derive(Clone, Copy)]
pub(crate) struct Adoption {
    /// One bit for each run that starts here, in order, though the last run may have none.
    pub probes: u64,
    /// The probes that are contacts.
    pub contacts: u64,
    /// The number of runs that start before the word.
    pub before: usize,
    /// Where runs start in the earlier row.
    pub their_starts: u64,
    /// The number of runs that start before those.
    pub their_before: usize,
    /// Whether the words round this one have many runs.
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub is_crowded: bool,
}

/// The indices of the set bits, in ascending order.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

/// All ones for each of 64 tests that passes, and 0 for the others.
#[inline(always)]
pub(super) fn flags<F: Pod + Not<Output = F>>(mut test: impl FnMut(usize) -> bool) -> [F; 64] {
    let mut flags = [F::zeroed(); 64];
    for (lane, flag) in flags.iter_mut().enumerate() {
        *flag = if test(lane) { !F::zeroed() } else { F::zeroed() };
    }
    flags
}

/// The bits up to and including the lowest set one.
#[inline(always)]
pub(super) fn up_to_lowest(bits: u64) -> u64 {
    bits ^ bits.wrapping_sub(1)
}

/// The `N` items from `at` on.
#[inline(always)]
pub(crate) fn window<T, const N: usize>(items: &[T], at: usize) -> &[T; N] {
    &items[at..at + N].as_chunks().0[0]
}

/// The `N` items from `at` on.
#[inline(always)]
pub(crate) fn window_mut<T, const N: usize>(items: &mut [T], at: usize) -> &mut [T; N] {
    &mut items[at..at + N].as_chunks_mut().0[0]
}
