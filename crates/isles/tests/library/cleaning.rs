//! Cleaning against its definition.

use isles::{Grid, Labeller, Steps};

use crate::cases::{Case, for_seeds, members, retain};

#[test]
fn steps_run_in_their_order() {
    for_seeds(300, |rng| {
        let case = Case::any(rng);
        let (fill, border) = (!case.by_value && rng.bool(), rng.u8(..3) == 0);
        let (least, most, largest) = (rng.usize(..4), rng.usize(2..200), rng.usize(..12));

        let mut filled = case.clone();
        if fill {
            let holes = members(&case.background(&case.labels())).into_iter();
            for hole in holes.filter(|pixels| !pixels.iter().any(|&index| case.on_border(index))) {
                hole.into_iter().for_each(|index| filled.values[index] = 1);
            }
        }
        let found = filled.labels();
        let inner = retain(&found, |_, pixels| {
            !border || !pixels.iter().any(|&index| case.on_border(index))
        });
        let not_small = retain(&inner, |_, pixels| pixels.len() >= least);
        let sized = retain(&not_small, |_, pixels| pixels.len() <= most);
        let areas: Vec<_> = members(&sized).iter().map(Vec::len).collect();
        let ahead = |nth: usize| {
            (0..areas.len()).filter(|&other| (areas[other], nth) > (areas[nth], other)).count()
        };
        let kept = retain(&sized, |nth, _| ahead(nth) < largest);

        let steps =
            Steps::new().largest(largest as u64).max_area(most as u64).min_area(least as u64);
        let cleaned = case
            .labeller()
            .find(&case.input(), &steps.drop_border(border).fill_holes(fill))
            .unwrap();
        assert_eq!(cleaned.found.to_vec::<u32>().unwrap(), found);
        assert_eq!(cleaned.regions.to_vec::<u32>().unwrap(), kept);
        let counts =
            [&found, &inner, &not_small, &sized, &kept].map(|labels| members(labels).len() as u64);
        let dropped = [
            cleaned.dropped.on_border,
            cleaned.dropped.too_small,
            cleaned.dropped.too_large,
            cleaned.dropped.not_largest,
        ];
        assert_eq!(dropped, [0, 1, 2, 3].map(|step| counts[step] - counts[step + 1]));
    });
}

#[test]
fn pixels_with_no_data_are_not_filled() {
    let mut ring = [1.0; 15];
    ring[6..9].copy_from_slice(&[0.0, f32::NAN, -9.0]);
    let grid = Grid::new(&ring, &[3, 5]).unwrap();
    let input = grid.nonzero().no_data(grid.equal(-9.0)).unwrap();
    let cleaned = Labeller::new().find(&input, &Steps::new().fill_holes(true)).unwrap();
    assert_eq!(cleaned.regions.to_vec::<u8>().unwrap()[5..10], [1, 1, 0, 0, 1]);
}

/// The one way out of this corridor is at its far end, so that what is outside has to be passed
/// back through every band of rows. The checks on either side are too many runs for a band to keep.
#[test]
fn a_corridor_through_a_large_checkerboard_is_no_hole() {
    const SIDE: usize = 2600;
    let is_corridor = |row: usize, col: usize| col == 100 && row > 10;
    let is_set = |row: usize, col: usize| match col {
        99 | 101 => true,
        100 => !is_corridor(row, col),
        _ => (row + col).is_multiple_of(2),
    };
    let pixels: Vec<bool> = (0..SIDE * SIDE).map(|at| is_set(at / SIDE, at % SIDE)).collect();
    let input = Grid::new(&pixels, &[SIDE, SIDE]).unwrap().nonzero();
    let cleaned = Labeller::new().threads(1).find(&input, &Steps::new().fill_holes(true));
    let labels = cleaned.unwrap().regions.to_vec::<u8>().unwrap();
    for (row, labels) in labels.chunks(SIDE).enumerate().step_by(23) {
        for (col, &label) in labels.iter().enumerate() {
            let is_inner = row % (SIDE - 1) != 0 && col % (SIDE - 1) != 0;
            assert_eq!(label != 0, is_set(row, col) || is_inner && !is_corridor(row, col));
        }
    }
}
