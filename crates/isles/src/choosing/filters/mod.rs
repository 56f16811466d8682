//! The filters that come before a threshold.
//!
//! A picture passes through them a row at a time, so that the work stays in the cache and only the
//! result is as large as the picture. In a volume, a *row* is the rows of one number in all planes.
//! Each thread takes a band of rows, and also reads those within reach of it.
//!
//! A pixel that is not finite is a *gap*: it takes no part in a filter, and keeps its value.

mod gaussian;
mod top_hat;

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::Pod;
use isles_core::{Pace, Pixel, Plan, Result, collected, filled, reserve, zeros};

use crate::Sample;
use crate::shape::Shape;
use gaussian::Gaussian;
use top_hat::TopHat;
pub(super) use top_hat::for_extremes;

/// A type in which pixels are filtered: `u8`, `u16`, `f32` or `f64`. Only floats are smoothed.
pub(super) trait Depth:
    Sample + Pod + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
}

impl Depth for u8 {}
impl Depth for u16 {}
impl Depth for f32 {}
impl Depth for f64 {}

/// Writes the pixels from an index on, which lie along the last axis that is longer than 1.
pub(super) type Reader<'a, T> = dyn Fn(usize, &mut [T]) + Sync + 'a;

/// Writes the row of a number. Rows are asked for in ascending order.
type Source<'a, T> = dyn FnMut(usize, &mut [T]) + 'a;

#[derive(Clone, Copy)]
pub(super) struct Filters {
    /// The Gaussian's, or 0.
    pub sigma: f64,
    /// The top-hat's box.
    pub width: Option<u64>,
    /// Whether the top-hat subtracts the closing, and not the opening. Integers then have their
    /// greatest value added, so that they stay in their type.
    pub dark: bool,
    pub has_gaps: bool,
}

impl Filters {
    /// The farthest that a pixel which bears on another lies from it, along an axis.
    pub fn reach(self) -> usize {
        gaussian::reach(self.sigma).saturating_add(self.width.unwrap_or(0) as usize)
    }

    /// The filtered picture, which is not empty, in row-major order.
    pub fn apply<T: Depth>(
        self,
        plan: &Plan,
        shape: Shape,
        read: &Reader<'_, T>,
    ) -> Result<Vec<T>> {
        let mut sides = shape.sides;
        sides.sort_by_key(|&side| side > 1);
        let [planes, rows, cols] = sides;
        let mut pixels = zeros(planes * rows * cols)?;
        let height = (plan.band(pixels.len(), planes * cols) / (planes * cols))
            .max(self.reach().saturating_mul(2))
            .min(rows);
        // Each band has a piece of every plane.
        let mut bands = collected((0..rows.div_ceil(height)).map(|_| Vec::new()))?;
        for plane in pixels.chunks_mut(rows * cols) {
            for (band, piece) in bands.iter_mut().zip(plane.chunks_mut(height * cols)) {
                reserve(band, 1)?;
                band.push(piece);
            }
        }
        plan.map(bands.into_iter().enumerate(), |(nth, mut band)| {
            self.apply_to_band(plan, sides, read, nth * height, &mut band)
        })?;
        Ok(pixels)
    }

    fn apply_to_band<T: Depth>(
        self,
        plan: &Plan,
        sides: Pixel,
        read: &Reader<'_, T>,
        top: usize,
        band: &mut [&mut [T]],
    ) -> Result<()> {
        let ([planes, rows, cols], mut pace) = (sides, Pace::default());
        let mut source: Box<Source<'_, T>> = Box::new(move |row, out| {
            for (plane, line) in out.chunks_mut(cols).enumerate() {
                read((plane * rows + row) * cols, line);
            }
            pace.advance(out.len());
        });
        if self.sigma > 0.0 && T::default().to_integer().is_none() {
            let mut gaussian = Gaussian::new(plan.level, sides, self)?;
            source = Box::new(move |row, out| gaussian.write(row, out, &mut *source));
        }
        if let Some(width) = self.width {
            let mut top_hat = TopHat::new(plan.level, sides, width, self)?;
            source = Box::new(move |row, out| top_hat.write(row, out, &mut *source));
        }
        if let [picture] = band {
            (top..).zip(picture.chunks_mut(cols)).for_each(|(row, out)| source(row, out));
            return Ok(());
        }
        let mut lines = filled(T::default(), planes * cols)?;
        for nth in 0..band[0].len() / cols {
            source(top + nth, &mut lines);
            for (plane, line) in band.iter_mut().zip(lines.chunks(cols)) {
                plane[nth * cols..][..cols].copy_from_slice(line);
            }
        }
        Ok(())
    }
}

/// Room for the last few rows, which take turns in its slots.
struct Ring<T> {
    pixels: Vec<T>,
    first: usize,
    pitch: usize,
    len: usize,
    slots: usize,
}

impl<T: Depth> Ring<T> {
    fn new(value: T, slots: usize, len: usize) -> Result<Self> {
        // Long rows begin on a cache line, and an odd number of lines apart, or else the rows of a
        // picture that is 4096 wide would all compete for one set of the cache.
        let line = 64 / size_of::<T>();
        let pitch = if len < 8 * line { len } else { (len.div_ceil(line) | 1) * line };
        let pixels = filled(value, slots * pitch + line)?;
        Ok(Self { first: pixels.as_ptr().align_offset(64) % line, pixels, pitch, len, slots })
    }

    fn start(&self, row: usize) -> usize {
        self.first + row % self.slots * self.pitch
    }

    fn row(&self, row: usize) -> &[T] {
        &self.pixels[self.start(row)..][..self.len]
    }

    fn row_mut(&mut self, row: usize) -> &mut [T] {
        let start = self.start(row);
        &mut self.pixels[start..][..self.len]
    }
}

#[inline(always)]
fn is_gap<T: Depth>(pixel: T) -> bool {
    !((T::LEAST < pixel) & (pixel < T::GREATEST))
}
