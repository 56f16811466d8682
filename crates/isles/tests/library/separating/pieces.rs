//! Floods against a plain priority queue, and what holds for any cut.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use isles::{Choosing, Error, Grid, Labeller, Spacing, Threshold};

use crate::cases::{Case, for_seeds, members};

fn neighbours(case: &Case, index: usize) -> Vec<usize> {
    let pixel = case.pixel(index);
    let within = |step: &[isize; 3]| {
        (0..3).try_fold(0, |index, axis| {
            let along = pixel[axis].checked_add_signed(step[axis])?;
            (along < case.shape[axis]).then_some(index * case.shape[axis] + along)
        })
    };
    let mut found: Vec<_> = case.offsets.iter().filter_map(within).collect();
    found.sort_unstable();
    found
}

#[test]
fn a_flood_takes_the_lowest_pixel_and_then_the_earliest() {
    for_seeds(60, |rng| {
        let volume = rng.bool();
        let (case, span) =
            (Case::new(rng, volume, false), rng.choice([1, 3, 300, i64::MAX]).unwrap());
        let relief: Vec<_> = case.values.iter().map(|_| rng.i64(-span..span)).collect();
        let markers: Vec<_> = relief.iter().map(|_| rng.u16(..200).saturating_sub(194)).collect();

        let mut expected: Vec<_> =
            markers.iter().zip(&case.values).map(|(id, &on)| id * u16::from(on)).collect();
        let seeds = (0..relief.len()).filter(|&pixel| expected[pixel] != 0);
        let mut edge: BinaryHeap<_> =
            seeds.map(|pixel| Reverse((relief[pixel], 0, pixel))).collect();
        let mut age = 0;
        while let Some(Reverse((level, _, pixel))) = edge.pop() {
            for next in neighbours(&case, pixel) {
                if case.values[next] != 0 && expected[next] == 0 {
                    (expected[next], age) = (expected[pixel], age + 1);
                    edge.push(Reverse((relief[next].max(level), age, next)));
                }
            }
        }
        let (mut found, relief) = (markers, Grid::new(&relief, case.axes(&case.shape)).unwrap());
        case.labeller().watershed(&relief, Some(&case.input()), &mut found).unwrap();
        assert_eq!(found, expected);
    });
}

#[test]
fn pieces_are_connected_cover_the_mask_and_are_numbered_in_order() {
    for_seeds(60, |rng| {
        let volume = rng.bool();
        let (case, depth) = (Case::new(rng, volume, false), rng.bool().then(|| rng.f64()));
        let whole = case.labeller().label(&case.input()).unwrap();
        let pieces = whole.split(depth, &Spacing::default()).unwrap().to_vec::<u32>().unwrap();
        assert!(pieces.iter().zip(&case.values).all(|(&piece, &on)| (piece != 0) == (on != 0)));
        let ids = Grid::new(&pieces, case.axes(&case.shape)).unwrap().by_value(Some(0));
        assert_eq!(case.labeller().label(&ids).unwrap().to_vec::<u32>().unwrap(), pieces);

        let in_order = Grid::new(&case.values, case.axes(&case.shape)).unwrap().nonzero();
        let again = case.labeller().label(&in_order).unwrap().split(depth, &Spacing::default());
        assert_eq!(again.unwrap().to_vec::<u32>().unwrap(), pieces);
        let uncut = whole.split(Some(f64::INFINITY), &Spacing::default()).unwrap();
        assert_eq!(members(&uncut.to_vec().unwrap()), members(&case.labels()));
    });
}

#[test]
fn only_masks_are_split_or_bound_a_flood() {
    let grid = Grid::new(&[1_u8, 2], &[1, 2]).unwrap();
    let by_value = grid.by_value(None);
    let split = Labeller::new().label(&by_value).unwrap().split(None, &Spacing::default());
    assert!(matches!(split, Err(Error::Value { .. })));
    let pieces = Labeller::new().label(&grid.nonzero()).unwrap().split(None, &Spacing::default());
    assert_eq!(pieces.unwrap().nesting().err(), Some(Error::NeedsMask));
    let flooded = Labeller::new().watershed(&grid, Some(&by_value), &mut [1, 0]);
    assert!(matches!(flooded, Err(Error::Value { .. })));
}

#[test]
fn threads_change_no_cut_distance_or_choice() {
    let mut rng = fastrand::Rng::with_seed(0);
    let pixels: Vec<_> = (0..520 * 260).map(|_| rng.u8(..12)).collect();
    let (grid, unit) = (Grid::new(&pixels, &[520, 260]).unwrap(), Spacing::default());
    let [one, two] = [1, 2].map(|threads| {
        let (labeller, mut distances) = (Labeller::new().threads(threads), vec![0.0; pixels.len()]);
        labeller.distance(&grid.by_value(Some(0)), &unit, true, &mut distances).unwrap();
        let pieces = labeller.label(&grid.nonzero()).unwrap().split(None, &unit).unwrap();
        let choosing = Choosing::new(Threshold::Sauvola).smooth(0.3).flatten(4);
        let chosen = labeller.choose(&grid, None, &choosing).unwrap();
        (distances, pieces.to_vec::<u32>().unwrap(), chosen.into_vec())
    });
    assert!(one == two);
}
