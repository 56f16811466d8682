//! The rows that one grid adds to a table, and which sheets may share one.

use std::ops::Deref;

use isles_io::raster::{Number, PixelSize, Unit};

use crate::job::messages::Refusal;
use crate::job::run::sides_in_words;
use crate::{Column, Columns, Result};

/// Files round the size of a pixel, so two that differ by less than this share are the same.
const ROUNDING: f64 = 1e-3;

/// A job's table of one grid: [`Columns`], and among them what is the same in every row, such as the
/// page and the unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub(super) table: Columns,
    pub(super) constants: Vec<(&'static str, Constant)>,
    /// The number of columns before the constants.
    pub(super) before: usize,
    pub(super) axes: usize,
    pub(super) sizes: Sizes,
}

/// What a sheet's sizes are counted in.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Sizes {
    /// It has none, or its pixels have no calibration.
    Any,
    /// Pixels of this size.
    Pixels(PixelSize),
    Unit(Option<Unit>),
}

/// An entry that is the same in every row of a [`Sheet`].
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    /// A page, a frame or a threshold.
    Number(Number),
    /// A unit.
    Text(&'static str),
    /// The flags that `auto` stood for.
    Flags(String),
}

/// One column of a [`Sheet`].
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// One that has an entry for each row.
    Column(Column),
    /// One of this name that has one entry for all.
    Constant(&'static str, Constant),
}

impl Deref for Sheet {
    type Target = Columns;

    fn deref(&self) -> &Columns {
        &self.table
    }
}

impl Sheet {
    /// What every row has in a column such as `threshold`, `flags`, `unit` or `page`, which are not
    /// among the [`Columns`].
    ///
    /// ```
    /// use isles::job::Constant;
    /// use isles::{Grid, Job, Measuring, Opt};
    ///
    /// let mut job = Job::default();
    /// job.set(Opt::Spacing, "0.5um")?;
    /// let sheet = job.run(Grid::new(&[1, 0, 1], &[1, 3])?)?.table(&Measuring::new())?;
    /// assert_eq!(sheet.constant("unit"), Some(&Constant::Text("um")));
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn constant(&self, name: &str) -> Option<&Constant> {
        self.constants.iter().find(|(other, _)| *other == name).map(|(_, constant)| constant)
    }

    /// All columns, in the order in which the command and Python give them.
    pub fn into_entries(self) -> Vec<Entry> {
        let mut entries = Vec::from_iter(self.table.columns.into_iter().map(Entry::Column));
        let constants = self.constants.into_iter().map(|(name, it)| Entry::Constant(name, it));
        entries.splice(self.before..self.before, constants);
        entries
    }
}

/// The sheets of one table so far, as much as it takes to tell whether another fits in.
#[derive(Debug, Default)]
pub struct Sheets {
    /// The names of the columns, and the number of axes of the first grid.
    first: Option<(Vec<String>, usize)>,
    sizes: Option<Sizes>,
}

impl Sheets {
    /// Counts a sheet in, unless it has other columns or its sizes mean something else.
    pub fn admit(&mut self, sheet: &Sheet) -> Result<()> {
        let names = || sheet.columns.iter().map(|column| &column.name);
        let (first, axes) =
            self.first.get_or_insert_with(|| (names().cloned().collect(), sheet.axes));
        if !names().eq(&*first) {
            return Err(Refusal::MixedColumns { are_axes: *axes != sheet.axes }.into());
        }
        match (&self.sizes, &sheet.sizes) {
            (_, Sizes::Any) => {}
            (None, sizes) => self.sizes = Some(sizes.clone()),
            (Some(Sizes::Pixels(first)), Sizes::Pixels(ours)) if !are_equal(first, ours) => {
                Err(Refusal::MixedPixels {
                    ours: sides_in_words(ours),
                    first: sides_in_words(first),
                })?
            }
            (Some(Sizes::Unit(first)), Sizes::Unit(ours)) if first != ours => {
                Err(Refusal::MixedUnits)?
            }
            _ => {}
        }
        Ok(())
    }
}

fn are_equal(one: &PixelSize, other: &PixelSize) -> bool {
    let factor = one.unit.zip(other.unit).map_or(1.0, |(one, other)| one.convert(1.0, other));
    let mut sides = one.sides.iter().rev().zip(other.sides.iter().rev());
    sides.all(|(one, other)| (one * factor / other - 1.0).abs() < ROUNDING)
}
