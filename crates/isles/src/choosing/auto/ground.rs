//! The threshold: clear of the ground's noise and of what is left of uneven light, and low enough for
//! dim objects.

use super::excerpt::Tile;
use super::numbers::{otsu, quantile, scattered};
use super::{Excerpt, Objects};
use crate::Result;
use crate::lists::{collect, reserve};

/// About so many pixels are ranked.
const RANKED: usize = 1 << 15;
/// The ground reaches this many of its standard deviations above its median.
const DEVIATIONS: f32 = 3.0;
/// So many are clear of it, where it fills nearly all the picture.
const CLEAR: f32 = 4.5;
/// The threshold keeps between these shares of the way from the ground to Otsu's, for bright objects
/// and for dark ones. Stained nuclei lie in tissue that is stained too.
const SHARES: [[f32; 2]; 2] = [[0.3, 0.8], [0.6, 0.8]];
/// The light is uneven if what is left of it reaches this share of the way to the threshold.
const UNEVEN: f32 = 0.5;
/// The lines along each axis, in each tile, on which the light is measured.
const LINES: usize = 12;

/// A threshold for the filtered picture.
pub(crate) struct Cut {
    pub threshold: f64,
    /// Whether a narrower top-hat would leave much less of the light.
    pub is_uneven: bool,
    /// The share of the pixels that pass it.
    pub cover: f64,
}

impl Excerpt {
    pub fn cut(&self, objects: &Objects, sigma: f64, width: u64) -> Result<Cut> {
        let sign = if objects.dark { -1.0 } else { 1.0 };
        let (mut pixels, mut changes) = (Vec::new(), [Vec::new(), Vec::new()]);
        for tile in &self.tiles {
            let blurred = Tile { pixels: tile.filtered(&self.plan, sigma, None, false)?, ..*tile };
            let flat = blurred.filtered(&self.plan, 0.0, Some(width), objects.dark)?;
            add_changes_of_light(&blurred, &flat, width, &mut changes);
            reserve(&mut pixels, flat.len())?;
            pixels.extend(flat.iter().map(|pixel| sign * pixel));
        }
        let (mut levels, otsu) = (collect(scattered(&pixels, RANKED))?, otsu(&pixels)?);
        levels.sort_unstable_by(f32::total_cmp);
        let (ground, deviation) = bell(&levels, otsu);
        let [least, most] = SHARES[usize::from(objects.dark)].map(|share| share * (otsu - ground));
        let above = match objects.clear_rise {
            // The objects are so few that Otsu's threshold cuts the ground in two.
            Some(rise) if otsu < ground + 2.0 * deviation => {
                (CLEAR * deviation).min(rise).max(rise / 2.0)
            }
            _ => (DEVIATIONS * deviation).min(most).max(least),
        };
        // In a corner, the slopes along both axes are left.
        let light: f32 = changes.iter_mut().filter_map(|changes| quantile(changes, 0.9)).sum();
        let highest = (otsu - ground).max(objects.clear_rise.unwrap_or(0.0));
        let threshold = ground + above.max((light + deviation).min(highest).min(2.0 * light));
        let passing = levels.len() - levels.partition_point(|&level| level <= threshold);
        Ok(Cut {
            cover: passing as f64 / levels.len().max(1) as f64,
            threshold: f64::from(sign * threshold) * self.range,
            is_uneven: light > UNEVEN * above,
        })
    }
}

/// The median and the deviation of the ground, among sorted levels. From those up to `top`, it is
/// narrowed or widened to its own bell. Its lower half gives its width, since halos lie in the upper.
fn bell(levels: &[f32], mut top: f32) -> (f32, f32) {
    let (mut median, mut deviation) = (0.0, 0.0);
    for _ in (0..4).take_while(|_| !levels.is_empty()) {
        let count = levels.partition_point(|&level| level <= top);
        median = levels[count / 2];
        deviation = median - levels[count * 16 / 100];
        top = median + DEVIATIONS * deviation;
    }
    (median, deviation)
}

/// How much the light that a top-hat took away changes over half its box, along each axis. As much is
/// left of a slope where it meets the picture's edge.
fn add_changes_of_light(blurred: &Tile, flat: &[f32], width: u64, changes: &mut [Vec<f32>; 2]) {
    let [planes, rows, cols] = blurred.sides;
    let light = |at: usize| blurred.pixels[at] - flat[at];
    let axes = [(cols, 1, rows, cols), (rows, cols, cols, 1)];
    for (changes, (len, step, across, pitch)) in changes.iter_mut().zip(axes) {
        let reach = (width / 2).min(len as u64 / 2) as usize;
        for (line, nth) in (0..LINES).flat_map(|line| (0..LINES).map(move |nth| (line, nth))) {
            let first = planes / 2 * rows * cols + line * across / LINES * pitch;
            let at = first + nth * (len - reach) / LINES * step;
            changes.push((light(at + reach * step) - light(at)).abs());
        }
        changes.retain(|change| !change.is_nan());
    }
}
