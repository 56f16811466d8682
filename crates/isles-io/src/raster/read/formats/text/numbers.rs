//! Numbers as tables spell them, and the narrowest type that holds them all.

use super::fields::Row;
use crate::raster::{Number, Result, Sample, SampleType};
use crate::text::{Diagnostic, quoted};

pub fn number(field: &str) -> Option<Number> {
    match field.as_bytes() {
        &[digit @ b'0'..=b'9'] => Some(Number::Integer((digit - b'0').into())),
        [] | [_] => None,
        _ if field.eq_ignore_ascii_case("true") => Some(Number::Integer(1)),
        _ if field.eq_ignore_ascii_case("false") => Some(Number::Integer(0)),
        b"NA" => Some(Number::Float(f64::NAN)),
        _ => {
            (field.parse().ok()).or_else(|| field.replace(',', ".").replace('−', "-").parse().ok())
        }
    }
}

/// What is known about the commas, and then the points, in the numbers of a table.
#[derive(Default)]
pub struct Marks {
    /// Whether one can only be a decimal mark.
    is_decimal: [bool; 2],
    /// The fault to report otherwise, for the first that might also group thousands.
    doubts: [Option<Diagnostic>; 2],
}

impl Marks {
    pub fn add(&mut self, row: &Row<'_>, index: usize, field: &str) {
        let digits = field.trim_start_matches(['-', '+', '−']);
        let Some(at) = digits.bytes().position(|byte| matches!(byte, b',' | b'.')) else {
            return;
        };
        let mark = usize::from(digits[at..].starts_with('.'));
        if digits.len() != at + 4 || !(1..=3).contains(&at) || digits.starts_with('0') {
            self.is_decimal[mark] = true;
        } else if self.doubts[mark].is_none() {
            let fault = format!(
                "the {} in {} may be a decimal mark or group thousands: add a 0, or leave it out",
                ["comma", "point"][mark],
                quoted(field)
            );
            self.doubts[mark] = Some(row.error(index, fault));
        }
    }

    /// A point is in doubt only where the comma is the decimal mark, as it is beside semicolons.
    pub fn check(self, separator: char) -> Result<()> {
        let Self { is_decimal: [by_comma, by_point], doubts: [comma, point] } = self;
        let point = point.filter(|_| !by_point && (by_comma || separator == ';'));
        comma.filter(|_| !by_comma).or(point).map_or(Ok(()), |fault| Err(fault.into()))
    }
}

/// What is known about the numbers so far.
#[derive(Default)]
pub struct Survey {
    least: i128,
    greatest: i128,
    /// Whether a number is a fraction or infinite.
    has_floats: bool,
    has_nan: bool,
    /// Whether a float would change some integer.
    pub has_long_integers: bool,
}

impl Survey {
    pub fn add(&mut self, number: Number) {
        // A whole number is one however it is spelled, as in NumPy's `1.000000e+00`.
        match number.to_integer::<i128>() {
            Some(value) => {
                (self.least, self.greatest) = (self.least.min(value), self.greatest.max(value));
                self.has_long_integers |= value as f64 as i128 != value;
            }
            None if number.to_f64().is_nan() => self.has_nan = true,
            None => self.has_floats = true,
        }
    }

    pub fn sample_type(&self) -> SampleType {
        self.integer_type().filter(|_| !self.has_nan).unwrap_or(SampleType::F64)
    }

    /// The type of integers among which is NaN, if floats would make some of them one.
    pub fn type_beside_nan(&self) -> Option<SampleType> {
        self.integer_type().filter(|_| self.has_nan && self.has_long_integers)
    }

    fn integer_type(&self) -> Option<SampleType> {
        let bits = |value: i128| (128 - value.leading_zeros()) as usize;
        let integer = match self.least {
            0.. => SampleType::holding('u', bits(self.greatest)),
            _ => SampleType::holding('i', 1 + bits(self.greatest.max(!self.least))),
        };
        integer.filter(|_| !self.has_floats)
    }
}

pub fn fill<T: Sample>(cells: &mut [T], numbers: impl Iterator<Item = Number>) {
    (cells.iter_mut().zip(numbers.filter_map(T::from_number)))
        .for_each(|(cell, number)| *cell = number);
}
