//! A table as named columns.

use crate::lists::{collect, filled, resize};
use crate::sample::sealed::Sample as _;
use crate::sample_type::{Typed, Values, with_typed};
use crate::{Error, Result};

/// A table with a row for each region, in label order. See [`Regions::tabulate`](crate::Regions::tabulate).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Columns {
    /// The number of rows.
    pub rows: usize,
    /// The label, area, box and centroid, by value the value, and then the further measures.
    pub columns: Vec<Column>,
    /// The number of regions that have no grey-value measures, because they cover missing values.
    pub over_missing: usize,
}

impl Columns {
    /// The column of this name.
    pub fn get(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name == name)
    }

    /// The same columns with so many rows, which are yet to be [placed](Self::place).
    pub(crate) fn blank(&self, rows: usize) -> Result<Self> {
        let blank = |column: &Column| {
            let values = with_typed!(Values, &column.values, list => {
                Typed::erase_list(filled(list.first().copied().unwrap_or_default(), rows)?)
            });
            Ok(Column { name: column.name.clone(), values, missing: None, kind: column.kind })
        };
        let columns = self.columns.iter().map(blank).collect::<Result<_>>()?;
        Ok(Self { rows, columns, over_missing: 0 })
    }

    /// Writes the rows of a `part` of the table in these places.
    pub(crate) fn place(&mut self, part: &Self, rows: &[usize]) -> Result<()> {
        fn place<T: Copy>(all: &mut [T], part: &[T], rows: &[usize]) {
            rows.iter().zip(part).for_each(|(&row, &entry)| all[row] = entry);
        }
        for (ours, theirs) in self.columns.iter_mut().zip(&part.columns) {
            with_typed!(Values, &mut ours.values, all => {
                place(all, Typed::list_in(&theirs.values).ok_or(Error::Changed)?, rows);
            });
            if let Some(missing) = &theirs.missing {
                let all = ours.missing.get_or_insert_default();
                resize(all, self.rows)?;
                place(all, missing, rows);
            }
        }
        self.over_missing += part.over_missing;
        Ok(())
    }
}

/// One column of a table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Column {
    /// Its name, such as `area` or `mean_0`.
    pub name: String,
    /// An entry for each region. Counts are `i64` and estimates `f64`. Values of pixels, such as the
    /// least grey value, have the type of their grid.
    pub values: Values,
    /// Which entries mean nothing, if any. Only integers need this: a float is NaN instead.
    pub missing: Option<Vec<bool>>,
    /// What the entries are.
    pub kind: Kind,
}

/// What the entries of a [`Column`] are, which decides how they are best shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Counts, labels and estimates.
    Number,
    /// Areas, or in a volume volumes.
    Area,
    /// Parts of a whole, from 0 to 1.
    Share,
    /// Angles in radians.
    Angle,
    /// The intensities of single pixels, which are exact.
    Intensity,
    /// The values that regions have in their grid.
    Value,
    /// The values of regions in a grid of characters, as code points.
    Character,
    /// The values of regions in a colour picture, as `0xRRGGBB`.
    Colour {
        /// The number of hexadecimal digits: 6, or 12 for 16 bits.
        digits: usize,
    },
}

impl Kind {
    /// The kind of the library's own column of this name, before a channel is added to that.
    fn of(name: &str) -> Self {
        match name {
            "area" | "convex_area" | "filled_area" | "overlap" | "area_a" | "area_b" => Self::Area,
            "mean_area" | "median_area" | "min_area" | "max_area" => Self::Area,
            "fraction" | "share" => Self::Share,
            "orientation" => Self::Angle,
            "min" | "max" | "majority" => Self::Intensity,
            "value" | "value_a" | "value_b" => Self::Value,
            _ => Self::Number,
        }
    }

    /// A value that is no number, spelled as the option `background` takes it.
    pub fn text(self, value: f64) -> Option<String> {
        match self {
            Self::Character => {
                Some(char::from_u32(value as u32).unwrap_or(char::REPLACEMENT_CHARACTER).into())
            }
            Self::Colour { digits } => Some(format!("#{:0digits$x}", value as u64)),
            _ => None,
        }
    }
}

impl Column {
    pub(crate) fn new(name: impl Into<String>, values: Values) -> Self {
        let name = name.into();
        Self { kind: Kind::of(&name), name, values, missing: None }
    }

    /// The same column, with the number of a channel or the name of a second grid after its name.
    pub(crate) fn ending_in(self, ending: &str) -> Self {
        Self { name: format!("{}_{ending}", self.name), ..self }
    }

    /// The entries as floats, with NaN for those that are missing.
    pub fn to_floats(&self) -> Result<Vec<f64>> {
        let mut floats = with_typed!(Values, &self.values, list => {
            collect(list.iter().map(|entry| entry.to_float()))?
        });
        blank(&mut floats, self.missing.as_deref().unwrap_or_default(), f64::NAN);
        Ok(floats)
    }

    /// Makes floats NaN in the rows that are `void`, and integers missing in those that are
    /// `void` or `empty`. A float's formula gives its own answer for a row that is empty.
    pub(crate) fn void(&mut self, void: &[bool], empty: &[bool]) -> Result<()> {
        match &mut self.values {
            Values::F32(list) => blank(list, void, f32::NAN),
            Values::F64(list) => blank(list, void, f64::NAN),
            _ => {
                let missing = collect(void.iter().zip(empty).map(|(void, empty)| void | empty))?;
                self.missing = missing.contains(&true).then_some(missing);
            }
        }
        Ok(())
    }
}

fn blank<T: Copy>(list: &mut [T], rows: &[bool], nan: T) {
    list.iter_mut()
        .zip(rows)
        .filter(|&(_, &is_blank)| is_blank)
        .for_each(|(entry, _)| *entry = nan);
}
