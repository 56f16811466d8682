//! What only Rust offers of contacts, outlines and wrapped edges. The Python tests hold their results
//! to independent references.

use isles::{Connectivity, Error, Grid, Labeller, Steps};

use crate::measures::{floats, tabulate};

#[test]
fn a_class_map_becomes_polygons() -> isles::Result<()> {
    #[rustfmt::skip]
    let classes = Grid::new(&[
        5, 5, 5, 5, 5, 0, 5,
        5, 9, 5, 0, 5, 0, 5,
        5, 5, 5, 5, 5, 0, 5,
    ], &[3, 7])?.by_value(Some(0));
    let rings = |steps: Steps| -> isles::Result<Vec<Vec<usize>>> {
        let outlines = Labeller::new().find(&classes, &steps)?.regions.outline(None)?;
        Ok(outlines.iter().map(|polygons| polygons.map(|rings| rings.len()).collect()).collect())
    };
    assert_eq!(rings(Steps::new())?, [[3], [1], [1]]);
    assert_eq!(rings(Steps::new().largest_per_value(1))?, [[3], [1]]);
    assert_eq!(rings(Steps::new().sieve(2).max_hole(1))?, [[1], [1]]);
    assert_eq!(rings(Steps::new().sieve(2).wrap("col".parse()?))?, [[2, 1]]);
    Ok(())
}

#[test]
fn wrapped_regions_refuse_what_would_ignore_the_wrap() -> isles::Result<()> {
    let ends = Grid::new(&[0, 0, 0, 1, 0, 1, 0, 0, 0], &[3, 3])?.nonzero();
    let steps = Steps::new().wrap("col".parse()?).drop_border(true);
    let regions = Labeller::new().find(&ends, &steps)?.regions;
    let table = regions.measure()?;
    let found: Vec<_> =
        table.iter().map(|one| (one.centroid_col(), one.touches_border())).collect();
    assert_eq!(found, [(2.5, false)]);
    let split = regions.split(None, &Default::default());
    for error in [regions.nesting().err(), tabulate(&regions, "axes", &[]).err(), split.err()] {
        assert!(matches!(
            error,
            Some(
                Error::Conflict { other: isles::Opt::Wrap, .. }
                    | Error::MeasureNeeds { needs: isles::Need::NoWrap, .. }
            )
        ));
    }
    Ok(())
}

#[test]
fn touching_needs_a_standard_connectivity() -> isles::Result<()> {
    let upright = Connectivity::from_structure(&[false, true, false].repeat(3))?;
    let labeller = Labeller::new().connectivity(upright);
    let pixels = Grid::new(&[1, 2, 2, 1], &[2, 2])?.by_value(None);
    let mut errors = vec![labeller.label(&pixels)?.contacts(None).err()];
    for steps in
        [Steps::new().sieve(2), Steps::new().max_hole(1), Steps::new().wrap("all".parse()?)]
    {
        errors.push(labeller.find(&pixels, &steps).err());
    }
    assert_eq!(errors, vec![Some(Error::NeedsStandardConnectivity); 4]);
    Ok(())
}

#[test]
fn a_grown_region_may_be_in_pieces() -> isles::Result<()> {
    let mut dots = [0_u8; 63];
    for (row, col, value) in [(4, 5, 1), (5, 4, 2), (6, 2, 3)] {
        dots[row * 9 + col] = value;
    }
    let (labeller, dots) =
        (Labeller::new().connectivity(Connectivity::FOUR), Grid::new(&dots, &[7, 9])?);
    for input in [dots.by_value(Some(0)), dots.by_label(Some(0)), dots.nonzero()] {
        let grown = labeller.find(&input, &Steps::new().grow(9.0))?.regions;
        assert_eq!(floats(tabulate(&grown, "pieces", &[]), ["pieces"]), [[1.0, 2.0, 1.0]]);
    }
    Ok(())
}

#[test]
fn regions_that_were_dropped_at_the_border_are_still_neighbours() -> isles::Result<()> {
    let neighbours = |input, steps: Steps| -> isles::Result<_> {
        let regions = Labeller::new().find(&input, &steps.drop_border(true))?.regions;
        Ok(floats(tabulate(&regions, "neighbours", &[]), ["neighbours"]).concat())
    };
    let nine = Grid::new(&[1, 2, 3, 4, 5, 6, 7, 8, 9], &[3, 3])?;
    assert_eq!(neighbours(nine.by_label(None), Steps::new())?, [8.0]);
    assert_eq!(
        neighbours(nine.by_value(None), Steps::new().keep("neighbours==8".parse()?))?,
        [8.0]
    );
    assert_eq!(neighbours(nine.by_value(None), Steps::new().wrap("col".parse()?))?, [8.0; 3]);
    let dots: Vec<_> = (0..49).map(|at| at / 7 % 3 == 0 && at % 7 % 3 == 0).collect();
    assert_eq!(neighbours(Grid::new(&dots, &[7, 7])?.nonzero(), Steps::new().grow(3.0))?, [8.0]);
    Ok(())
}
