//! A flood fill is the seed's region of the whole labelling.

use isles::Order;

use crate::cases::{Case, for_seeds};

fn check(rng: &mut fastrand::Rng, case: &Case) {
    let labels = case.labels();
    for _ in 0..4 {
        let seed = rng.usize(..labels.len());
        let region: Vec<bool> =
            labels.iter().map(|&label| label != 0 && label == labels[seed]).collect();
        let flood = case.labeller().flood(&case.input(), case.axes(&case.pixel(seed))).unwrap();
        assert_eq!(flood.area(), region.iter().filter(|&&inside| inside).count() as u64);
        for index in (0..labels.len()).step_by(97).chain([seed]) {
            assert_eq!(flood.contains(case.axes(&case.pixel(index))), region[index]);
        }
        let (order, wanted) = if rng.bool() {
            (Order::RowMajor, region)
        } else {
            (Order::ColumnMajor, case.column_major(&region))
        };
        let mut marked = vec![false; labels.len()];
        flood.mark(&mut marked, order).unwrap();
        assert_eq!(marked, wanted);
    }
}

#[test]
fn small_grids() {
    for_seeds(100, |rng| {
        let case = Case::any(rng);
        check(rng, &case);
    });
}

#[test]
fn long_grids() {
    for_seeds(12, |rng| {
        let (shape, by_value) =
            (rng.choice([[1, 6, 12_000], [1, 12_000, 6], [3000, 5, 5]]).unwrap(), rng.bool());
        let case = Case::of_shape(rng, shape, shape[0] > 1, by_value);
        check(rng, &case);
    });
}

/// The ground of a page is picked from a labelling, and a letter on it is followed.
#[test]
fn a_page() {
    let [rows, cols] = [400, 600];
    let is_ink = |index: usize| index / cols % 20 < 3 && index % cols % 20 < 3;
    let page: Vec<_> = (0..rows * cols).map(is_ink).collect();
    let page = isles::Grid::new(&page, &[rows, cols]).unwrap().by_value(None);
    let area = |seed: [usize; 2]| isles::Labeller::new().flood(&page, &seed).unwrap().area();
    assert_eq!((area([10, 10]), area([21, 41])), (400 * 600 - 20 * 30 * 9, 9));
}

#[test]
fn pixels_with_no_data_stop_a_flood() {
    let mut missing = [false; 600];
    missing[300] = true;
    let (row, missing) = ([1_u8; 600], isles::Grid::new(&missing, &[1, 600]).unwrap().nonzero());
    let input = isles::Grid::new(&row, &[1, 600]).unwrap().by_value(None).no_data(missing).unwrap();
    let area = |col| isles::Labeller::new().flood(&input, &[0, col]).unwrap().area();
    assert_eq!([0, 300, 599].map(area), [300, 0, 299]);
}
