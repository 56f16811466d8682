//! A client that uses every public item, with its types spelled out. A change that breaks this file
//! breaks users' programs, so add to it and change nothing.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2};
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Range;

use isles::{
    Axes, Cleaned, Cleaning, Connectivity, CountStream, DieWarning, Error, Flood, Grid, Input,
    Intensity, Label, LabelStream, Labeller, MeasureStream, Mines, Nesting, Order, Painter,
    PhotoDie, PhotoThrow, Reach, Region, Regions, Result, Sample, Table, Throw,
};

/// A bar on the border, a ring, a dot in the ring, and a speck.
const RING: &[u8] = b"\
    .......88\
    .99999...\
    .9...9...\
    .9.7.9.8.\
    .9...9...\
    .99999...\
    .........";

fn ring() -> Result<Input<'static>> {
    Ok(Grid::new(RING, &[7, 9])?.not_equal(b'.'))
}

#[test]
fn types_keep_their_traits() {
    fn shared<T: Debug + Send + Sync + Unpin>() {}
    fn cloned<T: Clone + Debug + Send + Sync + Unpin>() {}
    fn plain<T: Copy + PartialEq + Debug + Send + Sync>() {}
    fn setting<T: Copy + Default + Eq>() {}
    fn key<T: Copy + Eq + Hash>() {}
    fn compared<T: PartialEq>() {}
    fn copied<T: Copy>() {}
    fn error<T: std::error::Error + Eq + 'static>() {}

    shared::<(Flood, Mines, CountStream, MeasureStream, LabelStream, Painter)>();
    cloned::<(Grid<'_, f32>, Input<'_>, Regions, Table, Region<'_>, Cleaned)>();
    cloned::<(Throw, Reach, PhotoThrow, PhotoDie, Error)>();
    plain::<(Axes, Intensity<u8>, Nesting, Labeller, Cleaning, Order, Connectivity, DieWarning)>();
    setting::<(Labeller, Cleaning, Order, Nesting)>();
    key::<(Connectivity, Order, DieWarning)>();
    compared::<(PhotoThrow, PhotoDie)>();
    copied::<(Grid<'_, u8>, Region<'_>)>();
    error::<Error>();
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
    assert_eq!(regions.first_cells()?, [0_usize, 2]);

    let mut labels = [9_u16; 6];
    regions.paint(&mut labels, Order::ColumnMajor)?;
    assert_eq!(labels, [1, 0, 0, 0, 2, 2]);

    let mut marks = [false; 6];
    regions.retain(|label: u64| label == 1);
    regions.mark(&mut marks, Order::RowMajor)?;
    assert_eq!(marks, [true, false, false, false, false, false]);

    let flood: Flood = Labeller::new().flood(&input, &[0, 2])?;
    assert_eq!((flood.area(), flood.contains(&[1, 2])), (2_u64, true));
    flood.mark(&mut marks, Order::default())?;
    assert_eq!(marks, [true, false, true, false, false, true]);
    Ok(())
}

#[test]
fn measures() -> Result<()> {
    let grid = Grid::new(RING, &[7, 9])?;
    let table: Table = Labeller::new().label(&grid.by_value(Some(b'.')))?.measure()?;
    assert_eq!((table.len(), table.is_empty(), table.iter().len()), (4_usize, false, 4));
    assert_eq!(table.values::<u8>()?, b"8978");
    assert_eq!(table.iter().next_back().map(|last| last.label()), Some(4_u64));

    let bar: Region<'_> = table.get(1_u64).unwrap();
    let spans: [Range<usize>; 3] = [bar.planes(), bar.rows(), bar.cols()];
    let centroid: [f64; 3] = [bar.centroid_plane(), bar.centroid_row(), bar.centroid_col()];
    assert_eq!((spans, centroid), ([0..1, 0..1, 7..9], [0.0, 0.0, 7.5]));
    assert_eq!((bar.area(), bar.sums(), bar.touches_border()), (2_u64, [0_u64, 0, 15], true));

    let regions = Labeller::new().label(&ring()?)?;
    let nesting: Vec<Nesting> = regions.nesting()?;
    assert_eq!((nesting[1].holes(), nesting[2].parent()), (1_u64, 2_u64));
    let perimeters: Vec<f64> = regions.perimeters()?;
    assert!((perimeters[2] - FRAC_PI_4 * (2.0 + SQRT_2)).abs() < 1e-12);
    let axes: Axes = regions.axes()?[0];
    assert_eq!([axes.major(), axes.minor(), axes.orientation().abs()], [2.0, 0.0, FRAC_PI_2]);
    let under: Intensity<u8> = regions.intensities(&grid)?[1];
    assert_eq!((under.mean(), under.min(), under.max()), (57.0_f64, b'9', b'9'));
    Ok(())
}

#[test]
fn cleaning() -> Result<()> {
    let limits: Cleaning = Cleaning::new().drop_border(true).max_area(15_u64).largest(1_u64);
    let cleaned: Cleaned = Labeller::new().clean(&ring()?, &limits)?;
    let Cleaned { regions, found, on_border, too_small, too_large, not_largest, .. } = cleaned;
    assert_eq!([on_border, too_small, too_large, not_largest], [1_u64, 0, 1, 1]);
    assert_eq!((found.count(), regions.first_cells()?), (4, vec![30]));

    let filling = Cleaning::default().fill_holes(true).min_area(25_u64);
    let filled = Labeller::new().clean(&ring()?, &filling)?;
    assert_eq!((filled.regions.count(), filled.too_small), (1, 2));
    Ok(())
}

#[test]
fn streams() -> Result<()> {
    let (labeller, slab) = (Labeller::new(), Grid::new(&[1, 0, 1], &[1, 3])?.nonzero());
    let mut counter: CountStream = labeller.count_stream();
    let mut measurer: MeasureStream = labeller.measure_stream();
    let mut first_pass: LabelStream = labeller.label_stream();
    counter.push(&slab)?;
    measurer.push(&slab)?;
    first_pass.push(&slab)?;

    let (table, mut painter): (Table, Painter) = (measurer.finish()?, first_pass.finish()?);
    let mut labels = [9_i64; 3];
    painter.paint(&slab, &mut labels)?;
    assert_eq!((counter.count(), table.len(), painter.count()), (2_u64, 2, 2_u64));
    assert_eq!(labels, [1, 0, 2]);
    Ok(())
}

#[test]
fn solvers() -> Result<()> {
    let board: Mines = isles::mines(&Grid::new(b"..*.", &[1, 4])?.equal(b'*'))?;
    let (openings, islands): (&Regions, Regions) = (board.openings(), board.islands()?);
    assert_eq!((board.clicks(), openings.count(), islands.count()), (2_u64, 1, 1));
    assert_eq!(board.click_list()?, [[0_usize, 0], [0, 3]]);
    assert_eq!(board.numbers()?, [0_u8, 1, 0, 1]);

    let picture = Grid::new(b"X*X.*X", &[1, 6])?;
    let throw: Throw = isles::dice(&picture.equal(b'*'), &picture.equal(b'X'))?;
    let (pips, by_die, dice): (Vec<u64>, &[u64], &Regions) =
        (throw.pips(), throw.pips_by_die(), throw.dice());
    assert_eq!((pips, by_die, dice.count()), (vec![1, 2], &[2, 1][..], 2));

    let floor = Grid::new(b"..#.", &[1, 4])?.equal(b'.');
    let walk: Reach = isles::reach(&floor, [0_usize, 0], Connectivity::FOUR)?;
    let sealed: Regions = walk.sealed();
    assert_eq!((walk.area(), walk.contains([0, 3]), sealed.count()), (2_u64, false, 1));
    Ok(())
}

#[test]
fn photographs() -> Result<()> {
    let pixel = |row: i32, col: i32| match (row, col) {
        _ if [35, 65].iter().any(|at| (row - at).pow(2) + (col - at).pow(2) < 25) => 0,
        (20..80, 20..80) => 255,
        _ => 90,
    };
    let pixels: Vec<u8> = (0..100 * 100).map(|at| pixel(at / 100, at % 100)).collect();
    let throw: PhotoThrow = isles::dice_photo(&Grid::new(&pixels, &[100, 100])?)?;
    let (pips, dice): (&[u64], &[PhotoDie]) = (throw.pips(), throw.dice());
    assert_eq!((pips, dice.len(), dice[0].value()), (&[2][..], 1, 2_u64));

    let die = &dice[0];
    let spans: [Range<usize>; 2] = [die.rows(), die.cols()];
    assert!(spans.iter().all(|span| span.contains(&25) && !span.contains(&10)));
    let (centres, warnings): (&[[f64; 2]], &[DieWarning]) = (die.pip_centres(), die.warnings());
    assert!(centres.iter().any(|[row, col]| (row - 35.0).hypot(col - 35.0) < 2.0));
    assert!((4.0..6.0_f64).contains(&die.pip_radius()) && (0.0..1.0_f64).contains(&die.doubt()));
    assert_eq!(warnings, []);

    for (warning, name) in [
        (DieWarning::TouchesFrame, "touches_frame"),
        (DieWarning::TouchesDie, "touches_die"),
        (DieWarning::ValueOutOfRange, "value_out_of_range"),
        (DieWarning::Doubtful, "doubtful"),
    ] {
        assert_eq!(warning.name(), name);
        assert_ne!(warning.to_string(), "");
    }
    Ok(())
}

/// The numbers that an error carries, or `None` for a kind that came after this client.
fn numbers(error: Error) -> Option<Vec<usize>> {
    Some(match error {
        Error::Rank { found, .. } | Error::Channels { found, .. } => vec![found],
        Error::Length { expected, found, .. } => vec![expected, found],
        Error::Shape { expected, found, .. } => [expected, found].concat(),
        Error::UnknownConnectivity { found, .. } => vec![u64::min(found, 99) as usize],
        Error::ConnectivityRank { axes, .. } => vec![axes],
        Error::Outside { cell, shape, .. } => [cell, shape].concat(),
        Error::StartInWall { cell: [row, col], .. } => vec![row, col],
        Error::LabelOverflow { count, most, .. } => vec![u64::abs_diff(count, most) as usize],
        Error::NeedsPicture { what, .. } => vec![str::len(what)],
        Error::Strides | Error::Structure | Error::Tolerance | Error::NoValues => vec![],
        Error::NeedsMask | Error::NeedsStandardConnectivity | Error::SlabKind => vec![],
        Error::Changed | Error::TooLarge | Error::OutOfMemory => vec![],
        _ => return None,
    })
}

#[test]
fn errors() -> Result<()> {
    let short = Grid::new(&[0; 5], &[2, 3]).unwrap_err();
    assert_eq!(numbers(short), Some(vec![6, 5]));
    let in_wall = isles::reach(&ring()?, [2, 3], Connectivity::EIGHT).unwrap_err();
    assert_eq!(numbers(in_wall), Some(vec![2, 3]));
    Ok(())
}

#[test]
fn label_images_steps_and_columns() -> isles::Result<()> {
    use isles::{
        Column, Columns, GreyValues, Grid, Labeller, Measure, Measuring, Order, Spacing, Steps,
        Values,
    };

    let ids = Grid::new(&[-7_i16, 0, 0, 40, 0, -7], &[1, 6])?;
    let steps = Steps::new().cleaning(isles::Cleaning::new().min_area(2)).grow(1.0).renumber(false);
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
