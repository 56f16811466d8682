//! Results in rows and columns: aligned for people, or as CSV or JSON Lines for programs.
//!
//! A [`Sheet`] computes its cells as they are printed, so no table is ever held as text.

mod aligned;
mod field;

use std::sync::Arc;

use clap::ValueEnum;

use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use aligned::Aligned;
pub use field::Field;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Aligned columns, with two decimals
    Table,
    /// Comma-separated values under a header
    Csv,
    /// One JSON object per row
    Jsonl,
}

/// The rows that one grid adds to a table.
pub struct Sheet {
    rows: usize,
    names: Vec<&'static str>,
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
        Self { rows, names: vec!["file"], columns: vec![Column::Same(file)] }
    }

    /// Adds a column that has the same value in every row.
    pub fn constant(&mut self, name: &'static str, value: impl Into<Field>) {
        self.names.push(name);
        self.columns.push(Column::Same(value.into()));
    }

    /// Adds a column, whose values `cell` gives by row.
    pub fn column(&mut self, name: &'static str, cell: impl Fn(usize) -> Field + Send + 'static) {
        self.names.push(name);
        self.columns.push(Column::Each(Box::new(cell)));
    }

    /// Adds a column that has a cell for each of `items`.
    pub fn list<T: Send + Sync + 'static>(
        &mut self,
        name: &'static str,
        items: &Arc<Vec<T>>,
        cell: impl Fn(&T) -> Field + Send + 'static,
    ) {
        let items = Arc::clone(items);
        self.column(name, move |row| cell(&items[row]));
    }

    /// Prints the rows as CSV or JSON Lines.
    fn print_records(&self, console: &mut Console, format: Format) -> Outcome {
        // What stands before each varying cell is the same in every row, and is spelled once.
        let (mut fields, mut fixed) = (Vec::new(), Vec::new());
        for (index, (name, column)) in self.names.iter().zip(&self.columns).enumerate() {
            match (format, index) {
                (Format::Jsonl, 0) => fixed.extend(format!("{{\"{name}\":").bytes()),
                (Format::Jsonl, _) => fixed.extend(format!(",\"{name}\":").bytes()),
                (_, 0) => {}
                _ => fixed.push(b','),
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
            console.print(&line)
        })
    }
}

/// Prints the sheets of a run as one table.
pub struct Printer {
    format: Format,
    /// The columns of the first sheet.
    names: Vec<&'static str>,
    aligned: Aligned,
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self { format, names: Vec::new(), aligned: Aligned::default() }
    }

    /// Prints a sheet. An aligned one waits for those after it, unless it `is_alone`.
    pub fn add(&mut self, console: &mut Console, sheet: Sheet, is_alone: bool) -> Outcome {
        if self.names.is_empty() {
            self.names.clone_from(&sheet.names);
            if self.format == Format::Csv {
                writeln!(console, "{}", self.names.join(","))?;
            }
        }
        // Within a run, only the number of axes can change the columns.
        if sheet.names != self.names {
            return Err(Failure::input(
                "pictures and volumes cannot share a table: measure them in separate runs",
            ));
        }
        match self.format {
            Format::Table => self.aligned.add(console, sheet, is_alone),
            format => sheet.print_records(console, format),
        }
    }

    pub fn finish(mut self, console: &mut Console) -> Outcome {
        self.aligned.flush(console)
    }
}
