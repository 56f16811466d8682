//! A test on one column of a table.

use std::cmp::Ordering;
use std::str::FromStr;

use super::{Column, ColumnName, Columns, Measure};
use crate::sample::sealed::Sample as _;
use crate::sample_type::{Values, with_typed};
use crate::{Error, Need, Opt, Result};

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
    pub(crate) column: ColumnName,
    /// A place in [`SIGNS`].
    sign: usize,
    number: f64,
    /// The number, if it was written as an integer, which a float may not hold.
    integer: Option<i128>,
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, Opt::Keep)
    }
}

impl Condition {
    /// Reads the value of an option that takes a test.
    pub(crate) fn parse(text: &str, option: Opt) -> Result<Self> {
        let malformed = || Error::OptionValue {
            option,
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
            column: column.parse()?,
        })
    }

    /// The name of the column.
    pub fn column(&self) -> &str {
        &self.column.name
    }

    /// The measure that gives the column, if a table does not have it without one.
    pub fn measure(&self) -> Option<&'static Measure> {
        self.column.measure
    }

    /// Whether the column is a length or a surface, which needs a spacing where pixels are not square.
    pub fn is_length(&self) -> bool {
        self.column.is_length()
    }

    /// Clears the flags of the rows that fail.
    pub(crate) fn apply(&self, table: &Columns, option: Opt, passing: &mut [bool]) -> Result<()> {
        let column = self.column.find(table, option)?;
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
        self.column.refusal(Opt::Keep, needs)
    }
}
