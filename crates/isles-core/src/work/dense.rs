//! Work on dense row-major buffers: sharing one among threads, and compiling a plain loop for the
//! processor.

use crate::Result;
use crate::grid::neighbourhood::Neighbourhood;
use crate::isa::{SimdLevel, dispatch};
use crate::labelling::paint::Ink;
use crate::work::plan::Plan;

/// A pixel of a dense buffer costs about this many times as much as one that is only labelled.
const EFFORT: usize = 8;
/// In narrower strips, threads would write to the same cache lines too often.
const NARROWEST: usize = 128;

impl SimdLevel {
    /// Runs `kernel` with these instructions enabled. Only inlined code benefits.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        dispatch!(self, _isa => kernel())
    }
}

impl Neighbourhood {
    /// The step to each neighbour, in row-major order.
    pub fn steps(self) -> impl Iterator<Item = [isize; 3]> {
        (0..27).map(|at| [at / 9 - 1, at / 3 % 3 - 1, at % 3 - 1]).filter(move |&to| self.has(to))
    }
}

/// A label's bits.
#[inline(always)]
pub fn widen<T: Ink>(label: T) -> u64 {
    match size_of::<T>() {
        1 => bytemuck::cast::<T, u8>(label).into(),
        2 => bytemuck::cast::<T, u16>(label).into(),
        4 => bytemuck::cast::<T, u32>(label).into(),
        _ => bytemuck::cast(label),
    }
}

/// Some columns of a buffer of rows.
pub struct Strip<'a, T> {
    /// The first column.
    pub first: usize,
    /// The number of columns.
    pub width: usize,
    /// Each row's share, or else the whole buffer as one piece.
    pieces: Vec<&'a mut [T]>,
}

impl<'a, T> Strip<'a, T> {
    /// All the columns of rows of `width`.
    pub fn whole(pixels: &'a mut [T], width: usize) -> Self {
        Self { first: 0, width, pieces: vec![pixels] }
    }

    /// The strip's share of a row.
    #[inline(always)]
    pub fn row(&mut self, row: usize) -> &mut [T] {
        match self.pieces.len() {
            1 => &mut self.pieces[0][row * self.width..][..self.width],
            _ => self.pieces[row],
        }
    }
}

impl Plan {
    /// The number of threads that a dense buffer of this many pixels is worth.
    fn shares(&self, pixels: usize) -> usize {
        (pixels / (self.pixels_per_thread / EFFORT).max(1)).clamp(1, self.workers())
    }

    /// How many of `pixels` to give each thread, in whole rows of `width`, which is not 0.
    pub fn band(&self, pixels: usize, width: usize) -> usize {
        (pixels / width).div_ceil(self.shares(pixels)).max(1) * width
    }

    /// Does `work` on bands of whole rows, given the index of each band's first pixel.
    pub fn for_bands<T: Send>(
        &self,
        pixels: &mut [T],
        width: usize,
        work: impl Fn(usize, &mut [T]) -> Result<()> + Sync,
    ) -> Result<()> {
        let band = self.band(pixels.len(), width);
        self.map(pixels.chunks_mut(band).enumerate(), |(nth, pixels)| work(nth * band, pixels))?;
        Ok(())
    }

    /// Cuts rows of `width`, which is not 0, into a strip for each thread.
    pub fn strips<'a, T>(&self, pixels: &'a mut [T], width: usize) -> Result<Vec<Strip<'a, T>>> {
        let count = self.shares(pixels.len()).min(width / NARROWEST);
        if count < 2 {
            return Ok(vec![Strip::whole(pixels, width)]);
        }
        let each = width.div_ceil(count).next_multiple_of(64);
        let strip = |first| Strip { first, width: each.min(width - first), pieces: Vec::new() };
        let mut strips: Vec<_> = (0..width).step_by(each).map(strip).collect();
        for strip in &mut strips {
            crate::reserve(&mut strip.pieces, pixels.len() / width)?;
        }
        for row in pixels.chunks_mut(width) {
            for (strip, piece) in strips.iter_mut().zip(row.chunks_mut(each)) {
                strip.pieces.push(piece);
            }
        }
        Ok(strips)
    }
}
