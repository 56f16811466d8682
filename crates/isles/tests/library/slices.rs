//! An axis of length 1 has no border, so a volume of one slice gives what its picture gives.

use isles::{Connectivity, Grid, Input, Labeller, Steps};

use crate::cases::for_seeds;
use crate::measures::{floats, tabulate};

fn results(input: &Input<'_>, connectivity: Connectivity, is_mask: bool) -> Vec<Vec<f64>> {
    let (labeller, mut results) = (Labeller::new().connectivity(connectivity), Vec::new());
    for steps in
        [Steps::new().drop_border(true), Steps::new().fill_holes(true), Steps::new().max_hole(1)]
    {
        results.push(
            labeller
                .find(input, &steps)
                .unwrap()
                .regions
                .to_vec::<u32>()
                .unwrap()
                .into_iter()
                .map(f64::from)
                .collect(),
        );
    }
    let regions = labeller.label(input).unwrap();
    let columns = [
        ("holes", "holes"),
        ("filled", "filled_area"),
        ("touches_border", "touches_border"),
        ("inscribed", "inscribed_radius"),
        ("parent", "parent"),
    ];
    for (measure, column) in &columns[..4 + usize::from(is_mask)] {
        results.extend(floats(tabulate(&regions, measure, &[]), [column]));
    }
    results
}

#[test]
fn a_slice_along_any_axis_is_its_picture() {
    for_seeds(100, |rng| {
        let ([rows, cols], kind) = ([rng.usize(1..14), rng.usize(2..14)], rng.usize(..3));
        let pixels: Vec<_> =
            (0..rows * cols).map(|_| [0_u8, 0, 0, 1, 1, 1, 1, 1, 1, 2][rng.usize(..10)]).collect();
        let (flat, solid) = rng.choice([(4, 6), (8, 18), (8, 26)]).unwrap();
        let strides = rng.choice([[cols as isize, 1], [1, rows as isize]]).unwrap();
        let of = |shape: &[usize], strides: &[isize], neighbours| {
            let grid = Grid::strided(&pixels, shape, strides, 0).unwrap();
            let input =
                [grid.nonzero(), grid.by_value(Some(0)), grid.by_label(Some(0))][kind].clone();
            results(&input, Connectivity::new(neighbours).unwrap(), kind == 0)
        };
        for axis in 0..3 {
            let (mut shape, mut steps) = (vec![rows, cols], strides.to_vec());
            shape.insert(axis, 1);
            steps.insert(axis, rng.choice([1, 1000]).unwrap());
            assert_eq!(of(&shape, &steps, solid), of(&[rows, cols], &strides, flat), "{shape:?}");
        }
    });
}

#[test]
fn a_row_has_a_border_only_at_its_ends() -> isles::Result<()> {
    let row = Grid::new(&[1, 0, 1, 0], &[1, 4])?.nonzero();
    let after = |steps| Labeller::new().find(&row, &steps)?.regions.to_vec::<u8>();
    assert_eq!(after(Steps::new().drop_border(true))?, [0, 0, 1, 0]);
    assert_eq!(after(Steps::new().fill_holes(true))?, [1, 1, 1, 0]);
    let full = Labeller::new().label(&Grid::new(&[1, 1], &[1, 2])?.nonzero())?;
    assert_eq!(floats(tabulate(&full, "spans", &[]), ["spans_row", "spans_col"]), [[0.0], [1.0]]);
    let lone = Grid::new(&[0], &[1, 1])?.nonzero();
    assert_eq!(Labeller::new().find(&lone, &Steps::new().fill_holes(true))?.regions.count(), 0);
    Ok(())
}
