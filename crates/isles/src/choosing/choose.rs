//! From a grey picture to a mask.

use isles_core::{Canvas, Pace, Plan, filled, zeros};

use super::counting::{extremes, extremes_in};
use super::filters::{Depth, Filters};
use super::global::Global;
use super::ground::{Ground, Survey};
use super::histogram::range;
use super::peaks::{self, PeakShare};
use super::sauvola::{Reader, Sauvola};
use super::shading::Shading;
use super::{Choosing, NoiseTest, Threshold};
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
    /// Empty, unless it was asked for.
    brightness: Vec<f32>,
    threshold: Option<f64>,
    is_noise: bool,
}

impl Chosen {
    /// The mask, to be labelled. It remembers which pixels hold no data.
    pub fn input(&self) -> Result<Input<'_>> {
        let mut input = Grid::new(&self.mask, self.shape.as_slice())?.nonzero();
        input.brightness = &self.brightness;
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
    /// [noise alone](Chosen::is_noise). One that lies within the noise of a flat ground is moved
    /// beyond that noise, or is [`Error::Faint`](crate::Error::Faint) if no object is clear of it.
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
        let mask = zeros(shape.pixels())?;
        let mut chosen = Chosen {
            shape,
            mask,
            missing,
            brightness: Vec::new(),
            threshold: None,
            is_noise: false,
        };
        if !chosen.mask.is_empty() {
            let mut picture =
                Picture { grid: *grid, missing: &chosen.missing, plan, choosing, ground: None };
            chosen.is_noise = picture.is_noise()?;
            if !chosen.is_noise {
                picture.ground = picture.find_ground()?;
                chosen.threshold = picture.choose(&mut chosen.mask, &mut chosen.brightness)?;
                chosen.is_noise = picture.ground.is_some() && chosen.threshold.is_none();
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
    let mut pixels = filled(false, grid.shape.pixels())?;
    gaps.mark(Canvas::new(&mut pixels, grid.shape.sides, false));
    Ok(pixels)
}

/// A grid that is not empty.
struct Picture<'a, T> {
    grid: Grid<'a, T>,
    missing: &'a [bool],
    plan: Plan,
    choosing: &'a Choosing,
    ground: Option<Ground>,
}

impl<T: Sample> Picture<'_, T> {
    /// Judges the pixels as they are, since a blur makes noise look like objects.
    fn is_noise(&self) -> Result<bool> {
        if matches!(self.choosing.threshold, Threshold::Value(_) | Threshold::Band(..)) {
            return Ok(false);
        }
        let (shape, mut pace) = (self.grid.shape, Pace::default());
        let mut test = NoiseTest::new(shape.as_slice())?;
        test.push(self.grid.iter(), self.missing)?;
        let is_noise = test.finish()?;
        let (false, Some(width)) = (is_noise, self.choosing.flatten) else { return Ok(is_noise) };
        // Uneven light that is to be flattened is no object.
        let read = |first, out: &mut [f64]| self.read(first, out);
        let mut shading = Shading::new(shape, width, &read)?;
        let (mut test, mut row) = (NoiseTest::new(shape.as_slice())?, filled(0.0, shape.sides[2])?);
        for first in (0..shape.pixels()).step_by(row.len()) {
            if test.is_settled() {
                break;
            }
            shading.level(first, &mut row);
            test.push(row.iter().copied(), &[])?;
            pace.advance(row.len());
        }
        test.finish()
    }

    /// The ground, if it is flat noise that one automatic threshold might cut.
    fn find_ground(&self) -> Result<Option<Ground>> {
        if !matches!(self.choosing.threshold, Threshold::Otsu | Threshold::Li | Threshold::Triangle)
        {
            return Ok(None);
        }
        let mut survey = Survey::new(self.grid.shape(), false)?;
        survey.push(&self.grid, &|at| self.missing.get(at) == Some(&true));
        Ok(survey.ground())
    }

    fn global(&self) -> Global<'_> {
        Global {
            plan: &self.plan,
            choosing: self.choosing,
            missing: self.missing,
            ground: self.ground,
        }
    }

    /// Filters in the narrowest type that serves.
    fn choose(&self, mask: &mut [bool], brightness: &mut Vec<f32>) -> Result<Option<f64>> {
        let Choosing { threshold, dark, smooth: sigma, flatten: width, .. } = *self.choosing;
        let needs_floats = self.choosing.peak_share.is_some() || self.choosing.keeps_brightness;
        if sigma == 0.0 && width.is_none() && !needs_floats {
            return match threshold {
                Threshold::Sauvola => self.sauvola(&|first, out| self.read(first, out), mask),
                _ => self.global().of_grid(&self.grid, mask),
            };
        }
        let mut filters = Filters { sigma, width, dark, has_gaps: !self.missing.is_empty() };
        if const { size_of::<T>() <= 2 } {
            return match size_of::<T>() {
                _ if sigma > 0.0 || filters.has_gaps || needs_floats => {
                    self.in_floats::<f32>(filters, mask, brightness)
                }
                1 => self.in_integers::<u8>(filters, mask),
                _ => self.in_integers::<u16>(filters, mask),
            };
        }
        if T::default().to_integer().is_none() {
            let (ends, all_finite) = match self.grid.as_slice() {
                Some(pixels) if self.missing.is_empty() => {
                    let (ends, all_finite) = extremes(&self.plan, pixels)?;
                    (ends.map(|(low, high)| (low.to_float(), high.to_float())), all_finite)
                }
                _ => self.extremes(&|first, out| self.read(first, out))?,
            };
            filters.has_gaps = !all_finite;
            // A blur adds pixels up, which must not overflow.
            let (low, high) = ends.unwrap_or_default();
            if size_of::<T>() == 4 && high.max(-low) < f64::from(f32::MAX / 8.0) {
                return self.in_floats::<f32>(filters, mask, brightness);
            }
        }
        self.in_floats::<f64>(filters, mask, brightness)
    }

    /// Flattens the ranks of the pixels, which differ from them by a constant.
    fn in_integers<D: Depth>(&self, filters: Filters, mask: &mut [bool]) -> Result<Option<f64>> {
        let read = |first, out: &mut [D]| self.convert(first, out, |it| D::from_raw(it.rank()));
        let pixels = filters.apply(&self.plan, self.grid.shape, &read)?;
        let least = if filters.dark { -(D::GREATEST.to_raw() as i64) } else { 0 };
        if self.choosing.threshold == Threshold::Sauvola {
            return self.sauvola(&|first, out| widen(&pixels[first..], least, out), mask);
        }
        self.global().of_integers(&Grid::new(&pixels, self.grid.shape())?, least, mask)
    }

    fn in_floats<D: Depth>(
        &self,
        filters: Filters,
        mask: &mut [bool],
        brightness: &mut Vec<f32>,
    ) -> Result<Option<f64>> {
        let read = |first, out: &mut [D]| self.read(first, out);
        let pixels = filters.apply(&self.plan, self.grid.shape, &read)?;
        let Choosing { threshold, dark, window, peak_share, keeps_brightness, .. } = *self.choosing;
        let threshold = if threshold == Threshold::Sauvola {
            self.sauvola(&|first, out| widen(&pixels[first..], 0, out), mask)?
        } else {
            let are_whole = filters.sigma == 0.0 && T::default().to_integer().is_some();
            self.global().of_floats(&Grid::new(&pixels, self.grid.shape())?, are_whole, mask)?
        };
        if let (Some(share), Some(threshold)) = (peak_share, threshold.filter(|it| it.is_finite()))
        {
            let peaks = PeakShare { share, window: window.unwrap_or(WINDOW), dark };
            peaks.trim(&self.plan, self.grid.shape, (&pixels, threshold), mask)?;
        }
        if keeps_brightness {
            *brightness = peaks::brightness(&pixels, mask)?;
        }
        Ok(threshold)
    }

    /// Writes the row that starts at an index as floats, with NaN where a pixel is missing.
    fn read<D: Depth>(&self, first: usize, out: &mut [D]) {
        self.convert(first, out, D::from_sample);
        for (out, &missing) in out.iter_mut().zip(self.missing.get(first..).unwrap_or_default()) {
            *out = if missing { D::from_float(f64::NAN) } else { *out };
        }
    }

    /// Writes the pixels from an index on, which lie along the last axis that is longer than 1.
    #[inline(always)]
    fn convert<D>(&self, first: usize, out: &mut [D], convert: impl Fn(T) -> D) {
        let Some(pixels) = self.grid.as_slice() else {
            let axis = self.grid.shape.sides.iter().rposition(|&side| side > 1).unwrap_or(2);
            let line = self.grid.line(self.grid.shape.pixel_at(first), axis, out.len());
            return out.iter_mut().zip(line).for_each(|(out, pixel)| *out = convert(pixel));
        };
        self.plan.level.run(
            #[inline(always)]
            || {
                for (out, &pixel) in out.iter_mut().zip(&pixels[first..]) {
                    *out = convert(pixel);
                }
            },
        );
    }

    /// The least and the greatest finite pixel that `read` gives, and whether all are finite.
    fn extremes(&self, read: &Reader<'_>) -> Result<(Option<(f64, f64)>, bool)> {
        let (mut row, mut pace) = (filled(0.0, self.grid.shape.sides[2])?, Pace::default());
        let (mut ends, mut all_finite) = (None, true);
        for first in (0..self.grid.shape.pixels()).step_by(row.len()) {
            read(first, &mut row);
            let (own, is_finite) = extremes_in(self.plan.level, &row);
            ends = range(ends.into_iter().chain(own).flat_map(<[f64; 2]>::from));
            all_finite &= is_finite;
            pace.advance(row.len());
        }
        Ok((ends, all_finite))
    }

    fn sauvola(&self, read: &Reader<'_>, mask: &mut [bool]) -> Result<Option<f64>> {
        let (shape, Choosing { dark, flatten, window, .. }) = (self.grid.shape, *self.choosing);
        let (bounds, all_finite) = if size_of::<T>() > 1 {
            self.extremes(read)?
        } else {
            (Some((T::LEAST.to_float(), T::GREATEST.to_float())), self.missing.is_empty())
        };
        let has_gaps = !all_finite;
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

/// Writes filtered pixels, which stand for their sum with `offset`.
fn widen<D: Depth>(pixels: &[D], offset: i64, out: &mut [f64]) {
    out.iter_mut().zip(pixels).for_each(|(out, pixel)| *out = pixel.to_float() + offset as f64);
}
