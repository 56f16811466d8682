//! A table for people: the file's name to the left of its column, and all else to the right.
//!
//! Sheets wait until they have many rows between them, so that small ones share their widths. If a
//! later batch needs wider columns, the header is printed again.

use unicode_width::UnicodeWidthStr;

use super::{Column, Field, Format, Sheet, Sink};
use crate::failure::Outcome;

const BATCH_ROWS: usize = 10_000;
/// The spaces between columns.
const GAP: usize = 2;

#[derive(Default)]
pub struct Aligned {
    waiting: Vec<Sheet>,
    waiting_rows: usize,
    /// The widths under the latest header.
    widths: Vec<usize>,
}

impl Aligned {
    pub fn add(&mut self, out: &mut impl Sink, sheet: Sheet, is_last: bool) -> Outcome {
        self.waiting_rows += sheet.rows;
        self.waiting.push(sheet);
        if is_last || self.waiting_rows >= BATCH_ROWS {
            self.flush(out)?;
        }
        Ok(())
    }

    pub fn flush(&mut self, out: &mut impl Sink) -> Outcome {
        let sheets = std::mem::take(&mut self.waiting);
        self.waiting_rows = 0;
        let Some(Sheet { names, .. }) = sheets.first() else {
            return Ok(());
        };
        let widths = (0..names.len()).map(|column| {
            let so_far = self.widths.get(column).copied().unwrap_or(names[column].len());
            sheets.iter().map(|sheet| sheet.width(column)).fold(so_far, usize::max)
        });
        let (widths, mut line) = (widths.collect::<Vec<_>>(), Vec::new());
        if widths != self.widths {
            let mut header = format!("{:1$}", names[0], widths[0]);
            for (name, width) in names.iter().zip(&widths).skip(1) {
                header += &format!("{name:>0$}", width + GAP);
            }
            out.put((header + "\n").as_bytes())?;
            self.widths = widths;
        }
        for sheet in &sheets {
            for row in 0..sheet.rows {
                sheet.spell_row(row, &self.widths, &mut line);
                out.put(&line)?;
            }
        }
        Ok(())
    }
}

impl Sheet {
    fn width(&self, column: usize) -> usize {
        let column = &self.columns[column];
        let rows = match column {
            Column::Same(_) => self.rows.min(1),
            Column::Each(_) => self.rows,
        };
        let mut scratch = Vec::new();
        let width = |row| {
            scratch.clear();
            column.spell(row, &mut scratch)
        };
        (0..rows).map(width).max().unwrap_or(0)
    }

    fn spell_row(&self, row: usize, widths: &[usize], line: &mut Vec<u8>) {
        line.clear();
        for (index, (column, width)) in self.columns.iter().zip(widths).enumerate() {
            let start = line.len();
            let spare = width - column.spell(row, line);
            let padding = if index == 0 { spare } else { spare + GAP };
            line.resize(line.len() + padding, b' ');
            if index > 0 {
                line[start..].rotate_right(padding);
            }
        }
        line.push(b'\n');
    }
}

impl Column {
    /// Appends a row's cell to `out`, and returns its width on a terminal.
    fn spell(&self, row: usize, out: &mut Vec<u8>) -> usize {
        let computed;
        let cell: &Field = match self {
            Self::Same(cell) => cell,
            Self::Each(cell) => {
                computed = cell(row);
                &computed
            }
        };
        let start = out.len();
        cell.spell(Format::Table, out);
        match &out[start..] {
            text if text.is_ascii() => text.len(),
            text => String::from_utf8_lossy(text).width(),
        }
    }
}
