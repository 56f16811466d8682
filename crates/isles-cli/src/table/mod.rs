//! Results in rows and columns: aligned for people, or as CSV, TSV or JSON Lines for programs.
//!
//! A [`Sheet`] computes its cells as they are printed, so no table is ever held as text.

mod aligned;
mod field;
mod output;

use clap::ValueEnum;
use isles::Values;

use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::pipeline::Origin;
use aligned::Aligned;
pub use field::Field;
pub use output::{Columns, Ledger, TableFlags};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Aligned columns, with two decimals
    Table,
    /// Comma-separated values under a header
    Csv,
    /// Tab-separated values under a header
    Tsv,
    /// One JSON object per row
    Jsonl,
}

impl Format {
    fn separator(self) -> &'static str {
        if self == Self::Tsv { "\t" } else { "," }
    }
}

/// Where a table's text goes.
pub trait Sink {
    fn put(&mut self, text: &[u8]) -> Outcome;
}

impl Sink for Console {
    #[inline]
    fn put(&mut self, text: &[u8]) -> Outcome {
        self.print(text)
    }
}

/// The rows that one grid adds to a table.
pub struct Sheet {
    rows: usize,
    names: Vec<String>,
    columns: Vec<Column>,
}

enum Column {
    Same(Field),
    Each(Box<dyn Fn(usize) -> Field + Send>),
}

impl Sheet {
    /// A sheet whose first column is `file`.
    pub fn new(input: &FileArg, rows: usize) -> Self {
        let file = match input.is_stdin() {
            true => Field::Stdin,
            false => Field::Text(input.argument().into()),
        };
        Self { rows, names: vec!["file".into()], columns: vec![Column::Same(file)] }
    }

    /// Adds a column that has the same value in every row.
    pub fn constant(&mut self, name: &str, value: impl Into<Field>) {
        self.names.push(name.into());
        self.columns.push(Column::Same(value.into()));
    }

    /// Adds a column, whose values `cell` gives by row.
    pub fn column(&mut self, name: &str, cell: impl Fn(usize) -> Field + Send + 'static) {
        self.names.push(name.into());
        self.columns.push(Column::Each(Box::new(cell)));
    }

    /// Adds the columns that tell the grids of one file apart.
    pub fn places(&mut self, origin: Origin<'_>) {
        for (name, place) in [("page", origin.page), ("frame", origin.frame)] {
            place.into_iter().for_each(|place| self.constant(name, place));
        }
    }

    /// Adds a column of one of the library's tables.
    pub fn add(&mut self, column: isles::Column) {
        let isles::Column { name, values, missing, .. } = column;
        macro_rules! add {
            ($list:ident, $field:expr) => {
                self.column(&name, move |row| match &missing {
                    Some(missing) if missing[row] => Field::Double(f64::NAN),
                    _ => $field($list[row]),
                })
            };
        }
        match values {
            Values::Bool(list) => add!(list, Field::Flag),
            Values::U8(list) => add!(list, Field::from),
            Values::U16(list) => add!(list, Field::from),
            Values::U32(list) => add!(list, Field::from),
            Values::U64(list) => add!(list, Field::from),
            Values::I8(list) => add!(list, Field::from),
            Values::I16(list) => add!(list, Field::from),
            Values::I32(list) => add!(list, Field::from),
            Values::I64(list) => add!(list, Field::from),
            Values::F32(list) => add!(list, Field::from),
            // A cell's own value is no estimate.
            Values::F64(list)
                if ["value", "value_a", "value_b", "min", "max"].contains(&stem(&name)) =>
            {
                add!(list, Field::from)
            }
            Values::F64(list) if name == "fraction" => add!(list, Field::Share),
            // Two decimals would say nothing of areas in square metres, or of faint grey values.
            Values::F64(list) if name != "orientation" && is_faint(&list) => {
                add!(list, Field::Small)
            }
            Values::F64(list) => add!(list, Field::Estimate),
        }
    }

    /// The fields of a row, with the names of their columns.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (&str, Field)> {
        self.names.iter().zip(&self.columns).map(move |(name, column)| match column {
            Column::Same(field) => (name.as_str(), field.clone()),
            Column::Each(field) => (name.as_str(), field(row)),
        })
    }

    /// Prints the rows as CSV, TSV or JSON Lines.
    fn print_records(&self, out: &mut impl Sink, format: Format) -> Outcome {
        // What stands before each varying cell is the same in every row, and is spelled once.
        let (mut fields, mut fixed) = (Vec::new(), Vec::new());
        for (index, (name, column)) in self.names.iter().zip(&self.columns).enumerate() {
            match (format, index) {
                (Format::Jsonl, 0) => fixed.extend(format!("{{\"{name}\":").bytes()),
                (Format::Jsonl, _) => fixed.extend(format!(",\"{name}\":").bytes()),
                (_, 0) => {}
                _ => fixed.extend(format.separator().bytes()),
            }
            match column {
                Column::Same(cell) => cell.spell(format, &mut fixed),
                Column::Each(cell) => fields.push((std::mem::take(&mut fixed), cell)),
            }
        }
        fixed.extend(if format == Format::Jsonl { "}\n" } else { "\n" }.bytes());

        let mut line = Vec::new();
        (0..self.rows).try_for_each(|row| {
            line.clear();
            for (before, cell) in &fields {
                line.extend_from_slice(before);
                cell(row).spell(format, &mut line);
            }
            line.extend_from_slice(&fixed);
            out.put(&line)
        })
    }
}

/// A column's name without the number of its channel.
fn stem(name: &str) -> &str {
    name.trim_end_matches(|character: char| character.is_ascii_digit()).trim_end_matches('_')
}

fn is_faint(floats: &[f64]) -> bool {
    floats.iter().all(|float| float.is_nan() || float.abs() < 0.1)
        && floats.iter().any(|&float| float != 0.0)
}

/// Prints the sheets of a run as one table.
pub struct Printer {
    format: Format,
    /// The columns of the first sheet.
    names: Vec<String>,
    aligned: Aligned,
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self { format, names: Vec::new(), aligned: Aligned::default() }
    }

    /// Prints a sheet. An aligned one waits for those after it, unless it `is_alone`.
    pub fn add(&mut self, out: &mut impl Sink, sheet: Sheet, is_alone: bool) -> Outcome {
        if self.names.is_empty() {
            self.names.clone_from(&sheet.names);
            if matches!(self.format, Format::Csv | Format::Tsv) {
                out.put((self.names.join(self.format.separator()) + "\n").as_bytes())?;
            }
        }
        if sheet.names != self.names {
            // Within a run, only the numbers of axes and of channels can change the columns.
            let is_volume = |names: &[String]| names.iter().any(|name| name == "plane_start");
            let unlike = match is_volume(&sheet.names) == is_volume(&self.names) {
                true => "files with different numbers of channels",
                false => "pictures and volumes",
            };
            return Err(Failure::input(format!(
                "{unlike} cannot share a table: measure them in separate runs"
            )));
        }
        match self.format {
            Format::Table => self.aligned.add(out, sheet, is_alone),
            format => sheet.print_records(out, format),
        }
    }

    fn has_begun(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn finish(mut self, out: &mut impl Sink) -> Outcome {
        self.aligned.flush(out)
    }
}
