//! A quick proof that a region has no neck, which spares finding its basins.
//!
//! A peak is joined to a higher one by a pass that is at least as high as the lowest pixel of any way
//! between them. So if a way leads from every summit to higher ground without falling far, no pass is
//! a neck. In a roundish object the summits lie along one ridge, a few steps apart.

use isles_core::{Plan, Result};

use super::neck::may_be_neck;
use super::terrain::{LANES, Terrain, block, lanes_where, list};

/// A step of a walk takes as long as the basins of so many pixels.
const PIXELS_PER_STEP: usize = 8;

impl Terrain {
    /// Whether it is certain that a split with this depth leaves one piece.
    pub fn is_surely_whole(&self, plan: &Plan, depth: Option<f64>) -> Result<bool> {
        let summits = plan.level.run(
            #[inline(always)]
            || self.summits(),
        )?;
        let rank = |pixel: u32| (self.heights[pixel as usize].to_bits(), !pixel);
        let Some(top) = summits.iter().copied().max_by_key(|&pixel| rank(pixel)) else {
            return Ok(true);
        };
        let mut steps_left = self.heights.len() / PIXELS_PER_STEP;
        for &summit in summits.iter().filter(|&&summit| summit != top) {
            let mut pixel = summit;
            while !self.around(pixel).any(|next| rank(next as u32) > rank(summit)) {
                let Some(next) = self.step_towards(top, pixel).filter(|_| steps_left > 0) else {
                    return Ok(false);
                };
                if may_be_neck([top, summit, next].map(|pixel| self.height(pixel)), depth) {
                    return Ok(false);
                }
                (pixel, steps_left) = (next, steps_left - 1);
            }
        }
        Ok(true)
    }

    /// The pixels that have no higher neighbour.
    #[inline(always)]
    fn summits(&self) -> Result<Vec<u32>> {
        let mut summits = Vec::new();
        self.for_blocks(
            0..self.heights.len(),
            #[inline(always)]
            |first, own| {
                let mut highest = [f32::MIN_POSITIVE; LANES];
                for &offset in &self.neighbours.offsets {
                    let theirs = block(&self.heights, first.wrapping_add_signed(offset), 0.0);
                    for lane in 0..LANES {
                        let is_higher = theirs[lane] > highest[lane];
                        highest[lane] = if is_higher { theirs[lane] } else { highest[lane] };
                    }
                }
                list(first, lanes_where(|lane| own[lane] >= highest[lane]), &mut summits)
            },
        )?;
        Ok(summits)
    }

    /// The highest of the neighbours in the region that are nearer to the `top`.
    fn step_towards(&self, top: u32, pixel: u32) -> Option<u32> {
        let (top, at) = (self.place(top), self.place(pixel));
        let way = [0, 1, 2].map(|axis| top[axis] as isize - at[axis] as isize);
        let is_nearer = |step: &[isize; 3]| {
            (0..3).map(|axis| step[axis] * (2 * way[axis] - step[axis])).sum::<isize>() > 0
        };
        let nearer = self.around(pixel).zip(&self.neighbours.steps).filter(|(_, it)| is_nearer(it));
        let highest = nearer.map(|(next, _)| next).max_by_key(|&next| self.heights[next].to_bits());
        highest.filter(|&next| self.heights[next] > 0.0).map(|next| next as u32)
    }
}
