//! Keeps an automatic threshold out of the noise of a flat ground.
//!
//! A threshold is drawn into the ground's own bell where the objects are few or faint. A [`Survey`]
//! of some thousand pixels tells whether the ground is flat noise: pixels a few steps apart are then
//! unrelated, even after a JPEG or a slight blur, as they are not in a texture or among many objects.
//! [`Noise`] is that ground's bell, and [`Peaks`] finds whether anything rises clear of it.

use isles_core::Pace;

use crate::lists::{collect, filled};
use crate::shape::Shape;
use crate::{Error, Grid, Result, Sample};

/// The places of a survey. They give a correlation to within 0.011.
const PLACES: usize = 1 << 13;
/// Fewer places than this prove nothing.
const FEWEST: usize = 1 << 10;
/// The step along each axis to a pixel that noise leaves unrelated. It is diagonal, since a sensor's
/// rows and columns have noise of their own.
const STEP: usize = 4;
/// A camera or a JPEG relates neighbours by less than this, which is a blur of about 0.8 pixels. More
/// is a texture, such as a fine porous medium.
const MOST_RELATED: f64 = 0.47;
/// The deviations from the mean beyond which a pixel is left out of the bell.
const CLIP: f64 = 4.0;
/// A threshold within so many deviations of the mean cuts the noise.
const WITHIN: f64 = 3.0;
/// Noise passes a raised threshold in one picture of so many, and passes for an object in one of so many.
const ODDS: [f64; 2] = [100.0, 10_000.0];

/// Pixels from all over a grid. How the grid is cut into slabs makes no difference.
pub struct Survey {
    /// For each place: its index, that of a distant pixel, and those of two neighbours.
    indices: Vec<usize>,
    /// NaN where there is no data.
    values: Vec<f64>,
    pixels: usize,
    seen: usize,
}

impl Survey {
    /// For a grid of this shape. Its pixels may come with the axes reversed.
    pub fn new(shape: &[usize], is_reversed: bool) -> Result<Self> {
        let shape = Shape::new(shape)?;
        let [planes, rows, cols] = shape.sides;
        let strides = if is_reversed {
            [1, planes, planes.saturating_mul(rows)]
        } else {
            [rows.saturating_mul(cols), cols, 1]
        };
        let long = Vec::from_iter((0..3).filter(|&axis| shape.sides[axis] > 2 * STEP));
        let mut inner = shape;
        long.iter().for_each(|&axis| inner.sides[axis] -= STEP);
        let mut indices = Vec::new();
        if let [.., down, across] = long[..]
            && (FEWEST..usize::MAX).contains(&shape.pixels())
        {
            let far = STEP * long.iter().map(|&axis| strides[axis]).sum::<usize>();
            let count = inner.pixels().min(PLACES);
            let start =
                |nth: usize| (nth as u128 * inner.pixels() as u128 / count as u128) as usize;
            indices = filled(0, 4 * count)?;
            for (nth, place) in indices.chunks_exact_mut(4).enumerate() {
                // Even steps could fall in with the rows.
                let scatter = ((nth as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize;
                let pixel = inner.pixel_at(start(nth) + scatter % (start(nth + 1) - start(nth)));
                let at: usize = (0..3).map(|axis| pixel[axis] * strides[axis]).sum();
                place.copy_from_slice(&[at, at + far, at + strides[down], at + strides[across]]);
            }
        }
        let values = filled(f64::NAN, indices.len())?;
        Ok(Self { indices, values, pixels: shape.pixels(), seen: 0 })
    }

    /// Takes the next slab. `is_missing` is asked about indices within the slab.
    pub fn push<T: Sample>(&mut self, slab: &Grid<'_, T>, is_missing: &dyn Fn(usize) -> bool) {
        let (count, dense) = (slab.shape.pixels(), slab.as_slice());
        for (index, value) in self.indices.iter().zip(&mut self.values) {
            let at = index.wrapping_sub(self.seen);
            if at < count && !is_missing(at) {
                *value =
                    dense.map_or_else(|| slab.at(slab.shape.pixel_at(at)), |it| it[at]).to_float();
            }
        }
        self.seen += count;
    }

    /// The ground of an unfiltered grid, if it is flat noise.
    pub fn ground(&self) -> Option<Ground> {
        let noise = self.noise()?;
        let [(far, chance), (down, _), (across, _)] =
            [1, 2, 3].map(|other| self.correlation(other, noise.mean));
        // Faint objects relate neighbours too, about as much as they do distant pixels.
        // They do so along both axes, as the noise of a sensor's rows does not.
        let most = if (down - across).abs() < chance { 0.08 } else { 0.04 };
        let is_white = down.abs().max(across.abs()) < chance.max(most) + far.max(0.0);
        // A blur makes noise symmetric, which few fine textures are.
        let is_blurred = down.min(across) < MOST_RELATED && noise.skew.abs() < 0.2;
        (far.abs() < chance.max(0.06) && (is_white || is_blurred)).then_some(Ground { is_white })
    }

    /// How far a place and one `other` of its pixels tend to the same side of the mean, and how far
    /// they might by chance. Sides count a small object by its area, however bright it is.
    fn correlation(&self, other: usize, mean: f64) -> (f64, f64) {
        let mut counts = [[0.0_f64; 2]; 2];
        for place in self.values.chunks_exact(4) {
            if place[0].is_finite() && place[other].is_finite() {
                counts[usize::from(place[0] > mean)][usize::from(place[other] > mean)] += 1.0;
            }
        }
        let [[a, b], [c, d]] = counts;
        let correlation = (a * d - b * c) / ((a + b) * (c + d) * (a + c) * (b + d)).sqrt();
        (correlation, 3.5 / (a + b + c + d).sqrt())
    }

    /// The bell that nearly all pixels form, if they do.
    pub fn noise(&self) -> Option<Noise> {
        let own = self.values.iter().step_by(4).copied().filter(|value| value.is_finite());
        let mut values = collect(own).ok().filter(|values| values.len() >= FEWEST)?;
        let count = values.len();
        // Quantiles give a start that no outlier moves. These lie one deviation from the mean.
        let [low, high] = [count * 4 / 25, count * 21 / 25]
            .map(|rank| *values.select_nth_unstable_by(rank, f64::total_cmp).1);
        let (mut mean, mut deviation) = (low.midpoint(high), (high - low) / 2.0);
        let mut sums = [0.0; 5];
        for _ in 0..3 {
            sums = [0.0; 5];
            for value in &values {
                let gap = (value - mean) / deviation;
                if gap.abs() <= CLIP {
                    let square = gap * gap;
                    let powers = [1.0, gap, square, square * gap, square * square];
                    sums.iter_mut().zip(powers).for_each(|(sum, power)| *sum += power);
                }
            }
            let shift = sums[1] / sums[0];
            mean += deviation * shift;
            deviation *= (sums[2] / sums[0] - shift * shift).sqrt();
        }
        let [kept, _, second, third, fourth] = sums;
        let skew = third / kept / (second / kept).powf(1.5);
        let excess = fourth * kept / (second * second) - 3.0;
        let is_bell = kept > 0.9 * count as f64 && skew.abs() < 0.85;
        let noise = Noise { mean, deviation, skew, excess, pixels: self.pixels as f64 };
        (is_bell && (skew * skew - 0.6..1.5).contains(&excess)).then_some(noise)
    }
}

/// A ground of flat noise.
#[derive(Clone, Copy)]
pub struct Ground {
    /// Whether even neighbours are unrelated, as [`NoiseTest`](super::NoiseTest) takes them to be.
    is_white: bool,
}

/// The bell of the ground, in the picture that is thresholded.
#[derive(Clone, Copy)]
pub struct Noise {
    mean: f64,
    deviation: f64,
    skew: f64,
    /// The excess kurtosis.
    excess: f64,
    pixels: f64,
}

impl Noise {
    /// A search for what stands out, if the threshold lies within the noise.
    pub fn around(self, threshold: f64, dark: bool) -> Option<Peaks> {
        let side = if dark { -1.0 } else { 1.0 };
        let [cut, sure] = ODDS.map(|odds| {
            let log = (odds * self.pixels).ln();
            let normal = (2.0 * log - (4.0 * std::f64::consts::PI * log).ln()).sqrt();
            // Cornish and Fisher's terms, less what chance gives a sample of this size.
            normal
                + (side * self.skew - 0.05).max(0.0) * (normal * normal - 1.0) / 6.0
                + (self.excess - 0.15).max(0.0) * normal * (normal * normal - 3.0) / 24.0
        });
        let (mean, unit) = (self.mean, side * self.deviation);
        let peaks = Peaks { mean, unit, cut, sure, stands_out: false, count: 0, eighths: 0 };
        ((threshold - mean).abs() < WITHIN * self.deviation).then_some(peaks)
    }
}

/// The pixels beyond the noise. Heights are in deviations, towards the foreground.
pub struct Peaks {
    mean: f64,
    unit: f64,
    cut: f64,
    sure: f64,
    stands_out: bool,
    count: u64,
    /// By how much they pass the cut in all. A whole number does not depend on their order.
    eighths: u64,
}

impl Peaks {
    /// All that [`is_beyond`](Self::is_beyond) goes by.
    pub fn numbers(&self) -> [f64; 3] {
        [self.mean, self.unit, self.cut]
    }

    pub fn of_numbers([mean, unit, cut]: [f64; 3]) -> Self {
        Self { mean, unit, cut, sure: cut, stands_out: false, count: 0, eighths: 0 }
    }

    /// Whether a pixel is beyond a noise that is `gain` times the usual one.
    pub fn is_beyond(&self, value: f64, gain: f64) -> bool {
        (value - self.mean) / self.unit > self.cut * gain
    }

    /// Takes pixels that have data, each with its gain.
    pub fn add(&mut self, pixels: impl Iterator<Item = (f64, f64)>) {
        let mut pace = Pace::default();
        for (value, gain) in pixels {
            if self.is_beyond(value, gain) {
                let height = (value - self.mean) / self.unit / gain;
                self.stands_out |= height > self.sure;
                self.count += 1;
                // One hot pixel must not vouch for a faint object.
                self.eighths += (8.0 * (height - self.cut).min(3.0)).round() as u64;
            }
            pace.advance(1);
        }
    }

    /// The threshold beyond the noise, or `None` if there is only noise. It is for a grid that
    /// [`NoiseTest`](super::NoiseTest) did not pass.
    pub fn threshold(&self, ground: Ground, is_whole: bool) -> Result<Option<f64>> {
        if !self.stands_out && !ground.is_white {
            return Ok(None);
        }
        // An object whose pixels pass by less than a deviation would fall to pieces.
        if !self.stands_out || self.eighths < 8 * self.count {
            return Err(Error::Faint);
        }
        let threshold = self.mean + self.cut * self.unit;
        Ok(Some(if is_whole { threshold.floor() } else { threshold }))
    }
}

/// For each place along an axis, how much more noise a blur leaves there than in the middle, since
/// it repeats the pixel at the edge.
pub fn gains(side: usize, sigma: f64) -> Result<Vec<f64>> {
    let mut gains = filled(1.0, side)?;
    if sigma > 0.0 && side > 1 {
        let reach = (4.0 * sigma + 0.5) as usize;
        let weight = |nth: usize| (-0.5 * ((nth as f64 - reach as f64) / sigma).powi(2)).exp();
        let all: f64 = (0..=2 * reach).map(|nth| weight(nth).powi(2)).sum();
        let (mut sum, mut squares) = (0.0, 0.0);
        for nth in 0..=reach {
            // The weights up to this one all fall on the edge, for a pixel that is `depth` from it.
            (sum, squares) = (sum + weight(nth), squares + weight(nth).powi(2));
            let (depth, gain) = (reach - nth, (1.0 + (sum * sum - squares) / all).sqrt());
            if depth < side {
                gains[depth] *= gain;
                gains[side - 1 - depth] *= gain;
            }
        }
    }
    Ok(gains)
}
