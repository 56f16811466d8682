//! The distance map of one region, or of a few, in a box of its own.
//!
//! The box has a margin of one pixel, even beyond the grid's edge. So every pixel of a region has all
//! its neighbours, each a fixed number of pixels away, and the kernels are flat loops.

use std::ops::Range;

use isles_core::{Pace, Pixel, Plan, zeros};

use super::neighbours::Neighbours;
use super::shallow::{distances, is_shallow};
use crate::measures::run_index::Span;
use crate::shape::Shape;
use crate::{Grid, Result};

/// The pixels that are looked at together.
pub(super) const LANES: usize = 16;

/// The box round some runs.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    start: Pixel,
    stop: Pixel,
}

impl Bounds {
    /// There must be a run.
    pub fn of<'a>(spans: impl Iterator<Item = &'a Span>) -> Self {
        let (mut start, mut stop) = ([u32::MAX; 3], [0; 3]);
        for &Span { plane, row, start: first, stop: end } in spans {
            start = [start[0].min(plane), start[1].min(row), start[2].min(first)];
            stop = [stop[0].max(plane + 1), stop[1].max(row + 1), stop[2].max(end)];
        }
        Self { start: start.map(|at| at as usize), stop: stop.map(|at| at as usize) }
    }

    pub fn sides(self) -> Pixel {
        [0, 1, 2].map(|axis| self.stop[axis].wrapping_sub(self.start[axis]))
    }

    pub fn pixels(self) -> usize {
        self.sides().iter().product()
    }

    /// The places in the box that an `inner` one has along an axis.
    pub fn part(self, inner: Self, axis: usize) -> Range<usize> {
        let first = inner.start[axis].wrapping_sub(self.start[axis]);
        first..first + inner.sides()[axis]
    }

    /// The index in the box of one of the grid's pixels.
    fn index(self, pixel: Pixel) -> usize {
        let [plane, row, col] = [0, 1, 2].map(|axis| pixel[axis].wrapping_sub(self.start[axis]));
        (plane * self.sides()[1] + row) * self.sides()[2] + col
    }

    /// The indices in the box of a run's pixels.
    pub fn indices(self, span: &Span) -> Range<usize> {
        let first = self.index([span.plane, span.row, span.start].map(|at| at as usize));
        first..first + span.len()
    }

    /// The box with its margin, whose start may wrap round below 0, and the part of it in the grid.
    fn padded(mut self, grid: Pixel) -> [Self; 2] {
        let mut within = self;
        for axis in (0..3).filter(|&axis| grid[axis] > 1) {
            within.start[axis] = self.start[axis].saturating_sub(1);
            within.stop[axis] = grid[axis].min(self.stop[axis] + 1);
            self.start[axis] = self.start[axis].wrapping_sub(1);
            self.stop[axis] += 1;
        }
        [self, within]
    }
}

/// A distance map, which is 0 outside its regions.
pub(super) struct Terrain {
    pub heights: Vec<f32>,
    pub neighbours: Neighbours,
    /// The size of a pixel along each axis.
    pub sides: [f64; 3],
    /// Where the box lies in the `grid`.
    pub bounds: Bounds,
    pub grid: Shape,
}

impl Terrain {
    /// The map of some runs, which do not fill the grid.
    pub fn new<'a>(
        plan: &Plan,
        grid: Shape,
        sides: [f64; 3],
        spans: impl Iterator<Item = &'a Span> + Clone,
    ) -> Result<Self> {
        let [bounds, within] = Bounds::of(spans.clone()).padded(grid.sides);
        let neighbours =
            Neighbours::new(Shape { sides: bounds.sides(), ..grid }, plan.neighbourhood)?;
        let is_plain = sides[grid.first_axis()..].iter().all(|&side| side == 1.0);
        // On several threads, the engine's way is the quicker.
        if is_plain && plan.workers() == 1 && spans.clone().all(|it| is_shallow(it, grid.sides[2]))
        {
            let heights = distances(plan.level, grid.sides, [bounds, within], spans)?;
            return Ok(Self { heights, neighbours, sides, bounds, grid });
        }
        let (mut inside, mut heights) = (zeros(within.pixels())?, zeros(within.pixels())?);
        spans.clone().for_each(|span| inside[within.indices(span)].fill(true));
        let mask = Grid::new(&inside, &within.sides()[grid.first_axis()..])?.nonzero();
        isles_core::distance(plan, &mask.selection, sides, false, &mut heights)?;
        drop(inside);
        if within.pixels() < bounds.pixels() {
            let unpadded = std::mem::replace(&mut heights, zeros(bounds.pixels())?);
            for span in spans {
                heights[bounds.indices(span)].copy_from_slice(&unpadded[within.indices(span)]);
            }
        }
        Ok(Self { heights, neighbours, sides, bounds, grid })
    }

    pub fn height(&self, pixel: u32) -> f64 {
        self.heights[pixel as usize].into()
    }

    /// The height at a pixel of the grid.
    pub fn height_at(&self, pixel: Pixel) -> f32 {
        let Bounds { start, .. } = self.bounds;
        let is_inside =
            |axis: usize| pixel[axis].wrapping_sub(start[axis]) < self.bounds.sides()[axis];
        if (0..3).all(is_inside) { self.heights[self.bounds.index(pixel)] } else { 0.0 }
    }

    /// Where in the grid the pixel at an index lies.
    pub fn place(&self, pixel: u32) -> Pixel {
        let pixel = self.neighbours.shape.pixel_at(pixel as usize);
        [0, 1, 2].map(|axis| pixel[axis].wrapping_add(self.bounds.start[axis]))
    }

    /// The length of a vector of pixels.
    pub fn length(&self, pixels: [isize; 3]) -> f64 {
        (0..3).map(|axis| (pixels[axis] as f64 * self.sides[axis]).powi(2)).sum::<f64>().sqrt()
    }

    /// The index of each neighbour of a region's pixel.
    pub fn around(&self, pixel: u32) -> impl Iterator<Item = usize> {
        self.neighbours.offsets.iter().map(move |&step| (pixel as usize).wrapping_add_signed(step))
    }

    /// Gives `visit` the first pixel and the heights of each block that holds foreground.
    #[inline(always)]
    pub fn for_blocks(
        &self,
        pixels: Range<usize>,
        mut visit: impl FnMut(usize, [f32; LANES]) -> isles_core::Result<()>,
    ) -> isles_core::Result<()> {
        let mut pace = Pace::default();
        for first in pixels.step_by(LANES) {
            let heights = block(&self.heights, first, 0.0);
            if heights.iter().fold(0, |any, height| any | height.to_bits()) != 0 {
                visit(first, heights)?;
            }
            pace.advance(LANES * self.neighbours.offsets.len().max(1));
        }
        Ok(())
    }
}

/// The pixels from `first` on, with `outside` for those that do not exist.
#[inline(always)]
#[expect(clippy::manual_memcpy, reason = "a copy is split into uneven pieces")]
pub(super) fn block<T: Copy>(pixels: &[T], first: usize, outside: T) -> [T; LANES] {
    // The two ways meet in a reference. Were it an array, the compiler would break up its vectors.
    let mut spare;
    let from: &[T; LANES] = match pixels.get(first..).and_then(<[T]>::first_chunk) {
        Some(block) => block,
        None => {
            spare = [outside; LANES];
            copy_part(pixels, first, &mut spare);
            &spare
        }
    };
    let mut block = [outside; LANES];
    for lane in 0..LANES {
        block[lane] = from[lane];
    }
    block
}

#[cold]
#[inline(never)]
fn copy_part<T: Copy>(pixels: &[T], first: usize, block: &mut [T; LANES]) {
    for (lane, out) in block.iter_mut().enumerate() {
        *out = *pixels.get(first.wrapping_add(lane)).unwrap_or(out);
    }
}

/// Writes as much of a block as there is room for.
#[inline(always)]
pub(super) fn put<T: Copy>(block: [T; LANES], out: &mut [T]) {
    match out.first_chunk_mut::<LANES>() {
        Some(out) => (0..LANES).for_each(|lane| out[lane] = block[lane]),
        None => (0..LANES).for_each(|lane| {
            if let Some(out) = out.get_mut(lane) {
                *out = block[lane];
            }
        }),
    }
}

#[inline(always)]
pub(super) fn lanes_where(test: impl Fn(usize) -> bool) -> u32 {
    let mut lanes = 0;
    for lane in 0..LANES {
        lanes |= u32::from(test(lane)) << lane;
    }
    lanes
}

/// Lists the pixels of a block that have a bit in `lanes`.
#[inline(always)]
pub(super) fn list(first: usize, mut lanes: u32, pixels: &mut Vec<u32>) -> isles_core::Result<()> {
    while lanes != 0 {
        isles_core::reserve(pixels, 1)?;
        pixels.push(first as u32 + lanes.trailing_zeros());
        lanes &= lanes - 1;
    }
    Ok(())
}
