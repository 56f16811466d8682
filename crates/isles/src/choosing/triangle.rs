//! The triangle threshold, for a histogram with one peak and a long tail.

use super::histogram::histogram;
use crate::Sample;

/// The triangle threshold of some samples, as scikit-image finds it: the bin that is farthest
/// below the line from the histogram's peak to the end of its longer tail. The foreground is
/// [above](crate::Grid::above) it.
///
/// NaN and infinities are left out. With no other sample the result is `None`.
///
/// # Panics
///
/// If the system refuses memory. [`Labeller::choose`](crate::Labeller::choose) gives an error instead.
///
/// ```
/// assert_eq!(isles::triangle([1_u8, 1, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6].into_iter()), Some(3));
/// ```
pub fn triangle<T: Sample>(samples: impl Iterator<Item = T> + Clone) -> Option<T> {
    triangle_of_bins(&histogram(samples).expect("a threshold needs memory"))
}

pub(super) fn triangle_of_bins<T: Sample>(bins: &[(T, u64)]) -> Option<T> {
    // Integers that do not occur have no bin, but take up room.
    let place = |bin: usize| bins[bin].0.to_integer().unwrap_or(bin as i128);
    let peak = (0..bins.len()).rev().max_by_key(|&bin| bins[bin].1)?;
    let last = bins.len() - 1;
    let downwards = place(peak) - place(0) < place(last) - place(peak);
    let (end, step) = if downwards { (last, -1) } else { (0, 1) };
    let from_end = |bin| (place(bin) - place(end)).abs();

    let (width, height) = (from_end(peak) as f64, bins[peak].1 as f64);
    let slant = (height * height + width * width).sqrt();
    let mut best = (f64::NEG_INFINITY, bins[peak].0);
    let mut offer = |along: i128, count: u64, value: T| {
        let depth = height / slant * along as f64 - width / slant * count as f64;
        if depth > best.0 {
            best = (depth, value);
        }
    };
    let mut bin = end;
    while bin != peak {
        offer(from_end(bin), bins[bin].1, bins[bin].0);
        let next = bin.wrapping_add_signed(step);
        // Of a stretch of empty bins, the one nearest the peak lies deepest.
        if from_end(next) - from_end(bin) > 1 {
            offer(from_end(next) - 1, 0, T::from_integer(place(next) - step as i128));
        }
        bin = next;
    }
    Some(best.1)
}
