//! The centroid with each pixel weighted by its intensity.

use isles_core::Pixel;

use crate::Result;
use crate::measures::accumulator::{Accumulator, Reads, accumulator};
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::objects::Objects;
use crate::measures::wire::Wire;

pub static WEIGHTED: Measure = Measure {
    name: "weighted",
    help: "The centroid with each pixel weighted by its intensity",
    picture: &["weighted_row", "weighted_col"],
    volume: &["weighted_row", "weighted_col", "weighted_plane"],
    needs: Needs::Greys,
    accumulators: &[accumulator::<Weights>()],
    formula: Formula::Merged(|facts| {
        let coordinate = |axis: usize| {
            facts.column(|tally, sums: &Weights| {
                sums.moments[axis] / sums.weight * facts.sides_at(tally)[axis]
            })
        };
        [1, 2, 0].into_iter().take(facts.axes().len()).map(coordinate).collect()
    }),
};

#[derive(Clone, Copy, Default)]
struct Weights {
    weight: f64,
    /// The sum of the weights times their coordinates, on each axis.
    moments: [f64; 3],
}

impl Accumulator for Weights {
    const READS: Reads = Reads::Greys;

    fn gather(objects: &Objects<'_>, channel: usize) -> Result<Vec<Self>> {
        let (frame, origin) = (objects.frame(), objects.origin);
        let add = |sums: &mut Self, start: Pixel, values: &[f64]| {
            let (mut weight, mut along) = (0.0, 0.0);
            for (value, step) in values.iter().zip(0..) {
                weight += value;
                along += value * f64::from(step);
            }
            let start = frame.turn(start);
            let mut moments = [0, 1, 2].map(|axis| (origin[axis] + start[axis]) as f64 * weight);
            moments[frame.run_axis()] += along;
            sums.merge(&Self { weight, moments });
        };
        objects.fold_greys(channel, add, Self::merge)
    }

    fn merge(&mut self, other: &Self) {
        self.weight += other.weight;
        self.moments.iter_mut().zip(other.moments).for_each(|(ours, theirs)| *ours += theirs);
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.field(&mut self.weight)?;
        wire.field(&mut self.moments)
    }
}
