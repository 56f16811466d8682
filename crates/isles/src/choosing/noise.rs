//! Tells a picture of camera noise alone, in which an automatic threshold would cut the noise in two.
//!
//! Noise has one bell of intensities, and its pixels are independent. The first pixels give the bell.
//! All pixels are then summed in blocks of 2, 4, 8 and so on to a side. A sum of n independent pixels
//! strays by about √n deviations, and a sum over an object grows with n, so even a faint object stands
//! out at its own size. Any doubt counts as an object, and the first object ends the test.

use isles_core::Pace;

use crate::lists::{filled, push};
use crate::shape::Shape;
use crate::{Result, Sample};

/// The pixels that give the bell. They fix its deviation to within 1%.
const SAMPLE: usize = 1 << 14;
/// Fewer pixels than this prove nothing.
const FEWEST: usize = 256;
/// The sensor's own pattern, in deviations: the part of the noise that a wide mean does not lose.
const PATTERN: f64 = 0.04;
/// Noise passes for an object in about one picture of so many.
const ODDS: f64 = 1000.0;

/// Finds whether a grid holds only noise. How the grid is cut into slabs makes no difference.
pub struct NoiseTest {
    /// The layers, rows and columns, without the axes of length 1. A picture's layer is one row.
    sides: [usize; 3],
    state: State,
}

enum State {
    /// The first pixels that have data, each with its index, and the index of the next pixel.
    Sampling(Vec<(usize, f64)>, usize),
    Summing(Pyramid),
    NotNoise,
}

impl NoiseTest {
    /// A test for a grid of this shape. It needs up to 3 bytes for each voxel of one plane of a
    /// volume, or 8 for each column of a picture.
    pub fn new(shape: &[usize]) -> Result<Self> {
        let sampling = State::Sampling(Vec::new(), 0);
        let (sides, state) = match Shape::new(shape)?.sides {
            [1, 1, _] | [1, _, 1] | [_, 1, 1] => ([1; 3], State::NotNoise),
            [1, rows, cols] | [rows, cols, 1] => ([rows, 1, cols], sampling),
            sides => (sides, sampling),
        };
        Ok(Self { sides, state })
    }

    /// Takes the next `samples`, in row-major order. `missing` is empty, or true for each sample that
    /// holds no data. Once an object has been seen, a call costs nothing.
    pub fn push<T: Sample>(
        &mut self,
        samples: impl Iterator<Item = T>,
        missing: &[bool],
    ) -> Result<()> {
        let mut pace = Pace::default();
        for (at, sample) in samples.enumerate() {
            let value = if missing.get(at) == Some(&true) { f64::NAN } else { sample.to_float() };
            match &mut self.state {
                State::Sampling(sample, next) => {
                    if !value.is_nan() {
                        push(sample, (*next, value))?;
                    }
                    *next += 1;
                    if sample.len() == SAMPLE {
                        self.end_sampling()?;
                    }
                }
                State::Summing(pyramid) => {
                    if !pyramid.add(value) {
                        self.state = State::NotNoise;
                    }
                }
                State::NotNoise => break,
            }
            pace.advance(1);
        }
        Ok(())
    }

    /// Whether an object has been seen, so that no further pixel matters.
    pub(crate) fn is_settled(&self) -> bool {
        matches!(self.state, State::NotNoise)
    }

    /// Whether the grid, all of which has been pushed, is noise alone.
    pub fn finish(mut self) -> Result<bool> {
        self.end_sampling()?;
        Ok(matches!(self.state, State::Summing(pyramid) if pyramid.is_independent()))
    }

    fn end_sampling(&mut self) -> Result<()> {
        let State::Sampling(sample, next) = &self.state else { return Ok(()) };
        let mut state = State::NotNoise;
        if let Some(bell) = Bell::of(sample) {
            let mut pyramid = Pyramid::new(self.sides, bell)?;
            let mut sample = sample.iter().peekable();
            let mut value =
                |at| sample.next_if(|pixel| pixel.0 == at).map_or(f64::NAN, |pixel| pixel.1);
            if (0..*next).all(|at| pyramid.add(value(at))) {
                state = State::Summing(pyramid);
            }
        }
        self.state = state;
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Bell {
    mean: f64,
    deviation: f64,
    skew: f64,
}

impl Bell {
    /// The bell of a sample, if it has the shape of read noise, of shot noise, or of either one clipped.
    fn of(sample: &[(usize, f64)]) -> Option<Self> {
        let count = sample.len() as f64;
        let mean = sample.iter().map(|pixel| pixel.1).sum::<f64>() / count;
        let (mut moments, mut low, mut high) = ([0.0; 3], 0.0, 0.0);
        for (_, value) in sample {
            let gap = value - mean;
            let square = gap * gap;
            moments =
                [moments[0] + square, moments[1] + square * gap, moments[2] + square * square];
            low = if gap < low { gap } else { low };
            high = if gap > high { gap } else { high };
        }
        let deviation = (moments[0] / count).sqrt();
        let skew = moments[1] / count / deviation.powi(3);
        let excess = moments[2] / count / deviation.powi(4) - 3.0;
        // Beyond the square of the skew, the excess kurtosis is 0 for Gauss's and Poisson's
        // distributions, -1.2 for a flat one, and -2 for any two values.
        let is_bell = (skew * skew - 0.85..1.6 * skew * skew + 2.0).contains(&excess);
        // Noise leans far only if many pixels lie on a floor, as with few photons. Specks on noise give
        // a long tail with no such floor.
        let depth = if skew > 0.0 { -low } else { high } / deviation;
        // Bare counts of photons lean further still, and have a variance equal to their mean.
        let are_counts = skew < 6.0 && (deviation * deviation / -low - 1.0).abs() < 0.1;
        let leans_as_noise = are_counts || skew.abs() < if depth < 1.15 { 2.5 } else { 0.85 };
        (sample.len() >= FEWEST && is_bell && leans_as_noise).then_some(Self {
            mean,
            deviation,
            skew,
        })
    }

    /// The range, in deviations, that noise keeps to in so many `sums` of so many `pixels` each. The
    /// longer tail has Cornish and Fisher's correction.
    fn range(&self, pixels: f64, sums: f64) -> [f32; 2] {
        let normal = (2.0 * (ODDS * sums).ln()).sqrt();
        let (reach, tail) =
            (normal * variance(pixels).sqrt(), self.skew * (normal * normal - 1.0) / 6.0);
        [tail.min(0.0) - reach, tail.max(0.0) + reach].map(|end| end as f32)
    }
}

/// The variance of a sum of so many pixels of noise.
fn variance(pixels: f64) -> f64 {
    pixels + (PATTERN * pixels).powi(2)
}

fn is_within([low, high]: [f32; 2], sum: f32) -> bool {
    low <= sum && sum <= high
}

/// The sums of the pixels' deviations from the mean. A pixel with no data adds nothing.
struct Pyramid {
    bell: Bell,
    sides: [usize; 3],
    next: [usize; 3],
    range: [f32; 2],
    known: f64,
    squares: f64,
    levels: Vec<Level>,
}

/// The blocks of one size, of which two layers are held.
struct Level {
    sides: [usize; 3],
    /// The pixels in a block.
    pixels: f64,
    /// The range of a block, and of a window of two blocks to a side. Windows overlap, so that an
    /// object is seen wherever it lies.
    ranges: [[f32; 2]; 2],
    earlier: Vec<f32>,
    sums: Vec<f32>,
    squares: f64,
}

impl Pyramid {
    fn new(sides: [usize; 3], bell: Bell) -> Result<Self> {
        let size = |sides: [usize; 3]| sides.iter().map(|&side| side as f64).product::<f64>();
        let (mut levels, mut width) = (Vec::new(), 2_usize);
        while sides.iter().any(|&side| side > width) {
            let blocks = sides.map(|side| side.div_ceil(width));
            let pixels = [width, width.saturating_mul(2)]
                .map(|width| size(sides.map(|side| side.min(width))));
            levels.push(Level {
                sides: blocks,
                pixels: pixels[0],
                ranges: pixels.map(|pixels| bell.range(pixels, size(blocks))),
                earlier: filled(0.0, blocks[1].saturating_mul(blocks[2]))?,
                sums: filled(0.0, blocks[1].saturating_mul(blocks[2]))?,
                squares: 0.0,
            });
            width = width.saturating_mul(2);
        }
        let range = bell.range(1.0, size(sides));
        Ok(Self { bell, sides, next: [0; 3], range, known: 0.0, squares: 0.0, levels })
    }

    /// Adds the next pixel, and says whether all sums so far are those of noise.
    #[inline]
    fn add(&mut self, value: f64) -> bool {
        let [layer, row, col] = self.next;
        if let (false, Some(first)) = (value.is_nan(), self.levels.first_mut()) {
            let gap = (value - self.bell.mean) / self.bell.deviation;
            if !is_within(self.range, gap as f32) {
                return false;
            }
            self.known += 1.0;
            self.squares += gap * gap;
            first.sums[row / 2 * first.sides[2] + col / 2] += gap as f32;
        }
        if col + 1 < self.sides[2] {
            self.next[2] += 1;
        } else if row + 1 < self.sides[1] {
            self.next = [layer, row + 1, 0];
        } else {
            self.next = [layer + 1, 0, 0];
            return end_layer(&mut self.levels, layer, self.sides[0]);
        }
        true
    }

    /// Whether the blocks vary as those of independent pixels do. Many objects that are each too
    /// faint to stand out make them vary more, and a pattern as fine as the pixels less.
    fn is_independent(&self) -> bool {
        self.levels.iter().enumerate().all(|(nth, level)| {
            let chance = 5.0 * (2.0 * level.pixels / self.known).sqrt();
            let ratio = level.squares / self.squares * level.pixels / variance(level.pixels);
            ratio < 1.2 + chance + chance * chance / 2.0 && (nth > 0 || ratio > 0.8 - chance)
        })
    }
}

/// Ends one of the `layers` that the first of these levels sums, and says whether the blocks that
/// are then complete are those of noise.
fn end_layer(levels: &mut [Level], layer: usize, layers: usize) -> bool {
    let Some((level, coarser)) = levels.split_first_mut() else { return true };
    if layer.is_multiple_of(2) && layer + 1 < layers {
        return true;
    }
    let [_, rows, cols] = level.sides;
    for row in 0..rows {
        let mut before = 0.0;
        for col in 0..cols {
            let at = row * cols + col;
            let sum = level.sums[at];
            let above =
                if row > 0 { level.sums[at - cols] + level.earlier[at - cols] } else { 0.0 };
            let column = sum + level.earlier[at] + above;
            if !is_within(level.ranges[0], sum) || !is_within(level.ranges[1], before + column) {
                return false;
            }
            before = column;
            level.squares += f64::from(sum * sum);
            if let Some(next) = coarser.first_mut() {
                next.sums[row / 2 * next.sides[2] + col / 2] += sum;
            }
        }
    }
    std::mem::swap(&mut level.sums, &mut level.earlier);
    level.sums.fill(0.0);
    end_layer(coarser, layer / 2, level.sides[0])
}
