//! Bad arguments give typed errors.

use isles::{Connectivity, Error, GreyValues, Grid, Input, Labeller, Order, Steps};

use crate::measures::tabulate;

macro_rules! assert_fails {
    ($call:expr, $error:pat) => {
        let error = $call.unwrap_err();
        assert!(matches!(error, $error), "{error}");
    };
}

#[test]
fn grids() {
    assert_fails!(Grid::new(&[0; 4], &[4]), Error::Rank { found: 1, .. });
    assert_fails!(Grid::new(&[0; 4], &[2, 3]), Error::Length { expected: 6, found: 4, .. });
    assert_fails!(Grid::new(&[0; 4], &[usize::MAX, usize::MAX]), Error::Length { .. });
    for (strides, offset) in
        [(&[2, 1][..], 1), (&[-2, 1], 1), (&[2], 0), (&[isize::MAX, isize::MIN], usize::MAX)]
    {
        assert_fails!(Grid::strided(&[0; 4], &[2, 2], strides, offset), Error::Strides);
    }
    for shape in [[1, 1 << 31], [usize::MAX, usize::MAX], [1 << 24, 1 << 24]] {
        let vast = Grid::strided(&[1], &shape, &[0, 0], 0).unwrap().nonzero();
        assert_fails!(Labeller::new().count(&vast), Error::TooLarge);
    }
}

#[test]
fn connectivities() {
    assert_fails!(Connectivity::new(5), Error::UnknownConnectivity { found: 5, .. });
    assert_fails!(Connectivity::from_structure(&[true; 4]), Error::Structure);
    assert_fails!(
        Connectivity::from_structure(&std::array::from_fn::<_, 9, _>(|at| at == 0)),
        Error::Structure
    );
    let picture = Grid::new(&[1], &[1, 1]).unwrap().nonzero();
    assert_fails!(
        Labeller::new().connectivity(Connectivity::SIX).count(&picture),
        Error::ConnectivityRank { axes: 2, .. }
    );
    let loose = Labeller::new().connectivity(Connectivity::from_structure(&[false; 9]).unwrap());
    assert_fails!(loose.label(&picture).unwrap().nesting(), Error::NeedsStandardConnectivity);
}

#[test]
fn a_seed_outside_names_the_seed_and_the_shape() {
    let grid = Grid::new(&[1, 0, 2], &[1, 3]).unwrap();
    let message = Labeller::new().flood(&grid.nonzero(), &[0, 5]).unwrap_err().to_string();
    assert!(message.contains("[0, 5]") && message.contains("[1, 3]"), "{message}");
    assert_fails!(Labeller::new().flood(&grid.nonzero(), &[0]), Error::Outside { .. });
    assert_fails!(isles::reach(&grid.nonzero(), [1, 0], Connectivity::FOUR), Error::Outside { .. });
    assert_fails!(grid.near(1, f64::NAN), Error::Tolerance);
}

#[test]
fn requests_that_do_not_fit_the_regions() {
    let (cube, other) =
        (Grid::new(&[1; 8], &[2, 2, 2]).unwrap(), Grid::new(&[1; 8], &[2, 4]).unwrap());
    let regions = Labeller::new().label(&cube.by_value(None)).unwrap();
    assert_fails!(regions.paint(&mut [0_u8; 7], Order::RowMajor), Error::Length { .. });
    assert_fails!(regions.mark(&mut [false; 9], Order::RowMajor), Error::Length { .. });
    assert_fails!(regions.nesting(), Error::NeedsMask);
    assert_fails!(tabulate(&regions, "perimeter", &[]), Error::MeasureNeeds { .. });
    assert_fails!(tabulate(&regions, "sum", &[GreyValues::new(&other)]), Error::Shape { .. });
    assert_fails!(regions.measure().unwrap().values::<u32>(), Error::NoValues);
    assert_fails!(cube.nonzero().no_data(other.nonzero()), Error::Shape { .. });
    assert_fails!(regions.outline(None), Error::NeedsPicture { .. });
    assert_fails!(isles::mines(&cube.nonzero()), Error::NeedsPicture { .. });
    assert_eq!((regions.label_at(&[0, 0]), regions.label_at(&[0, 0, 2])), (None, None));
}

#[test]
fn the_solvers_take_only_masks() {
    let grid = Grid::new(&[1, 2], &[1, 2]).unwrap();
    let (mask, values) = (grid.nonzero(), grid.by_value(None));
    assert_fails!(isles::mines(&values), Error::NeedsMask);
    assert_fails!(isles::dice(&values, &mask), Error::NeedsMask);
    assert_fails!(isles::dice(&mask, &values), Error::NeedsMask);
    assert_fails!(isles::reach(&values, [0, 0], Connectivity::FOUR), Error::NeedsMask);
}

/// Every use of an input that has no pixel.
fn find_nothing(input: &Input<'_>, grid: &Grid<'_, u8>) -> isles::Result<()> {
    let labeller = Labeller::new().threads(usize::MAX);
    let mut regions = labeller.label(input)?;
    regions.try_retain(|_| true)?;
    regions.paint(&mut [0_u8; 0], Order::ColumnMajor)?;
    regions.mark(&mut [], Order::RowMajor)?;
    assert_eq!((input.area()?, labeller.count(input)?, regions.count()), (0, 0, 0));
    assert!(regions.to_vec::<u32>()?.is_empty() && regions.first_pixels()?.is_empty());
    assert!(regions.measure()?.is_empty());
    for measure in ["intensity", "axes", "boundary"] {
        assert_eq!(tabulate(&regions, measure, &[GreyValues::new(grid)])?.rows, 0);
    }

    let (mut measurer, mut first_pass) = (labeller.measure_stream(), labeller.label_stream());
    for _ in 0..2 {
        measurer.push(input)?;
        first_pass.push(input)?;
    }
    first_pass.finish()?.paint(input, &mut [0_u8; 0])?;
    assert!(measurer.finish()?.is_empty());
    Ok(())
}

#[test]
fn an_empty_grid_may_have_any_other_sides_and_strides() -> isles::Result<()> {
    const VAST: usize = usize::MAX;
    let shapes: [&[usize]; 9] = [
        &[0, 0],
        &[0, VAST],
        &[VAST, 0],
        &[3, 0],
        &[0, VAST, VAST],
        &[VAST, 0, VAST],
        &[VAST, VAST, 0],
        &[0, VAST, 3],
        &[VAST, 0, 3],
    ];
    for shape in shapes {
        let strides = &[1, isize::MIN, isize::MAX][..shape.len()];
        for grid in [Grid::new(&[], shape)?, Grid::strided(&[], shape, strides, VAST)?] {
            let mask = grid.nonzero().no_data(grid.equal(1))?;
            find_nothing(&mask, &grid)?;
            find_nothing(&grid.by_value(None), &grid)?;
            let steps = Steps::new().fill_holes(true).largest(1);
            assert!(Labeller::new().find(&mask, &steps)?.regions.nesting()?.is_empty());
            assert_eq!(isles::otsu(grid.iter()), None);
            assert!(!isles::dice_photo(&grid).is_ok_and(|throw| !throw.pips().is_empty()));
            if shape.len() == 2 {
                let board = isles::mines(&mask)?;
                assert!(board.click_list()?.is_empty() && board.numbers()?.is_empty());
                assert_eq!(board.clicks() + board.islands()?.count(), 0);
                assert!(isles::dice(&mask, &mask)?.pips().is_empty());
            }
        }
    }
    Ok(())
}

#[test]
fn the_stride_of_an_axis_of_one_pixel_is_never_taken() -> isles::Result<()> {
    for far in [isize::MIN, isize::MAX, 0] {
        for grid in [
            Grid::strided(&[1_u8, 0, 1], &[1, 3], &[far, 1], 0)?,
            Grid::strided(&[1, 0, 1], &[3, 1], &[-1, far], 2)?,
            Grid::strided(&[1, 0, 1], &[1, 3, 1], &[far, 1, far], 0)?,
            Grid::strided(&[1, 0, 1], &[3, 1, 1], &[1, far, far], 0)?,
        ] {
            for input in [grid.nonzero(), grid.by_value(Some(0))] {
                assert_eq!(Labeller::new().label(&input)?.to_vec::<u8>()?, [1, 0, 2]);
                Labeller::new().count_stream().push(&input)?;
            }
            assert!(isles::dice_photo(&grid)?.pips().is_empty());
        }
    }
    Ok(())
}

#[test]
fn a_vast_photograph_is_an_error() {
    for shape in [[usize::MAX, usize::MAX], [1 << 31, 1 << 31], [1, usize::MAX]] {
        let vast = Grid::strided(&[1], &shape, &[0, 0], 0).unwrap();
        assert_fails!(isles::dice_photo(&vast), Error::TooLarge | Error::OutOfMemory);
    }
}
