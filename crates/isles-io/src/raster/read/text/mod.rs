//! Text grids: numbers or characters with separators, or else one cell for each character.

mod characters;
mod numbers;
mod sheet;

use std::io::Cursor;

use super::decoder::Decoder;
use super::grid_file::{LonePicture, Reading};
use super::rows;
use super::shared_file::SharedFile;
use crate::games::{cell, moving_ai};
use crate::raster::memory::Limit;
use crate::raster::{Header, Result, SampleType, Samples};
use crate::text::{Diagnostic, Line, decode, lines};

/// A text file and its decoded text may take this many times the size of the file.
const GROWTH: u64 = 4;

/// How many rows are examined to choose a separator.
const SAMPLE_ROWS: usize = 16;

/// A grid that has been parsed.
struct Parsed {
    header: Header,
    cells: Samples,
}

pub const READING: Reading = Reading {
    signature: None,
    is_picture: false,
    open: |source, limit| LonePicture::open(source, limit, |file, limit| open(file, grid, limit)),
};

pub const MAP_READING: Reading = Reading {
    open: |source, limit| LonePicture::open(source, limit, |file, limit| open(file, map, limit)),
    ..READING
};

fn open(
    source: &SharedFile,
    parse: fn(&str, Limit) -> Result<Parsed>,
    limit: Limit,
) -> Result<Decoder> {
    limit.probe(source.len.saturating_mul(GROWTH))?;
    let bytes = source.all(limit)?;
    let text = decode(&bytes)?;
    // DOS ends a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a');
    let Parsed { mut header, cells } = parse(text, limit)?;
    header.streams = false;
    header.memory = cells.bytes().len() as u64;
    let rows = rows::from_reader(Cursor::new(Cells(cells)));
    Ok(Decoder { header, rows })
}

fn grid(text: &str, limit: Limit) -> Result<Parsed> {
    if let Some(dialect) = numbers::Dialect::of(text) {
        dialect.parse(text, limit)
    } else if let Some(dialect) = sheet::Dialect::of(text) {
        dialect.parse(text, limit)
    } else {
        characters::parse(text, limit)
    }
}

/// A Moving AI map, with 1 for the tiles that can be walked on.
fn map(text: &str, limit: Limit) -> Result<Parsed> {
    let map = moving_ai::read(text)?;
    let mut header = Header::new(&map.shape(), SampleType::U8)?;
    header.max_value = Some(1);
    let mut cells = limit.zeroed(header.cells())?;
    for (cell, &tile) in cells.iter_mut().zip(map.rows().flatten()) {
        *cell = u8::from(tile == cell::EMPTY);
    }
    let cells = Samples::U8(cells);
    Ok(Parsed { header, cells })
}

struct Cells(Samples);

impl AsRef<[u8]> for Cells {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes()
    }
}

/// The lines that are rows. Blank ones around the grid are dropped, and so is one after every row.
///
/// Any other blank line could end the grid, be a row or be a slip, so it is an error.
fn rows_of<'a>(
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
        None => Err(Diagnostic::new("the file holds no grid, only blank lines").into()),
    }
}

/// Whether the rows would make no rectangle if each character were a cell.
fn is_ragged<'a>(rows: impl Iterator<Item = Line<'a>>) -> bool {
    let mut lengths = rows.map(|row| row.text.trim_end().chars().count());
    let first = lengths.next();
    lengths.any(|length| Some(length) != first)
}

/// The `length` that all rows must have.
fn common_width<'a>(
    rows: impl Iterator<Item = Line<'a>>,
    mut length: impl FnMut(Line<'a>) -> Result<usize>,
) -> Result<usize> {
    let mut model = None;
    for row in rows {
        let found = length(row)?;
        let &mut (line, width) = model.get_or_insert((row.number, found));
        if found != width {
            return Err(wrong_length(row, found, line, width).into());
        }
    }
    Ok(model.map_or(0, |(_, width)| width))
}

/// The fault of a row that has `found` cells, where the row on line `model` has `expected`.
fn wrong_length(line: Line<'_>, found: usize, model: usize, expected: usize) -> Diagnostic {
    let end = line.text.trim_end().chars().count();
    line.error(end, format!("expected {expected} cells, as on line {model}, found {found}"))
}
