//! Text grids: a table of numbers or characters, or else one pixel for each character.

mod captions;
mod characters;
mod dialect;
mod esri;
mod fields;
mod foreign;
mod names;
mod numbers;
mod rectangle;
mod table;

use std::io::Cursor;
use std::sync::Arc;

use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::bands::Bands;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::rows;
use crate::raster::read::grid_file::{Address, GridFile, Reading};
use crate::raster::{Header, Result, SampleType, Samples};
use crate::text::{decode_lossy, expect_text, moving_ai, unstyled};
use captions::Passage;
use dialect::Dialect;
use names::Said;
use rectangle::Parsed;

/// A text file and its decoded text may take this many times the size of the file.
const GROWTH: u64 = 4;

/// The fields of a line may take this many times its size.
const FIELD_GROWTH: u64 = 12;

pub const READING: Reading = Reading {
    signature: None,
    is_picture: false,
    open: |source, limit| Ok(Arc::new(TextFile { source, limit, kind: Kind::Plain })),
};

pub const CSV_READING: Reading = Reading {
    open: |source, limit| Ok(Arc::new(TextFile { source, limit, kind: Kind::Csv })),
    ..READING
};

pub const MAP_READING: Reading = Reading {
    open: |source, limit| Ok(Arc::new(TextFile { source, limit, kind: Kind::Map })),
    ..READING
};

pub const ESRI_READING: Reading = Reading {
    signature: Some(esri::is_esri),
    open: |source, limit| Ok(Arc::new(TextFile { source, limit, kind: Kind::Esri })),
    ..READING
};

struct TextFile {
    source: SharedFile,
    limit: Limit,
    kind: Kind,
}

enum Kind {
    Plain,
    Csv,
    Map,
    Esri,
}

impl GridFile for TextFile {
    fn plane(&self, address: Address) -> Result<Decoder> {
        let limit = self.limit;
        limit.probe(self.source.len.saturating_mul(GROWTH))?;
        let bytes = self.source.all(limit)?;
        let text = decode_lossy(&bytes);
        expect_text(text.as_bytes())?;
        // DOS ends a file with Ctrl-Z.
        let text = text.trim_end_matches('\x1a');
        let said = Said { header: address.header, index: address.index };
        let Parsed { mut header, cells } = match self.kind {
            Kind::Plain => grid(text, false, said, limit),
            Kind::Csv => grid(text, true, said, limit),
            Kind::Map => map(text),
            Kind::Esri => esri::parse(text, limit),
        }?;
        header.streams = false;
        header.memory = cells.bytes().len() as u64;
        let rows = rows::from_reader(Cursor::new(Cells(cells)));
        Bands::of(&header).pick(Decoder { header, rows }, address.channel, limit)
    }
}

fn grid(text: &str, is_csv: bool, said: Said, limit: Limit) -> Result<Parsed> {
    let text = unstyled(text);
    let content = Passage::whole(&text).without_preamble();
    foreign::expect_no_markup(content)?;
    let cut = content.sample().into_iter().filter(|line| line.text.contains([',', ';', '\t', ' ']));
    limit.probe(FIELD_GROWTH * cut.map(|line| line.text.len() as u64).sum::<u64>())?;
    let dialect = Dialect::of(content, is_csv)
        .or_else(|| Dialect::of_column(content, is_csv))
        .or_else(|| Dialect::of(content.trim_titles().body, is_csv));
    if let Some(dialect) = dialect {
        return table::parse(&dialect, content, said, limit);
    }

    // A web page has no-break spaces where its author typed spaces.
    let spaced = text.contains('\u{a0}').then(|| text.replace('\u{a0}', " "));
    let whole = Passage::whole(spaced.as_deref().unwrap_or(&text));
    let trimmed = whole.trim_titles();
    foreign::expect_no_words(whole.without_preamble(), is_csv)?;
    foreign::expect_no_words(trimmed.body, is_csv)?;
    let mut parsed = characters::parse(trimmed.body, said, limit)?;
    parsed.header.warnings.splice(..0, trimmed.warnings(false));
    Ok(parsed)
}

/// The shape that a text grid is read in, unless it is refused.
pub fn shape_of(text: &str, is_csv: bool) -> Option<Vec<usize>> {
    grid(text, is_csv, Said::default(), Limit(u64::MAX)).ok().map(|parsed| parsed.header.shape)
}

/// A Moving AI map, with 1 for the tiles that can be walked on.
fn map(text: &str) -> Result<Parsed> {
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
