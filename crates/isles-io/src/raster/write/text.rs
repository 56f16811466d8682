//! Writing text grids.

use std::fmt::Write as _;
use std::io::Write;

use super::target::{Encoder, Holds, Writing, keep_only_cells};
use crate::raster::memory::Limit;
use crate::raster::{Header, Meaning, Result, Sample, Samples};
use crate::with_samples;

pub const WRITING: Writing = Writing {
    extensions: &["txt", "csv", "tsv"],
    holds: &[Holds::AnyNumbers, Holds::Truths, Holds::Characters],
    keep: keep_only_cells,
    start: |out, header, extension| Ok(Box::new(Text::new(out, header, extension))),
};

struct Text<W> {
    out: W,
    separator: char,
    is_characters: bool,
    row: Samples,
    width: usize,
    line: String,
}

impl<W: Write> Text<W> {
    fn new(out: W, header: &Header, extension: &str) -> Self {
        let separator = match extension {
            "csv" => ',',
            "tsv" => '\t',
            _ => ' ',
        };
        Self {
            out,
            separator,
            is_characters: header.meaning == Meaning::Characters,
            row: Samples::empty(header.sample),
            width: header.row_cells(),
            line: String::new(),
        }
    }
}

impl<W: Write + Send> Encoder for Text<W> {
    fn write(&mut self, rows: &[u8], _: Option<&[bool]>) -> Result<()> {
        let sample = self.row.sample_type();
        self.row.reset(sample, self.width, Limit(u64::MAX))?;
        for row in rows.chunks_exact(self.width * sample.size()) {
            self.row.bytes_mut().copy_from_slice(row);
            self.line.clear();
            with_samples!(&self.row, cells => match self.is_characters {
                true => spell_characters(cells, self.separator, &mut self.line),
                false => spell_numbers(cells, self.separator, &mut self.line),
            });
            writeln!(self.out, "{}", self.line)?;
        }
        Ok(())
    }
}

/// Plain text has nothing between characters, since a space may be one of them.
fn spell_characters<T: Sample>(codes: &[T], separator: char, line: &mut String) {
    let cells = (codes.iter()).filter_map(|code| char::from_u32(code.to_f64() as u32));
    if separator == ' ' {
        return line.extend(cells);
    }
    for cell in cells {
        match cell {
            '"' => line.push_str(r#""""""#),
            _ if cell == separator => line.extend(['"', cell, '"']),
            _ => line.push(cell),
        }
        line.push(separator);
    }
    line.pop();
}

fn spell_numbers<T: Sample>(cells: &[T], separator: char, line: &mut String) {
    for cell in cells {
        // Writing to a string cannot fail.
        let _ = write!(line, "{cell:?}{separator}");
    }
    line.pop();
}
