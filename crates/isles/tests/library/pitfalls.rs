//! Small inputs on which labellers are known to go wrong.

use isles::{Connectivity, Error, Grid, Input, Labeller, Order, Regions, Sample, Steps};

fn label(input: &Input<'_>) -> Regions {
    Labeller::new().label(input).unwrap()
}

fn row<T: Sample>(samples: &[T]) -> Grid<'_, T> {
    Grid::new(samples, &[1, samples.len()]).unwrap()
}

#[test]
fn numbering_ignores_memory_order() {
    let by_rows = Grid::new(&[0, 0, 0, 1, 1, 0, 0, 0], &[2, 4]).unwrap();
    let by_columns = Grid::strided(&[0, 1, 0, 0, 0, 0, 1, 0], &[2, 4], &[1, 2], 0).unwrap();
    for grid in [by_rows, by_columns] {
        assert_eq!(label(&grid.nonzero()).to_vec::<u8>().unwrap(), [0, 0, 0, 1, 2, 0, 0, 0]);
    }
}

#[test]
fn a_label_type_must_hold_the_final_count() {
    let mut dots: Vec<bool> = (0..512 * 512).map(|at| at / 512 % 2 == 0 && at % 2 == 0).collect();
    let paint =
        |dots: &[bool]| label(&Grid::new(dots, &[512, 512]).unwrap().nonzero()).to_vec::<u16>();
    assert!(matches!(paint(&dots), Err(Error::LabelOverflow { count: 65_536, most: 65_535, .. })));
    dots[0] = false;
    assert_eq!(paint(&dots).unwrap()[510 * 512 + 510], 65_535);
}

#[test]
fn provisional_labels_never_overflow() {
    let comb: Vec<bool> = (0..2 * 131_073).map(|at| at >= 131_073 || at % 2 == 0).collect();
    let labels = label(&Grid::new(&comb, &[2, 131_073]).unwrap().nonzero()).to_vec::<u8>().unwrap();
    assert_eq!(labels.iter().filter(|&&label| label == 1).count(), 196_610);
}

#[test]
fn empty_grids() {
    for shape in [
        &[0, 5][..],
        &[5, 0],
        &[0, 3, 3],
        &[3, 0, 3],
        &[usize::MAX, 0],
        &[usize::MAX, usize::MAX, 0],
    ] {
        let grid = Grid::<u8>::new(&[], shape).unwrap();
        let steps = Steps::new().fill_holes(true).largest(1);
        let regions = Labeller::new().find(&grid.nonzero(), &steps).unwrap().regions;
        assert_eq!(
            (regions.count(), label(&grid.by_value(None)).count(), grid.iter().count()),
            (0, 0, 0)
        );
        assert_eq!((regions.to_vec::<u8>().unwrap(), regions.nesting().unwrap()), (vec![], vec![]));
        assert!(regions.measure().unwrap().is_empty());
        if shape.len() == 2 {
            assert_eq!(isles::mines(&grid.nonzero()).unwrap().clicks(), 0);
            assert!(isles::dice(&grid.nonzero(), &grid.nonzero()).unwrap().pips().is_empty());
        }
    }
}

#[test]
fn thin_and_full_grids() {
    let count = |pixels: &[u8], shape: &[usize]| {
        label(&Grid::new(pixels, shape).unwrap().nonzero()).measure().unwrap().len()
    };
    assert_eq!([count(&[1], &[1, 1]), count(&[1; 4], &[2, 2])], [1, 1]);
    assert_eq!([count(&[1, 0, 1], &[1, 3]), count(&[1, 0, 1], &[3, 1])], [2, 2]);
}

#[test]
fn broadcast_views() {
    let stripes = Grid::strided(&[1, 0, 1], &[2, 3], &[0, 1], 0).unwrap();
    assert_eq!(label(&stripes.nonzero()).to_vec::<u8>().unwrap(), [1, 0, 2, 1, 0, 2]);
    let bands = Grid::strided(&[1, 0, 1], &[3, 2], &[1, 0], 0).unwrap();
    assert_eq!(label(&bands.nonzero()).to_vec::<u8>().unwrap(), [1, 1, 0, 0, 2, 2]);
}

#[test]
fn values_are_not_narrowed() {
    assert_eq!(
        label(&row(&[0.5, 0.5, 0.0, 1.2, 1.7]).by_value(Some(0.0))).to_vec::<u8>().unwrap(),
        [1, 1, 0, 2, 3]
    );
    assert_eq!(
        label(&row(&[256_u16, 257, 0, 1]).by_value(Some(0))).to_vec::<u8>().unwrap(),
        [1, 2, 0, 3]
    );
}

#[test]
fn centroids_are_exact() {
    let table = label(&row(&[true; 20_000]).nonzero()).measure().unwrap();
    assert!(
        table
            .iter()
            .map(|region| (region.centroid_row(), region.centroid_col()))
            .eq([(0.0, 9999.5)])
    );
}

#[test]
fn holes_use_the_complementary_connectivity() {
    let diamond = Grid::new(&[0, 1, 0, 1, 0, 1, 0, 1, 0], &[3, 3]).unwrap().nonzero();
    for (connectivity, holes, areas) in
        [(Connectivity::EIGHT, &[1][..], &[5][..]), (Connectivity::FOUR, &[0; 4], &[1; 4])]
    {
        let labeller = Labeller::new().connectivity(connectivity);
        assert!(
            labeller
                .label(&diamond)
                .unwrap()
                .nesting()
                .unwrap()
                .iter()
                .map(|one| one.holes())
                .eq(holes.iter().copied())
        );
        let filled = labeller.find(&diamond, &Steps::new().fill_holes(true)).unwrap().regions;
        assert!(
            filled.measure().unwrap().iter().map(|region| region.area()).eq(areas.iter().copied())
        );
    }
}

#[test]
fn specks_in_an_integer_mask() {
    let cleaned = Labeller::new().find(&row(&[1, 0, 1, 1, 1]).nonzero(), &Steps::new().min_area(2));
    assert_eq!(cleaned.unwrap().regions.to_vec::<u8>().unwrap(), [0, 0, 1, 1, 1]);
}

#[test]
fn a_tolerance_does_not_wrap() {
    let mut filled = [false; 3];
    let near = row(&[250_u8, 255, 3]).near(250, 10.0).unwrap();
    Labeller::new().flood(&near, &[0, 0]).unwrap().mark(&mut filled, Order::RowMajor).unwrap();
    assert_eq!(filled, [true, true, false]);
}

#[test]
fn diagonal_bands() {
    let bands: Vec<u16> =
        (0..1000 * 1000).map(|at| ((at / 1000 + at % 1000) / 2 + 1) as u16).collect();
    let table =
        label(&Grid::new(&bands, &[1000, 1000]).unwrap().by_value(Some(0))).measure().unwrap();
    assert!(table.values::<u16>().unwrap().into_iter().eq(1..=1000));
}
