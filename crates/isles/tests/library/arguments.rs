//! Bad arguments give typed errors.

use isles::{Cleaning, Connectivity, Error, Grid, Labeller, Order};

macro_rules! assert_fails {
    ($call:expr, $error:pat) => {
        let error = $call.unwrap_err();
        assert!(matches!(error, $error), "{error}");
    };
}

#[test]
fn grids() {
    assert_fails!(Grid::new(&[0; 4], &[4]), Error::Rank { found: 1, .. });
    assert_fails!(
        Grid::new(&[0; 4], &[2, 3]),
        Error::Length {
            expected: 6,
            found: 4,
            ..
        }
    );
    assert_fails!(
        Grid::new(&[0; 4], &[usize::MAX, usize::MAX]),
        Error::Length { .. }
    );
    for (strides, offset) in [
        (&[2, 1][..], 1),
        (&[-2, 1], 1),
        (&[2], 0),
        (&[isize::MAX, isize::MIN], usize::MAX),
    ] {
        assert_fails!(
            Grid::strided(&[0; 4], &[2, 2], strides, offset),
            Error::Strides
        );
    }
    for shape in [[1, 1 << 31], [usize::MAX, usize::MAX], [1 << 24, 1 << 24]] {
        let vast = Grid::strided(&[1], &shape, &[0, 0], 0).unwrap().nonzero();
        assert_fails!(Labeller::new().count(&vast), Error::TooLarge);
    }
}

#[test]
fn connectivities() {
    assert_fails!(
        Connectivity::new(5),
        Error::UnknownConnectivity { found: 5, .. }
    );
    assert_fails!(Connectivity::from_structure(&[true; 4]), Error::Structure);
    assert_fails!(
        Connectivity::from_structure(&std::array::from_fn::<_, 9, _>(|at| at == 0)),
        Error::Structure
    );
    let picture = Grid::new(&[1], &[1, 1]).unwrap().nonzero();
    assert_fails!(
        Labeller::new()
            .connectivity(Connectivity::SIX)
            .count(&picture),
        Error::ConnectivityRank { axes: 2, .. }
    );
    let loose = Labeller::new().connectivity(Connectivity::from_structure(&[false; 9]).unwrap());
    assert_fails!(
        loose.label(&picture).unwrap().nesting(),
        Error::NeedsStandardConnectivity
    );
}

#[test]
fn a_seed_outside_names_the_seed_and_the_shape() {
    let grid = Grid::new(&[1, 0, 2], &[1, 3]).unwrap();
    let message = Labeller::new()
        .flood(&grid.nonzero(), &[0, 5])
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("[0, 5]") && message.contains("[1, 3]"),
        "{message}"
    );
    assert_fails!(
        Labeller::new().flood(&grid.nonzero(), &[0]),
        Error::Outside { .. }
    );
    assert_fails!(
        isles::reach(&grid.nonzero(), [1, 0], Connectivity::FOUR),
        Error::Outside { .. }
    );
    assert_fails!(grid.near(1, f64::NAN), Error::Tolerance);
}

#[test]
fn requests_that_do_not_fit_the_regions() {
    let (cube, other) = (
        Grid::new(&[1; 8], &[2, 2, 2]).unwrap(),
        Grid::new(&[1; 8], &[2, 4]).unwrap(),
    );
    let regions = Labeller::new().label(&cube.by_value(None)).unwrap();
    assert_fails!(
        regions.paint(&mut [0_u8; 7], Order::RowMajor),
        Error::Length { .. }
    );
    assert_fails!(
        regions.mark(&mut [false; 9], Order::RowMajor),
        Error::Length { .. }
    );
    assert_fails!(regions.nesting(), Error::NeedsMask);
    assert_fails!(regions.perimeters(), Error::NeedsPicture { .. });
    assert_fails!(regions.axes(), Error::NeedsPicture { .. });
    assert_fails!(regions.intensities(&other), Error::Shape { .. });
    assert_fails!(regions.measure().unwrap().values::<u32>(), Error::NoValues);
    assert_fails!(cube.nonzero().no_data(other.nonzero()), Error::Shape { .. });
    assert_fails!(
        Labeller::new().clean(&cube.by_value(None), &Cleaning::new().fill_holes(true)),
        Error::NeedsMask
    );
    assert_fails!(isles::mines(&cube.nonzero()), Error::NeedsPicture { .. });
    assert_eq!(
        (regions.label_at(&[0, 0]), regions.label_at(&[0, 0, 2])),
        (None, None)
    );
}
