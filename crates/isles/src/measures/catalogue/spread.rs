//! The standard deviation of the intensities under each region.
//!
//! Sums of squares would lose the spread of large values. Instead each stretch of values is reduced
//! to its mean and its squared deviations from that, and stretches merge by the formula of Chan,
//! Golub and LeVeque. Means are kept as offsets from one of the values, so they are exact enough too.

use crate::Result;
use crate::measures::accumulator::{Accumulator, Reads, accumulator};
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::objects::Objects;
use crate::measures::wire::Wire;

pub static STD: Measure = Measure {
    name: "std",
    help: "Their standard deviation, as a population",
    picture: &["std"],
    volume: &["std"],
    needs: Needs::Greys,
    accumulators: &[accumulator::<Spread>()],
    formula: Formula::Merged(|facts| {
        Ok(vec![facts.column(|_, spread: &Spread| (spread.squares / spread.count).sqrt())?])
    }),
};

#[derive(Clone, Copy, Default)]
struct Spread {
    count: f64,
    /// The mean is `pivot + offset`.
    pivot: f64,
    offset: f64,
    /// The sum of the squared deviations from the mean.
    squares: f64,
}

impl Spread {
    fn of(values: &[f64]) -> Self {
        let (count, pivot) = (values.len() as f64, values[0]);
        let offset = values.iter().map(|value| value - pivot).sum::<f64>() / count;
        let squares = values.iter().map(|value| (value - pivot - offset).powi(2)).sum();
        Self { count, pivot, offset, squares }
    }
}

impl Accumulator for Spread {
    const READS: Reads = Reads::Greys;

    fn gather(objects: &Objects<'_>, channel: usize) -> Result<Vec<Self>> {
        objects.fold_greys(
            channel,
            |spread: &mut Self, _, values| spread.merge(&Self::of(values)),
            Self::merge,
        )
    }

    fn merge(&mut self, other: &Self) {
        if self.count == 0.0 {
            *self = *other;
        } else if other.count > 0.0 {
            let apart = (other.pivot - self.pivot) + (other.offset - self.offset);
            let share = other.count / (self.count + other.count);
            self.squares += other.squares + apart * apart * self.count * share;
            self.offset += apart * share;
            self.count += other.count;
        }
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        let Self { count, pivot, offset, squares } = self;
        [count, pivot, offset, squares].into_iter().try_for_each(|field| wire.field(field))
    }
}
