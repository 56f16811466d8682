//! Writing text grids.

use std::fmt::Write as _;
use std::io::Write;

use super::target::{Encoder, Holds, Writing, keep_only_pixels};
use crate::raster::memory::Limit;
use crate::raster::read::formats::text::shape_of;
use crate::raster::{Error, Header, Meaning, Result, Sample, Samples};
use crate::with_samples;

pub const WRITING: Writing = Writing {
    extensions: &["txt"],
    holds: &[Holds::AnyNumbers, Holds::Truths, Holds::Characters],
    keep: keep_only_pixels,
    start: |out, header, extension| Ok(Box::new(Text::new(out, header, extension))),
};

pub const CSV_WRITING: Writing = Writing { extensions: &["csv", "tsv"], ..WRITING };

struct Text<W> {
    out: W,
    separator: char,
    is_characters: bool,
    row: Samples,
    shape: Vec<usize>,
    /// What is not yet written: a row of numbers, or all rows of characters.
    text: String,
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
            shape: header.shape.clone(),
            text: String::new(),
        }
    }
}

impl<W: Write + Send> Encoder for Text<W> {
    fn write(&mut self, rows: &[u8], _: Option<&[bool]>) -> Result<()> {
        let (sample, width) = (self.row.sample_type(), self.shape[1]);
        self.row.reset(sample, width, Limit(u64::MAX))?;
        for row in rows.chunks_exact(width * sample.size()) {
            self.row.bytes_mut().copy_from_slice(row);
            if self.is_characters {
                with_samples!(&self.row, codes => spell_characters(codes, self.separator, &mut self.text));
                self.text.push('\n');
            } else {
                self.text.clear();
                with_samples!(&self.row, values => spell_numbers(values, self.separator, &mut self.text));
                writeln!(self.out, "{}", self.text)?;
            }
        }
        Ok(())
    }

    /// Characters can look like layout, as `a,b` or a margin of spaces does.
    fn finish(mut self: Box<Self>) -> Result<()> {
        if !self.is_characters {
            return Ok(());
        }
        let is_csv = self.separator != ' ';
        if shape_of(&self.text, is_csv).is_some_and(|shape| shape != self.shape) {
            let other = if is_csv { "txt" } else { "csv" };
            return Err(Error::unfit(format!(
                "in this format its characters would be read as another grid: use the extension {other}"
            )));
        }
        Ok(self.out.write_all(self.text.as_bytes())?)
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
    // Alone on a line of plain text, `10` is two characters, and `+10` a number.
    let is_alone = cells.len() == 1 && separator == ' ';
    if is_alone && line.len() > 1 && line.starts_with(|c: char| c.is_ascii_digit()) {
        line.insert(0, '+');
    }
}
