//! Second moments, as exact sums of the products of coordinates.

use isles_core::{Pixel, Run, Tally};

use crate::Result;
use crate::measures::accumulator::{Accumulator, Reads, accumulator};
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::objects::Objects;
use crate::measures::wire::Wire;

pub static COVARIANCE: Measure = Measure {
    name: "covariance",
    help: "The covariances of the pixels' coordinates, row by row",
    picture: &["rr", "rc", "cr", "cc"],
    volume: &["pp", "pr", "pc", "rp", "rr", "rc", "cp", "cr", "cc"],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Moments>()],
    formula: Formula::Merged(|facts| {
        let entries = facts.axes().flat_map(|one| facts.axes().map(move |other| (one, other)));
        let entry = |(one, other): (usize, usize)| {
            facts.column(|tally, moments: &Moments| {
                moments.covariances(tally, facts.sides)[one][other]
            })
        };
        entries.map(entry).collect()
    }),
};

#[derive(Clone, Copy, Default)]
pub struct Moments {
    /// For each axis, the sum of the squares of its coordinates.
    squares: [u128; 3],
    /// For each axis, the sum of the products of the other two coordinates.
    products: [u128; 3],
}

impl Moments {
    #[inline]
    fn add(&mut self, start: Pixel, len: usize) {
        // The engine's limits keep the pixels of a run times a coordinate within 64 bits.
        let ([plane, row, first], pixels) = (start.map(|at| at as u64), len as u64);
        let times = |one: u64, other: u64| u128::from(one) * u128::from(other);
        // The sums of 0, 1, 2... and of their squares, over the run.
        let steps = pixels * (pixels - 1) / 2;
        let squared_steps = match steps % 3 {
            0 => times(steps / 3, 2 * pixels - 1),
            _ => times(steps, (2 * pixels - 1) / 3),
        };
        let cols = pixels * first + steps;
        self.squares[1] += times(pixels * row, row);
        self.squares[2] += times(first, cols) + times(first, steps) + squared_steps;
        self.products[0] += times(cols, row);
        if plane > 0 {
            self.squares[0] += times(pixels * plane, plane);
            self.products[1] += times(cols, plane);
            self.products[2] += times(pixels * plane, row);
        }
    }

    /// The covariances of the coordinates, with no rounding before the subtraction.
    pub fn covariances(&self, tally: &Tally, sides: [f64; 3]) -> [[f64; 3]; 3] {
        let (pixels, sums) = (u128::from(tally.area), tally.sums.map(u128::from));
        let covariance = |one: usize, other: usize| {
            let both =
                if one == other { self.squares[one] } else { self.products[3 - one - other] };
            let scaled = pixels.wrapping_mul(both).wrapping_sub(sums[one] * sums[other]) as i128;
            // The narrow conversion is far faster, and gives the same.
            let scaled = i64::try_from(scaled).map_or_else(|_| scaled as f64, |small| small as f64);
            scaled / (tally.area as f64).powi(2) * (sides[one] * sides[other])
        };
        let [pp, rr, cc] = [0, 1, 2].map(|axis| covariance(axis, axis));
        let [pr, pc, rc] = [covariance(0, 1), covariance(0, 2), covariance(1, 2)];
        [[pp, pr, pc], [pr, rr, rc], [pc, rc, cc]]
    }
}

impl Accumulator for Moments {
    const READS: Reads = Reads::Pixels;

    fn gather(objects: &Objects<'_>, _: usize) -> Result<Vec<Self>> {
        let frame = objects.frame();
        let origin = frame.turn(objects.origin);
        let add = |moments: &mut Self, run: Run| {
            moments.add(std::array::from_fn(|axis| origin[axis] + run.start[axis]), run.len);
        };
        let mut all = objects.fold(add, Self::merge)?;
        for Self { squares, products } in &mut all {
            (*squares, *products) = (frame.turn(*squares), frame.turn(*products));
        }
        Ok(all)
    }

    fn merge(&mut self, other: &Self) {
        for axis in 0..3 {
            self.squares[axis] += other.squares[axis];
            self.products[axis] += other.products[axis];
        }
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.field(&mut self.squares)?;
        wire.field(&mut self.products)
    }
}
