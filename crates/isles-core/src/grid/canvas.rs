//! The caller's output buffer, which may not be in the order of the scan.

use std::ops::Range;

use crate::Result;
use crate::grid::layout::{BitLayout, Frame, Pixel};
use crate::memory::allocation::filled;
use crate::work::interrupt::Pace;

/// The rows that are painted together when they must be written across the buffer's order, so that
/// each write fills a cache line.
const BAND: usize = 32;

/// A buffer of this size would not stay in a core's share of the cache.
const LEAST_BYPASSED_BYTES: usize = 12 << 20;

/// The fastest way to write a canvas.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stores {
    /// As any memory is written.
    Cached,
    /// Past the cache, which spares reading what is about to be overwritten.
    Bypassing,
    /// Only where there are regions, as it holds zeros.
    Sparing,
}

/// A buffer to paint into. It must hold every pixel that its strides lead to.
pub struct Canvas<'a, T> {
    pixels: &'a mut [T],
    strides: [usize; 3],
    stores: Stores,
}

impl<'a, T: Copy + Default> Canvas<'a, T> {
    /// A dense grid of this shape.
    #[inline]
    pub fn new(pixels: &'a mut [T], [planes, rows, cols]: Pixel, column_major: bool) -> Self {
        let strides = if column_major {
            [1, planes, planes.saturating_mul(rows)]
        } else {
            [rows.saturating_mul(cols), cols, 1]
        };
        let is_large = size_of_val(pixels) >= LEAST_BYPASSED_BYTES;
        Self { pixels, strides, stores: if is_large { Stores::Bypassing } else { Stores::Cached } }
    }

    /// The same buffer, which is known to hold nothing but zeros.
    #[must_use]
    #[inline]
    pub fn of_zeros(self) -> Self {
        Self { stores: Stores::Sparing, ..self }
    }

    /// How to write the rows that [`Self::fill`] hands out.
    #[inline]
    pub(crate) fn stores(&self) -> Stores {
        if self.strides[2] == 1 { self.stores } else { Stores::Cached }
    }

    /// The same buffer from the pixel at `origin` on.
    pub fn starting_at(self, origin: Pixel) -> Self {
        let first = self.index(origin);
        Self { pixels: &mut self.pixels[first..], ..self }
    }

    /// The same buffer with its axes in the frame's scan order.
    #[inline]
    pub(crate) fn turned(self, frame: &Frame) -> Self {
        Self { strides: frame.turn(self.strides), ..self }
    }

    /// Whether whole layers lie one after another, so that threads can share them out.
    #[inline]
    pub(crate) fn is_layered(&self, layout: &BitLayout) -> bool {
        self.strides[2] == 1 && self.strides[layout.layer_axis()] == layout.layer_pixels()
    }

    /// Takes the first pixels of a layered canvas away as a canvas of their own.
    #[inline]
    pub(crate) fn split_off(&mut self, pixels: usize) -> Self {
        let (first, rest) = std::mem::take(&mut self.pixels).split_at_mut(pixels);
        self.pixels = rest;
        Self { pixels: first, ..*self }
    }

    /// The buffer from a pixel on, and the step to the next pixel in its row.
    #[inline]
    pub(crate) fn row(&mut self, first: Pixel) -> (&mut [T], usize) {
        let at = self.index(first);
        (&mut self.pixels[at..], self.strides[2])
    }

    #[inline]
    fn index(&self, pixel: Pixel) -> usize {
        (0..3).map(|axis| pixel[axis] * self.strides[axis]).sum()
    }

    /// Has `paint` fill the rows of a part, given the position of the first pixel. It gets one row,
    /// or several of one plane that have up to `most_pixels` together. The part's `layers` are
    /// counted from where the canvas begins, and lie at `position` in its bits.
    #[inline(always)]
    pub(crate) fn fill(
        &mut self,
        layout: &BitLayout,
        layers: Range<usize>,
        mut position: usize,
        most_pixels: usize,
        mut paint: impl FnMut(usize, &mut [T]),
    ) -> Result<()> {
        let (cols, row_bits) = (layout.cols(), layout.row_bits());
        let mut pace = Pace::default();
        if self.strides[2] == 1 {
            let (planes, rows) = layout.span(layers);
            let together = if self.strides[1] != cols {
                1
            } else if rows.len() * cols <= most_pixels {
                rows.len()
            } else {
                most_pixels / cols
            };
            for plane in planes {
                let (mut at, mut left) = (self.index([plane, rows.start, 0]), rows.len());
                while left > 0 {
                    let count = left.min(together.max(1));
                    paint(position, &mut self.pixels[at..][..count * cols]);
                    pace.advance(count * cols);
                    (position, at) = (position + count * row_bits, at + count * self.strides[1]);
                    left -= count;
                }
                position += layout.plane_gap();
            }
            return Ok(());
        }
        let (layer_stride, layer_bits) = (self.strides[layout.layer_axis()], layout.layer_bits());
        let mut spare = filled(T::default(), BAND.min(layers.len()) * cols)?;
        for first in layers.clone().step_by(BAND) {
            let band = &mut spare[..BAND.min(layers.end - first) * cols];
            for row in 0..layout.layer_pixels() / cols {
                for (nth, out) in band.chunks_exact_mut(cols).enumerate() {
                    paint(position + nth * layer_bits + row * row_bits, out);
                }
                let out = &mut self.pixels[first * layer_stride + row * self.strides[1]..];
                scatter(band, cols, out, [layer_stride, self.strides[2]]);
                pace.advance(band.len());
            }
            position += BAND * layer_bits;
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
