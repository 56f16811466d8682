//! Pixels that are not square, with no spacing.

use std::f64::consts::FRAC_PI_4;

use isles::{Condition, Grid, Labeller, Measure, Measuring, Result, Spacing, Steps};

use crate::measures::floats;

/// A grid of these `sides`, which is true where `holds` accepts a pixel's position.
fn render(
    [planes, rows, cols]: [usize; 3],
    sides: [f64; 3],
    holds: impl Fn([f64; 3]) -> bool,
) -> Vec<bool> {
    let position = |at: usize| [at / cols / rows, at / cols % rows, at % cols];
    (0..planes * rows * cols)
        .map(|at| holds([0, 1, 2].map(|axis| position(at)[axis] as f64 * sides[axis])))
        .collect()
}

#[test]
fn columns_without_a_unit_use_the_shape_and_sizes_stay_in_pixels() -> Result<()> {
    let (labeller, tall) = (Labeller::new(), Spacing::new(&[2.0, 1.0])?);
    let disc = render([1, 25, 50], [1.0, 2.0, 1.0], |[_, y, x]| (y - 24.0).hypot(x - 24.0) < 21.0);
    let disc = Grid::new(&disc, &[25, 50])?.nonzero();
    let measuring = Measuring::new().with(Measure::named("shape")?).with(Measure::named("axes")?);
    let measuring = measuring.pixel_shape(tall);
    let table = labeller.label(&disc)?.tabulate(&measuring, &[]);
    let [area, row, eccentricity, circularity] =
        floats(table, ["area", "centroid_row", "eccentricity", "circularity"]);
    assert_eq!([area[0], row[0]], [disc.area()? as f64, 12.0]);
    assert!(eccentricity[0] < 0.2 && circularity[0] > 0.95);
    let round = Steps::new().keep("eccentricity<0.2".parse()?);
    assert_eq!(labeller.find(&disc, &round)?.regions.count(), 0);
    assert_eq!(labeller.find(&disc, &round.pixel_shape(tall))?.regions.count(), 1);

    let diagonal = render([1, 25, 50], [1.0, 2.0, 1.0], |[_, y, x]| (y - x).abs() < 3.0);
    let diagonal = labeller.label(&Grid::new(&diagonal, &[25, 50])?.nonzero())?;
    let [angle] = floats(diagonal.tabulate(&measuring, &[]), ["orientation"]);
    assert!((angle[0] - FRAC_PI_4).abs() < 0.03);
    Ok(())
}

#[test]
fn touching_balls_in_thick_slices_are_split() -> Result<()> {
    let sides = [4.0, 1.0, 1.0];
    for step in [[20.0, 0.0, 0.0], [0.0, 0.0, 20.0], [12.0, 12.0, 12.0]] {
        let balls = render([14, 50, 56], sides, |at| {
            let gap = |times: f64| {
                (0..3).map(|axis| (at[axis] - 16.0 - times * step[axis]).powi(2)).sum::<f64>()
            };
            gap(0.0).min(gap(1.0)) <= 144.0
        });
        let balls = Grid::new(&balls, &[14, 50, 56])?.nonzero();
        assert_eq!(Labeller::new().count(&balls)?, 1);
        for set in [Steps::spacing, Steps::pixel_shape] {
            let steps = set(Steps::new().split(true), Spacing::new(&sides)?);
            assert_eq!(Labeller::new().find(&balls, &steps)?.regions.count(), 2, "{step:?}");
        }
    }
    Ok(())
}

#[test]
fn lengths_are_told_from_other_columns() -> Result<()> {
    let tests =
        ["perimeter>1", "minor_axis>1", "feret_max>1", "orientation>1", "area>1", "circularity>1"];
    let are_lengths = tests.map(|test| test.parse::<Condition>().unwrap().is_length());
    assert_eq!(are_lengths, [true, true, true, false, false, false]);
    assert!(Measure::named("axes")?.gives_lengths() && !Measure::named("shape")?.gives_lengths());
    Ok(())
}
