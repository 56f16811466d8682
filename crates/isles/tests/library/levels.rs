//! The kernels that differ by cell type or by size, at every level that this machine has.

use std::io::Write;

use fastrand::Rng;
use isles_core::{Canvas, Labelling, Lane, Neighbourhood, Patch, Plan, Selection, SimdLevel};

use crate::cases::{Case, for_seeds};

fn plans(case: &Case) -> impl Iterator<Item = Plan> {
    let plan = Plan::new(Neighbourhood::from_structure(&case.structure()).unwrap(), 1);
    SimdLevel::available().map(move |level| Plan { level, ..plan })
}

fn labelling(plan: &Plan, source: &Selection<'_>) -> Labelling {
    Labelling::new(plan, source, source.fastest_frame().unwrap()).unwrap()
}

#[test]
fn the_levels_that_cannot_run_here_are_named() {
    let available: Vec<_> = SimdLevel::available().map(SimdLevel::name).collect();
    let (here, lacking): (Vec<_>, Vec<_>) =
        SimdLevel::NAMES.into_iter().partition(|name| available.contains(name));
    assert_eq!(here, available);
    assert!(available.contains(&SimdLevel::best().name()));
    // Unlike `eprintln`, this is shown when the test passes.
    writeln!(std::io::stderr(), "levels tested: {here:?}; not on this processor: {lacking:?}")
        .unwrap();
}

/// Labels and floods a case whose values 0 to 3 are stored as these.
fn check_type<T: Lane>(rng: &mut Rng, case: &Case, labels: &[u32], stored: [T; 4]) {
    let samples: Vec<T> = case.memory.iter().map(|&value| stored[usize::from(value)]).collect();
    let source = case.selection(&samples);
    for plan in plans(case) {
        let mut painted = vec![u32::MAX; labels.len()];
        labelling(&plan, &source).paint(Canvas::new(&mut painted, case.shape, false)).unwrap();
        assert_eq!(painted, labels);
        check_flood(&plan, case, &source, labels, rng.usize(..labels.len()));
    }
}

#[test]
fn every_cell_type() {
    for_seeds(40, |rng| {
        let case = Case::any(rng);
        let labels = case.labels();
        // Values that differ only in their lowest or their highest bits show a wrong narrowing.
        check_type(rng, &case, &labels, [0, 1 << 7, 1, u8::MAX]);
        check_type(rng, &case, &labels, [0, 1 << 15, 1, 1 << 15 | 1_u16]);
        check_type(rng, &case, &labels, [0, 1 << 31, 1, 1 << 31 | 1_u32]);
        check_type(rng, &case, &labels, [0, 1 << 63, 1, 1 << 63 | 1_u64]);
        check_type(rng, &case, &labels, [-0.0, f32::INFINITY, f32::MIN_POSITIVE, -1.0]);
        check_type(rng, &case, &labels, [f64::NAN, -1e300, f64::MIN_POSITIVE, 1e300]);
    });
}

/// Tells whether the flood stayed within its budget.
fn check_flood(
    plan: &Plan,
    case: &Case,
    source: &Selection<'_>,
    labels: &[u32],
    seed: usize,
) -> bool {
    let cell = case.pixel(seed);
    let Some(patch) = Patch::flood(plan, &source.joinable_with(cell), cell).unwrap() else {
        return false;
    };
    let region: Vec<_> = labels.iter().map(|&label| label != 0 && label == labels[seed]).collect();
    let mut marks = vec![false; labels.len()];
    patch.mark(Canvas::new(&mut marks, case.shape, false));
    assert!(marks == region);
    assert_eq!(patch.area(), region.iter().filter(|&&inside| inside).count() as u64);
    assert!((0..labels.len()).step_by(13).all(|at| patch.contains(case.pixel(at)) == region[at]));
    true
}

#[test]
fn floods_cross_the_sides_and_corners_of_tiles() {
    let followed = std::cell::Cell::new(0);
    for_seeds(60, |rng| {
        let (shape, by_value) = (rng.choice([[1, 50, 520], [3, 20, 260]]).unwrap(), rng.bool());
        let mut case = Case::of_shape(rng, shape, shape[0] > 1, by_value);
        if rng.bool() {
            case = case.with_any_neighbourhood(rng);
        }
        let (labels, source) = (case.labels(), case.selection(&case.memory));
        let corner = (15 + rng.usize(..2)) * shape[2] + 255 + rng.usize(..2);
        for plan in plans(&case) {
            let is_followed = check_flood(&plan, &case, &source, &labels, corner);
            followed.set(followed.get() + usize::from(is_followed));
        }
    });
    assert!(followed.get() > 30 * SimdLevel::available().count());
}

#[test]
fn painting_past_the_cache_and_on_zeros() {
    for_seeds(12, |rng| {
        let (shape, by_value) =
            (rng.choice([[1, 900, 5], [1, 9, 700], [3, 40, 70]]).unwrap(), rng.bool());
        let case = Case::of_shape(rng, shape, shape[0] > 1, by_value);
        let (labels, source) = (case.labels(), case.selection(&case.memory));
        for plan in plans(&case) {
            // The size of the buffer decides, and not that of the grid.
            let (mut large, first) = (vec![0_u32; 4 << 20], rng.usize(..16));
            let (labelling, cells) = (labelling(&plan, &source), first..first + labels.len());
            labelling.paint(Canvas::new(&mut large[first..], shape, false).of_zeros()).unwrap();
            assert_eq!(large[cells.clone()], labels);
            large[..cells.end + 64].fill(7);
            labelling.paint(Canvas::new(&mut large[first..], shape, false)).unwrap();
            assert_eq!(large[cells.clone()], labels);
            assert!(large[..first].iter().chain(&large[cells.end..][..64]).all(|&cell| cell == 7));
        }
    });
}
