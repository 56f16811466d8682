//! Distances and growth against a search of every pixel.

use fastrand::Rng;
use isles::{Error, Grid, Labeller, Spacing};
use isles_core::{Frame, Neighbourhood, Plan, Search, SimdLevel, Ties, nearest};

use crate::cases::{Case, for_seeds};

/// A case small enough to search, and the sides of its pixels.
fn small_case(rng: &mut Rng) -> (Case, [f64; 3]) {
    let (volume, by_value) = (rng.bool(), rng.bool());
    let mut shape = [if volume { rng.usize(1..4) } else { 1 }, rng.usize(1..4), rng.usize(1..90)];
    rng.shuffle(&mut shape[usize::from(!volume)..]);
    let sides = [(); 3].map(|()| rng.choice([1.0, 1.0, 0.5, 3.0]).unwrap());
    (Case::of_shape(rng, shape, volume, by_value), sides)
}

fn apart(case: &Case, sides: [f64; 3], one: usize, other: usize) -> f64 {
    let (one, other) = (case.pixel(one), case.pixel(other));
    let gaps = (0..3).map(|axis| one[axis].abs_diff(other[axis]) as f64 * sides[axis]);
    gaps.map(|gap| gap * gap).sum::<f64>().sqrt()
}

#[test]
fn distance_is_to_the_nearest_pixel_of_another_value() {
    for_seeds(120, |rng| {
        let ((case, sides), border) = (small_case(rng), rng.bool());
        let expected = |at: usize| {
            let others = (0..case.values.len()).filter(|&to| case.values[to] != case.values[at]);
            let edges = (usize::from(!case.volume)..3)
                .filter(|&axis| border && (case.shape[axis] > 1 || case.shape == [1; 3]))
                .map(|axis| {
                    let along = case.pixel(at)[axis];
                    (along + 1).min(case.shape[axis] - along) as f64 * sides[axis]
                });
            let lengths = others.map(|to| apart(&case, sides, at, to)).chain(edges);
            if case.values[at] == 0 { 0.0 } else { lengths.fold(f64::INFINITY, f64::min) as f32 }
        };
        let (mut found, spacing) = (vec![-1.0; case.values.len()], Spacing::new(case.axes(&sides)));
        case.labeller().distance(&case.input(), &spacing.unwrap(), border, &mut found).unwrap();
        assert_eq!(found, (0..found.len()).map(expected).collect::<Vec<_>>());
    });
}

#[test]
fn growth_takes_the_nearest_label_and_then_the_lowest() {
    for_seeds(120, |rng| {
        let (case, sides) = small_case(rng);
        let (within, kept) =
            (rng.choice([0.0, 1.0, 2.5, 30.0, f64::INFINITY]).unwrap(), rng.f32().powi(4));
        let label = |&value: &u8| if value != 0 && rng.f32() < kept { rng.i16(-3..4) } else { 0 };
        let labels: Vec<_> = case.values.iter().map(label).collect();
        let expected = |at: usize| {
            let given = (0..labels.len()).filter(|&to| labels[to] != 0);
            let offers = given.map(|to| (apart(&case, sides, at, to), labels[to]));
            let near = offers.filter(|offer| offer.0 <= within);
            near.min_by(|one, other| one.partial_cmp(other).unwrap()).map_or(0, |offer| offer.1)
        };
        let (mut grown, spacing) = (labels.clone(), Spacing::new(case.axes(&sides)).unwrap());
        Labeller::new().grow(&mut grown, case.axes(&case.shape), within, &spacing).unwrap();
        assert_eq!(grown, (0..labels.len()).map(expected).collect::<Vec<_>>());
    });
}

#[test]
fn threads_and_instructions_change_nothing() {
    for_seeds(4, |rng| {
        let (shape, volume) = rng.choice([([1, 30, 300], false), ([6, 9, 40], true)]).unwrap();
        let frame = Frame::new(shape, volume, false).unwrap();
        let sparse = |_| if rng.u8(..100) == 0 { rng.u32(1..9) } else { 0 };
        let labels: Vec<_> = (0..shape.iter().product()).map(sparse).collect();
        let ties = Ties::Lowest { signed: false };
        let search = Search { frame, sides: [0.7, 0.3, 0.11], within: 9.0, ties };
        let results = SimdLevel::available().zip([1, 2, 3]).map(|(level, threads)| {
            let plan = Plan::new(Neighbourhood::within(1, volume), threads);
            let plan = Plan { level, pixels_per_thread: 1, ..plan };
            let (mut labels, mut distances) = (labels.clone(), vec![0.0; labels.len()]);
            nearest(&plan, &search, &mut labels, &mut distances).unwrap();
            (labels, distances)
        });
        assert!(results.collect::<Vec<_>>().is_sorted_by(|one, other| one == other));
    });
}

#[test]
fn bad_arguments_are_errors() {
    let (grid, unit) = (Grid::new(&[1_u8; 6], &[2, 3]).unwrap(), Spacing::default());
    let short = Labeller::new().distance(&grid.nonzero(), &unit, false, &mut [0.0; 5]);
    assert!(matches!(short, Err(Error::Length { .. })));
    for distance in [-1.0, f64::NAN] {
        let grown = Labeller::new().grow(&mut [0_u8; 6], &[2, 3], distance, &unit);
        assert!(matches!(grown, Err(Error::OptionValue { .. })));
    }
}
