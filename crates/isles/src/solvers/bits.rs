//! A word as a set of numbers below 64.

/// The positions of the bits that are set, in ascending order.
#[inline]
pub fn bits(mut set: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// A word with a bit for each of `answers` that is true.
#[inline]
pub fn word(answers: impl IntoIterator<Item = bool>) -> u64 {
    answers.into_iter().enumerate().fold(0, |set, (at, is_in)| set | u64::from(is_in) << at)
}
