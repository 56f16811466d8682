//! Turning, mirroring and transposing a grid, for which all of it is held in memory.

use super::decoder::Decoder;
use super::rows::{self, Rows};
use crate::raster::memory::Limit;
use crate::raster::{Error, Turn};

/// Rows are gathered this many pixels at a time, so that neighbours share cache lines.
const BLOCK: usize = 64;

/// Where the pixels of the new grid lie in the old one, counted in pixels.
pub struct Walk {
    pub rows: usize,
    pub cols: usize,
    /// The steps to the next plane, row and column.
    pub steps: [isize; 3],
    pub origin: isize,
}

/// The picture as it is meant to be seen, by its TIFF or Exif orientation from 1 to 8.
pub fn upright(mut decoder: Decoder, orientation: u8, limit: Limit) -> Decoder {
    let header = &mut decoder.header;
    if !(2..=8).contains(&orientation) || header.shape.len() != 2 {
        return decoder;
    }
    (header.orientation, header.is_turned) = (orientation, true);
    if orientation > 4 {
        header.geometry.transpose();
    }
    turned(decoder, &Turn::of_orientation(orientation), limit)
}

/// The pixels of a row-major grid in the order that `turn` gives them. Its geometry is left alone.
pub fn turned(mut decoder: Decoder, turn: &Turn, limit: Limit) -> Decoder {
    let old = &decoder.header.shape;
    let (mut steps, mut origin) = ([0; 3], 0);
    for (to, &from) in turn.axes.iter().enumerate() {
        let mut step = old[from + 1..].iter().product::<usize>() as isize;
        if turn.flipped[to] {
            origin += step * (old[from] as isize - 1);
            step = -step;
        }
        steps[3 - old.len() + to] = step;
    }
    let shape = turn.shape(old);
    let walk = Walk { rows: shape[shape.len() - 2], cols: shape[shape.len() - 1], steps, origin };
    decoder.header.shape = shape;
    rearranged(decoder, walk, limit)
}

/// The grid that `walk` makes of another.
pub fn rearranged(Decoder { mut header, rows }: Decoder, walk: Walk, limit: Limit) -> Decoder {
    let pixel = header.pixel_bytes();
    let total = header.pixels() * pixel;
    header.streams = false;
    header.memory += total as u64;
    let mut unread = Some((rows, walk));
    let rows = rows::chain(move |_| {
        let (mut rows, walk) = unread.take().ok_or(Error::Cut)?;
        let mut stored = limit.zeroed(total)?;
        rows(&mut stored)?;
        Ok((walk.over(stored, pixel), total))
    });
    Decoder { header, rows }
}

impl Walk {
    /// The rows that this walk makes of pixels of so many bytes.
    pub fn over(self, stored: Vec<u8>, pixel: usize) -> Rows {
        let mut next_row = 0;
        Box::new(move |out| {
            self.gather(pixel, &stored, next_row, out);
            next_row += out.len() / (pixel * self.cols);
            Ok(())
        })
    }

    /// Fills `out` with whole rows, from `first_row` on.
    pub fn gather(&self, pixel: usize, stored: &[u8], first_row: usize, out: &mut [u8]) {
        // A constant size turns each copy into a single move.
        match pixel {
            1 => self.copy(1, stored, first_row, out),
            2 => self.copy(2, stored, first_row, out),
            3 => self.copy(3, stored, first_row, out),
            4 => self.copy(4, stored, first_row, out),
            8 => self.copy(8, stored, first_row, out),
            _ => self.copy(pixel, stored, first_row, out),
        }
    }

    #[inline(always)]
    fn copy(&self, pixel: usize, stored: &[u8], first_row: usize, out: &mut [u8]) {
        let [to_plane, to_row, to_col] = self.steps;
        for first_col in (0..self.cols).step_by(BLOCK) {
            for (index, line) in (first_row..).zip(out.chunks_exact_mut(self.cols * pixel)) {
                let (plane, row) = ((index / self.rows) as isize, (index % self.rows) as isize);
                let mut at = self.origin + plane * to_plane + row * to_row;
                at += first_col as isize * to_col;
                for target in line[first_col * pixel..].chunks_exact_mut(pixel).take(BLOCK) {
                    target.copy_from_slice(&stored[at as usize * pixel..][..pixel]);
                    at += to_col;
                }
            }
        }
    }
}
