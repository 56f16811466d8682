//! The brightness of the filtered picture, which a split by intensity goes by.

use isles_core::Plan;

use super::bands::{Band, Bands, Filtered, Halo};
use super::filters::{Depth, Filters};
use crate::Result;
use crate::lists::collect;

/// The least brightness, as a share of the foreground's mean.
const DIMMEST: f64 = 0.05;

pub(crate) struct Brightness {
    /// That of each pixel, if the picture was one band.
    pub whole: Vec<f32>,
    pub(super) plan: Plan,
    pub(super) filters: Filters,
    pub(super) is_single: bool,
    pub(super) levels: Levels,
}

impl Brightness {
    /// Shows `visit` the number of each band's own layers, and their brightness.
    pub fn pass(
        &self,
        bands: &mut dyn Bands,
        visit: &mut dyn FnMut(usize, &[f32]) -> Result<()>,
    ) -> Result<()> {
        if self.is_single {
            self.pass_in::<f32>(bands, visit)
        } else {
            self.pass_in::<f64>(bands, visit)
        }
    }

    fn pass_in<D: Depth>(
        &self,
        bands: &mut dyn Bands,
        visit: &mut dyn FnMut(usize, &[f32]) -> Result<()>,
    ) -> Result<()> {
        let Self { plan, filters, .. } = *self;
        let read = |band: &Band<'_>, plan: &Plan, first, out: &mut [D]| band.read(plan, first, out);
        Filtered { plan, filters, bands, layers: 0, read, whole: None }.pass(
            Halo::NONE,
            &mut |band, pixels| {
                visit(band.own.len(), &self.levels.brightness(&pixels[band.own_pixels()])?)
            },
        )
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
