//! The histogram of some samples, with the bins that scikit-image gives it.

use crate::Sample;

/// The bins of a histogram of floats.
const BINS: usize = 256;
/// Integers that span more values than this are sorted instead of counted.
const MOST_COUNTERS: i128 = 1 << 20;

/// The samples that are neither NaN nor infinite.
pub(super) fn finite<T: Sample>(
    samples: impl Iterator<Item = T> + Clone,
) -> impl Iterator<Item = T> + Clone {
    samples.filter(|sample| sample.to_float().is_finite())
}

/// The least and the greatest sample.
pub(super) fn range<T: Sample>(mut samples: impl Iterator<Item = T>) -> Option<(T, T)> {
    let first = samples.next()?;
    Some(samples.fold((first, first), |(low, high), sample| {
        (if sample < low { sample } else { low }, if sample > high { sample } else { high })
    }))
}

/// Bins in ascending order, each with its count: one for each integer that occurs, or 256 for
/// floats. Equal samples make one bin, and with no finite sample there is none.
pub(super) fn histogram<T: Sample>(samples: impl Iterator<Item = T> + Clone) -> Vec<(T, u64)> {
    let samples = finite(samples);
    let Some((low, high)) = range(samples.clone()) else {
        return Vec::new();
    };
    match low.to_integer().zip(high.to_integer()) {
        _ if low == high => vec![(low, samples.count() as u64)],
        Some((low, high)) => count_integers(samples.filter_map(T::to_integer), low, high),
        None => count_floats(samples, low.to_float(), high.to_float()),
    }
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
pub(super) fn round<T: Sample>(value: f64) -> f64 {
    if T::default().to_integer().is_some() { value } else { T::from_float(value).to_float() }
}
