//! A table of regions boiled down to one row, or by value to one for each value.

use std::cmp::Ordering;

use super::totals::column;
use super::{Column, Columns, Measuring};
use crate::lists::{collect, push};
use crate::sample_type::{Values, with_typed};
use crate::shape::Shape;
use crate::{Error, Input, Regions, Result, Spacing};

impl Regions {
    /// The number and the sizes of the regions: one row, or by value one for each `value`, in
    /// ascending order. `input` is what they were found in.
    ///
    /// The columns are `count`, `area`, `fraction` of the pixels with data, `mean_area`,
    /// `median_area`, `min_area` and `max_area`. With no region there is one row, in which the last
    /// four and the value are missing.
    ///
    /// ```
    /// let pores = isles::Grid::new(&[
    ///     1, 1, 0, 1,
    ///     1, 0, 0, 0,
    /// ], &[2, 4])?.nonzero();
    /// let summary = isles::Labeller::new().label(&pores)?.summary(&pores, None)?;
    /// let column = |name| summary.get(name).unwrap().to_floats();
    /// assert_eq!(column("count")?, [2.0]);
    /// assert_eq!(column("fraction")?, [0.5]);
    /// assert_eq!(column("max_area")?, [3.0]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn summary(&self, input: &Input<'_>, spacing: Option<Spacing>) -> Result<Columns> {
        self.shape.require_same(&input.sides())?;
        let with_data = match input.selection.known() {
            Some(known) => Input { selection: known, ..*input }.area()?,
            None => self.shape.pixels() as u64,
        };
        summarise(&self.tabulate(&Measuring::new(), &[])?, self.shape(), with_data, spacing)
    }
}

/// The [summary](Regions::summary) of a table of a grid that has `with_data` pixels with data. The
/// table is in pixels.
pub fn summarise(
    table: &Columns,
    shape: &[usize],
    with_data: u64,
    spacing: Option<Spacing>,
) -> Result<Columns> {
    let pixel: f64 = spacing.unwrap_or_default().sides(&Shape::new(shape)?)?.iter().product();
    let Some(pixels) =
        table.get("pixels").or(table.get("area").filter(|it| matches!(it.values, Values::I64(_))))
    else {
        return Err(Error::Value { name: "the table", expected: "in pixels" });
    };
    summarise_areas(table, &pixels.to_floats()?, with_data as f64, spacing.and(Some(pixel)))
}

/// The same for regions that have these `areas`, and `whole` as that of all. The summary has them times
/// `scale`, or with none as whole numbers.
pub fn summarise_areas(
    table: &Columns,
    areas: &[f64],
    whole: f64,
    scale: Option<f64>,
) -> Result<Columns> {
    let pixel = scale.unwrap_or(1.0);
    let (values, mut classes) = match table.get("value") {
        Some(values) => with_typed!(Values, &values.values, values => {
            let (values, classes) = by_value(values, areas)?;
            (Some(column(values.into_iter())?), classes)
        }),
        None => (None, vec![collect(areas.iter().copied())?]),
    };
    let sizes = collect(classes.iter_mut().map(|areas| Sizes::of(areas)))?;

    let is_empty = areas.is_empty();
    let unless_empty = |column| Column { missing: is_empty.then(|| vec![true]), ..column };
    let floats = |name, entry: &dyn Fn(&Sizes) -> f64| -> Result<_> {
        Ok(Column::new(name, column(sizes.iter().map(entry))?))
    };
    let areas = |name, pixels: fn(&Sizes) -> Option<f64>| match scale {
        Some(_) => floats(name, &|sizes| pixels(sizes).map_or(f64::NAN, |n| n * pixel)),
        None => {
            let counts =
                Column::new(name, column(sizes.iter().map(|it| pixels(it).unwrap_or(0.0) as i64))?);
            Ok(if pixels(&sizes[0]).is_some() { counts } else { unless_empty(counts) })
        }
    };
    let mut columns = Vec::from_iter(values.map(|list| unless_empty(Column::new("value", list))));
    columns.extend([
        Column::new("count", column(sizes.iter().map(|sizes| sizes.count as i64))?),
        areas("area", |sizes| Some(sizes.total))?,
        floats("fraction", &|sizes| sizes.total / whole)?,
        floats("mean_area", &|sizes| sizes.total / sizes.count as f64 * pixel)?,
        floats("median_area", &|sizes| sizes.median * pixel)?,
        areas("min_area", |sizes| sizes.least)?,
        areas("max_area", |sizes| sizes.greatest)?,
    ]);
    Ok(Columns { rows: sizes.len(), columns, over_missing: 0 })
}

/// The values in ascending order, and the areas of each. With none, there is one empty class.
fn by_value<T: Copy + Default + PartialOrd>(
    values: &[T],
    areas: &[f64],
) -> Result<(Vec<T>, Vec<Vec<f64>>)> {
    if values.is_empty() {
        return Ok((vec![T::default()], vec![Vec::new()]));
    }
    let mut regions = collect(values.iter().copied().zip(areas.iter().copied()))?;
    // No region's value is NaN.
    regions.sort_unstable_by(|one, other| one.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal));
    let (mut values, mut classes) = (Vec::new(), Vec::new());
    for class in regions.chunk_by(|one, other| one.0 == other.0) {
        push(&mut values, class[0].0)?;
        push(&mut classes, collect(class.iter().map(|&(_, area)| area))?)?;
    }
    Ok((values, classes))
}

/// The sizes of some regions.
struct Sizes {
    count: usize,
    total: f64,
    median: f64,
    least: Option<f64>,
    greatest: Option<f64>,
}

impl Sizes {
    fn of(areas: &mut [f64]) -> Self {
        // The bits of a positive float order as it does.
        areas.sort_unstable_by_key(|area| area.to_bits());
        let count = areas.len();
        Self {
            count,
            total: areas.iter().fold(0.0, |total, area| total + area),
            median: match count {
                0 => f64::NAN,
                _ => (areas[(count - 1) / 2] + areas[count / 2]) / 2.0,
            },
            least: areas.first().copied(),
            greatest: areas.last().copied(),
        }
    }
}
