//! The histogram by which a person sets a threshold and the contrast.

use super::{Backdrop, Window};
use crate::choosing::filtered;
use crate::job::settings::Job;
use crate::lists::{collect, reserve};
use crate::{Labeller, Result};

const BINS: usize = 256;
/// About how many pixels are counted, and how many are filtered.
const COUNTED: usize = 1 << 18;
const FILTERED: usize = 1 << 22;
/// The share of the pixels at either end that the usual contrast leaves out.
const SATURATED: f64 = 0.001;

/// How the intensities of a sample of the pixels are spread.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Histogram {
    /// Where the first bin starts, and the last stops.
    pub range: [f64; 2],
    /// The pixels in each bin.
    pub counts: Vec<u32>,
    /// Whether all intensities are whole numbers.
    pub is_whole: bool,
    /// The intensities that are best shown as black and as white.
    pub contrast: [f64; 2],
}

impl Backdrop {
    /// The histogram of what the job's threshold cuts. That is the intensities; or with a top-hat,
    /// which shifts them, the filtered pixels of the middle of the grid.
    pub fn histogram(&self, job: &Job<'_>) -> Result<Histogram> {
        if self.sides.contains(&0) {
            return Ok(Histogram::default());
        }
        let select = &job.select;
        let Some(width) = select.flatten else {
            let mut histogram = Histogram::of(self.spread()?);
            if let (3, Some(most @ ..=255)) = (self.channels(), self.header().max_value) {
                histogram.contrast = [0.0, most as f64];
            }
            return Ok(histogram);
        };
        select.choosing().map_or(Ok(()), |choosing| choosing.check())?;
        let ((pixels, sides), step) = (self.middle()?, self.step() as u64);
        let sigma = select.smooth.unwrap_or(0.0) / step as f64;
        let (plan, width) = (Labeller::new().threads(job.threads).threads_plan(), width / step);
        let pixels = filtered(&plan, (&pixels, sides), sigma, width.max(2), select.dark)?;
        // An odd step does not keep to some columns of a picture whose width is a power of two.
        let step = (pixels.len() / COUNTED) | 1;
        Ok(Histogram::of(collect(pixels.into_iter().step_by(step))?))
    }

    /// Intensities from all over the grid.
    fn spread(&self) -> Result<Vec<f32>> {
        let [planes, rows, cols] = self.sides;
        let apart = planes.div_ceil(32);
        let pixels = planes.div_ceil(apart) * rows * cols;
        let step = ((pixels / COUNTED).isqrt()).max(1);
        let shape = [rows.div_ceil(step), cols.div_ceil(step)];
        let window = |plane| Window { plane, corner: [0, 0], shape, step };
        self.intensities((apart / 2..planes).step_by(apart).map(window))
    }

    /// The intensities of a box in the middle of the grid, and its sides.
    fn middle(&self) -> Result<(Vec<f32>, [usize; 3])> {
        let (planes, step) = (self.sides[0].min(16), self.step());
        let side = (FILTERED / planes).isqrt();
        let shape = [1, 2].map(|axis| self.sides[axis].div_ceil(step).min(side));
        let corner = [0, 1].map(|axis| self.sides[axis + 1].saturating_sub(shape[axis] * step) / 2);
        let first = (self.sides[0] - planes) / 2;
        let windows = (first..first + planes).map(|plane| Window { plane, corner, shape, step });
        Ok((self.intensities(windows)?, [planes, shape[0], shape[1]]))
    }

    fn intensities(&self, windows: impl Iterator<Item = Window>) -> Result<Vec<f32>> {
        let mut all = Vec::new();
        for window in windows {
            let floats = self.floats(window)?;
            reserve(&mut all, floats.len() / self.channels())?;
            if self.channels() == 1 {
                all.extend(floats);
                continue;
            }
            let is_float = self.header().sample.kind() == 'f';
            all.extend(floats.as_chunks().0.iter().map(|&rgb| {
                let luminance = isles_io::raster::luminance::<f32>(rgb);
                if is_float { luminance } else { luminance.round() }
            }));
        }
        Ok(all)
    }
}

impl Histogram {
    fn of(mut pixels: Vec<f32>) -> Self {
        pixels.retain(|pixel| pixel.is_finite());
        if pixels.is_empty() {
            return Self::default();
        }
        let (last, is_whole) = (pixels.len() - 1, pixels.iter().all(|it| it.fract() == 0.0));
        let outer = (last as f64 * SATURATED) as usize;
        let [least, black, white, most] = [0, outer, last - outer, last]
            .map(|rank| f64::from(*pixels.select_nth_unstable_by(rank, f32::total_cmp).1));
        // Whole numbers get bins of a whole width, or else some bins would hold more values than others.
        let (width, bins) = if is_whole || least == most {
            let width = ((most - least + 1.0) / BINS as f64).ceil();
            (width, ((most - least) / width) as usize + 1)
        } else {
            ((most - least) / BINS as f64, BINS)
        };
        let mut counts = vec![0; bins];
        for pixel in pixels {
            counts[(((f64::from(pixel) - least) / width) as usize).min(bins - 1)] += 1;
        }
        let contrast = match () {
            () if black < white => [black, white],
            () if least < most => [least, most],
            () => [least.min(0.0), most.max(least.min(0.0) + 1.0)],
        };
        Self { range: [least, least + width * bins as f64], counts, is_whole, contrast }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bin_of_whole_numbers_holds_as_many_values() {
        let histogram = Histogram::of((100..1100).map(|it| it as f32).chain([f32::NAN]).collect());
        assert_eq!((histogram.range, histogram.counts), ([100.0, 1100.0], vec![4; 250]));
    }
}
