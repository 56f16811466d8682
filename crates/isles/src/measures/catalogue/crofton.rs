//! Crofton's formula: the size of an outline follows from how often straight lines cross it.
//!
//! Along any one direction, the lines through the pixels enter a region once for each of its pixels
//! whose predecessor in that direction is not its own. Those predecessors are counted from the
//! overlaps of the region's runs in neighbouring rows.

use std::f64::consts::PI;

use isles_core::Tally;

use crate::Result;
use crate::measures::accumulator::{Accumulator, Reads, accumulator};
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::objects::Objects;
use crate::measures::run_index::{Span, for_each_meeting, for_each_row};
use crate::measures::totals::Facts;
use crate::measures::true_sizes::TrueBoundary;
use crate::measures::wire::Wire;
use crate::sample_type::Values;

pub static PERIMETER: Measure = Measure {
    name: "perimeter",
    help: "Crofton's estimate of the length of its outline, holes included, with 4 directions",
    picture: &["perimeter"],
    volume: &[],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Crossings>()],
    formula: Formula::Merged(|facts| Ok(vec![facts.column(perimeter(facts, facts.sides))?])),
};

pub static SURFACE: Measure = Measure {
    name: "surface",
    help: "Crofton's estimate of the area of its surface, cavities included, with 13 directions",
    picture: &[],
    volume: &["surface"],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Crossings>()],
    formula: Formula::Merged(|facts| weighted(facts, crofton_weights(facts.sides, true))),
};

pub static BOUNDARY: Measure = Measure {
    name: "boundary",
    help: "The length, or in 3-D the area, of the pixel faces round it",
    picture: &["boundary"],
    volume: &["boundary"],
    needs: Needs::Nothing,
    accumulators: &[accumulator::<Crossings>()],
    formula: Formula::Merged(|facts| {
        if facts.graticule.is_some() {
            return Ok(vec![facts.column(|_, length: &TrueBoundary| length.0)?]);
        }
        // A line along an axis leaves through as many faces as it enters.
        let mut weights = [0.0; 13];
        for axis in facts.axes() {
            let along = std::array::from_fn(|other| i64::from(other == axis));
            weights[direction(along)] =
                2.0 * facts.sides[(axis + 1) % 3] * facts.sides[(axis + 2) % 3];
        }
        weighted(facts, weights)
    }),
};

/// A region's perimeter in pixels of these `sides`, or on a map in those at its centroid.
pub fn perimeter(facts: &Facts<'_>, sides: [f64; 3]) -> impl Fn(&Tally, &Crossings) -> f64 {
    let weights = crofton_weights(sides, false);
    move |tally, crossings| match facts.graticule {
        Some(_) => crossings.weighted(&crofton_weights(facts.sides_at(tally), false)),
        None => crossings.weighted(&weights),
    }
}

fn weighted(facts: &Facts<'_>, weights: [f64; 13]) -> Result<Vec<Values>> {
    Ok(vec![facts.column(|_, crossings: &Crossings| crossings.weighted(&weights))?])
}

/// The step to the nth of a pixel's 13 later neighbours. The first 4 lie in its plane.
fn step(direction: usize) -> [i64; 3] {
    let place = direction as i64 + 14;
    [place / 9 - 1, place / 3 % 3 - 1, place % 3 - 1]
}

/// The direction of a step, or of its opposite.
fn direction([plane, row, col]: [i64; 3]) -> usize {
    (9 * plane + 3 * row + col).unsigned_abs() as usize - 1
}

/// How often the lines of each direction enter a region.
#[derive(Clone, Copy, Default)]
pub struct Crossings([i64; 13]);

impl Crossings {
    pub fn weighted(&self, weights: &[f64; 13]) -> f64 {
        self.0.iter().zip(weights).map(|(&entries, weight)| entries as f64 * weight).sum()
    }

    /// With the directions in scan order.
    #[inline]
    fn of(spans: &[Span]) -> Self {
        // For each earlier row, the pixels that have one of the region's there: one column to the
        // right, in the same column, and one to the left.
        let mut pairs = [[0; 3]; 4];
        for_each_row(
            spans,
            #[inline(always)]
            |row| {
                for (pairs, earlier) in pairs.iter_mut().zip(row.earlier) {
                    for_each_meeting(row.spans, earlier, |ours, theirs| {
                        for (pairs, shift) in pairs.iter_mut().zip(-1..) {
                            let start = i64::from(ours.start).max(i64::from(theirs.start) + shift);
                            *pairs += (i64::from(ours.stop).min(i64::from(theirs.stop) + shift)
                                - start)
                                .max(0);
                        }
                    });
                }
            },
        );
        let pixels = spans.iter().map(Span::len).sum::<usize>() as i64;
        let [above, behind_above, behind, behind_below] =
            pairs.map(|row| row.map(|pairs| pixels - pairs));
        let mut entries = [spans.len() as i64; 13];
        entries[1..].copy_from_slice([above, behind_below, behind, behind_above].as_flattened());
        Self(entries)
    }
}

impl Accumulator for Crossings {
    const READS: Reads = Reads::Windows;

    fn gather(objects: &Objects<'_>, _: usize) -> Result<Vec<Self>> {
        let scanned: [usize; 13] =
            std::array::from_fn(|nth| direction(objects.frame().turn(step(nth))));
        objects.map(|(), spans| {
            let Self(entries) = Self::of(spans);
            Ok(Self(scanned.map(|nth| entries[nth])))
        })
    }

    fn merge(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| *ours += theirs);
    }

    fn negate(&mut self) {
        self.0 = self.0.map(|entries| -entries);
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        wire.field(&mut self.0)
    }
}

type Vector = [f64; 3];

/// What an entry along each direction adds to a perimeter or a surface.
///
/// Each line stands for a strip or a tube, whose cross-section is a pixel's size over the length of
/// a step. The entries times that are the region's shadow along the direction. By Cauchy's formula,
/// a perimeter is pi times the mean shadow, and a surface 4 times. In that mean, a direction stands
/// for all those that are nearer to it than to any other.
pub fn crofton_weights(sides: [f64; 3], volume: bool) -> [f64; 13] {
    let steps: [Vector; 13] = std::array::from_fn(|nth| {
        let step = step(nth);
        [0, 1, 2].map(|axis| step[axis] as f64 * sides[axis])
    });
    let diagonal = sides[1].atan2(sides[2]);
    let angles = [diagonal, PI / 4.0, PI / 2.0 - diagonal, PI / 4.0];
    std::array::from_fn(|nth| {
        let factor = if volume {
            4.0 * nearest_solid_angle(nth, &steps.map(unit)) / (2.0 * PI)
        } else {
            angles.get(nth).copied().unwrap_or(0.0)
        };
        factor * sides.iter().product::<f64>() / length(steps[nth])
    })
}

/// The solid angle that is nearer to the nth of `directions` than to another or its opposite.
fn nearest_solid_angle(nth: usize, directions: &[Vector; 13]) -> f64 {
    let centre = directions[nth];
    // Every point is within 55 degrees of some axis, so this square, which reaches over 60 degrees
    // on each side, holds the answer. Each rival then cuts it down.
    let one = unit(cross(centre, directions[if nth == 0 { 2 } else { 0 }]));
    let other = cross(centre, one);
    let corner = |(across, far): (Vector, f64)| {
        unit([0, 1, 2].map(|axis| centre[axis] + far * across[axis]))
    };
    let mut corners = [(one, 3.0), (other, 3.0), (one, -3.0), (other, -3.0)].map(corner).to_vec();
    let edges = |corners: &[Vector]| -> Vec<[Vector; 2]> {
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]).collect()
    };
    let rivals = directions.iter().enumerate().filter(|&(at, _)| at != nth);
    for rival in rivals.flat_map(|(_, &rival)| [rival, rival.map(|x| -x)]) {
        let lead = |point| dot(point, [0, 1, 2].map(|axis| centre[axis] - rival[axis]));
        for [from, to] in edges(&std::mem::take(&mut corners)) {
            corners.extend((lead(from) >= 0.0).then_some(from));
            if (lead(from) >= 0.0) != (lead(to) >= 0.0) {
                let mix = |axis: usize| from[axis] * lead(to).abs() + to[axis] * lead(from).abs();
                corners.push(unit([0, 1, 2].map(mix)));
            }
        }
    }
    // Van Oosterom and Strackee's formula for the triangle between an edge and the centre.
    let triangle = |[from, to]: [Vector; 2]| {
        let cosines = 1.0 + dot(centre, from) + dot(from, to) + dot(to, centre);
        2.0 * dot(centre, cross(from, to)).atan2(cosines)
    };
    edges(&corners).into_iter().map(triangle).sum()
}

fn dot(one: Vector, other: Vector) -> f64 {
    (0..3).map(|axis| one[axis] * other[axis]).sum()
}

fn cross(one: Vector, other: Vector) -> Vector {
    [[1, 2], [2, 0], [0, 1]].map(|[next, last]| one[next] * other[last] - one[last] * other[next])
}

fn length([x, y, z]: Vector) -> f64 {
    x.hypot(y).hypot(z)
}

fn unit(vector: Vector) -> Vector {
    vector.map(|x| x / length(vector))
}
