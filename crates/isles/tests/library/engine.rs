//! The engine at every instruction level that this machine has, cut into parts of every size.

use std::cell::Cell;
use std::rc::Rc;

use fastrand::Rng;
use isles_core::{Canvas, Labelling, Mask, Neighbourhood, Plan, SimdLevel, Tally, interruptible};

use crate::cases::{Case, for_seeds, members, retain};
use crate::reference;

fn tally(case: &Case, pixels: &[usize]) -> Tally {
    let along = |axis: usize| pixels.iter().map(move |&index| case.pixel(index)[axis] as u32);
    Tally {
        area: pixels.len() as u64,
        sums: [0, 1, 2].map(|axis| along(axis).map(u64::from).sum()),
        start: [0, 1, 2].map(|axis| along(axis).min().unwrap()),
        stop: [0, 1, 2].map(|axis| along(axis).max().unwrap() + 1),
        value: if case.by_value { case.values[pixels[0]].into() } else { 0 },
    }
}

fn assert_agrees(case: &Case, labelling: &Labelling, labels: &[u32]) {
    let members = members(labels);
    assert_eq!(labelling.count(), members.len() as u64);
    for (column_major, labels) in [(false, labels.to_vec()), (true, case.column_major(labels))] {
        let (mut narrow, mut wide) = (vec![u32::MAX; labels.len()], vec![u64::MAX; labels.len()]);
        labelling.paint(Canvas::new(&mut narrow, case.shape, column_major)).unwrap();
        labelling.paint(Canvas::new(&mut wide, case.shape, column_major)).unwrap();
        assert_eq!(narrow, labels);
        assert!(wide.into_iter().eq(labels.iter().map(|&label| u64::from(label))));

        let mut odd = vec![false; labels.len()];
        labelling.mask(|label| label % 2 == 1).unwrap().mark(Canvas::new(
            &mut odd,
            case.shape,
            column_major,
        ));
        assert!(odd.into_iter().eq(labels.iter().map(|label| label % 2 == 1)));
    }
    for index in (0..labels.len()).step_by(7) {
        assert_eq!(labelling.label_at(case.pixel(index)), Some(labels[index].into()));
    }
    let tallies: Vec<_> = members.iter().map(|pixels| tally(case, pixels)).collect();
    assert_eq!(labelling.tallies().unwrap(), tallies);
    assert!(
        labelling.first_pixels().unwrap().into_iter().eq(members.iter().map(|pixels| pixels[0]))
    );
}

/// The regions with a pixel from which some step leaves the grid.
fn reached_from_outside(case: &Case, labels: &[u32]) -> Vec<bool> {
    let mut reached = vec![false; labels.len()];
    let is_exit = |&index: &usize| {
        reference::neighbours(case.shape, index, &case.offsets).count() < case.offsets.len()
    };
    for region in members(labels).iter().filter(|pixels| pixels.iter().any(is_exit)) {
        region.iter().for_each(|&index| reached[index] = true);
    }
    reached
}

fn check(rng: &mut Rng, case: &Case) {
    let (labels, source) = (case.labels(), case.selection(&case.memory));
    let survivors = retain(&labels, |nth, _| nth % 3 != 1);
    let reached = reached_from_outside(case, &labels);
    for level in SimdLevel::available() {
        let neighbourhood = Neighbourhood::from_structure(&case.structure()).unwrap();
        let threads = rng.choice([1, 1, 2, 3, 9]).unwrap();
        let plan = Plan { neighbourhood, level, threads, pixels_per_thread: 1 };
        let mut labelling =
            Labelling::new(&plan, &source, source.fastest_frame().unwrap()).unwrap();
        assert_agrees(case, &labelling, &labels);
        if !case.by_value {
            let mask = Mask::of(&source, source.fastest_frame().unwrap()).unwrap();
            let mut marks = vec![false; labels.len()];
            let canvas = Canvas::new(&mut marks, case.shape, false);
            mask.reached_from_outside(&plan).unwrap().mark(canvas);
            assert_eq!(marks, reached);
        }
        if rng.u8(..3) == 0 {
            labelling.retain_in(Vec::new(), |label| label % 3 != 2);
            assert_agrees(case, &labelling, &survivors);
        }
    }
}

#[test]
fn every_connectivity() {
    for_seeds(400, |rng| {
        let case = Case::any(rng);
        check(rng, &case);
    });
}

#[test]
fn any_symmetric_neighbourhood() {
    for_seeds(200, |rng| {
        let case = Case::any(rng).with_any_neighbourhood(rng);
        check(rng, &case);
    });
}

#[test]
fn grids_of_many_blocks() {
    for_seeds(16, |rng| {
        let (shape, by_value) =
            (rng.choice([[1, 150, 200], [1, 4, 9000], [12, 40, 70]]).unwrap(), rng.bool());
        let case = Case::of_shape(rng, shape, shape[0] > 1, by_value);
        check(rng, &case);
    });
}

/// Stripes and checks have as many runs as a word can hold, which random grids never do.
#[test]
fn the_densest_runs() {
    for_seeds(24, |rng| {
        let cols = rng.usize(60..200);
        let mut case = Case::of_shape(rng, [1, 70, cols], false, false);
        let (slant, flaws) = (rng.usize(..2), rng.choice([0.0, 0.003]).unwrap());
        for (index, value) in case.values.iter_mut().enumerate() {
            *value = u8::from(
                (slant * (index / cols) + index % cols).is_multiple_of(2) != (rng.f32() < flaws),
            );
        }
        case.lay_out(rng);
        check(rng, &case);
    });
}

/// Vertical stripes, which take several checkpoints to label.
fn stripes(row: &[u8], rows: usize) -> isles::Input<'_> {
    isles::Grid::strided(row, &[rows, row.len()], &[0, 1], 0).unwrap().nonzero()
}

#[test]
fn a_job_stops_at_any_checkpoint_and_the_next_is_unharmed() {
    let row = [1, 0, 0, 0, 0, 0, 0, 0].repeat(500);
    for threads in [1, 2] {
        let count = || isles::Labeller::new().threads(threads).count(&stripes(&row, 1200));
        for last in 1..=3 {
            let asked = Rc::new(Cell::new(0));
            let ask = Rc::clone(&asked);
            let stop = move || (ask.replace(ask.get() + 1) + 1 == last).then_some("enough");
            // A helper may do all the work before the caller has passed that many checkpoints.
            match interruptible(stop, count) {
                Err(reason) => assert_eq!((reason, asked.get()), ("enough", last)),
                Ok(count) => assert!(threads > 1 && asked.get() < last && count == Ok(500)),
            }
        }
        assert_eq!(interruptible(|| None::<()>, count), Ok(Ok(500)));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_grid_beyond_the_machine_is_refused_before_any_work() {
    let row = vec![1; 1 << 20];
    let count = isles::Labeller::new().count(&stripes(&row, 1 << 21));
    assert_eq!(count, Err(isles::Error::OutOfMemory));
}
