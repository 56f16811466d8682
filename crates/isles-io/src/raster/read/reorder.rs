//! Turning, mirroring and transposing a grid, for which all of it is held in memory.

use super::decoder::Decoder;
use crate::raster::Order;
use crate::raster::memory::Limit;

/// Rows are gathered this many cells at a time, so that neighbours share cache lines.
const BLOCK: usize = 64;

/// Where the cells of the new grid lie in the old one, counted in cells.
struct Walk {
    rows: usize,
    cols: usize,
    /// The steps to the next plane, row and column.
    steps: [isize; 3],
    origin: isize,
}

/// The same grid with its cells in row-major order.
pub fn row_major(mut decoder: Decoder, limit: Limit) -> Decoder {
    let (planes, rows, cols) = match (decoder.header.order, &decoder.header.shape[..]) {
        (Order::ColumnMajor, &[rows, cols]) => (1, rows, cols),
        (Order::ColumnMajor, &[planes, rows, cols]) => (planes, rows, cols),
        _ => return decoder,
    };
    decoder.header.order = Order::RowMajor;
    let walk =
        Walk { rows, cols, steps: [1, planes as isize, (planes * rows) as isize], origin: 0 };
    rearranged(decoder, walk, limit)
}

/// The picture as it is meant to be seen, by its TIFF or Exif orientation from 1 to 8.
pub fn upright(mut decoder: Decoder, orientation: u64, limit: Limit) -> Decoder {
    let (2..=8, &[height, width]) = (orientation, &decoder.header.shape[..]) else {
        return decoder;
    };
    let (mut down, mut right, mut origin) = (width as isize, 1, 0);
    if matches!(orientation, 2 | 3 | 7 | 8) {
        (origin, right) = (width as isize - 1, -1);
    }
    if matches!(orientation, 3 | 4 | 6 | 7) {
        (origin, down) = (origin + down * (height as isize - 1), -down);
    }
    let (rows, cols, steps) = match orientation {
        ..=4 => (height, width, [0, down, right]),
        _ => (width, height, [0, right, down]),
    };
    decoder.header.shape = vec![rows, cols];
    decoder.header.is_turned = true;
    if orientation > 4 {
        decoder.header.geometry.transpose();
    }
    let walk = Walk { rows, cols, steps, origin };
    rearranged(decoder, walk, limit)
}

fn rearranged(Decoder { mut header, rows }: Decoder, walk: Walk, limit: Limit) -> Decoder {
    let cell = header.cell_bytes();
    let total = header.cells() * cell;
    header.streams = false;
    header.memory += total as u64;
    let (mut unread, mut stored, mut next_row) = (Some(rows), Vec::new(), 0);
    let rows = Box::new(move |out: &mut [u8]| {
        if let Some(mut rows) = unread.take() {
            stored = limit.zeroed(total)?;
            rows(&mut stored)?;
        }
        // A constant size turns each copy into a single move.
        match cell {
            1 => walk.gather(1, &stored, next_row, out),
            2 => walk.gather(2, &stored, next_row, out),
            3 => walk.gather(3, &stored, next_row, out),
            4 => walk.gather(4, &stored, next_row, out),
            8 => walk.gather(8, &stored, next_row, out),
            _ => walk.gather(cell, &stored, next_row, out),
        }
        next_row += out.len() / (cell * walk.cols);
        Ok(())
    });
    Decoder { header, rows }
}

impl Walk {
    #[inline(always)]
    fn gather(&self, cell: usize, stored: &[u8], first_row: usize, out: &mut [u8]) {
        let [to_plane, to_row, to_col] = self.steps;
        for first_col in (0..self.cols).step_by(BLOCK) {
            for (index, line) in (first_row..).zip(out.chunks_exact_mut(self.cols * cell)) {
                let (plane, row) = ((index / self.rows) as isize, (index % self.rows) as isize);
                let mut at = self.origin + plane * to_plane + row * to_row;
                at += first_col as isize * to_col;
                for target in line[first_col * cell..].chunks_exact_mut(cell).take(BLOCK) {
                    target.copy_from_slice(&stored[at as usize * cell..][..cell]);
                    at += to_col;
                }
            }
        }
    }
}
