//! The histogram of some samples, with the bins that scikit-image gives it.

use crate::lists::{collect, filled, reserve, with_capacity};
use crate::{Result, Sample};

/// The bins of a histogram of floats.
pub(super) const BINS: usize = 256;
/// Integers that span more values than this are sorted instead of counted.
const MOST_COUNTERS: i128 = 1 << 20;
const SORTED_AT_ONCE: usize = 1 << 17;

/// The samples that are neither NaN nor infinite.
pub(super) fn finite<T: Sample>(
    samples: impl Iterator<Item = T> + Clone,
) -> impl Iterator<Item = T> + Clone {
    samples.filter(is_finite)
}

fn is_finite<T: Sample>(sample: &T) -> bool {
    sample.to_float().is_finite()
}

/// The least and the greatest sample.
pub(super) fn range<T: Sample>(mut samples: impl Iterator<Item = T>) -> Option<(T, T)> {
    let first = samples.next()?;
    Some(samples.fold((first, first), |(low, high), sample| {
        (if sample < low { sample } else { low }, if sample > high { sample } else { high })
    }))
}

/// The [bins](Bins::finish) of some samples. With no finite sample there is none.
pub(super) fn histogram<T: Sample>(
    samples: impl Iterator<Item = T> + Clone,
) -> Result<Vec<(T, u64)>> {
    let Some(range) = Bins::range(samples.clone()) else { return Ok(Vec::new()) };
    let mut bins = Bins::new(range)?;
    bins.add(samples)?;
    bins.finish()
}

/// A histogram of samples whose range is known, and which may come in any number of batches.
pub struct Bins<T> {
    low: T,
    pub(super) counts: Counts,
}

#[derive(Clone)]
pub(super) enum Counts {
    /// For each integer from the least on, or for the only value that there is.
    Dense(Vec<u64>),
    /// Pairs of an integer, less the least, and a count. So many of the first are sorted and distinct.
    Sparse(Vec<(u64, u64)>, usize),
    Floats {
        width: f64,
        edges: Vec<f64>,
        counts: Vec<u64>,
    },
}

impl<T: Sample> Bins<T> {
    /// The least and the greatest of the samples that a histogram counts.
    pub fn range(samples: impl Iterator<Item = T>) -> Option<(T, T)> {
        range(samples.filter(is_finite))
    }

    /// Empty bins for samples of this [range](Self::range).
    pub fn new((low, high): (T, T)) -> Result<Self> {
        let counts = match low.to_integer().zip(high.to_integer()) {
            _ if low == high => Counts::Dense(vec![0]),
            Some((low, high)) if high - low >= MOST_COUNTERS => Counts::Sparse(Vec::new(), 0),
            Some((low, high)) => Counts::Dense(filled(0, (high - low) as usize + 1)?),
            None => {
                let (low, high) = (low.to_float(), high.to_float());
                // Dividing first cannot overflow, and is exact.
                let width = round::<T>(high / BINS as f64 - low / BINS as f64);
                let edge = |bin| round::<T>(round::<T>(bin as f64 * width) + low).min(high);
                let edges = (0..BINS).map(edge).chain([high]).collect();
                Counts::Floats { width, edges, counts: vec![0; BINS] }
            }
        };
        Ok(Self { low, counts })
    }

    /// The same bins for floats, with no count.
    pub(super) fn emptied(&self) -> Self {
        let mut emptied = self.counts.clone();
        if let Counts::Floats { counts, .. } = &mut emptied {
            counts.fill(0);
        }
        Self { low: self.low, counts: emptied }
    }

    /// Counts more samples.
    pub fn add(&mut self, samples: impl Iterator<Item = T>) -> Result<()> {
        let (samples, low) = (samples.filter(is_finite), self.low);
        let above_low = |sample: T| {
            sample.to_integer().zip(low.to_integer()).map_or(0, |(own, low)| (own - low) as u64)
        };
        match &mut self.counts {
            Counts::Dense(counts) => samples.for_each(|sample| {
                if let Some(count) = counts.get_mut(above_low(sample) as usize) {
                    *count += 1;
                }
            }),
            Counts::Sparse(pairs, distinct) => {
                let mut samples = samples.map(above_low).peekable();
                while samples.peek().is_some() {
                    let mut sorted = collect(samples.by_ref().take(SORTED_AT_ONCE))?;
                    reserve(pairs, sorted.len())?;
                    sorted.sort_unstable();
                    pairs.extend(sorted.chunk_by(u64::eq).map(|same| (same[0], same.len() as u64)));
                    if pairs.len() > 2 * *distinct {
                        unite_equals(pairs)?;
                        *distinct = pairs.len();
                    }
                }
            }
            Counts::Floats { width, edges, counts } => {
                let (width, edges, counts) = (*width, &edges[..=BINS], &mut counts[..BINS]);
                samples.map(T::to_float).for_each(|sample| {
                    let mut bin = (((sample - low.to_float()) / width) as usize).min(BINS - 1);
                    if !(edges[bin] <= sample && sample < edges[bin + 1]) {
                        bin = edges[1..BINS].partition_point(|&edge| edge <= sample);
                    }
                    counts[bin] += 1;
                });
            }
        }
        Ok(())
    }

    /// The bins in ascending order, each with its count: one for each integer that occurs, or 256
    /// for floats, by their centres. Equal samples make one bin.
    pub(super) fn finish(self) -> Result<Vec<(T, u64)>> {
        let bin = |(above_low, count): (u64, u64)| {
            let value = self.low.to_integer().map(|low| low + i128::from(above_low));
            (value.map_or(self.low, T::from_integer), count)
        };
        match self.counts {
            Counts::Dense(counts) => {
                let mut bins = with_capacity(counts.iter().filter(|&&count| count > 0).count())?;
                bins.extend((0..).zip(counts).filter(|&(_, count)| count > 0).map(bin));
                Ok(bins)
            }
            Counts::Sparse(mut pairs, _) => {
                unite_equals(&mut pairs)?;
                collect(pairs.into_iter().map(bin))
            }
            Counts::Floats { edges, counts, .. } => {
                let centre = |edges: &[f64]| T::from_float(edges[0] / 2.0 + edges[1] / 2.0);
                collect(edges.windows(2).map(centre).zip(counts))
            }
        }
    }
}

fn unite_equals(pairs: &mut Vec<(u64, u64)>) -> Result<()> {
    // A merge sort makes use of the stretches that are in order already. It would abort if its
    // scratch space were refused, so that much is asked for first.
    drop(std::hint::black_box(with_capacity::<(u64, u64)>(pairs.len())?));
    pairs.sort_by_key(|&(value, _)| value);
    pairs.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        first.1 += later.1 * u64::from(is_same);
        is_same
    });
    Ok(())
}

/// Rounds as arithmetic on samples of this type does: only `f32` has less than double precision.
pub(super) fn round<T: Sample>(value: f64) -> f64 {
    if T::default().to_integer().is_some() { value } else { T::from_float(value).to_float() }
}
