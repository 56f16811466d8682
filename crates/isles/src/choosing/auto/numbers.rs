//! Quick statistics of many numbers, of which NaN stands for no data.

use crate::Result;
use crate::choosing::otsu::best_cut;

const BINS: usize = 256;

/// Otsu's threshold of numbers that are not negative.
pub(super) fn otsu(numbers: &[f32]) -> Result<f32> {
    let greatest = numbers.iter().fold(0.0, |most, &it| if it > most { it } else { most });
    let (mut bins, scale) =
        (std::array::from_fn::<_, BINS, _>(|bin| (bin as f64, 0)), BINS as f32 / greatest);
    for number in numbers.iter().filter(|number| !number.is_nan()) {
        bins[((number * scale) as usize).min(BINS - 1)].1 += 1;
    }
    let bins = Vec::from_iter(bins.into_iter().filter(|&(_, count)| count > 0));
    Ok(best_cut(&bins)?.map_or(0.0, |bin| (bin as f32 + 1.0) / scale))
}

/// The number that this share of some numbers is below, if there are any. Their order is lost.
pub(super) fn quantile(numbers: &mut [f32], share: f32) -> Option<f32> {
    let rank = (numbers.len().checked_sub(1)? as f32 * share).round() as usize;
    Some(*numbers.select_nth_unstable_by(rank, f32::total_cmp).1)
}

/// At `most` so many of the numbers that are not NaN, from all over. One is taken from each stretch,
/// at a place that varies, since even steps could all fall between the rows of a lattice.
pub(super) fn scattered(numbers: &[f32], most: usize) -> impl Iterator<Item = f32> + Clone {
    let stretches = numbers.chunks(numbers.len().div_ceil(most.max(1)).max(1));
    let place = |nth: usize| ((nth as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize;
    let taken = stretches.enumerate().map(move |(nth, all)| all[place(nth) % all.len()]);
    taken.filter(|number| !number.is_nan())
}
