//! Writing text grids.

use std::fmt::Write as _;
use std::io::Write;

use super::Encoder;
use crate::raster::memory::Limit;
use crate::raster::{Header, Meaning, Result, Sample, Samples};
use crate::with_samples;

pub struct Text<W> {
    out: W,
    /// What stands between numbers. Characters have nothing between them.
    separator: Option<char>,
    row: Samples,
    width: usize,
    line: String,
}

impl<W: Write> Text<W> {
    pub fn new(out: W, header: &Header, separator: char) -> Self {
        Self {
            out,
            separator: (header.meaning != Meaning::Characters).then_some(separator),
            row: Samples::empty(header.sample),
            width: header.row_cells(),
            line: String::new(),
        }
    }
}

impl<W: Write> Encoder for Text<W> {
    fn write(&mut self, rows: &[u8]) -> Result<()> {
        let sample = self.row.sample_type();
        self.row.reset(sample, self.width, Limit(u64::MAX))?;
        for row in rows.chunks_exact(self.width * sample.size()) {
            self.row.bytes_mut().copy_from_slice(row);
            self.line.clear();
            with_samples!(&self.row, cells => spell(cells, self.separator, &mut self.line));
            writeln!(self.out, "{}", self.line)?;
        }
        Ok(())
    }
}

fn spell<T: Sample>(cells: &[T], separator: Option<char>, line: &mut String) {
    let Some(separator) = separator else {
        return line.extend(
            cells
                .iter()
                .filter_map(|code| char::from_u32(code.to_f64() as u32)),
        );
    };
    for cell in cells {
        // Writing to a string cannot fail.
        let _ = write!(line, "{cell:?}{separator}");
    }
    line.pop();
}
