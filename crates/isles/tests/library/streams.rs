//! A grid in slabs gives what it gives whole.

use isles::{Error, Grid, Input, Labeller, Table};

use crate::cases::{Case, for_seeds};

/// The case's layers, cut after each of `stops`.
fn slabs<'a>(case: &'a Case, stops: &[usize]) -> Vec<Input<'a>> {
    let axis = usize::from(!case.volume);
    let slab = |(&start, &stop): (&usize, &usize)| {
        let mut shape = case.shape;
        shape[axis] = stop - start;
        let offset = case.offset.wrapping_add_signed(start as isize * case.strides[axis]);
        let grid = Grid::strided(&case.memory, case.axes(&shape), case.axes(&case.strides), offset)
            .unwrap();
        if case.by_value { grid.by_value(Some(0)) } else { grid.nonzero() }
    };
    [0].iter().chain(stops).zip(stops).map(slab).collect()
}

fn rows(table: &Table) -> impl PartialEq + std::fmt::Debug + use<> {
    let rows = table.iter().map(|row| {
        let centroid = [row.centroid_plane(), row.centroid_row(), row.centroid_col()];
        (row.area(), centroid, row.planes(), row.rows(), row.cols(), row.touches_border())
    });
    (rows.collect::<Vec<_>>(), table.values::<u8>())
}

fn paint(labeller: Labeller, slabs: &[Input<'_>]) -> Vec<u32> {
    let mut first_pass = labeller.label_stream();
    slabs.iter().for_each(|slab| first_pass.push(slab).unwrap());
    let (mut painter, mut labels) = (first_pass.finish().unwrap(), vec![]);
    for slab in slabs {
        let mut out = vec![u32::MAX; slab.shape().iter().product()];
        painter.paint(slab, &mut out).unwrap();
        labels.extend(out);
    }
    labels
}

fn check(case: &Case, labeller: Labeller, stops: &[usize]) {
    let (slabs, labels) = (slabs(case, stops), case.labels());
    let (mut counter, mut measurer) = (labeller.count_stream(), labeller.measure_stream());
    for slab in &slabs {
        counter.push(slab).unwrap();
        measurer.push(slab).unwrap();
    }
    assert_eq!(counter.count(), u64::from(*labels.iter().max().unwrap()));
    let whole = labeller.label(&case.input()).unwrap().measure().unwrap();
    assert_eq!(rows(&measurer.finish().unwrap()), rows(&whole));
    assert_eq!(paint(labeller, &slabs), labels);
}

#[test]
fn any_cuts() {
    for_seeds(400, |rng| {
        let case = if rng.u8(..4) == 0 {
            Case::any(rng).with_any_neighbourhood(rng)
        } else {
            Case::any(rng)
        };
        let layers = case.axes(&case.shape)[0];
        let mut stops: Vec<_> =
            (0..rng.usize(..2 * layers)).map(|_| rng.usize(..=layers)).chain([layers]).collect();
        stops.sort_unstable();
        check(&case, case.labeller(), &stops);
    });
}

#[test]
fn slabs_large_enough_for_threads() {
    let mut case = Case::of_shape(&mut fastrand::Rng::with_seed(1), [1, 1100, 1030], false, false);
    case.offsets = crate::reference::offsets(1, false);
    check(&case, case.labeller().threads(2), &[50, 1100]);
}

#[test]
fn dots_at_every_strip_height() {
    let dots: Vec<bool> = (0..37 * 5).map(|at| at / 5 % 2 == 0 && at % 5 % 2 == 0).collect();
    let mut numbers = 1..;
    let labels: Vec<u32> =
        dots.iter().map(|&dot| if dot { numbers.next().unwrap() } else { 0 }).collect();
    assert_eq!(numbers.next(), Some(58));
    for height in 1..=37 {
        let strips = dots
            .chunks(5 * height)
            .map(|strip| Grid::new(strip, &[strip.len() / 5, 5]).unwrap().nonzero());
        assert_eq!(paint(Labeller::new(), &strips.collect::<Vec<_>>()), labels);
    }
}

#[test]
fn pillars_that_meet_in_the_last_plane() {
    let mut stream = Labeller::new().measure_stream();
    for plane in [[1, 0, 1]; 999].iter().chain([&[1, 1, 1]]) {
        stream.push(&Grid::new(plane, &[1, 1, 3]).unwrap().nonzero()).unwrap();
    }
    assert!(stream.finish().unwrap().iter().map(|region| region.area()).eq([2001]));
}

#[test]
fn sums_beyond_32_bits() {
    let (ones, mut stream) = (vec![true; 100_000], Labeller::new().measure_stream());
    for _ in 0..3 {
        stream.push(&Grid::new(&ones, &[1, ones.len()]).unwrap().nonzero()).unwrap();
    }
    assert_eq!(stream.finish().unwrap().get(1).unwrap().centroid_col(), 49_999.5);
}

#[test]
fn a_slab_that_does_not_fit_is_refused_and_harms_nothing() {
    let (row, mut stream) =
        (Grid::new(&[1, 0, 1], &[1, 3]).unwrap(), Labeller::new().count_stream());
    stream.push(&row.nonzero()).unwrap();
    let narrow = Grid::new(&[1, 1], &[1, 2]).unwrap().nonzero();
    assert!(matches!(stream.push(&narrow), Err(Error::Shape { .. })));
    assert_eq!(stream.push(&row.by_value(None)), Err(Error::SlabKind));
    stream.push(&row.nonzero()).unwrap();
    assert_eq!(stream.count(), 2);
}

#[test]
fn a_grid_that_changes_between_the_passes_is_an_error() {
    let [before, after] =
        [&[1, 0, 0], &[0, 0, 1]].map(|row| Grid::new(row, &[1, 3]).unwrap().nonzero());
    let mut first_pass = Labeller::new().label_stream();
    first_pass.push(&before).unwrap();
    first_pass.push(&before).unwrap();
    let mut painter = first_pass.finish().unwrap();
    assert_eq!(painter.paint(&after, &mut [0_u8; 3]), Err(Error::Changed));
    assert_eq!(painter.paint(&before, &mut [0_u8; 3]), Err(Error::Changed));
}

#[test]
fn the_second_pass_needs_the_width_of_the_first() {
    let [narrow, wide] =
        [&[1, 0][..], &[1, 0, 0]].map(|row| Grid::new(row, &[1, row.len()]).unwrap().nonzero());
    let mut first_pass = Labeller::new().label_stream();
    first_pass.push(&narrow).unwrap();
    let mut painter = first_pass.finish().unwrap();
    assert!(matches!(painter.paint(&wide, &mut [0_u8; 3]), Err(Error::Shape { .. })));
    assert_eq!(painter.paint(&narrow, &mut [0_u8; 2]), Ok(()));
}

#[test]
fn a_boundary_between_values_that_moves_between_the_passes_is_an_error() {
    let [before, after] =
        [&[1, 1, 2], &[1, 2, 2]].map(|row| Grid::new(row, &[1, 3]).unwrap().by_value(None));
    let mut first_pass = Labeller::new().label_stream();
    first_pass.push(&before).unwrap();
    assert_eq!(first_pass.finish().unwrap().paint(&after, &mut [0_u8; 3]), Err(Error::Changed));
}
