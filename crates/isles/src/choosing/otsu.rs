//! Otsu's threshold: the cut that makes the two classes of a histogram differ most.
//!
//! The variance is nearly flat at its peak, so rounding can decide between neighbouring cuts. Each
//! step here rounds to the precision that scikit-image's `threshold_otsu` uses, and so gives its
//! answer.

use super::histogram::{Bins, histogram, round};
use crate::Sample;

/// Otsu's threshold of some samples, as scikit-image finds it: with one bin for each integer, or
/// 256 bins for floats. The foreground is [above](crate::Grid::above) it.
///
/// NaN and infinities are left out. With no other sample the result is `None`.
///
/// ```
/// let grid = isles::Grid::new(&[10_u8, 12, 11, 200, 210, 205], &[2, 3])?;
/// assert_eq!(isles::otsu(grid.iter()), Some(12));
/// # Ok::<(), isles::Error>(())
/// ```
pub fn otsu<T: Sample>(samples: impl Iterator<Item = T> + Clone) -> Option<T> {
    best_cut(&histogram(samples))
}

impl<T: Sample> Bins<T> {
    /// [Otsu's threshold](otsu) of the samples so far.
    pub fn otsu(self) -> Option<T> {
        best_cut(&self.finish())
    }
}

/// [Otsu's threshold](otsu) of samples that are counted already, with a count for each level from 0.
pub fn otsu_of_levels(counts: &[usize]) -> Option<u16> {
    let bins = (0..=u16::MAX).zip(counts).filter(|&(_, &count)| count > 0);
    best_cut(&Vec::from_iter(bins.map(|(level, &count)| (level, count as u64))))
}

/// The last bin of the darker class. The first of several equal cuts wins.
fn best_cut<T: Sample>(histogram: &[(T, u64)]) -> Option<T> {
    let classes = |bins: &mut dyn Iterator<Item = &(T, u64)>| -> Vec<(f32, f64)> {
        let (mut weight, mut sum) = (0.0, 0.0);
        bins.map(|&(value, count)| {
            weight += count as f32;
            sum = round::<T>(sum + round::<T>(f64::from(count as f32) * value.to_float()));
            (weight, round::<T>(sum / f64::from(weight)))
        })
        .collect()
    };
    let (dark, light) = (classes(&mut histogram.iter()), classes(&mut histogram.iter().rev()));
    let mut best = (f64::NEG_INFINITY, 0);
    for (cut, (dark, light)) in dark.iter().zip(light.iter().rev().skip(1)).enumerate() {
        let gap = round::<T>(dark.1 - light.1);
        let variance = round::<T>(f64::from(dark.0 * light.0) * round::<T>(gap * gap));
        if variance > best.0 {
            best = (variance, cut);
        }
    }
    histogram.get(best.1).map(|&(value, _)| value)
}
