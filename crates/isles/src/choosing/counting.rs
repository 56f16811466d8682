//! Histograms of samples that lie side by side in memory, in vectors and on all threads.
//!
//! A count is one store, and no vector can do that sooner. So bytes are counted in pairs, a block
//! of equal samples is counted at once, and floats are first turned into the bytes of their bins.

use std::ops::Range;

use isles_core::{Pace, Plan, SimdLevel, zeros};

use super::histogram::{BINS, Bins, Counts, range};
use crate::lists::{collect, filled};
use crate::{Result, Sample};

const BLOCK: usize = 64;
/// Fewer samples than this are counted sooner than a table of all levels is cleared.
pub(super) const FEWEST: usize = 1 << 16;
/// The samples between two checkpoints.
const STRETCH: usize = 1 << 20;

/// Does `work` on a share of the samples for each thread. A `u32` can count a share.
fn on_threads<T: Sync, R: Send>(
    plan: &Plan,
    samples: &[T],
    work: impl Fn(&[T]) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let shares = samples.chunks(plan.band(samples.len(), 1).clamp(STRETCH / 2, 1 << 31));
    plan.map(shares, |share| Ok(work(share)))?.into_iter().collect()
}

/// A count for each level of samples of up to 16 bits, or for each pair of levels of bytes.
/// Keys take turns between two counts, since a count has to wait for the last one of the same key.
struct Table(Box<[[u32; 2]; 1 << 16]>);

impl Table {
    fn new() -> Result<Self> {
        Ok(Self(zeros(1 << 16)?.try_into().map_err(|_| crate::Error::OutOfMemory)?))
    }

    #[inline(always)]
    fn add<T: Sample>(&mut self, block: &[T; BLOCK]) {
        let per_key = 2 / size_of::<T>().min(2);
        let key = |at: usize| match per_key {
            1 => block[at].rank() as u16,
            _ => block[2 * at].rank() as u16 | (block[2 * at + 1].rank() as u16) << 8,
        };
        if block.iter().fold(true, |is_level, &sample| is_level & (sample == block[0])) {
            self.0[usize::from(key(0))][0] += (BLOCK / per_key) as u32;
        } else {
            let counts = &mut *self.0;
            for at in 0..BLOCK / per_key {
                counts[usize::from(key(at))][at % 2] += 1;
            }
        }
    }

    /// Adds to the counts of all levels, which are 256 for bytes.
    fn add_to(&self, counts: &mut [u64]) {
        let add = |counts: &mut [u64], own: &[[u32; 2]]| {
            counts.iter_mut().zip(own).for_each(|(sum, own)| *sum += u64::from(own[0] + own[1]));
        };
        if counts.len() == self.0.len() {
            return add(counts, &*self.0);
        }
        for (second, firsts) in self.0.chunks(256).enumerate() {
            let pairs: u32 = firsts.as_flattened().iter().sum();
            if pairs > 0 {
                counts[second] += u64::from(pairs);
                add(counts, firsts);
            }
        }
    }
}

/// The histogram of integers of up to 16 bits, which needs no range beforehand.
pub(crate) struct Levels(Vec<u64>);

impl Levels {
    pub fn new<T: Sample>() -> Result<Self> {
        Ok(Self(filled(0, 1 << (8 * size_of::<T>().min(2)))?))
    }

    pub fn add<T: Sample>(&mut self, samples: impl Iterator<Item = T>) {
        samples.for_each(|sample| self.0[sample.rank() as usize] += 1);
    }

    pub fn add_slice<T: Sample>(&mut self, plan: &Plan, samples: &[T]) -> Result<()> {
        let (blocks, rest) = samples.split_at(samples.len() / FEWEST * FEWEST);
        self.add(rest.iter().copied());
        let tables = on_threads(plan, blocks, |share| {
            let mut table = Table::new()?;
            let rest = for_blocks(
                plan.level,
                share,
                #[inline(always)]
                |block| table.add(block),
            );
            Ok((table, collect(rest.iter().copied())?))
        })?;
        for (table, rest) in tables {
            table.add_to(&mut self.0);
            self.add(rest.into_iter());
        }
        Ok(())
    }

    /// The levels that occur, in ascending order and with their counts. The lowest stands for `least`.
    pub fn finish(self, least: i64) -> Result<Vec<(i64, u64)>> {
        collect((least..).zip(self.0).filter(|&(_, count)| count > 0))
    }
}

/// Gives `visit` each whole block, and returns the samples that are left.
#[inline(always)]
fn for_blocks<T>(level: SimdLevel, samples: &[T], mut visit: impl FnMut(&[T; BLOCK])) -> &[T] {
    let ((blocks, rest), mut pace) = (samples.as_chunks::<BLOCK>(), Pace::default());
    for stretch in blocks.chunks(STRETCH / BLOCK) {
        level.run(
            #[inline(always)]
            || {
                for block in stretch {
                    visit(block);
                }
            },
        );
        pace.advance(STRETCH);
    }
    rest
}

/// The least and the greatest of the finite samples, if there is one, and whether all are finite.
pub(crate) fn extremes<T: Sample>(plan: &Plan, samples: &[T]) -> Result<(Option<(T, T)>, bool)> {
    let shares = on_threads(plan, samples, |share| Ok(extremes_in(plan.level, share)))?;
    let ends =
        shares.iter().flat_map(|(ends, _)| ends.iter().flat_map(|&ends| <[T; 2]>::from(ends)));
    Ok((range(ends), shares.iter().all(|&(_, is_finite)| is_finite)))
}

#[inline(never)]
pub(super) fn extremes_in<T: Sample>(level: SimdLevel, samples: &[T]) -> (Option<(T, T)>, bool) {
    const LANES: usize = 32;
    let is_finite =
        |sample: T| sample.to_integer().is_some() | (T::LEAST < sample) & (sample < T::GREATEST);
    let ((blocks, rest), mut pace) = (samples.as_chunks::<LANES>(), Pace::default());
    let mut ends = Bins::range(rest.iter().copied());
    let mut all_finite = rest.iter().all(|&sample| is_finite(sample));
    for stretch in blocks.chunks(1 << 8) {
        let (low, high, gaps) = level.run(
            #[inline(always)]
            || {
                let (mut low, mut high) = ([T::GREATEST; LANES], [T::LEAST; LANES]);
                for block in stretch {
                    for lane in 0..LANES {
                        low[lane] = if block[lane] < low[lane] { block[lane] } else { low[lane] };
                        high[lane] =
                            if block[lane] > high[lane] { block[lane] } else { high[lane] };
                    }
                }
                let gaps =
                    stretch.as_flattened().iter().fold(false, |any, &it| any | !is_finite(it));
                (low, high, gaps)
            },
        );
        let known = ends.into_iter().flat_map(<[T; 2]>::from);
        ends = if gaps {
            Bins::range(known.chain(stretch.as_flattened().iter().copied()))
        } else {
            range(known.chain(low).chain(high))
        };
        all_finite &= !gaps;
        pace.advance(stretch.len() * LANES);
    }
    (ends, all_finite)
}

impl<T: Sample> Bins<T> {
    /// As [`add`](Self::add). The samples are of this type, or `f32` for the bins of `f64`.
    pub(crate) fn add_slice<S: Sample>(&mut self, plan: &Plan, samples: &[S]) -> Result<()> {
        let convert = |&sample: &S| T::from_sample(sample);
        let ruler = match &self.counts {
            Counts::Floats { edges, .. } if samples.len() >= FEWEST => {
                Ruler::new::<S>(edges[0]..edges[BINS])
            }
            _ => None,
        };
        let Some(ruler) = ruler else { return self.add(samples.iter().map(convert)) };
        let shares = on_threads(plan, samples, |share| {
            let (mut table, mut exact, mut outcome) = (Table::new()?, self.emptied(), Ok(()));
            // The bins of a few blocks are found before any is counted, so that no count waits for its bin.
            let (mut bins, mut len) = ([[0; BLOCK]; 16], 0);
            let rest = for_blocks(
                plan.level,
                share,
                #[inline(always)]
                |block| {
                    if ruler.find(block, &mut bins[len]) {
                        len += 1;
                    } else if outcome.is_ok() {
                        outcome = exact.add(block.iter().map(convert));
                    }
                    if len == bins.len() {
                        for block in &bins[..std::mem::take(&mut len)] {
                            table.add(block);
                        }
                    }
                },
            );
            bins[..len].iter().for_each(|block| table.add(block));
            outcome.and_then(|()| exact.add(rest.iter().map(convert)))?;
            Ok((table, exact))
        })?;
        for (table, exact) in shares {
            if let (Counts::Floats { counts, .. }, Counts::Floats { counts: more, .. }) =
                (&mut self.counts, exact.counts)
            {
                table.add_to(counts);
                counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
            }
        }
        Ok(())
    }
}

/// Finds the bins of floats in single precision, and tells where that is in doubt.
#[derive(Clone, Copy)]
struct Ruler {
    low: f64,
    bins_per_unit: f64,
    /// How far from the middle of a bin, in bins, rounding cannot have put a sample in the wrong one.
    safe: f32,
}

impl Ruler {
    /// There is none for a range so narrow, or so wide, that many samples would be in doubt.
    fn new<S: Sample>(Range { start: low, end: high }: Range<f64>) -> Option<Self> {
        let bins_per_unit = BINS as f64 / (high - low);
        let epsilon = if size_of::<S>() == 4 { f32::EPSILON.into() } else { f64::EPSILON };
        // That of the edges, and that of the few operations on a number of up to 256.
        let error = epsilon * low.abs().max(high.abs()) * bins_per_unit + 1.3e-4;
        (error < 0.01 && (1e-30..1e30).contains(&bins_per_unit)).then_some(Self {
            low,
            bins_per_unit,
            safe: (0.5 - error) as f32,
        })
    }

    /// Writes the bins of a block, and says whether all are sure.
    #[inline(always)]
    fn find<S: Sample>(self, block: &[S; BLOCK], bins: &mut [u8; BLOCK]) -> bool {
        /// A sum with this is rounded to a whole number, which its low bits then hold.
        const WHOLE: f32 = (3 << 22) as f32;
        let mut is_sure = true;
        for (bin, sample) in bins.iter_mut().zip(block) {
            let sample = sample.to_float();
            let place = if size_of::<S>() == 4 {
                (sample as f32 - self.low as f32) * self.bins_per_unit as f32 - 0.5
            } else {
                ((sample - self.low) * self.bins_per_unit) as f32 - 0.5
            };
            // The outer edges leave no doubt. A sample that is not finite becomes NaN, and is never sure.
            let inner = if place < 0.0 { 0.0 } else { place };
            let inner = (if inner > 255.0 { 255.0 } else { inner }) + place * 0.0;
            let rounded = inner + WHOLE;
            is_sure &= (inner - (rounded - WHOLE)).abs() < self.safe;
            *bin = rounded.to_bits() as u8;
        }
        is_sure
    }
}
