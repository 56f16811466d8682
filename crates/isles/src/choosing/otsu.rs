//! Otsu's threshold: the cut that makes the two classes of a histogram differ most.
//!
//! The variance is nearly flat at its peak, so rounding can decide between neighbouring cuts. Each
//! step here rounds to the precision that scikit-image's `threshold_otsu` uses, and so gives its
//! answer.

use crate::Sample;

/// The bins of a histogram of floats.
const BINS: usize = 256;
/// Integers that span more values than this are sorted instead of counted.
const MOST_COUNTERS: i128 = 1 << 20;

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
    let samples = samples.filter(|sample| sample.to_float().is_finite());
    let first = samples.clone().next()?;
    let (low, high) = samples.clone().fold((first, first), |(low, high), sample| {
        (if sample < low { sample } else { low }, if sample > high { sample } else { high })
    });
    if low == high {
        return Some(low);
    }
    let histogram = match low.to_integer().zip(high.to_integer()) {
        Some((low, high)) => count_integers(samples.filter_map(T::to_integer), low, high),
        None => count_floats(samples, low.to_float(), high.to_float()),
    };
    Some(best_cut(&histogram))
}

/// The values that occur, in ascending order, each with its count.
fn count_integers<T: Sample>(
    samples: impl Iterator<Item = i128>,
    low: i128,
    high: i128,
) -> Vec<(T, u64)> {
    let value = |above_low: u64| T::from_integer(low + i128::from(above_low));
    if high - low >= MOST_COUNTERS {
        let mut sorted: Vec<u64> = samples.map(|sample| (sample - low) as u64).collect();
        sorted.sort_unstable();
        return sorted.chunk_by(u64::eq).map(|same| (value(same[0]), same.len() as u64)).collect();
    }
    let mut counts = vec![0; (high - low) as usize + 1];
    samples.for_each(|sample| {
        if let Some(count) = counts.get_mut((sample - low) as usize) {
            *count += 1;
        }
    });
    (0..)
        .zip(counts)
        .filter(|&(_, count)| count > 0)
        .map(|(at, count)| (value(at), count))
        .collect()
}

/// The centre of each bin, with its count.
fn count_floats<T: Sample>(samples: impl Iterator<Item = T>, low: f64, high: f64) -> Vec<(T, u64)> {
    // Dividing first cannot overflow, and is exact.
    let width = round::<T>(high / BINS as f64 - low / BINS as f64);
    let mut edges: [f64; BINS + 1] =
        std::array::from_fn(|bin| round::<T>(round::<T>(bin as f64 * width) + low).min(high));
    edges[BINS] = high;
    let mut counts = [0; BINS];
    samples.map(T::to_float).for_each(|sample| {
        let guess = (((sample - low) / width) as usize).min(BINS - 1);
        let fits = edges[guess] <= sample && sample < edges[guess + 1];
        counts
            [if fits { guess } else { edges[1..BINS].partition_point(|&edge| edge <= sample) }] +=
            1;
    });
    let centres = edges.windows(2).map(|edges| T::from_float(edges[0] / 2.0 + edges[1] / 2.0));
    centres.zip(counts).collect()
}

/// Rounds as arithmetic on samples of this type does: only `f32` has less than double precision.
fn round<T: Sample>(value: f64) -> f64 {
    if T::default().to_integer().is_some() { value } else { T::from_float(value).to_float() }
}

/// The last bin of the darker class. The first of several equal cuts wins.
fn best_cut<T: Sample>(histogram: &[(T, u64)]) -> T {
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
    histogram[best.1].0
}
