//! What only Rust offers of contacts, outlines and wrapped edges. The Python tests hold their results
//! to independent references.

use isles::{Connectivity, Error, Grid, Labeller, Steps};

use crate::measures::tabulate;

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
    let cells = Grid::new(&[1, 2, 2, 1], &[2, 2])?.by_value(None);
    let mut errors = vec![labeller.label(&cells)?.contacts(None).err()];
    for steps in
        [Steps::new().sieve(2), Steps::new().max_hole(1), Steps::new().wrap("all".parse()?)]
    {
        errors.push(labeller.find(&cells, &steps).err());
    }
    assert_eq!(errors, vec![Some(Error::NeedsStandardConnectivity); 4]);
    Ok(())
}
