//! Results in rows and columns: aligned for people, or as CSV, TSV or JSON Lines for programs.
//!
//! A [`Sheet`] computes its cells as they are printed, so no table is ever held as text.

mod aligned;
mod cells;
mod field;
mod output;

use clap::ValueEnum;
use isles::job::{Constant, Entry, Number};
use isles::{Kind, Values};

use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::FileArg;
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
    Each(Box<dyn Fn(usize) -> Field + Send + Sync>),
}

impl Sheet {
    /// A job's sheet, after the column `file`.
    pub fn of_job(input: &FileArg, sheet: isles::job::Sheet) -> Outcome<Self> {
        let mut own = Self::new(input, sheet.rows);
        for entry in sheet.into_entries() {
            match entry {
                Entry::Column(column) => own.add(column)?,
                Entry::Constant(name, Constant::Flags(text)) => {
                    own.constant(name, Field::Own(text))
                }
                Entry::Constant(name, Constant::Text(text)) => {
                    own.constant(name, Field::Text(text.into()))
                }
                Entry::Constant(name, Constant::Number(Number::Float(float))) => {
                    own.constant(name, float)
                }
                Entry::Constant(name, Constant::Number(Number::Integer(whole))) => {
                    let field = i64::try_from(whole)
                        .map(Field::from)
                        .or(u64::try_from(whole).map(Field::from));
                    own.constant(name, field.unwrap_or(Field::Double(whole as f64)));
                }
            }
        }
        Ok(own)
    }

    /// A sheet whose first column is `file`.
    pub fn new(input: &FileArg, rows: usize) -> Self {
        let file = if input.is_stdin() {
            Field::Own("-".into())
        } else {
            Field::Text(input.argument().into())
        };
        Self { rows, names: vec!["file".into()], columns: vec![Column::Same(file)] }
    }

    /// Adds a column that has the same value in every row.
    pub fn constant(&mut self, name: &str, value: impl Into<Field>) {
        self.names.push(name.into());
        self.columns.push(Column::Same(value.into()));
    }

    /// Adds a column, whose values `cell` gives by row.
    pub fn column(&mut self, name: &str, cell: impl Fn(usize) -> Field + Send + Sync + 'static) {
        self.names.push(name.into());
        self.columns.push(Column::Each(Box::new(cell)));
    }

    /// Adds a column of one of the library's tables.
    fn add(&mut self, column: isles::Column) -> Outcome {
        if let kind @ (Kind::Character | Kind::Colour { .. }) = column.kind {
            let codes = column.to_floats()?;
            self.column(&column.name, move |row| {
                Field::Text(kind.text(codes[row]).unwrap_or_default())
            });
            return Ok(());
        }
        let isles::Column { name, values, missing, kind, .. } = column;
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
            Values::F64(list) => match kind {
                Kind::Value | Kind::Intensity => add!(list, Field::from),
                Kind::Share => add!(list, Field::Share),
                // Two decimals would say nothing of areas in square metres, or of faint intensities.
                Kind::Number | Kind::Area if is_faint(&list) => add!(list, Field::Small),
                _ => add!(list, Field::Estimate),
            },
        }
        Ok(())
    }

    /// Prints the first line of CSV or TSV.
    fn print_header(&self, out: &mut impl Sink, format: Format) -> Outcome {
        let mut header = Vec::new();
        for name in &self.names {
            Field::Text(name.clone()).spell(format, &mut header);
            header.extend(format.separator().bytes());
        }
        header.pop();
        header.push(b'\n');
        out.put(&header)
    }

    /// Prints the rows as CSV, TSV or JSON Lines.
    fn print_records(&self, out: &mut impl Sink, format: Format) -> Outcome {
        // What stands before each varying cell is the same in every row, and is spelled once.
        let (mut fields, mut fixed) = (Vec::new(), Vec::new());
        for (index, (name, column)) in self.names.iter().zip(&self.columns).enumerate() {
            if index > 0 {
                fixed.extend(format.separator().bytes());
            }
            if format == Format::Jsonl {
                fixed.extend((index == 0).then_some(b'{'));
                Field::Text(name.clone()).spell(format, &mut fixed);
                fixed.push(b':');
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

    /// Prints a sheet, which must have the columns of the first. An aligned one waits for those after it, unless it `is_alone`.
    pub fn add(&mut self, out: &mut impl Sink, sheet: Sheet, is_alone: bool) -> Outcome {
        if self.names.is_empty() {
            self.names.clone_from(&sheet.names);
            if matches!(self.format, Format::Csv | Format::Tsv) {
                sheet.print_header(out, self.format)?;
            }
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
