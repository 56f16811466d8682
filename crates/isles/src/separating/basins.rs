//! The peaks of a distance map, and the pixels that climb to each.

use std::ops::Range;

use isles_core::{Pace, Plan, Result, filled, reserve};

use super::neighbours::{NONE, Neighbours};

/// The pixels of a row that are looked at together.
pub(super) const LANES: usize = 16;

/// A distance map, which is 0 in the background.
pub(super) struct Terrain {
    pub heights: Vec<f32>,
    pub neighbours: Neighbours,
    /// The size of a pixel along each axis.
    pub sides: [f64; 3],
}

/// The pixels from `first` on, with `outside` for those that do not exist.
#[inline(always)]
pub(super) fn block<T: Copy>(pixels: &[T], first: usize, outside: T) -> [T; LANES] {
    match pixels.get(first..).and_then(<[T]>::first_chunk) {
        Some(&block) => block,
        None => {
            std::array::from_fn(|lane| *pixels.get(first.wrapping_add(lane)).unwrap_or(&outside))
        }
    }
}

/// The end of the chain of parents from a pixel, which is shortened on the way.
#[inline(always)]
pub(super) fn root(parents: &mut [u32], mut pixel: u32) -> u32 {
    loop {
        let parent = parents[pixel as usize];
        let next = parents[parent as usize];
        if next == parent {
            return parent;
        }
        parents[pixel as usize] = next;
        pixel = next;
    }
}

/// Does `visit` on each pixel of the foreground, and skips empty blocks at a glance.
#[inline(always)]
pub(super) fn for_foreground(
    parents: &mut [u32],
    backwards: bool,
    mut visit: impl FnMut(&mut [u32], usize),
) {
    let (blocks, mut pace) = (parents.len().div_ceil(LANES), Pace::default());
    for nth in 0..blocks {
        pace.advance(LANES);
        let first = LANES * if backwards { blocks - 1 - nth } else { nth };
        let own = block(parents, first, NONE);
        let mut lanes = lanes_where(|lane| own[lane] != NONE);
        while lanes != 0 {
            let lane = if backwards { lanes.ilog2() } else { lanes.trailing_zeros() };
            visit(parents, first + lane as usize);
            lanes ^= 1 << lane;
        }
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

/// A step to a neighbour, for the pixels of one row.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub offset: isize,
    cols: isize,
    /// The inverse of its length.
    steepness: f32,
}

impl Step {
    /// Whether it stays in the row's `cols` from this column.
    #[inline(always)]
    pub fn fits(self, col: usize, lane: usize, cols: usize) -> bool {
        (col.wrapping_add_signed(self.cols) as u32).wrapping_add(lane as u32) < cols as u32
    }
}

impl Terrain {
    /// The length of a vector of pixels.
    pub fn length(&self, pixels: [isize; 3]) -> f64 {
        (0..3).map(|axis| (pixels[axis] as f64 * self.sides[axis]).powi(2)).sum::<f64>().sqrt()
    }

    /// Gives `visit` each block of some whole rows that holds foreground: its first pixel, its
    /// column, and those of the first `most` steps that lead to a row of the grid.
    #[inline(always)]
    pub fn for_blocks(
        &self,
        pixels: Range<usize>,
        most: usize,
        mut visit: impl FnMut(usize, usize, &[Step]) -> Result<()>,
    ) -> Result<()> {
        let Neighbours { shape, steps, offsets } = &self.neighbours;
        let all: Vec<_> = (steps.iter().zip(offsets).take(most))
            .map(|(&step, &offset)| {
                (step, Step { offset, cols: step[2], steepness: self.length(step).recip() as f32 })
            })
            .collect();
        let (mut possible, mut pace) = (Vec::with_capacity(most), Pace::default());
        for first in pixels.step_by(shape.sides[2]) {
            let pixel = shape.cell_at(first);
            let inside = all.iter().filter(|([planes, rows, _], _)| {
                self.neighbours.allows(pixel, [*planes, *rows, 0])
            });
            pace.advance(shape.sides[2] * most);
            possible.clear();
            possible.extend(inside.map(|&(_, step)| step));
            for col in (0..shape.sides[2]).step_by(LANES) {
                let heights = block(&self.heights, first + col, 0.0);
                if heights.iter().fold(0, |any, height| any | height.to_bits()) != 0 {
                    visit(first + col, col, &possible)?;
                }
            }
        }
        Ok(())
    }

    /// For each pixel the peak that it climbs to, or [`NONE`]; and the peaks, in ascending order.
    pub fn basins(&self, plan: &Plan) -> Result<(Vec<u32>, Vec<u32>)> {
        let mut parents = filled(NONE, self.heights.len())?;
        let band = plan.band(parents.len(), self.neighbours.shape.sides[2]);
        let flats = plan.map(parents.chunks_mut(band).enumerate(), |(nth, parents)| {
            plan.level.run(
                #[inline(always)]
                || self.climb(nth * band, parents),
            )
        })?;
        let peaks = self.cross_plateaus(flats.iter().flatten().copied(), &mut parents)?;
        plan.level.run(
            #[inline(always)]
            || {
                // After a sweep backwards, the chains that lead forwards are short too.
                for_foreground(&mut parents, true, |up, pixel| up[pixel] = up[up[pixel] as usize]);
                for_foreground(&mut parents, false, |up, pixel| up[pixel] = root(up, pixel as u32));
            },
        );
        Ok((parents, peaks))
    }

    /// Points the pixels from `start` on at their steepest way up, and lists those that have none,
    /// which point at themselves.
    #[inline(always)]
    fn climb(&self, start: usize, parents: &mut [u32]) -> Result<Vec<u32>> {
        let (cols, mut flats) = (self.neighbours.shape.sides[2], Vec::new());
        self.for_blocks(
            start..start + parents.len(),
            self.neighbours.steps.len(),
            #[inline(always)]
            |first, col, steps| {
                let own = block(&self.heights, first, 0.0);
                let (mut steepest, mut way) = ([0.0; LANES], [0; LANES]);
                for step in steps {
                    let theirs = block(&self.heights, first.wrapping_add_signed(step.offset), 0.0);
                    for lane in 0..LANES {
                        let slope = (theirs[lane] - own[lane]) * step.steepness;
                        let wins = (slope > steepest[lane]) & step.fits(col, lane, cols);
                        steepest[lane] = if wins { slope } else { steepest[lane] };
                        way[lane] = if wins { step.offset as u32 } else { way[lane] };
                    }
                }
                let (mut found, len) = ([NONE; LANES], LANES.min(cols - col));
                for lane in 0..LANES {
                    let parent = ((first + lane) as u32).wrapping_add(way[lane]);
                    found[lane] = if own[lane] > 0.0 { parent } else { NONE };
                }
                parents[first - start..][..len].copy_from_slice(&found[..len]);
                let mut level =
                    lanes_where(|lane| (own[lane] > 0.0) & (way[lane] == 0)) & ((1 << len) - 1);
                while level != 0 {
                    reserve(&mut flats, 1)?;
                    flats.push(first as u32 + level.trailing_zeros());
                    level &= level - 1;
                }
                Ok(())
            },
        )?;
        Ok(flats)
    }

    /// Points each pixel of a plateau towards its nearest way up. A plateau that has none is a
    /// peak, for which its first pixel stands.
    fn cross_plateaus(
        &self,
        flats: impl Iterator<Item = u32> + Clone,
        parents: &mut [u32],
    ) -> Result<Vec<u32>> {
        let level_with = |pixel: u32| {
            let height = self.heights[pixel as usize];
            self.neighbours.of(pixel as usize).filter(move |&other| self.heights[other] == height)
        };
        // Takes in, breadth first, the pixels that still point at themselves.
        let spread = |reached: &mut Vec<u32>, parents: &mut [u32]| {
            let (mut done, mut pace) = (0, Pace::default());
            while let Some(&pixel) = reached.get(done) {
                for next in level_with(pixel) {
                    if parents[next] as usize == next && next != reached[0] as usize {
                        parents[next] = pixel;
                        reserve(reached, 1)?;
                        reached.push(next as u32);
                    }
                }
                done += 1;
                pace.steps(1);
            }
            reached.clear();
            Ok(())
        };
        let (mut reached, mut peaks) = (Vec::new(), Vec::new());
        let mut pace = Pace::default();
        for pixel in flats.clone() {
            pace.steps(1);
            let climbs =
                |&other: &usize| self.heights[parents[other] as usize] > self.heights[other];
            if let Some(way) = level_with(pixel).find(climbs) {
                parents[pixel as usize] = way as u32;
                reserve(&mut reached, 1)?;
                reached.push(pixel);
            }
        }
        spread(&mut reached, parents)?;
        for pixel in flats {
            pace.steps(1);
            if parents[pixel as usize] == pixel {
                reserve(&mut peaks, 1)?;
                peaks.push(pixel);
                reached.push(pixel);
                spread(&mut reached, parents)?;
            }
        }
        Ok(peaks)
    }
}
