//! The passes between the basins of a distance map.
//!
//! A pass matters only if no higher ones link its two basins already. Those that matter make a
//! forest, so there are fewer of them than peaks, however many basins touch.

use std::ops::Range;

use isles_core::{Pace, Plan, Result, collected, filled, reserve, sort_by_key};

use super::basins::root;
use super::neighbours::NONE;
use super::terrain::{LANES, Terrain, block, lanes_where};

/// How many pairs of basins are remembered, so that a pair's many contacts make few passes.
const RECENT: usize = 1 << 12;

/// Where two basins touch.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// The lower of the two pixels that touch, and its height.
    pub pixel: u32,
    pub height: f32,
    pub peaks: [u32; 2],
}

impl Pass {
    /// Highest first. No two passes are equal, so the order in which they were found is lost.
    fn rank(&self) -> (u32, u32, [u32; 2]) {
        (!self.height.to_bits(), self.pixel, self.peaks)
    }
}

/// Sorts passes, and drops those that do not matter. What is dropped from some passes would be
/// dropped from all, so this may be done at any time.
fn prune(passes: &mut Vec<Pass>, peaks: &[u32]) -> Result<()> {
    sort_by_key(passes, Pass::rank);
    let mut pace = Pace::default();
    let mut linked = collected(0..peaks.len() as u32)?;
    passes.retain(|pass| {
        pace.steps(2);
        let nth = |peak| peaks.partition_point(|&other| other < peak) as u32;
        let [one, other] = pass.peaks.map(|peak| root(&mut linked, nth(peak)));
        linked[one.max(other) as usize] = one.min(other);
        one != other
    });
    Ok(())
}

impl Terrain {
    /// The passes that matter, highest first.
    pub fn passes(&self, plan: &Plan, basins: &[u32], peaks: &[u32]) -> Result<Vec<Pass>> {
        let band = plan.band(basins.len(), LANES);
        let found = plan.map((0..basins.len()).step_by(band), |first| {
            let pixels = first..basins.len().min(first + band);
            plan.level.run(
                #[inline(always)]
                || self.passes_in(pixels, basins, peaks),
            )
        })?;
        let mut found = found.into_iter();
        let mut passes = found.next().unwrap_or_default();
        for more in found {
            reserve(&mut passes, more.len())?;
            passes.extend(more);
        }
        prune(&mut passes, peaks)?;
        Ok(passes)
    }

    #[inline(always)]
    fn passes_in(&self, pixels: Range<usize>, basins: &[u32], peaks: &[u32]) -> Result<Vec<Pass>> {
        let slots = (16 * peaks.len()).next_power_of_two().clamp(16, RECENT);
        let (mut passes, mut recent) = (Vec::<Pass>::new(), filled(usize::MAX, slots)?);
        let mut note = |pixels: [usize; 2]| {
            let [one, other] = pixels.map(|pixel| basins[pixel]);
            let pixel = pixels[usize::from(self.heights[pixels[1]] < self.heights[pixels[0]])];
            let pair = [one.min(other), one.max(other)];
            let pass = Pass { pixel: pixel as u32, height: self.heights[pixel], peaks: pair };
            let hash = (pair[0].wrapping_mul(0x9E37_79B1) ^ pair[1]).wrapping_mul(0x85EB_CA6B);
            let slot = &mut recent[(hash >> (32 - slots.ilog2())) as usize];
            match passes.get_mut(*slot).filter(|known| known.peaks == pair) {
                Some(known) if pass.rank() < known.rank() => *known = pass,
                Some(_) => {}
                None => {
                    if passes.len() > 2 * peaks.len() + RECENT {
                        prune(&mut passes, peaks)?;
                    }
                    *slot = passes.len();
                    reserve(&mut passes, 1)?;
                    passes.push(pass);
                }
            }
            Ok(())
        };
        self.for_blocks(
            pixels,
            #[inline(always)]
            |first, _| {
                let (own, offsets) = (block(basins, first, NONE), &self.neighbours.offsets);
                let earlier = &offsets[..offsets.len() / 2];
                // Few blocks have a boundary, and vectors tell that: `NONE` is the one value whose
                // complement is 0.
                let mut meets = [0; LANES];
                for &offset in earlier {
                    let theirs = block(basins, first.wrapping_add_signed(offset), NONE);
                    for lane in 0..LANES {
                        meets[lane] |=
                            (own[lane] ^ theirs[lane]).min(!own[lane]).min(!theirs[lane]);
                    }
                }
                if meets.iter().fold(0, |any, meets| any | meets) == 0 {
                    return Ok(());
                }
                for &offset in earlier {
                    let from = first.wrapping_add_signed(offset);
                    let theirs = block(basins, from, NONE);
                    let mut lanes = lanes_where(|lane| {
                        (own[lane] != NONE) & (theirs[lane] != NONE) & (own[lane] != theirs[lane])
                    });
                    while lanes != 0 {
                        let lane = lanes.trailing_zeros() as usize;
                        note([from.wrapping_add(lane), first + lane])?;
                        lanes &= lanes - 1;
                    }
                }
                Ok(())
            },
        )?;
        Ok(passes)
    }
}
