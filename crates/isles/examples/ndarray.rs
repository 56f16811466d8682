//! Labels the arrays of `ndarray`: `cargo run -p isles --example ndarray --features ndarray`.

use isles::{Grid, Labeller};
use ndarray::{Array2, array, s};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mask = array![[1, 0, 1], [1, 0, 1], [1, 1, 1]];
    let labeller = Labeller::new();
    assert_eq!(labeller.count(&Grid::try_from(mask.t())?.nonzero())?, 1);

    // Without its last row, the U is two bars.
    let top = Grid::part_of(&mask, mask.slice(s![..2, ..]))?;
    let labels = Array2::from_shape_vec((2, 3), labeller.label(&top.nonzero())?.to_vec::<u32>()?)?;
    println!("{labels}");
    assert_eq!(labels, array![[1, 0, 2], [1, 0, 2]]);
    Ok(())
}

#[test]
fn runs() -> Result<(), Box<dyn std::error::Error>> {
    main()
}
