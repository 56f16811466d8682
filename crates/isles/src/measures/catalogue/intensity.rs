//! The sum, the mean and the extremes of the intensities under each region.

use isles_core::{Run, SimdLevel, prefetch};

use crate::measures::accumulator::{Accumulator, Reads, accumulator};
use crate::measures::greys::Greys;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::objects::Objects;
use crate::measures::wire::Wire;
use crate::sample::sealed::Sample as _;
use crate::sample_type::{with_type, with_typed};
use crate::{Grid, Result, Sample};

pub static INTENSITY: Measure = Measure {
    name: "intensity",
    help: "The mean, the least and the greatest of the intensities under it",
    picture: &["mean", "min", "max"],
    volume: &["mean", "min", "max"],
    needs: Needs::Greys,
    accumulators: &[accumulator::<GreySums>()],
    formula: Formula::Merged(|facts| {
        with_type!(facts.grey_type, T => Ok(vec![
            facts.column(|_, sums: &GreySums| sums.mean())?,
            facts.column(|_, sums: &GreySums| T::from_rank(sums.least))?,
            facts.column(|_, sums: &GreySums| T::from_rank(sums.greatest))?,
        ]))
    }),
};

pub static SUM: Measure = Measure {
    name: "sum",
    help: "The sum of those values",
    picture: &["sum"],
    volume: &["sum"],
    needs: Needs::Greys,
    accumulators: &[accumulator::<GreySums>()],
    formula: Formula::Merged(|facts| Ok(vec![facts.column(|_, sums: &GreySums| sums.sum())?])),
};

/// Totals of the intensities that are not missing.
#[derive(Clone, Copy)]
pub struct GreySums {
    pub present: u64,
    rounded_sum: f64,
    /// What rounding has taken from the sum. Without it the mean would depend on the order of the
    /// additions, which follows the memory order of the labelled grid.
    lost: f64,
    /// The ranks of the extremes. For floats, those of no value are NaN's.
    least: u64,
    greatest: u64,
}

impl Default for GreySums {
    fn default() -> Self {
        Self { present: 0, rounded_sum: 0.0, lost: 0.0, least: u64::MAX, greatest: 0 }
    }
}

/// The narrow samples that are summed at once.
const LANES: usize = 32;
/// The samples by which memory is fetched ahead.
const AHEAD: usize = 2048;

impl GreySums {
    /// Adds each run to the total that its label indexes.
    pub(crate) fn add_runs(greys: &Greys<'_>, level: SimdLevel, totals: &mut [Self], runs: &[Run]) {
        with_typed!(AnyGrid, &greys.grid, grid => add_runs(greys, grid, level, totals, runs));
    }

    fn sum(&self) -> f64 {
        self.rounded_sum + if self.lost.is_finite() { self.lost } else { 0.0 }
    }

    fn mean(&self) -> f64 {
        self.sum() / self.present as f64
    }

    /// Knuth's two-sum.
    #[inline(always)]
    fn add_to_sum(&mut self, value: f64) {
        let sum = self.rounded_sum + value;
        let added = sum - self.rounded_sum;
        self.lost += (self.rounded_sum - (sum - added)) + (value - added);
        self.rounded_sum = sum;
    }

    #[inline(never)]
    fn add<T: Sample>(&mut self, samples: &[T]) {
        let (mut sums, mut least, mut greatest) = (*self, T::GREATEST, T::LEAST);
        for &sample in samples {
            sums.add_to_sum(sample.to_float());
            least = if sample < least { sample } else { least };
            greatest = if sample > greatest { sample } else { greatest };
        }
        sums.present += samples.len() as u64;
        sums.least = sums.least.min(least.rank());
        sums.greatest = sums.greatest.max(greatest.rank());
        *self = sums;
    }

    /// Adds the first `len` of some integers of up to 16 bits, which are a whole number of vectors.
    ///
    /// Most runs are short, and a loop that ends where they do is mispredicted every time. So whole
    /// vectors are read, and the lanes beyond the run are masked. Ranks are summed in place of the
    /// samples, since they have no sign. A float holds their sum exactly for up to 2^37 pixels.
    #[inline(always)]
    fn add_narrow<T: Sample>(&mut self, padded: &[T], len: usize) {
        const MASKS: [[u16; LANES]; 2] = [[u16::MAX; LANES], [0; LANES]];
        let (mut sum, mut least, mut greatest) = (0, u16::MAX, 0);
        for (nth, vector) in padded.as_chunks::<LANES>().0.iter().enumerate() {
            let used = &MASKS.as_flattened()[LANES - (len - nth * LANES).min(LANES)..][..LANES];
            let mut part = 0;
            for lane in 0..LANES {
                let rank = vector[lane].rank() as u16;
                part += u32::from(rank & used[lane]);
                least = least.min(rank | !used[lane]);
                greatest = greatest.max(rank & used[lane]);
            }
            sum += i64::from(part);
        }
        self.rounded_sum += (sum + len as i64 * T::LEAST.to_float() as i64) as f64;
        self.present += len as u64;
        self.least = self.least.min(least.into());
        self.greatest = self.greatest.max(greatest.into());
    }
}

fn add_runs<'a, T: Sample>(
    greys: &Greys<'a>,
    grid: &Grid<'a, T>,
    level: SimdLevel,
    totals: &mut [GreySums],
    runs: &[Run],
) {
    match greys.memory(grid) {
        Some((samples, index)) if const { size_of::<T>() <= 2 } => level.run(
            #[inline(always)]
            || {
                for run in runs {
                    let (sums, from) = (&mut totals[run.label], &samples[index(run.start)..]);
                    prefetch(from.as_ptr().wrapping_add(AHEAD).cast());
                    match from.get(..run.len.next_multiple_of(LANES)) {
                        Some(padded) => sums.add_narrow(padded, run.len),
                        None => sums.add(&from[..run.len]),
                    }
                }
            },
        ),
        _ => greys.stretches(grid, &mut runs.iter().copied(), &mut |run, samples| {
            totals[run.label].add(samples)
        }),
    }
}

impl Accumulator for GreySums {
    const READS: Reads = Reads::Greys;

    fn gather(objects: &Objects<'_>, channel: usize) -> Result<Vec<Self>> {
        let (greys, level) = (&objects.greys[channel], objects.regions.labelling.plan().level);
        objects
            .fold_batches(&|totals, runs| Self::add_runs(greys, level, totals, runs), Self::merge)
    }

    fn merge(&mut self, other: &Self) {
        self.present += other.present;
        self.add_to_sum(other.rounded_sum);
        self.lost += other.lost;
        self.least = self.least.min(other.least);
        self.greatest = self.greatest.max(other.greatest);
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.field(&mut self.present)?;
        wire.field(&mut self.rounded_sum)?;
        wire.field(&mut self.lost)?;
        wire.field(&mut self.least)?;
        wire.field(&mut self.greatest)
    }
}
