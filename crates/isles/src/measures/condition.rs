//! A test on one column of a table.

use std::cmp::Ordering;
use std::str::FromStr;

use super::{Column, Columns, Measure};
use crate::sample::sealed::Sample as _;
use crate::sample_type::{Values, with_typed};
use crate::{Error, Need, Opt, Result};

/// The columns that belong to no [`Measure`].
const PLAIN_COLUMNS: &[&str] = &[
    "label",
    "area",
    "row_start",
    "row_stop",
    "col_start",
    "col_stop",
    "plane_start",
    "plane_stop",
    "centroid_row",
    "centroid_col",
    "centroid_plane",
    "value",
    "within",
];

/// Whether an entry passes, from how it compares with the number. NaN has no order.
type Passes = fn(Option<Ordering>) -> bool;

/// A sign comes before any that it begins with.
const SIGNS: [(&str, Passes); 6] = [
    ("<=", |order| order.is_some_and(Ordering::is_le)),
    (">=", |order| order.is_some_and(Ordering::is_ge)),
    ("==", |order| order == Some(Ordering::Equal)),
    ("!=", |order| order != Some(Ordering::Equal)),
    ("<", |order| order == Some(Ordering::Less)),
    (">", |order| order == Some(Ordering::Greater)),
];

/// A test for [`Steps::keep`](crate::Steps::keep).
///
/// It is parsed from a column's name, one of `<` `<=` `==` `!=` `>=` `>`, and a number, as in
/// `solidity>0.9`. True is 1 and false 0. NaN passes only `!=`.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    column: String,
    measure: Option<&'static Measure>,
    /// A place in [`SIGNS`].
    sign: usize,
    number: f64,
    /// The number, if it was written as an integer, which a float may not hold.
    integer: Option<i128>,
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || Error::OptionValue {
            option: Opt::Keep,
            expected: "a column, one of < <= == != >= >, and a number, in quotes: 'solidity>0.9'",
        };
        let (column, rest) = text.split_at(text.find(['<', '>', '=', '!']).ok_or_else(malformed)?);
        let sign = SIGNS.iter().position(|(sign, _)| rest.starts_with(sign));
        let sign = sign.filter(|_| !column.trim().is_empty()).ok_or_else(malformed)?;
        let number = match rest[SIGNS[sign].0.len()..].trim() {
            word if word.eq_ignore_ascii_case("true") => "1",
            word if word.eq_ignore_ascii_case("false") => "0",
            number => number,
        };
        Ok(Self {
            sign,
            integer: number.parse().ok(),
            number: number.parse().ok().filter(|&it| !f64::is_nan(it)).ok_or_else(malformed)?,
            measure: measure_of(column.trim())?,
            column: column.trim().into(),
        })
    }
}

impl Condition {
    /// The name of the column.
    pub fn column(&self) -> &str {
        &self.column
    }

    /// The measure that gives the column, if a table does not have it without one.
    pub fn measure(&self) -> Option<&'static Measure> {
        self.measure
    }

    /// Whether the column is a length or a surface, which needs a spacing where pixels are not square.
    pub fn is_length(&self) -> bool {
        match self.column() {
            "orientation" => false,
            "equivalent_diameter" => true,
            _ => self.measure.is_some_and(Measure::gives_lengths),
        }
    }

    /// The channel that a column of intensities names, as `mean_2` does.
    pub(crate) fn channel(&self) -> Option<usize> {
        self.column.rsplit_once('_')?.1.parse().ok()
    }

    /// Clears the flags of the rows that fail.
    pub(crate) fn apply(&self, table: &Columns, passing: &mut [bool]) -> Result<()> {
        let column = table.get(&self.column).ok_or_else(|| self.lack(table))?;
        let (Column { values, missing, .. }, passes) = (column, SIGNS[self.sign].1);
        // A 32-bit float that prints as the number is equal to it.
        let number = match values {
            Values::F32(_) if (self.number as f32).is_finite() => f64::from(self.number as f32),
            _ => self.number,
        };
        with_typed!(Values, values, entries => {
            for (row, (passing, entry)) in passing.iter_mut().zip(entries).enumerate() {
                *passing &= passes(match entry.to_integer().zip(self.integer) {
                    _ if missing.as_ref().is_some_and(|missing| missing[row]) => None,
                    Some((entry, integer)) => Some(entry.cmp(&integer)),
                    None => entry.to_float().partial_cmp(&number),
                });
            }
        });
        Ok(())
    }

    pub(crate) fn refusal(&self, needs: Need) -> Error {
        Error::ColumnNeeds { column: self.column.clone(), needs }
    }

    /// Why a table that has the measure lacks the column.
    fn lack(&self, table: &Columns) -> Error {
        let name = without_channel(&self.column);
        let names = table.columns.iter().map(|column| &*column.name);
        match names.into_iter().find(|other| without_channel(other) == name) {
            Some(other) => {
                Error::UnknownColumn { found: self.column.clone(), nearest: other.into() }
            }
            None if name == "value" => self.refusal(Need::Option(Opt::ByValue)),
            None if name == "within" => self.refusal(Need::Option(Opt::Within)),
            None if table.get("plane_start").is_some() => self.refusal(Need::Picture),
            None => self.refusal(Need::Volume),
        }
    }
}

fn columns_of(measure: &Measure) -> impl Iterator<Item = &'static str> {
    measure.picture.iter().chain(measure.volume).copied()
}

/// `mean` for `mean_0`.
fn without_channel(column: &str) -> &str {
    let parts = column.rsplit_once('_');
    parts.filter(|(_, channel)| channel.parse::<usize>().is_ok()).map_or(column, |(name, _)| name)
}

fn measure_of(column: &str) -> Result<Option<&'static Measure>> {
    let found = Measure::all().iter().find(|measure| {
        let name = if measure.needs_intensity() { without_channel(column) } else { column };
        columns_of(measure).any(|other| other == name)
    });
    match found {
        None if !PLAIN_COLUMNS.contains(&column) => {
            Err(Error::UnknownColumn { found: column.into(), nearest: nearest(column).into() })
        }
        _ => Ok(found.copied()),
    }
}

/// The column that is spelled most like a name, or the first of the measure that has this name.
fn nearest(name: &str) -> &'static str {
    let name = name.to_lowercase();
    let of_measure = Measure::named(&name).ok().and_then(|measure| columns_of(measure).next());
    let all = Measure::all().iter().flat_map(|measure| columns_of(measure));
    let unlikeness = |column: &&str| (1.0 - strsim::jaro_winkler(column, &name)).to_bits();
    of_measure.or(PLAIN_COLUMNS.iter().copied().chain(all).min_by_key(unlikeness)).unwrap_or("area")
}
