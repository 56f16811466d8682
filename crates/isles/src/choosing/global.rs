//! One threshold for the whole picture, and the mask that it gives.

use isles_core::{Canvas, Plan};

use super::counting::{FEWEST, Levels, extremes};
use super::ground::{Ground, Peaks, Survey, gains};
use super::histogram::{Bins, finite, histogram};
use super::li::{li_of_bins, try_li};
use super::otsu::best_cut;
use super::triangle::triangle_of_bins;
use super::{Choosing, Threshold};
use crate::lists::{collect, with_capacity};
use crate::{Grid, Result, Sample};

/// A threshold, and if it is the bin of an integer, that exactly.
#[derive(Clone, Copy)]
struct Cut(f64, Option<i128>);

/// The global threshold of a grid that is not empty.
#[derive(Clone, Copy)]
pub(super) struct Global<'a> {
    pub plan: &'a Plan,
    pub choosing: &'a Choosing,
    /// Empty, or true for each pixel that has no data.
    pub missing: &'a [bool],
    /// Set if the threshold is automatic and the ground is flat noise. No threshold then means that
    /// there is nothing else.
    pub ground: Option<Ground>,
}

impl Global<'_> {
    /// Chooses from the pixels as they are, and gives the threshold.
    pub fn of_grid<T: Sample>(self, grid: &Grid<'_, T>, mask: &mut [bool]) -> Result<Option<f64>> {
        let mut known = Vec::new();
        let samples = match grid.as_slice().or(grid.transposed().as_slice()) {
            _ if self.given().is_some() => &[],
            Some(samples) if self.missing.is_empty() => samples,
            _ => {
                known = with_capacity(mask.len())?;
                let mut missing = self.missing.iter();
                grid.iter().filter(|_| missing.next() != Some(&true)).for_each(|it| known.push(it));
                &known[..]
            }
        };
        let cut = match T::LEAST.to_integer() {
            Some(least) if size_of::<T>() <= 2 => self.of_levels(samples, least as i64)?,
            _ => self.of_wide::<T, T>(samples)?,
        };
        drop(known);
        self.mark(grid, cut, 0, mask)
    }

    /// Chooses from filtered integers of up to 16 bits, which stand for their sum with `least`.
    pub fn of_integers<T: Sample>(
        self,
        grid: &Grid<'_, T>,
        least: i64,
        mask: &mut [bool],
    ) -> Result<Option<f64>> {
        self.mark(grid, self.of_levels(grid.memory().0, least)?, least, mask)
    }

    /// Chooses from filtered floats. If they `are_whole`, each keeps a bin of its own.
    pub fn of_floats<T: Sample>(
        self,
        grid: &Grid<'_, T>,
        are_whole: bool,
        mask: &mut [bool],
    ) -> Result<Option<f64>> {
        let samples = grid.memory().0;
        let whole = finite(samples.iter().copied()).map(|sample| sample.to_float() as i64);
        let cut = match self.given() {
            None if are_whole => self.of_bins(&histogram(whole)?)?,
            // Sums over the bins in single precision could move the threshold by a whole bin.
            _ => self.of_wide::<T, f64>(samples)?,
        };
        self.mark(grid, cut, 0, mask)
    }

    fn given(self) -> Option<Cut> {
        match self.choosing.threshold {
            Threshold::Value(number) | Threshold::Band(number, _) => Some(Cut(number, None)),
            _ => None,
        }
    }

    fn of_levels<T: Sample>(self, samples: &[T], least: i64) -> Result<Option<Cut>> {
        if self.given().is_some() {
            return Ok(self.given());
        }
        if samples.len() < FEWEST {
            let bins = histogram(samples.iter().copied())?;
            let bin = |&(level, count): &(T, u64)| (least + level.rank() as i64, count);
            return self.of_bins(&collect(bins.iter().map(bin))?);
        }
        let mut levels = Levels::new::<T>()?;
        levels.add_slice(self.plan, samples)?;
        self.of_bins(&levels.finish(least)?)
    }

    /// The threshold of samples whose bins, of type `B`, depend on their range.
    fn of_wide<T: Sample, B: Sample>(self, samples: &[T]) -> Result<Option<Cut>> {
        if self.given().is_some() {
            return Ok(self.given());
        }
        if self.choosing.threshold == Threshold::Li {
            return Ok(try_li(samples.iter().copied())?.map(|number| Cut(number, None)));
        }
        let (Some((low, high)), _) = extremes(self.plan, samples)? else { return Ok(None) };
        let mut bins = Bins::<B>::new((B::from_sample(low), B::from_sample(high)))?;
        bins.add_slice(self.plan, samples)?;
        self.of_bins(&bins.finish()?)
    }

    fn of_bins<B: Sample>(self, bins: &[(B, u64)]) -> Result<Option<Cut>> {
        let exact = |bin: B| Cut(bin.to_float(), bin.to_integer());
        Ok(match self.choosing.threshold {
            Threshold::Li => li_of_bins(bins).map(|number| Cut(number, None)),
            Threshold::Triangle => triangle_of_bins(bins).map(exact),
            _ => best_cut(bins)?.map(exact),
        })
    }

    /// Applies a threshold to samples that stand for their sum with `offset`, which is 0 for floats.
    /// One that lies within the noise of the ground is first moved beyond it.
    #[inline(never)]
    fn mark<T: Sample>(
        self,
        grid: &Grid<'_, T>,
        found: Option<Cut>,
        offset: i64,
        mask: &mut [bool],
    ) -> Result<Option<f64>> {
        let Some((ground, mut peaks)) = self.ground.zip(self.peaks(grid, found, offset)?) else {
            return self.apply(grid, found, offset, mask);
        };
        let [planes, rows, cols] = grid.shape.sides.map(|side| gains(side, self.choosing.smooth));
        let (planes, rows, cols) = (&planes?, &rows?, &cols?);
        let lines = planes.iter().flat_map(|plane| rows.iter().map(move |row| plane * row));
        let gains = lines.flat_map(|line| cols.iter().map(move |col| line * col));
        let pixels = grid.iter().map(T::to_float).zip(gains);
        let mut missing = self.missing.iter();
        peaks.add(pixels.clone().filter(|_| missing.next() != Some(&true)));
        let Some(threshold) = peaks.threshold(ground, T::default().to_integer().is_some())? else {
            return Ok(None);
        };
        let threshold = self.apply(grid, Some(Cut(threshold + offset as f64, None)), offset, mask);
        for (chosen, (value, gain)) in mask.iter_mut().zip(pixels) {
            *chosen &= gain == 1.0 || peaks.is_beyond(value, gain);
        }
        threshold
    }

    /// A search for what stands out, if the threshold lies within the noise of the ground.
    fn peaks<T: Sample>(
        self,
        grid: &Grid<'_, T>,
        found: Option<Cut>,
        offset: i64,
    ) -> Result<Option<Peaks>> {
        let (Some(_), Some(Cut(threshold, _))) = (self.ground, found) else { return Ok(None) };
        let mut survey = Survey::new(grid.shape(), false)?;
        survey.push(grid, &|at| self.missing.get(at) == Some(&true));
        Ok(survey.noise().and_then(|it| it.around(threshold - offset as f64, self.choosing.dark)))
    }

    fn apply<T: Sample>(
        self,
        grid: &Grid<'_, T>,
        found: Option<Cut>,
        offset: i64,
        mask: &mut [bool],
    ) -> Result<Option<f64>> {
        let cut = match found {
            Some(Cut(_, Some(whole))) => Some(T::from_integer(whole - i128::from(offset))),
            Some(Cut(number, None)) => not_above(number, offset),
            // With no finite pixel, any threshold will do.
            None => Some(T::default()),
        };
        let at_most = |cut: Option<T>| cut.map_or(grid.above(T::GREATEST), |cut| grid.at_most(cut));
        let (input, threshold) = match self.choosing.threshold {
            Threshold::Band(_, high) => {
                (at_most(not_above(high, offset)).no_data(at_most(cut))?, None)
            }
            _ if self.choosing.dark => (at_most(cut), found),
            _ => (cut.map_or(grid.at_most(T::GREATEST), |cut| grid.above(cut)), found),
        };
        let axis = grid.shape.first_axis();
        let layer = mask.len() / grid.shape.sides[axis];
        self.plan.for_bands(mask, layer, |first, mask| {
            let (mut origin, mut sides) = ([0; 3], grid.shape.sides);
            (origin[axis], sides[axis]) = (first / layer, mask.len() / layer);
            let band = input.window(origin, sides).selection;
            isles_core::Mask::of(&band, band.fastest_frame()?)?
                .mark(Canvas::new(mask, sides, false));
            let missing = self.missing.get(first..).unwrap_or_default();
            mask.iter_mut().zip(missing).for_each(|(chosen, missing)| *chosen &= !missing);
            Ok(())
        })?;
        Ok(threshold.map(|Cut(number, _)| number))
    }
}

/// The greatest sample that is not above a number, if there is one. The `f32` that prints as 0.1 is
/// a little more than 0.1, but nobody expects it to be above that, so a float is the nearest.
fn not_above<T: Sample>(number: f64, offset: i64) -> Option<T> {
    match T::LEAST.to_integer() {
        Some(least) => Some((number.floor() as i128).saturating_sub(offset.into()))
            .filter(|&whole| whole >= least)
            .map(T::from_integer),
        None if number.is_finite() && T::from_float(number) == T::GREATEST => {
            Some(T::from_float(f32::MAX.into()))
        }
        None => Some(T::from_float(number)),
    }
}
