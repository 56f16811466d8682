//! A grid as it lies under another's pixels, by the nearest neighbour of each.

use super::decoder::Decoder;
use super::rows::Rows;
use crate::raster::geometry::Sampling;
use crate::raster::memory::Limit;
use crate::raster::{Header, Result, Transparency};

/// The pixels of a row-major grid at the centres of those of `first`. Outside it there is no data.
///
/// It holds one row if its rows are needed in their order, and else the whole grid.
pub fn sampled(second: Decoder, first: &Header, limit: Limit) -> Result<Decoder> {
    let Decoder { mut header, rows } = second;
    let (sampling, stored) = (Sampling::of(&header, first)?, header.pixel_bytes());
    let [_, [cols, ..]] = sampling.sides;
    let held = stored * if sampling.follows_rows() { cols } else { header.pixels() };
    let mut outside = Vec::new();
    match &header.transparency {
        Transparency::None => (header.transparency, header.is_masked) = (Transparency::Alpha, true),
        Transparency::Key(key) if header.sample.size() == 1 => {
            outside.extend(key.iter().map(|&it| it as u8))
        }
        Transparency::Key(key) => outside.extend(key.iter().flat_map(|it| it.to_ne_bytes())),
        Transparency::Alpha => {}
    }
    outside.resize(header.pixel_bytes(), 0);
    header.shape.clone_from(&first.shape);
    header.take_place_of(first);
    header.streams &= sampling.follows_rows();
    header.memory = header.memory.saturating_add(held as u64);
    limit.allow(header.memory)?;
    let mut sampler =
        Sampler { sampling, rows, stored, outside, held: limit.zeroed(held)?, read: 0, done: 0 };
    Ok(Decoder {
        header,
        rows: Box::new(move |out| {
            out.chunks_mut(sampler.row_bytes()).try_for_each(|row| sampler.next_row(row))
        }),
    })
}

struct Sampler {
    sampling: Sampling,
    rows: Rows,
    /// The bytes of a pixel as it is decoded, and a pixel without data as it is delivered.
    stored: usize,
    outside: Vec<u8>,
    /// One row or the whole grid, and how often that has been filled.
    held: Vec<u8>,
    read: usize,
    /// The rows that have been delivered.
    done: usize,
}

impl Sampler {
    fn row_bytes(&self) -> usize {
        (self.sampling.sides[0][0] * self.outside.len()).max(1)
    }

    fn next_row(&mut self, out: &mut [u8]) -> Result<()> {
        let ([[_, first_rows, _], [cols, rows, _]], sampling) =
            (self.sampling.sides, &self.sampling);
        let (row, plane) = (self.done % first_rows, self.done / first_rows);
        self.done += 1;
        let follows_rows = sampling.follows_rows();
        let line = |col| {
            let pixel = [col, row, plane];
            Some(sampling.index(2, pixel)? * rows + sampling.index(1, pixel)?)
        };
        let own_line = line(0);
        let needed = if follows_rows { own_line.map_or(0, |line| line + 1) } else { 1 };
        while self.read < needed && !self.held.is_empty() {
            (self.rows)(&mut self.held)?;
            self.read += 1;
        }
        for (col, target) in out.chunks_exact_mut(self.outside.len()).enumerate() {
            let line = if follows_rows { own_line.and(Some(0)) } else { line(col) };
            let Some((line, col)) = line.zip(sampling.index(0, [col, row, plane])) else {
                target.copy_from_slice(&self.outside);
                continue;
            };
            let (samples, alpha) = target.split_at_mut(self.stored);
            samples.copy_from_slice(&self.held[(line * cols + col) * self.stored..][..self.stored]);
            // Bytes of 1 are neither 0 nor NaN in any type.
            alpha.fill(1);
        }
        Ok(())
    }
}
