//! Small worked examples of the calls that the seeded tests do not reach.

use isles::{
    Column, Columns, Connectivity, Flood, GreyValues, Grid, Input, Label, Labeller, Measure,
    Measuring, Order, Regions, Result, Sample, Spacing, Steps, Values,
};

#[test]
fn results_can_go_to_other_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(Input<'_>, Regions, Flood, Columns, isles::Table, isles::Painter, isles::Error)>();
}

#[test]
fn every_type_of_sample_and_label() -> Result<()> {
    fn dots<T: Sample, L: Label>(one: T) -> Result<Vec<L>> {
        let samples = [one, T::default(), one];
        Labeller::new().label(&Grid::new(&samples, &[1, 3])?.nonzero())?.to_vec()
    }
    macro_rules! integers {
        ($($type:ty),*) => { $(assert_eq!(dots::<$type, $type>(1)?, [1, 0, 2]);)* };
    }
    integers!(u8, u16, u32, u64, i8, i16, i32, i64);
    for labels in [dots::<_, u8>(true)?, dots(0.5_f32)?, dots(0.5_f64)?] {
        assert_eq!(labels, [1, 0, 2]);
    }
    Ok(())
}

#[test]
fn grids_and_inputs() -> Result<()> {
    let grid: Grid<'_, i16> =
        Grid::strided(&[9, 8, 2, 1, 0, 0], &[2, 3], &[-3_isize, -1], 5_usize)?;
    let (shape, sample): (&[usize], Option<i16>) = (grid.shape(), grid.get(&[1, 0]));
    assert_eq!((shape, sample), (&[2, 3][..], Some(2)));
    assert_eq!(grid.iter().collect::<Vec<i16>>(), [0, 0, 1, 2, 8, 9]);
    assert_eq!(isles::otsu::<i16>(grid.iter()), Some(2));

    let inputs: [(Input<'_>, u64); 10] = [
        (grid.nonzero(), 4),
        (grid.equal(0), 2),
        (grid.not_equal(9), 5),
        (grid.above(2), 2),
        (grid.at_most(2), 4),
        (grid.between(1, 8), 3),
        (grid.near(1, 1.0_f64)?, 4),
        (grid.by_value(None), 6),
        (grid.by_value(Some(0)), 4),
        (grid.nonzero().no_data(grid.equal(9))?, 3),
    ];
    for (input, area) in inputs {
        assert_eq!((input.shape(), input.area()?), (shape, area));
    }
    Ok(())
}

#[test]
fn connectivities() -> Result<()> {
    let named = [
        Connectivity::FOUR,
        Connectivity::EIGHT,
        Connectivity::SIX,
        Connectivity::EIGHTEEN,
        Connectivity::TWENTY_SIX,
    ];
    assert_eq!([4_u32, 8, 6, 18, 26].map(Connectivity::new), named.map(Ok));
    assert_eq!(Connectivity::from_structure(&[true; 9])?, Connectivity::EIGHT);

    let corners = Grid::new(&[1, 0, 0, 0, 0, 0, 0, 1], &[2, 2, 2])?.nonzero();
    let labeller: Labeller = Labeller::default().threads(1_usize);
    assert_eq!(labeller.count(&corners)?, 1_u64);
    assert_eq!(labeller.connectivity(Connectivity::EIGHTEEN).count(&corners)?, 2);
    Ok(())
}

#[test]
fn regions_and_floods() -> Result<()> {
    let input = Grid::new(&[1, 0, 1, 0, 0, 1], &[2, 3])?.nonzero();
    let mut regions: Regions = Labeller::new().label(&input)?;
    assert_eq!((regions.count(), regions.shape()), (2_u64, &[2_usize, 3][..]));
    assert_eq!(regions.label_at(&[1, 2]), Some(2_u64));
    assert_eq!(regions.first_pixels()?, [0_usize, 2]);

    let mut labels = [9_u16; 6];
    regions.paint(&mut labels, Order::ColumnMajor)?;
    assert_eq!(labels, [1, 0, 0, 0, 2, 2]);

    let mut marks = [false; 6];
    regions.try_retain(|label| label == 1)?;
    regions.mark(&mut marks, Order::RowMajor)?;
    assert_eq!(marks, [true, false, false, false, false, false]);

    let flood: Flood = Labeller::new().flood(&input, &[0, 2])?;
    assert_eq!((flood.area(), flood.contains(&[1, 2])), (2_u64, true));
    flood.mark(&mut marks, Order::default())?;
    assert_eq!(marks, [true, false, true, false, false, true]);
    Ok(())
}

#[test]
fn label_images_steps_and_columns() -> Result<()> {
    let ids = Grid::new(&[-7_i16, 0, 0, 40, 0, -7], &[1, 6])?;
    let steps = Steps::new().min_area(2).grow(1.0).renumber(false);
    let steps = steps.spacing(Spacing::default());
    let regions = Labeller::new().find(&ids.by_label(Some(0)), &steps)?.regions;
    assert_eq!(regions.ids(), Some(&[-7_i128][..]));
    let mut painted = [0_i8; 6];
    regions.paint_ids(&mut painted, Order::RowMajor, 9)?;
    assert_eq!(painted, [-7, -7, 9, 9, -7, -7]);

    let sum: &'static Measure = Measure::named("sum")?;
    assert!(Measure::all().contains(&sum) && sum.merges() && sum.needs_intensity());
    assert_eq!((sum.name(), sum.columns(2)), ("sum", &["sum"][..]));
    let measuring = Measuring::new().with(sum).with(Measure::named("position")?);
    let measuring = measuring.skip_missing(true).spacing(Spacing::new(&[2.0])?);
    let measuring = measuring.transform([[0.0, 0.0, 2.0, 10.0], [0.0, 1.0, 0.0, 0.0], [0.0; 4]]);
    measuring.check(regions.shape(), false)?;
    let stain = Grid::new(&[1_u8, 2, 3, 4, 255, 6], &[1, 6])?;
    let greys = GreyValues::new(&stain).no_data(stain.equal(255))?.channel(3);
    let table: Columns = regions.tabulate(&measuring, &[greys])?;
    let Columns { rows: 1, over_missing: 0, columns, .. } = &table else {
        panic!("there is one region, and no value of it is void");
    };
    let Column { name, values, missing: None, .. } = &columns[0] else {
        panic!("no label is missing");
    };
    assert_eq!((name.as_str(), values), ("label", &Values::I64(vec![-7])));
    for (name, expected) in [("area", 16.0), ("sum_3", 9.0), ("x", 15.0)] {
        assert_eq!(table.get(name).map(Column::to_floats), Some(Ok(vec![expected])));
    }
    assert!(Labeller::new().count_stream().push(&ids.by_label(None)).is_err());
    Ok(())
}
