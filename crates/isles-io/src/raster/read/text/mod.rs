//! Text grids: numbers or characters with separators, or else one cell for each character.

mod captions;
mod characters;
mod esri;
mod numbers;
mod rectangle;
mod sheet;

use std::io::Cursor;

use super::decoder::Decoder;
use super::grid_file::{LonePicture, Reading};
use super::rows;
use super::shared_file::SharedFile;
use crate::raster::memory::Limit;
use crate::raster::{Header, Result, SampleType, Samples};
use crate::text::{decode_lossy, expect_text, moving_ai};
use captions::Passage;
use rectangle::{Parsed, is_ragged};

/// A text file and its decoded text may take this many times the size of the file.
const GROWTH: u64 = 4;

pub const READING: Reading = Reading {
    signature: None,
    is_picture: false,
    open: |source, limit| LonePicture::open(source, limit, |file, limit| open(file, grid, limit)),
};

pub const MAP_READING: Reading = Reading {
    open: |source, limit| LonePicture::open(source, limit, |file, limit| open(file, map, limit)),
    ..READING
};

pub const ESRI_READING: Reading = Reading {
    signature: Some(esri::is_esri),
    open: |source, limit| {
        LonePicture::open(source, limit, |file, limit| open(file, esri::parse, limit))
    },
    ..READING
};

fn open(
    source: &SharedFile,
    parse: fn(&str, Limit) -> Result<Parsed>,
    limit: Limit,
) -> Result<Decoder> {
    limit.probe(source.len.saturating_mul(GROWTH))?;
    let bytes = source.all(limit)?;
    let text = decode_lossy(&bytes);
    expect_text(text.as_bytes())?;
    // DOS ends a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a');
    let Parsed { mut header, cells } = parse(text, limit)?;
    header.streams = false;
    header.memory = cells.bytes().len() as u64;
    let rows = rows::from_reader(Cursor::new(Cells(cells)));
    Ok(Decoder { header, rows })
}

fn grid(text: &str, limit: Limit) -> Result<Parsed> {
    let whole = Passage::whole(text);
    let trimmed = whole.trim_words().filter(|_| numbers::Dialect::of(whole).is_none());
    let Some(trimmed) = trimmed else {
        return cells(whole, limit);
    };
    // Where short rows are padded, a line of letters may be one of them.
    if is_ragged(trimmed.body.lines().filter(|line| !line.is_blank()))
        && numbers::Dialect::of(trimmed.body).is_none()
        && let Ok(parsed) = cells(whole, limit)
    {
        return Ok(parsed);
    }
    let mut parsed = cells(trimmed.body, limit)?;
    parsed.header.warnings.splice(..0, trimmed.warnings());
    Ok(parsed)
}

fn cells(text: Passage<'_>, limit: Limit) -> Result<Parsed> {
    if let Some(dialect) = numbers::Dialect::of(text) {
        dialect.parse(text, limit)
    } else if let Some(dialect) = sheet::Dialect::of(text) {
        dialect.parse(text, limit)
    } else {
        characters::parse(text, limit)
    }
}

/// A Moving AI map, with 1 for the tiles that can be walked on.
fn map(text: &str, _: Limit) -> Result<Parsed> {
    let map = moving_ai::read(text)?;
    let mut header = Header::new(&map.shape, SampleType::U8)?;
    header.max_value = Some(1);
    Ok(Parsed { header, cells: Samples::U8(map.cells) })
}

struct Cells(Samples);

impl AsRef<[u8]> for Cells {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes()
    }
}
