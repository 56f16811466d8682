//! From a grey picture to a mask.

use isles_core::{Canvas, Plan, filled};

use super::filters::{flatten, smooth};
use super::histogram::{finite, range};
use super::li::try_li;
use super::otsu::try_otsu;
use super::sauvola::{Reader, Sauvola};
use super::shading::Shading;
use super::triangle::try_triangle;
use super::{Choosing, NoiseTest, Threshold};
use crate::lists::with_capacity;
use crate::shape::Shape;
use crate::{Grid, Input, Labeller, Result, Sample};

const WINDOW: u64 = 25;

/// The foreground that [`Labeller::choose`] found.
#[derive(Clone, Debug)]
pub struct Chosen {
    shape: Shape,
    mask: Vec<bool>,
    /// True where a pixel holds no data. It is empty if all do.
    missing: Vec<bool>,
    threshold: Option<f64>,
    is_noise: bool,
}

impl Chosen {
    /// The mask, to be labelled. It remembers which pixels hold no data.
    pub fn input(&self) -> Result<Input<'_>> {
        let input = Grid::new(&self.mask, self.shape.as_slice())?.nonzero();
        if self.missing.is_empty() {
            Ok(input)
        } else {
            input.no_data(Grid::new(&self.missing, self.shape.as_slice())?.nonzero())
        }
    }

    /// The one number that the filtered picture was compared with, if there was one.
    pub fn threshold(&self) -> Option<f64> {
        self.threshold
    }

    /// Whether the picture holds only camera noise, so that an automatic threshold chose nothing.
    pub fn is_noise(&self) -> bool {
        self.is_noise
    }

    /// True in the foreground, in row-major order.
    pub fn into_vec(self) -> Vec<bool> {
        self.mask
    }
}

impl Labeller {
    /// Chooses the foreground of a grey picture.
    ///
    /// NaN and the pixels that `missing` selects are never chosen. Like infinities, they stay out of
    /// the filters and of the statistics. An automatic threshold chooses nothing in
    /// [noise alone](Chosen::is_noise).
    ///
    /// ```
    /// use isles::{Choosing, Grid, Labeller, Threshold};
    ///
    /// let slope = Grid::new(&[10_u8, 50, 20, 30, 40, 90, 60, 60], &[1, 8])?;
    /// let chosen = Labeller::new().choose(&slope, None, &Choosing::new(Threshold::Otsu).flatten(3))?;
    /// assert_eq!(Labeller::new().label(&chosen.input()?)?.to_vec::<u8>()?, [0, 1, 0, 0, 0, 2, 0, 0]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn choose<T: Sample>(
        &self,
        grid: &Grid<'_, T>,
        missing: Option<&Input<'_>>,
        choosing: &Choosing,
    ) -> Result<Chosen> {
        choosing.check()?;
        let (shape, plan) = (grid.shape, self.plan(grid.shape.volume)?);
        let missing = missing_pixels(grid, missing)?;
        let mask = filled(false, shape.cells())?;
        let mut chosen = Chosen { shape, mask, missing, threshold: None, is_noise: false };
        if !chosen.mask.is_empty() {
            let picture = Picture { grid: *grid, missing: &chosen.missing, plan, choosing };
            chosen.is_noise = picture.is_noise()?;
            if !chosen.is_noise {
                chosen.threshold = picture.choose(&mut chosen.mask)?;
            }
        }
        Ok(chosen)
    }
}

fn missing_pixels<T: Sample>(grid: &Grid<'_, T>, missing: Option<&Input<'_>>) -> Result<Vec<bool>> {
    let mut known = grid.between(T::LEAST, T::GREATEST);
    let frame = known.frame()?;
    if let Some(missing) = missing {
        known = known.no_data(missing.clone())?;
    } else if T::default().to_integer().is_some() {
        return Ok(Vec::new());
    }
    let gaps = isles_core::Mask::full(frame)?.minus(&known.mask(frame)?);
    if gaps.area() == 0 {
        return Ok(Vec::new());
    }
    let mut pixels = filled(false, grid.shape.cells())?;
    gaps.mark(Canvas::new(&mut pixels, grid.shape.sides, false));
    Ok(pixels)
}

/// A grid that is not empty.
struct Picture<'a, T> {
    grid: Grid<'a, T>,
    missing: &'a [bool],
    plan: Plan,
    choosing: &'a Choosing,
}

impl<T: Sample> Picture<'_, T> {
    /// Judges the pixels as they are, since a blur makes noise look like objects.
    fn is_noise(&self) -> Result<bool> {
        if matches!(self.choosing.threshold, Threshold::Value(_) | Threshold::Band(..)) {
            return Ok(false);
        }
        let shape = self.grid.shape;
        let mut test = NoiseTest::new(shape.as_slice())?;
        test.push(self.grid.iter(), self.missing)?;
        let is_noise = test.finish()?;
        let (false, Some(width)) = (is_noise, self.choosing.flatten) else { return Ok(is_noise) };
        // Uneven light that is to be flattened is no object.
        let shading = Shading::new(shape, width, &|first, out| self.read(first, out))?;
        let level = |(at, pixel): (usize, T)| pixel.to_float() - shading.at(shape.cell_at(at));
        let mut test = NoiseTest::new(shape.as_slice())?;
        test.push(self.grid.iter().enumerate().map(level), self.missing)?;
        test.finish()
    }

    fn choose(&self, mask: &mut [bool]) -> Result<Option<f64>> {
        let Choosing { threshold, dark, smooth: sigma, flatten: width, .. } = *self.choosing;
        let settings = (self.choosing, self.missing);
        if sigma == 0.0 && width.is_none() {
            return match (threshold, self.grid.as_slice()) {
                (Threshold::Sauvola, _) => self.sauvola(&|first, out| self.read(first, out), mask),
                (_, Some(pixels)) if self.missing.is_empty() => {
                    cut(settings, pixels.iter().copied(), &self.grid, mask)
                }
                _ => {
                    let mut known = with_capacity(mask.len())?;
                    let mut missing = self.missing.iter();
                    self.grid
                        .iter()
                        .filter(|_| missing.next() != Some(&true))
                        .for_each(|pixel| known.push(pixel));
                    cut(settings, known.iter().copied(), &self.grid, mask)
                }
            };
        }
        let (plan, shape) = (&self.plan, &self.grid.shape);
        let mut pixels = filled(0.0, mask.len())?;
        for (row, out) in pixels.chunks_mut(shape.sides[2]).enumerate() {
            self.read(row * out.len(), out);
        }
        if sigma > 0.0 {
            smooth(plan, shape, &mut pixels, sigma)?;
        }
        if let Some(width) = width {
            flatten(plan, shape, &mut pixels, width, dark)?;
        }
        let filtered = Grid::new(&pixels, shape.as_slice())?;
        if threshold == Threshold::Sauvola {
            self.sauvola(&|first, out| out.copy_from_slice(&pixels[first..][..out.len()]), mask)
        } else if sigma == 0.0 && T::default().to_integer().is_some() {
            // Flattened integers are still whole, and keep a bin for each.
            cut(settings, whole_numbers(&pixels), &filtered, mask)
        } else {
            cut(settings, pixels.iter().copied(), &filtered, mask)
        }
    }

    /// Writes the row that starts at an index, with NaN where a pixel is missing.
    fn read(&self, first: usize, out: &mut [f64]) {
        match self.grid.as_slice() {
            Some(pixels) => self.plan.level.run(
                #[inline(always)]
                || {
                    out.iter_mut()
                        .zip(&pixels[first..])
                        .for_each(|(out, pixel)| *out = pixel.to_float());
                },
            ),
            None => {
                let row = self.grid.line(self.grid.shape.cell_at(first), 2, out.len());
                out.iter_mut().zip(row).for_each(|(out, pixel)| *out = pixel.to_float());
            }
        }
        for (out, &missing) in out.iter_mut().zip(self.missing.get(first..).unwrap_or_default()) {
            *out = if missing { f64::NAN } else { *out };
        }
    }

    fn sauvola(&self, read: &Reader<'_>, mask: &mut [bool]) -> Result<Option<f64>> {
        let (shape, Choosing { dark, flatten, window, .. }) = (self.grid.shape, *self.choosing);
        let (mut bounds, mut has_gaps) =
            (Some((T::LEAST.to_float(), T::GREATEST.to_float())), !self.missing.is_empty());
        if size_of::<T>() > 1 {
            let mut row = filled(0.0, shape.sides[2])?;
            bounds = None;
            for first in (0..mask.len()).step_by(row.len()) {
                read(first, &mut row);
                let (extremes, gaps) = self.plan.level.run(
                    #[inline(always)]
                    || extremes(&row),
                );
                bounds = range(
                    finite(extremes.into_iter()).chain(bounds.into_iter().flat_map(<[_; 2]>::from)),
                );
                has_gaps |= gaps;
            }
        }
        let (low, high) = bounds.unwrap_or_default();
        let range = high - low;
        // The method takes the ground to be bright, which a flattened one of 0 must be made again.
        let turn = match (dark, flatten) {
            (true, None) => [1.0, 0.0],
            (false, None) => [-1.0, low + high],
            (true, Some(_)) => [1.0, range],
            (false, Some(_)) => [-1.0, range],
        };
        // With one plane, the window is the same in each of its mirror images.
        let shape = Shape { volume: shape.sides[0] > 1, ..shape };
        let sauvola =
            Sauvola { shape, read, has_gaps, window: window.unwrap_or(WINDOW), range, turn };
        sauvola.choose(&self.plan, mask)?;
        Ok(None)
    }
}

/// Applies a global threshold to `grid`, whose known pixels are the `samples`.
#[inline(never)]
fn cut<S: Sample, G: Sample>(
    (choosing, missing): (&Choosing, &[bool]),
    samples: impl Iterator<Item = S> + Clone,
    grid: &Grid<'_, G>,
    mask: &mut [bool],
) -> Result<Option<f64>> {
    let exact = |found: S| {
        let cut = found.to_integer().map_or(G::from_float(found.to_float()), G::from_integer);
        (found.to_float(), Some(cut))
    };
    let given = |number: f64| (number, not_above(number));
    let found = match choosing.threshold {
        Threshold::Otsu => try_otsu(samples)?.map(exact),
        Threshold::Triangle => try_triangle(samples)?.map(exact),
        Threshold::Li => try_li(samples)?.map(given),
        Threshold::Value(number) | Threshold::Band(number, _) => Some(given(number)),
        Threshold::Sauvola => None,
    };
    // With no finite pixel, any threshold will do.
    let cut = found.map_or(Some(G::default()), |(_, cut)| cut);
    let at_most = |cut: Option<G>| cut.map_or(grid.above(G::GREATEST), |cut| grid.at_most(cut));
    let (input, threshold) = match choosing.threshold {
        Threshold::Band(_, high) => (at_most(not_above(high)).no_data(at_most(cut))?, None),
        _ if choosing.dark => (at_most(cut), found),
        _ => (cut.map_or(grid.at_most(G::GREATEST), |cut| grid.above(cut)), found),
    };
    input.mask(input.frame()?)?.mark(Canvas::new(mask, grid.shape.sides, false));
    mask.iter_mut().zip(missing).for_each(|(chosen, missing)| *chosen &= !missing);
    Ok(threshold.map(|(number, _)| number))
}

fn whole_numbers(pixels: &[f64]) -> impl Iterator<Item = i64> + Clone {
    finite(pixels.iter().copied()).map(|pixel| pixel as i64)
}

/// The least and the greatest finite pixel, and whether there is any other.
#[inline(always)]
fn extremes(pixels: &[f64]) -> ([f64; 2], bool) {
    const LANES: usize = 16;
    let (mut low, mut high) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
    let mut take = |block: &[f64]| {
        for ((low, high), &pixel) in low.iter_mut().zip(&mut high).zip(block) {
            *low = if pixel.is_finite() & (pixel < *low) { pixel } else { *low };
            *high = if pixel.is_finite() & (pixel > *high) { pixel } else { *high };
        }
    };
    let (blocks, rest) = pixels.as_chunks::<LANES>();
    blocks.iter().for_each(|block| take(block));
    take(rest);
    let gaps = pixels.iter().fold(false, |gaps, pixel| gaps | !pixel.is_finite());
    (
        [
            low.into_iter().fold(f64::INFINITY, f64::min),
            high.into_iter().fold(f64::NEG_INFINITY, f64::max),
        ],
        gaps,
    )
}

/// The greatest sample that is not above a number, if there is one. The `f32` that prints as 0.1 is
/// a little more than 0.1, but nobody expects it to be above that, so a float is the nearest.
fn not_above<T: Sample>(number: f64) -> Option<T> {
    match T::LEAST.to_integer() {
        Some(least) => {
            Some(number.floor() as i128).filter(|&whole| whole >= least).map(T::from_integer)
        }
        None if number.is_finite() && T::from_float(number) == T::GREATEST => {
            Some(T::from_float(f32::MAX.into()))
        }
        None => Some(T::from_float(number)),
    }
}
