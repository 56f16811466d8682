//! The largest disc or ball within a region, from the distance map.

use std::cmp::Reverse;

use isles_core::{Pixel, Run};

use crate::lists::filled;
use crate::measures::measure::{Formula, Measure, Needs};
use crate::measures::totals::column;
use crate::{Grid, Spacing};

pub static INSCRIBED: Measure = Measure {
    name: "inscribed",
    help: "The greatest distance from one of its pixels to a pixel outside it, and the first such pixel",
    picture: &["inscribed_radius", "inscribed_row", "inscribed_col"],
    volume: &["inscribed_radius", "inscribed_row", "inscribed_col", "inscribed_plane"],
    needs: Needs::Nothing,
    accumulators: &[],
    formula: Formula::Whole(|facts, objects| {
        let (regions, frame) = (objects.regions, objects.frame());
        let (labels, mut distances) =
            (regions.to_vec::<u32>()?, filled(0.0, regions.shape.pixels())?);
        let input = Grid::new(&labels, regions.shape())?.by_value(Some(0));
        let spacing = Spacing::new(&facts.sides[facts.axes()])?;
        regions.labeller().distance(&input, &spacing, true, &mut distances)?;

        let distances = Grid::new(&distances, regions.shape())?;
        // The bits of a positive float order as it does, and of equal ones the first pixel wins.
        type Deepest = (u32, Reverse<Pixel>);
        let add = |deepest: &mut Deepest, run: Run| {
            let (first, axis) = (frame.turn(run.start), frame.run_axis());
            for (step, distance) in distances.line(first, axis, run.len).enumerate() {
                if distance.to_bits() >= deepest.0 {
                    let pixel = std::array::from_fn(|other| {
                        first[other] + step * usize::from(other == axis)
                    });
                    *deepest = (*deepest).max((distance.to_bits(), Reverse(pixel)));
                }
            }
        };
        let deepest = objects.fold(add, |ours, &theirs| *ours = theirs.max(*ours))?;

        let mut columns =
            vec![column(deepest.iter().map(|&(bits, _)| f64::from(f32::from_bits(bits))))?];
        for axis in [1, 2, 0].into_iter().take(facts.axes().len()) {
            let places = deepest
                .iter()
                .map(|(_, Reverse(pixel))| (objects.origin[axis] + pixel[axis]) as u64);
            columns.push(facts.scaled(places, facts.sides[axis])?);
        }
        Ok(columns)
    }),
};
