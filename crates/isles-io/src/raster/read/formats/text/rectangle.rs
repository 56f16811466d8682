//! What all kinds of text grid ask of their rows.

use crate::raster::{Error, Header, Result, Samples};
use crate::text::{Diagnostic, Line, counted};

/// A grid that has been parsed.
pub struct Parsed {
    pub header: Header,
    pub cells: Samples,
}

/// The lines that are rows. Blank ones around the grid are dropped, and so is one after every row.
///
/// Any other blank line could end the grid, be a row or be a slip, so it is an error.
pub fn rows_of<'a>(
    lines: impl Iterator<Item = Line<'a>> + Clone,
    is_blank: impl Fn(&Line<'a>) -> bool + Clone,
) -> Result<impl Iterator<Item = Line<'a>> + Clone> {
    let numbered = lines.enumerate().filter(move |(_, line)| !is_blank(line));
    let pairs = numbered.clone().zip(numbered.clone().skip(1));
    let mut gaps = pairs.map(|((above, _), (below, line))| (below - above, line));
    if !gaps.clone().all(|(gap, _)| gap == 2)
        && let Some((_, line)) = gaps.find(|&(gap, _)| gap > 1)
    {
        return Err(line.error(0, "a blank line parts this row from the rows above").into());
    }
    let rows = numbered.map(|(_, line)| line);
    match rows.clone().next() {
        Some(_) => Ok(rows),
        None => Err(no_rows()),
    }
}

pub fn no_rows() -> Error {
    Diagnostic::new("the file holds no grid, only blank lines or names").into()
}

/// Whether the rows would make no rectangle if each character were a pixel.
pub fn is_ragged(rows: &[Line<'_>]) -> bool {
    let mut lengths = rows.iter().map(|row| row.text.trim_end().chars().count());
    let first = lengths.next();
    lengths.any(|length| Some(length) != first)
}

/// The fault of a row that has `found` columns, where the row on line `model` has `expected`.
pub fn wrong_length(line: Line<'_>, found: usize, model: usize, expected: usize) -> Diagnostic {
    let end = line.text.trim_end().chars().count();
    line.error(
        end,
        format!("expected {}, as on line {model}, found {found}", counted(expected, "column")),
    )
}
