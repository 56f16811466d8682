//! One threshold for the whole picture, and the mask that it gives.

use isles_core::{Canvas, Plan, zeros};

use super::counting::{FEWEST, Levels, extremes};
use super::ground::{Ground, Peaks, Survey, gains};
use super::histogram::{Bins, finite, range};
use super::li::{li_of_bins, li_of_floats};
use super::otsu::best_cut;
use super::triangle::triangle_of_bins;
use super::{Choosing, Settled, Threshold};
use crate::lists::{collect, reserve, with_capacity};
use crate::shape::Shape;
use crate::{Grid, Result, Sample};

/// A threshold, and if it is the bin of an integer, that exactly.
#[derive(Clone, Copy)]
struct Cut(f64, Option<i128>);

/// The layers of a picture from the `first` on.
pub(super) struct Part<'a, T> {
    pub grid: Grid<'a, T>,
    /// Empty, or true for each pixel that has no data.
    pub missing: &'a [bool],
    pub first: usize,
}

/// Makes a pass over the parts that make up a picture.
type Parts<'a, T> = dyn FnMut(&mut dyn FnMut(&Part<'_, T>) -> Result<()>) -> Result<()> + 'a;

/// The same over the samples that count, in any order.
type Samples<'a, T> = dyn FnMut(&mut dyn FnMut(&[T]) -> Result<()>) -> Result<()> + 'a;

/// What chooses among samples that stand for their sum with `offset`, which is 0 for floats.
pub(super) struct Verdict {
    cut: Option<Cut>,
    offset: i64,
    /// Set if the threshold lay within the noise of the ground. No cut then means only noise.
    peaks: Option<Peaks>,
}

impl Verdict {
    pub fn settled(&self) -> Settled {
        let cut = self.cut.map(|Cut(number, whole)| (number, whole));
        Settled { cut, noise: self.peaks.as_ref().map(Peaks::numbers), ..Settled::default() }
    }
}

/// The global threshold of a grid that is not empty.
#[derive(Clone, Copy)]
pub(super) struct Global<'a> {
    pub plan: &'a Plan,
    pub choosing: &'a Choosing,
    pub shape: Shape,
    /// Set if the threshold is automatic and the ground is flat noise. No threshold then means that
    /// there is nothing else.
    pub ground: Option<Ground>,
}

impl Global<'_> {
    /// For the pixels as they are.
    pub fn of_grid<T: Sample>(self, parts: &mut Parts<'_, T>) -> Result<Verdict> {
        self.verdict(parts, 0, &|samples| match T::LEAST.to_integer() {
            Some(least) if size_of::<T>() <= 2 => self.of_levels(samples, least as i64),
            _ => self.of_wide::<T, T>(samples),
        })
    }

    /// For filtered integers of up to 16 bits, which stand for their sum with `least`.
    pub fn of_integers<T: Sample>(self, least: i64, parts: &mut Parts<'_, T>) -> Result<Verdict> {
        self.verdict(parts, least, &|samples| self.of_levels(samples, least))
    }

    /// For filtered floats. If they `are_whole`, each keeps a bin of its own.
    pub fn of_floats<T: Sample>(
        self,
        are_whole: bool,
        parts: &mut Parts<'_, T>,
    ) -> Result<Verdict> {
        self.verdict(parts, 0, &|samples| {
            if !are_whole {
                // Sums over the bins in single precision could move the threshold by a whole bin.
                return self.of_wide::<T, f64>(samples);
            }
            let whole = |sample: T| sample.to_float() as i64;
            let Some((low, high)) = self.range(samples)? else { return Ok(None) };
            let mut bins = Bins::new((whole(low), whole(high)))?;
            samples(&mut |some| bins.add(finite(some.iter().copied()).map(whole)))?;
            self.of_bins(&bins.finish()?)
        })
    }

    /// Takes the given threshold, or else the one that `find` gives. One that lies within the noise of
    /// the ground is moved beyond it.
    #[inline(never)]
    fn verdict<T: Sample>(
        self,
        parts: &mut Parts<'_, T>,
        offset: i64,
        find: &dyn Fn(&mut Samples<'_, T>) -> Result<Option<Cut>>,
    ) -> Result<Verdict> {
        if let Threshold::Value(number) | Threshold::Band(number, _) = self.choosing.threshold {
            return Ok(Verdict { cut: Some(Cut(number, None)), offset, peaks: None });
        }
        if let Some(Settled { cut, noise, .. }) = self.choosing.settled {
            let cut = cut.map(|(number, whole)| Cut(number, whole));
            return Ok(Verdict { cut, offset, peaks: noise.map(Peaks::of_numbers) });
        }
        let mut survey =
            self.ground.map(|_| Survey::new(self.shape.as_slice(), false)).transpose()?;
        let cut = find(&mut |visit| {
            parts(&mut |part| {
                // It takes no pixel of a second pass.
                if let Some(survey) = &mut survey {
                    survey.push(&part.grid, &|at| part.missing.get(at) == Some(&true));
                }
                part.with_known(visit)
            })
        })?;
        let peaks =
            survey.and_then(|it| it.noise()).zip(cut).and_then(|(noise, Cut(number, _))| {
                noise.around(number - offset as f64, self.choosing.dark)
            });
        let Some((ground, mut peaks)) = self.ground.zip(peaks) else {
            return Ok(Verdict { cut, offset, peaks: None });
        };
        let gains = self.gains()?;
        parts(&mut |part| {
            let mut missing = part.missing.iter();
            peaks.add(part.with_gains(&gains).filter(|_| missing.next() != Some(&true)));
            Ok(())
        })?;
        let threshold = peaks.threshold(ground, T::default().to_integer().is_some())?;
        let cut = threshold.map(|threshold| Cut(threshold + offset as f64, None));
        Ok(Verdict { cut, offset, peaks: Some(peaks) })
    }

    fn gains(self) -> Result<[Vec<f64>; 3]> {
        let [planes, rows, cols] = self.shape.sides.map(|side| gains(side, self.choosing.smooth));
        Ok([planes?, rows?, cols?])
    }

    fn of_levels<T: Sample>(self, samples: &mut Samples<'_, T>, least: i64) -> Result<Option<Cut>> {
        if self.shape.pixels() < FEWEST {
            let bin = |&(level, count): &(T, u64)| (least + level.rank() as i64, count);
            return self.of_bins(&collect(self.bins::<T, T>(samples)?.iter().map(bin))?);
        }
        let mut levels = Levels::new::<T>()?;
        samples(&mut |some| levels.add_slice(self.plan, some))?;
        self.of_bins(&levels.finish(least)?)
    }

    /// The threshold of samples whose bins, of type `B`, depend on their range.
    fn of_wide<T: Sample, B: Sample>(self, samples: &mut Samples<'_, T>) -> Result<Option<Cut>> {
        if self.choosing.threshold != Threshold::Li || T::default().to_integer().is_some() {
            return self.of_bins(&self.bins::<T, B>(samples)?);
        }
        let mut all = Vec::new();
        samples(&mut |some| {
            reserve(&mut all, some.len())?;
            all.extend(finite(some.iter().copied()));
            Ok(())
        })?;
        Ok(li_of_floats(all).map(|number| Cut(number, None)))
    }

    fn range<T: Sample>(self, samples: &mut Samples<'_, T>) -> Result<Option<(T, T)>> {
        let mut ends = None;
        samples(&mut |some| {
            let own = extremes(self.plan, some)?.0;
            ends = range(ends.into_iter().chain(own).flat_map(<[T; 2]>::from));
            Ok(())
        })?;
        Ok(ends)
    }

    fn bins<T: Sample, B: Sample>(self, samples: &mut Samples<'_, T>) -> Result<Vec<(B, u64)>> {
        let Some((low, high)) = self.range(samples)? else { return Ok(Vec::new()) };
        let mut bins = Bins::<B>::new((B::from_sample(low), B::from_sample(high)))?;
        samples(&mut |some| bins.add_slice(self.plan, some))?;
        bins.finish()
    }

    fn of_bins<B: Sample>(self, bins: &[(B, u64)]) -> Result<Option<Cut>> {
        let exact = |bin: B| Cut(bin.to_float(), bin.to_integer());
        Ok(match self.choosing.threshold {
            _ if bins.is_empty() => None,
            Threshold::Li => li_of_bins(bins).map(|number| Cut(number, None)),
            Threshold::Triangle => triangle_of_bins(bins).map(exact),
            _ => best_cut(bins)?.map(exact),
        })
    }

    /// The one number that the picture is compared with, if there is one.
    pub fn threshold(self, verdict: &Verdict) -> Option<f64> {
        let is_band = matches!(self.choosing.threshold, Threshold::Band(..));
        verdict.cut.filter(|_| !is_band).map(|Cut(number, _)| number)
    }

    #[inline(never)]
    pub fn mask<T: Sample>(self, verdict: &Verdict, part: &Part<'_, T>) -> Result<Vec<bool>> {
        let (grid, offset) = (&part.grid, verdict.offset);
        let mut mask = zeros(grid.shape.pixels())?;
        let cut = match verdict.cut {
            Some(Cut(_, Some(whole))) => Some(T::from_integer(whole - i128::from(offset))),
            Some(Cut(number, None)) => not_above(number, offset),
            None if verdict.peaks.is_some() => return Ok(mask),
            // With no finite pixel, any threshold will do.
            None => Some(T::default()),
        };
        let at_most = |cut: Option<T>| cut.map_or(grid.above(T::GREATEST), |cut| grid.at_most(cut));
        let input = match self.choosing.threshold {
            Threshold::Band(_, high) => at_most(not_above(high, offset)).no_data(at_most(cut))?,
            _ if self.choosing.dark => at_most(cut),
            _ => cut.map_or(grid.at_most(T::GREATEST), |cut| grid.above(cut)),
        };
        let axis = grid.shape.first_axis();
        let layer = mask.len() / grid.shape.sides[axis];
        self.plan.for_bands(&mut mask, layer, |first, mask| {
            let (mut origin, mut sides) = ([0; 3], grid.shape.sides);
            (origin[axis], sides[axis]) = (first / layer, mask.len() / layer);
            let band = input.window(origin, sides).selection;
            isles_core::Mask::of(&band, band.fastest_frame()?)?
                .mark(Canvas::new(mask, sides, false));
            let missing = part.missing.get(first..).unwrap_or_default();
            mask.iter_mut().zip(missing).for_each(|(chosen, missing)| *chosen &= !missing);
            Ok(())
        })?;
        if let Some(peaks) = &verdict.peaks {
            for (chosen, (value, gain)) in mask.iter_mut().zip(part.with_gains(&self.gains()?)) {
                *chosen &= gain == 1.0 || peaks.is_beyond(value, gain);
            }
        }
        Ok(mask)
    }
}

impl<T: Sample> Part<'_, T> {
    /// Shows `visit` the pixels that have data. No histogram counts a NaN, so those may be among them.
    fn with_known(&self, visit: &mut dyn FnMut(&[T]) -> Result<()>) -> Result<()> {
        let (grid, mut missing) = (&self.grid, self.missing.iter());
        let is_nan = |pixel: &T| pixel.to_float().is_nan();
        let are_nan =
            |pixels: &[T]| pixels.iter().zip(self.missing).all(|(it, &gap)| !gap || is_nan(it));
        match (grid.as_slice(), grid.transposed().as_slice()) {
            (Some(pixels), _) if are_nan(pixels) => visit(pixels),
            (_, Some(pixels)) if self.missing.is_empty() => visit(pixels),
            _ => {
                let mut known = with_capacity(grid.shape.pixels())?;
                grid.iter().filter(|_| missing.next() != Some(&true)).for_each(|it| known.push(it));
                visit(&known)
            }
        }
    }

    /// Each pixel with its gain, from those along each axis of the whole picture.
    fn with_gains(&self, gains: &[Vec<f64>; 3]) -> impl Iterator<Item = (f64, f64)> {
        let shape = self.grid.shape;
        let [planes, rows, cols] = [0, 1, 2].map(|axis| {
            let first = if axis == shape.first_axis() { self.first } else { 0 };
            &gains[axis][first..][..shape.sides[axis]]
        });
        let lines = planes.iter().flat_map(move |plane| rows.iter().map(move |row| plane * row));
        let gains = lines.flat_map(move |line| cols.iter().map(move |col| line * col));
        self.grid.iter().map(T::to_float).zip(gains)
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
