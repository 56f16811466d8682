//! Reading a column-major grid in row-major order.
//!
//! A *line* is the pixels that differ only in their layer, and such a file has one line after another.
//! A small grid is transposed in memory. A large one goes through a temporary file of *tiles*: some
//! whole lines each, stored layer by layer. A band of layers then takes one read from each tile.
//!
//! ```text
//! file   a1 a2 a3 b1 b2 b3   c1 c2 c3 d1 d2 d3
//! tiles  a1 b1 a2 b2 a3 b3   c1 d1 c2 d2 c3 d3
//! bands  a1 b1 c1 d1   a2 b2 c2 d2   a3 b3 c3 d3
//! ```

use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};

use super::decoder::Decoder;
use super::reorder::{Walk, rearranged};
use super::rows::{self, Rows};
use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::{SharedFile, no_copy};
use crate::raster::{Header, Order, Result};

/// The most bytes that are transposed in memory.
const MOST_HELD: u64 = 256 << 20;
/// The most bytes in a tile or a band, unless one line or layer has more.
const MOST_AT_ONCE: u64 = 8 << 20;

/// Whether a column-major grid is transposed in memory.
pub fn is_held(header: &Header, limit: Limit) -> bool {
    (header.pixels() * header.pixel_bytes()) as u64 <= MOST_HELD.min(limit.0 / 4)
}

/// The same grid with its pixels in row-major order.
pub fn row_major(mut decoder: Decoder, limit: Limit) -> Decoder {
    let (planes, rows, cols) = match (decoder.header.order, &decoder.header.shape[..]) {
        (Order::ColumnMajor, &[rows, cols]) => (1, rows, cols),
        (Order::ColumnMajor, &[planes, rows, cols]) => (planes, rows, cols),
        _ => return decoder,
    };
    decoder.header.order = Order::RowMajor;
    if let Some(file) = room_for(&decoder.header, limit) {
        return through_tiles(decoder, file, limit);
    }
    let steps = [1, planes as isize, (planes * rows) as isize];
    rearranged(decoder, Walk { rows, cols, steps, origin: 0 }, limit)
}

/// All the pixels of a column-major grid in row-major order, to be read from any place.
pub fn stored(decoder: Decoder, limit: Limit) -> Result<SharedFile> {
    let Decoder { header, mut rows } = row_major(decoder, limit);
    let total = header.pixels() * header.pixel_bytes();
    let Some(mut file) = room_for(&header, limit) else {
        limit.allow(header.memory + total as u64)?;
        let mut pixels = limit.zeroed(total)?;
        if total > 0 {
            rows(&mut pixels)?;
        }
        return Ok(SharedFile::from_bytes(pixels));
    };
    let (layer, mut pixels) = (total / header.shape[0], Vec::new());
    let step = at_once(layer, limit) * layer;
    for first in (0..total).step_by(step) {
        limit.resize(&mut pixels, step.min(total - first))?;
        rows(&mut pixels)?;
        file.write_all(&pixels).map_err(no_copy)?;
    }
    Ok(SharedFile::new(file, total as u64))
}

/// A temporary file if the grid needs one. Without a temporary folder, memory may still do.
fn room_for(header: &Header, limit: Limit) -> Option<File> {
    (!is_held(header, limit)).then(tempfile::tempfile)?.ok()
}

/// How many lines or layers of this many bytes are taken together.
fn at_once(bytes: usize, limit: Limit) -> usize {
    (MOST_AT_ONCE.min(limit.0 / 16) as usize / bytes).max(1)
}

struct Tiles {
    file: File,
    limit: Limit,
    /// The bytes of a pixel.
    pixel: usize,
    layers: usize,
    lines: usize,
    /// The lines in each tile but the last.
    width: usize,
}

fn through_tiles(Decoder { mut header, rows }: Decoder, file: File, limit: Limit) -> Decoder {
    let (pixel, layers, lines) = (header.pixel_bytes(), header.shape[0], header.layer_pixels());
    let (width, depth) = (at_once(layers * pixel, limit), at_once(lines * pixel, limit));
    header.memory += (2 * pixel * (width * layers).max(depth * lines)) as u64;
    let (mut tiles, mut unread) = (Tiles { file, limit, pixel, layers, lines, width }, Some(rows));
    let shape = header.shape.clone();
    let rows = rows::chain(move |index| {
        unread.take().map_or(Ok(()), |rows| tiles.write(rows))?;
        let band = tiles.read(index * depth, depth.min(layers - index * depth))?;
        let bytes = band.len();
        let &[_, rows, cols] = &shape[..] else {
            return Ok((rows::from_reader(Cursor::new(band)), bytes));
        };
        // Each plane of the band is still column-major.
        let walk = Walk { rows, cols, steps: [lines as isize, 1, rows as isize], origin: 0 };
        Ok((walk.over(band, pixel), bytes))
    });
    Decoder { header, rows }
}

impl Tiles {
    fn write(&mut self, mut source: Rows) -> Result<()> {
        let (mut lines, mut tile) = (Vec::new(), Vec::new());
        for first in (0..self.lines).step_by(self.width) {
            let cols = self.width.min(self.lines - first);
            self.limit.resize(&mut lines, cols * self.layers * self.pixel)?;
            self.limit.resize(&mut tile, lines.len())?;
            source(&mut lines)?;
            let steps = [0, 1, self.layers as isize];
            let walk = Walk { rows: self.layers, cols, steps, origin: 0 };
            walk.gather(self.pixel, &lines, 0, &mut tile);
            self.file.write_all(&tile).map_err(no_copy)?;
        }
        Ok(())
    }

    /// So many layers from `first` on, each with its pixels in the order of the lines.
    fn read(&mut self, first: usize, layers: usize) -> Result<Vec<u8>> {
        let (layer, mut piece) = (self.lines * self.pixel, Vec::new());
        let mut band = self.limit.zeroed(layers * layer)?;
        for start in (0..layer).step_by(self.width * self.pixel) {
            let len = (self.width * self.pixel).min(layer - start);
            self.limit.resize(&mut piece, layers * len)?;
            self.file.seek(SeekFrom::Start((start * self.layers + first * len) as u64))?;
            self.file.read_exact(&mut piece)?;
            for (to, from) in band.chunks_exact_mut(layer).zip(piece.chunks_exact(len)) {
                to[start..][..len].copy_from_slice(from);
            }
        }
        Ok(band)
    }
}
