//! Li's threshold: the cut with the least cross entropy between a picture and its two classes.

use super::histogram::{finite, histogram};
use crate::lists::with_capacity;
use crate::{Result, Sample};

/// The iteration settles in some dozens of steps. This only stops rounding from making it cycle.
const MOST_STEPS: usize = 1000;

/// Li's threshold of some samples, as scikit-image finds it. The foreground is above it.
///
/// NaN and infinities are left out. With no other sample the result is `None`. Floats are copied.
///
/// # Panics
///
/// If the system refuses memory. [`Labeller::choose`](crate::Labeller::choose) gives an error instead.
///
/// ```
/// let threshold = isles::li([10_u8, 12, 11, 200, 210, 205].into_iter());
/// assert_eq!(threshold.map(f64::round), Some(47.0));
/// ```
pub fn li<T: Sample>(samples: impl Iterator<Item = T> + Clone) -> Option<f64> {
    try_li(samples).expect("a threshold needs memory")
}

fn try_li<T: Sample>(samples: impl Iterator<Item = T> + Clone) -> Result<Option<f64>> {
    if T::default().to_integer().is_some() {
        return Ok(li_of_bins(&histogram(samples)?));
    }
    let mut sorted = with_capacity(samples.clone().count())?;
    sorted.extend(finite(samples));
    Ok(li_of_floats(sorted))
}

/// Li's threshold of finite floats.
pub(super) fn li_of_floats<T: Sample>(mut sorted: Vec<T>) -> Option<f64> {
    sorted.sort_unstable_by(|one, other| one.to_float().total_cmp(&other.to_float()));
    let gaps = sorted.windows(2).map(|pair| pair[1].to_float() - pair[0].to_float());
    let finest = gaps.filter(|&gap| gap > 0.0).fold(f64::INFINITY, f64::min);
    settle(&sorted, |value| (value.to_float(), 1.0), finest / 2.0)
}

/// Li's threshold of integers.
pub(super) fn li_of_bins<T: Sample>(bins: &[(T, u64)]) -> Option<f64> {
    settle(bins, |&(value, count)| (value.to_float(), count as f64), 0.5)
}

/// Moves a cut, from the mean on, to the logarithmic mean of its two classes' means until it moves
/// by no more than `tolerance`. `read` gives a bin's value and count.
fn settle<B>(bins: &[B], read: impl Fn(&B) -> (f64, f64), tolerance: f64) -> Option<f64> {
    let low = read(bins.first()?).0;
    let total = |bins: &[B]| {
        let add = |(sum, pixels), (value, count)| (sum + (value - low) * count, pixels + count);
        bins.iter().map(&read).fold((0.0, 0.0), add)
    };
    let all = total(bins);
    let (mut cut, mut last) = (all.0 / all.1, -2.0 * tolerance);
    for _ in 0..MOST_STEPS {
        let dark = total(&bins[..bins.partition_point(|bin| read(bin).0 - low <= cut)]);
        let (dark, light) = (dark.0 / dark.1, (all.0 - dark.0) / (all.1 - dark.1));
        let next = (dark - light) / (dark.ln() - light.ln());
        if (cut - last).abs() <= tolerance || dark == 0.0 || !next.is_finite() {
            break;
        }
        (last, cut) = (cut, next);
    }
    Some(cut + low)
}
