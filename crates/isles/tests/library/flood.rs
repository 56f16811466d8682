//! A flood fill is the seed's region of the whole labelling.

use isles::Order;

use crate::cases::{Case, for_seeds};

fn check(rng: &mut fastrand::Rng, case: &Case) {
    let labels = case.labels();
    for _ in 0..4 {
        let seed = rng.usize(..labels.len());
        let region: Vec<bool> =
            labels.iter().map(|&label| label != 0 && label == labels[seed]).collect();
        let flood = case.labeller().flood(&case.input(), case.axes(&case.cell(seed))).unwrap();
        assert_eq!(flood.area(), region.iter().filter(|&&inside| inside).count() as u64);
        for index in (0..labels.len()).step_by(97).chain([seed]) {
            assert_eq!(flood.contains(case.axes(&case.cell(index))), region[index]);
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
fn grids_in_which_the_window_grows() {
    for_seeds(12, |rng| {
        let (shape, by_value) =
            (rng.choice([[1, 6, 12_000], [1, 12_000, 6], [3000, 5, 5]]).unwrap(), rng.bool());
        let case = Case::of_shape(rng, shape, shape[0] > 1, by_value);
        check(rng, &case);
    });
}
