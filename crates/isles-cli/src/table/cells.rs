//! The cells of a sheet in any order, for the viewer.

use super::{Column, Field, Format, Sheet, Sink};
use crate::failure::Outcome;

impl Sink for Vec<u8> {
    fn put(&mut self, text: &[u8]) -> Outcome {
        isles_core::reserve(self, text.len()).map_err(isles::Error::from)?;
        self.extend_from_slice(text);
        Ok(())
    }
}

impl Sheet {
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The name of each column, and whether it has the same value in every row.
    pub fn headings(&self) -> impl Iterator<Item = (&str, bool)> {
        let are_same = self.columns.iter().map(|column| matches!(column, Column::Same(_)));
        self.names.iter().map(String::as_str).zip(are_same)
    }

    /// The cells of a row, as people are shown them.
    pub fn texts(&self, row: usize) -> Option<Vec<String>> {
        let text = |column: &Column| {
            let mut text = Vec::new();
            column.at(row).spell(Format::Table, &mut text);
            String::from_utf8_lossy(&text).into_owned()
        };
        (row < self.rows).then(|| self.columns.iter().map(text).collect())
    }

    /// The cells of a column.
    pub fn fields(&self, column: usize) -> Option<impl Iterator<Item = Field>> {
        let column = self.columns.get(column)?;
        Some((0..self.rows).map(|row| column.at(row)))
    }

    /// The table as `isles measure` prints it for a program.
    pub fn to_csv(&self) -> Outcome<Vec<u8>> {
        let mut text = Vec::new();
        self.print_header(&mut text, Format::Csv)?;
        self.print_records(&mut text, Format::Csv)?;
        Ok(text)
    }
}

impl Column {
    fn at(&self, row: usize) -> Field {
        match self {
            Self::Same(field) => field.clone(),
            Self::Each(field) => field(row),
        }
    }
}

impl Field {
    /// The nearest number, or NaN for text.
    pub fn number(&self) -> f64 {
        match *self {
            Self::Unsigned(number) => number as f64,
            Self::Signed(number) => number as f64,
            Self::Single(float) => float.into(),
            Self::Double(float) | Self::Estimate(float) => float,
            Self::Small(float) | Self::Share(float) => float,
            Self::Flag(flag) => u8::from(flag).into(),
            Self::Text(_) | Self::Own(_) => f64::NAN,
        }
    }
}
