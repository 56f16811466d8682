//! Otsu's threshold: the cut that makes the two classes of a histogram differ most.
//!
//! The variance is nearly flat at its peak, so rounding can decide between neighbouring cuts. Each
//! step here rounds to the precision that scikit-image's `threshold_otsu` uses, and so gives its
//! answer.

use super::histogram::{Bins, histogram, round};
use crate::lists::collect;
use crate::{Result, Sample};

/// Otsu's threshold of some samples, as scikit-image finds it: with one bin for each integer, or
/// 256 bins for floats. The foreground is [above](crate::Grid::above) it.
///
/// NaN and infinities are left out. With no other sample the result is `None`.
///
/// # Panics
///
/// If the system refuses memory. [`Labeller::choose`](crate::Labeller::choose) gives an error instead.
///
/// ```
/// let grid = isles::Grid::new(&[10_u8, 12, 11, 200, 210, 205], &[2, 3])?;
/// assert_eq!(isles::otsu(grid.iter()), Some(12));
/// # Ok::<(), isles::Error>(())
/// ```
pub fn otsu<T: Sample>(samples: impl Iterator<Item = T> + Clone) -> Option<T> {
    try_otsu(samples).expect("a threshold needs memory")
}

/// As [`otsu`], but an error if memory is refused.
pub fn try_otsu<T: Sample>(samples: impl Iterator<Item = T> + Clone) -> Result<Option<T>> {
    best_cut(&histogram(samples)?)
}

impl<T: Sample> Bins<T> {
    /// [Otsu's threshold](otsu) of the samples so far.
    pub fn otsu(self) -> Result<Option<T>> {
        best_cut(&self.finish()?)
    }
}

/// The last bin of the darker class. The first of several equal cuts wins.
pub(crate) fn best_cut<T: Sample>(histogram: &[(T, u64)]) -> Result<Option<T>> {
    // Gives the weight and the mean of the class that ends at each bin in turn.
    let class = || {
        let (mut weight, mut sum) = (0.0_f32, 0.0);
        move |&(value, count): &(T, u64)| {
            weight += count as f32;
            sum = round::<T>(sum + round::<T>(f64::from(count as f32) * value.to_float()));
            (weight, round::<T>(sum / f64::from(weight)))
        }
    };
    let light = collect(histogram.iter().rev().map(class()))?;
    let mut best = (f64::NEG_INFINITY, 0);
    for (cut, (dark, light)) in
        histogram.iter().map(class()).zip(light.iter().rev().skip(1)).enumerate()
    {
        let gap = round::<T>(dark.1 - light.1);
        let variance = round::<T>(f64::from(dark.0 * light.0) * round::<T>(gap * gap));
        if variance > best.0 {
            best = (variance, cut);
        }
    }
    Ok(histogram.get(best.1).map(|&(value, _)| value))
}
