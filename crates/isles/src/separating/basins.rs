//! The peaks of a distance map, and the pixels that climb to each.

use isles_core::{Pace, Plan, Result, filled, reserve};

use super::neighbours::NONE;
use super::terrain::{LANES, Terrain, block, lanes_where, list, put};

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
fn for_foreground(parents: &mut [u32], backwards: bool, mut visit: impl FnMut(&mut [u32], usize)) {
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

impl Terrain {
    /// For each pixel the peak that it climbs to, or [`NONE`]; and the peaks, in ascending order.
    pub fn basins(&self, plan: &Plan) -> Result<(Vec<u32>, Vec<u32>)> {
        let mut parents = filled(NONE, self.heights.len())?;
        let band = plan.band(parents.len(), LANES);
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
        // Each offset, with the inverse of its step's length.
        let steps = self.neighbours.offsets.iter().zip(&self.neighbours.steps);
        let steps: Vec<_> =
            steps.map(|(&by, &step)| (by, self.length(step).recip() as f32)).collect();
        let mut flats = Vec::new();
        self.for_blocks(
            start..start + parents.len(),
            #[inline(always)]
            |first, own| {
                let (mut steepest, mut way) = ([0.0; LANES], [0; LANES]);
                for &(offset, steepness) in &steps {
                    let theirs = block(&self.heights, first.wrapping_add_signed(offset), 0.0);
                    for lane in 0..LANES {
                        let slope = (theirs[lane] - own[lane]) * steepness;
                        let wins = slope > steepest[lane];
                        steepest[lane] = if wins { slope } else { steepest[lane] };
                        way[lane] = if wins { offset as u32 } else { way[lane] };
                    }
                }
                let mut found = [NONE; LANES];
                for lane in 0..LANES {
                    let parent = ((first + lane) as u32).wrapping_add(way[lane]);
                    found[lane] = if own[lane] > 0.0 { parent } else { NONE };
                }
                put(found, &mut parents[first - start..]);
                list(first, lanes_where(|lane| (own[lane] > 0.0) & (way[lane] == 0)), &mut flats)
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
            self.around(pixel).filter(move |&other| self.heights[other] == height)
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
