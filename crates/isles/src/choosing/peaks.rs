//! What is made of the filtered picture once it has a threshold: a higher one beside bright objects,
//! and the brightness that a split goes by.

use isles_core::Plan;

use super::filters::{Depth, for_extremes};
use crate::Result;
use crate::lists::collect;
use crate::shape::Shape;

/// The least brightness, as a share of the foreground's mean.
const DIMMEST: f64 = 0.05;

/// The threshold of a pixel is this `share` of the way from the picture's to the brightest pixel, or
/// if `dark` the darkest, in the `window` round it.
pub(super) struct PeakShare {
    pub share: f64,
    pub window: u64,
    pub dark: bool,
}

impl PeakShare {
    /// Takes the pixels that fall short out of a mask that the `threshold` gave.
    pub fn trim<T: Depth>(
        &self,
        plan: &Plan,
        shape: Shape,
        (pixels, threshold): (&[T], f64),
        mask: &mut [bool],
    ) -> Result<()> {
        let sign = if self.dark { -1.0 } else { 1.0 };
        let mut trim = |first: usize, peaks: &[T]| {
            for ((chosen, pixel), peak) in mask[first..].iter_mut().zip(&pixels[first..]).zip(peaks)
            {
                let [own, peak] = [pixel, peak].map(|it| sign * (it.to_float() - threshold));
                *chosen &= own >= self.share * peak;
            }
        };
        Ok(for_extremes(plan, shape, pixels, self.window, !self.dark, &mut trim)?)
    }
}

/// The sum and the number of the pixels of the background, and of the foreground.
#[derive(Default)]
pub(super) struct Levels {
    sums: [f64; 2],
    counts: [f64; 2],
}

impl Levels {
    pub fn add<T: Depth>(&mut self, pixels: &[T], mask: &[bool]) {
        for (pixels, mask) in pixels.chunks(1 << 16).zip(mask.chunks(1 << 16)) {
            isles_core::checkpoint();
            for (pixel, &chosen) in pixels.iter().map(|pixel| pixel.to_float()).zip(mask) {
                if pixel.is_finite() {
                    self.sums[usize::from(chosen)] += pixel;
                    self.counts[usize::from(chosen)] += 1.0;
                }
            }
        }
    }

    /// How far each pixel is from the background's mean towards the foreground's, which is at 1.
    pub fn brightness<T: Depth>(&self, pixels: &[T]) -> Result<Vec<f32>> {
        let [ground, object] = [0, 1].map(|side| self.sums[side] / self.counts[side].max(1.0));
        let scale = (object - ground).recip();
        collect(pixels.iter().map(|pixel| {
            let share = (pixel.to_float() - ground) * scale;
            if share.is_finite() { share.clamp(DIMMEST, 1e12) as f32 } else { 1.0 }
        }))
    }
}
