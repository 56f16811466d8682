//! The sum, the mean and the extremes of the grey values under each region.

use isles_core::{Run, SimdLevel, Tally};

use crate::lists::collect;
use crate::measures::accumulator::{Accumulator, Reads, accumulator};
use crate::measures::greys::{GreyValues, Stretch};
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::objects::Objects;
use crate::measures::wire::Wire;
use crate::sample::sealed::Sample as _;
use crate::sample_type::{with_type, with_typed};
use crate::{Grid, Regions, Result, Sample};

pub static INTENSITY: Measure = Measure {
    name: "intensity",
    help: "The mean, the least and the greatest of the grey values under it",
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

/// The samples that lie under a region. If one of them is NaN, so are all three measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Intensity<T> {
    mean: f64,
    min: T,
    max: T,
}

impl<T: Sample> Intensity<T> {
    /// Their mean.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The least of them.
    pub fn min(&self) -> T {
        self.min
    }

    /// The greatest of them.
    pub fn max(&self) -> T {
        self.max
    }
}

impl Regions {
    /// The mean, least and greatest sample of `grid` under each region. It needs the regions' shape.
    pub fn intensities<T: Sample>(&self, grid: &Grid<'_, T>) -> Result<Vec<Intensity<T>>> {
        let greys = GreyValues::new(grid).for_frame(self.labelling.frame())?;
        let objects = Objects::new(self, [0; 3], vec![greys]);
        let regions = Tally::gather(&objects, 0)?.into_iter().zip(GreySums::gather(&objects, 0)?);
        let nan = T::from_float(f64::NAN);
        collect(regions.map(|(tally, sums)| match sums.present == tally.area {
            true => Intensity {
                mean: sums.mean(),
                min: T::from_rank(sums.least),
                max: T::from_rank(sums.greatest),
            },
            false => Intensity { mean: f64::NAN, min: nan, max: nan },
        }))
    }
}

/// Totals of the grey values that are not missing.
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

impl GreySums {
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

    #[inline(always)]
    fn add<T: Sample>(&mut self, level: SimdLevel, stretch: Stretch<'_, T>) {
        let (mut least, mut greatest) = (T::GREATEST, T::LEAST);
        match stretch.padded.get(..stretch.len.next_multiple_of(LANES)) {
            Some(padded) if size_of::<T>() <= 2 => {
                let sum;
                (sum, least, greatest) = level.run(
                    #[inline(always)]
                    || narrow_sums(padded, stretch.len),
                );
                self.add_to_sum(sum as f64);
            }
            _ => {
                for &sample in stretch.samples() {
                    self.add_to_sum(sample.to_float());
                    least = if sample < least { sample } else { least };
                    greatest = if sample > greatest { sample } else { greatest };
                }
            }
        }
        self.present += stretch.len as u64;
        self.least = self.least.min(least.rank());
        self.greatest = self.greatest.max(greatest.rank());
    }
}

/// The sum and the extremes of the first `len` of some integers of up to 16 bits.
///
/// Most runs are short, and a loop that ends where they do is mispredicted every time. So whole
/// vectors are read, and the lanes beyond the run are replaced by values that change nothing.
#[inline(always)]
fn narrow_sums<T: Sample>(padded: &[T], len: usize) -> (i64, T, T) {
    let (mut sum, mut least, mut greatest) = (0, T::GREATEST, T::LEAST);
    for (nth, vector) in padded.as_chunks::<LANES>().0.iter().enumerate() {
        let used = (len - nth * LANES).min(LANES) as u8;
        let within = |other: T| -> [T; LANES] {
            std::array::from_fn(|lane| if (lane as u8) < used { vector[lane] } else { other })
        };
        let integer = |sample: T| sample.to_integer().unwrap_or(0) as i32;
        sum += i64::from(within(T::default()).into_iter().map(integer).sum::<i32>());
        least = within(T::GREATEST).into_iter().fold(least, |a, b| if b < a { b } else { a });
        greatest = within(T::LEAST).into_iter().fold(greatest, |a, b| if b > a { b } else { a });
    }
    (sum, least, greatest)
}

impl Accumulator for GreySums {
    const READS: Reads = Reads::Greys;

    fn gather(objects: &Objects<'_>, channel: usize) -> Result<Vec<Self>> {
        let (greys, level) = (&objects.greys[channel], objects.regions.labelling.plan().level);
        with_typed!(AnyGrid, &greys.grid, grid => {
            let add = |sums: &mut Self, run: Run| {
                greys.stretches(grid, (run.start, run.len), |stretch| sums.add(level, stretch));
            };
            objects.fold(add, Self::merge)
        })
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
