//! A higher threshold beside bright objects.

use isles_core::Plan;

use super::filters::{Depth, for_extremes};
use crate::Result;
use crate::shape::Shape;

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
