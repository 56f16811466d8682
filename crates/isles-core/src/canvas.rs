//! The caller's output buffer, which may not be in the order of the scan.

use std::ops::Range;

use crate::Result;
use crate::buffer::filled;
use crate::layout::{Cell, Frame, Layout};

/// The rows that are painted together when they must be written across the buffer's order, so that
/// each write fills a cache line.
const BAND: usize = 32;

/// A buffer to paint into. It must hold every cell that its strides lead to.
pub struct Canvas<'a, T> {
    cells: &'a mut [T],
    strides: [usize; 3],
}

impl<'a, T: Copy + Default> Canvas<'a, T> {
    /// A dense grid of this shape.
    #[inline]
    pub fn new(cells: &'a mut [T], [planes, rows, cols]: Cell, column_major: bool) -> Self {
        let strides = match column_major {
            true => [1, planes, planes.saturating_mul(rows)],
            false => [rows.saturating_mul(cols), cols, 1],
        };
        Self { cells, strides }
    }

    /// The same buffer from the cell at `origin` on.
    pub fn starting_at(self, origin: Cell) -> Self {
        let first = self.index(origin);
        Self {
            cells: &mut self.cells[first..],
            ..self
        }
    }

    /// The same buffer with its axes in the frame's scan order.
    #[inline]
    pub(crate) fn turned(self, frame: &Frame) -> Self {
        Self {
            strides: frame.turn(self.strides),
            ..self
        }
    }

    /// Whether whole layers lie one after another, so that threads can share them out.
    #[inline]
    pub(crate) fn is_layered(&self, layout: &Layout) -> bool {
        self.strides[2] == 1 && self.strides[layout.layer_axis()] == layout.layer_cells()
    }

    /// Takes the first cells of a layered canvas away as a canvas of their own.
    #[inline]
    pub(crate) fn split_off(&mut self, cells: usize) -> Self {
        let (first, rest) = std::mem::take(&mut self.cells).split_at_mut(cells);
        self.cells = rest;
        Self {
            cells: first,
            strides: self.strides,
        }
    }

    /// The buffer from a cell on, and the step to the next cell in its row.
    #[inline]
    pub(crate) fn row(&mut self, first: Cell) -> (&mut [T], usize) {
        let at = self.index(first);
        (&mut self.cells[at..], self.strides[2])
    }

    #[inline]
    fn index(&self, cell: Cell) -> usize {
        (0..3).map(|axis| cell[axis] * self.strides[axis]).sum()
    }

    /// Has `paint` fill each row of `layers`, given the row's first cell. The canvas begins at the
    /// layer `origin`.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        layout: &Layout,
        layers: Range<usize>,
        origin: usize,
        mut paint: impl FnMut(Cell, &mut [T]),
    ) -> Result<()> {
        let cols = layout.cols();
        let (layer_stride, row_stride, rows) = match layout.volume {
            true => (self.strides[0], self.strides[1], layout.shape[1]),
            false => (self.strides[1], 0, 1),
        };
        let direct = self.strides[2] == 1;
        let band = if direct {
            1
        } else {
            BAND.min(layers.len()).max(1)
        };
        let mut spare = filled(T::default(), if direct { 0 } else { band * cols })?;
        for first in layers.clone().step_by(band) {
            let depth = band.min(layers.end - first);
            for row in 0..rows {
                let out = &mut self.cells[(first - origin) * layer_stride + row * row_stride..];
                let target = if direct { &mut *out } else { &mut spare[..] };
                for nth in 0..depth {
                    let cell = if layout.volume {
                        [first + nth, row, 0]
                    } else {
                        [0, first + nth, 0]
                    };
                    paint(cell, &mut target[nth * cols..][..cols]);
                }
                if !direct {
                    scatter(
                        &spare[..depth * cols],
                        cols,
                        out,
                        [layer_stride, self.strides[2]],
                    );
                }
            }
        }
        Ok(())
    }
}

#[inline(never)]
fn scatter<T: Copy>(rows: &[T], cols: usize, out: &mut [T], [row_stride, col_stride]: [usize; 2]) {
    for col in 0..cols {
        for (nth, row) in rows.chunks_exact(cols).enumerate() {
            out[col * col_stride + nth * row_stride] = row[col];
        }
    }
}
