//! The passes that lead from a grey picture to its mask. How it is cut into bands makes no difference.

use isles_core::{Pace, Plan, filled, zeros};

use super::bands::{Band, Bands, Filtered, Halo};
use super::brightness::{Brightness, Levels};
use super::counting::{extremes, extremes_in};
use super::filters::{Depth, Filters};
use super::global::{Global, Part, Verdict};
use super::ground::{Ground, Survey};
use super::histogram::range;
use super::peaks::PeakShare;
use super::sauvola::{self, Reader, Sauvola};
use super::shading::Shading;
use super::{Choosing, NoiseTest, Settled, Threshold};
use crate::sample::sealed::Sample as _;
use crate::sample_type::{SampleType, with_type, with_typed};
use crate::shape::Shape;
use crate::{Error, Grid, Result, Sample};

const WINDOW: u64 = 25;

/// Takes the mask of each band's own layers.
pub(crate) type Take<'a> = dyn FnMut(&Band<'_>, Vec<bool>) -> Result<()> + 'a;

/// The same with the band's filtered pixels.
type TakeFiltered<'a, D> = dyn FnMut(&Band<'_>, &[D], Vec<bool>) -> Result<()> + 'a;

/// Makes a pass in which each band comes with the reader of its pixels.
type Reading<'a> =
    dyn FnMut(Halo, &mut dyn FnMut(&Band<'_>, &Reader<'_>) -> Result<()>) -> Result<()> + 'a;

/// What was found beside the mask.
#[derive(Default)]
pub(crate) struct Choice {
    pub threshold: Option<f64>,
    pub is_noise: bool,
    pub brightness: Option<Brightness>,
    pub settled: Settled,
}

pub(crate) struct Picture<'a> {
    plan: Plan,
    shape: Shape,
    sample: SampleType,
    choosing: &'a Choosing,
    /// The rest is found in the first pass.
    ground: Option<Ground>,
    has_missing: bool,
    /// Of floats that are to be filtered.
    ends: Ends,
}

/// The least and the greatest finite pixel, and whether any is not finite.
#[derive(Clone, Copy, Default)]
struct Ends {
    range: Option<(f64, f64)>,
    has_gaps: bool,
}

impl Ends {
    fn add(&mut self, (own, all_finite): (Option<(f64, f64)>, bool)) {
        self.range = range(self.range.into_iter().chain(own).flat_map(<[f64; 2]>::from));
        self.has_gaps |= !all_finite;
    }

    fn add_band(&mut self, plan: &Plan, band: &Band<'_>, read: &Reader<'_>) -> Result<()> {
        let (mut row, mut pace) = (filled(0.0, band.shape().sides[2])?, Pace::default());
        for first in band.own_pixels().step_by(row.len()) {
            read(first, &mut row);
            self.add(extremes_in(plan.level, &row));
            pace.advance(row.len());
        }
        Ok(())
    }
}

impl<'a> Picture<'a> {
    pub fn new(plan: Plan, shape: Shape, sample: SampleType, choosing: &'a Choosing) -> Self {
        let (ground, has_missing, ends) = Default::default();
        Self { plan, shape, sample, choosing, ground, has_missing, ends }
    }

    pub fn choose(mut self, bands: &mut dyn Bands, take: &mut Take<'_>) -> Result<Choice> {
        if self.shape.pixels() == 0 {
            return Ok(Choice::default());
        }
        let is_noise = self.survey(bands)? || self.is_noise_in_uneven_light(bands)?;
        if is_noise || self.choosing.settled.is_some_and(|it| it.is_noise) {
            bands.pass(Halo::NONE.last(), &mut |band| {
                take(band, zeros(band.own_pixels().len())?).map(|()| true)
            })?;
            let settled = Settled { is_noise, ..Settled::default() };
            return Ok(Choice { is_noise, settled, ..Choice::default() });
        }
        let mut choice = self.filter_and_choose(bands, take)?;
        choice.is_noise = self.ground.is_some() && choice.threshold.is_none();
        choice.settled.is_noise = choice.is_noise;
        Ok(choice)
    }

    /// What a chunk needs to be chosen from alone, once the threshold is [settled](Settled).
    pub fn halo_of_chunks(&self) -> Halo {
        let Choosing { threshold, dark, smooth: sigma, flatten: width, window, peak_share, .. } =
            *self.choosing;
        let window = window.unwrap_or(WINDOW);
        let mut halo = Halo::of(peak_share.map_or(0, |_| (window / 2) as usize));
        if threshold == Threshold::Sauvola {
            halo = sauvola::halo(self.shape, window);
            // The sums of small integers are exact, wherever they start.
            let pixels = (window as f64).powi(self.shape.as_slice().len() as i32);
            if self.kind().0 <= 2 && sigma == 0.0 && pixels < f64::from(1 << 19) {
                halo.step = 1;
            }
        }
        let filters = Filters { sigma, width, dark, has_gaps: false };
        Halo { layers: halo.layers.saturating_add(filters.reach()), ..halo }
    }

    /// The bytes of a pixel, and whether it is an integer.
    fn kind(&self) -> (usize, bool) {
        with_type!(self.sample, T => (size_of::<T>(), T::default().to_integer().is_some()))
    }

    fn needs_floats(&self) -> bool {
        self.choosing.peak_share.is_some() || self.choosing.keeps_brightness
    }

    fn is_filtered(&self) -> bool {
        self.choosing.smooth > 0.0 || self.choosing.flatten.is_some() || self.needs_floats()
    }

    /// The first pass, which says whether the picture is noise alone. It judges the pixels as they
    /// are, since a blur makes noise look like objects.
    fn survey(&mut self, bands: &mut dyn Bands) -> Result<bool> {
        let (shape, plan) = (self.shape.as_slice(), self.plan);
        let is_global =
            self.choosing.is_automatic() && self.choosing.threshold != Threshold::Sauvola;
        let mut test = self.choosing.is_automatic().then(|| NoiseTest::new(shape)).transpose()?;
        let mut survey = is_global.then(|| Survey::new(shape, false)).transpose()?;
        let needs_ends = self.is_filtered() && !self.kind().1;
        bands.pass(Halo::NONE, &mut |band| {
            self.has_missing |= !band.missing.is_empty();
            with_typed!(AnyGrid, &band.grid, grid => {
                if let Some(test) = &mut test {
                    test.push(grid.iter(), band.missing)?;
                }
                if let Some(survey) = &mut survey {
                    survey.push(grid, &|at| band.missing.get(at) == Some(&true));
                }
                match grid.as_slice() {
                    _ if !needs_ends => {}
                    Some(pixels) if band.missing.is_empty() => {
                        let (ends, all_finite) = extremes(&plan, pixels)?;
                        let ends = ends.map(|(low, high)| (low.to_float(), high.to_float()));
                        self.ends.add((ends, all_finite));
                    }
                    _ => self.ends.add_band(&plan, band, &|at, out| band.read(&plan, at, out))?,
                }
            });
            Ok(true)
        })?;
        self.ground = survey.and_then(|survey| survey.ground());
        test.map_or(Ok(false), NoiseTest::finish)
    }

    /// Uneven light that is to be flattened is no object.
    fn is_noise_in_uneven_light(&self, bands: &mut dyn Bands) -> Result<bool> {
        let (true, Some(width)) = (self.choosing.is_automatic(), self.choosing.flatten) else {
            return Ok(false);
        };
        let (mut shading, mut pace) = (Shading::new(self.shape, width)?, Pace::default());
        let mut test = NoiseTest::new(self.shape.as_slice())?;
        let mut row = filled(0.0, self.shape.sides[2])?;
        bands.pass(Halo::of(shading.reach()), &mut |band| {
            let start = band.start();
            let read = |first, out: &mut [f64]| band.read(&self.plan, first - start, out);
            for first in band.own_pixels().step_by(row.len()) {
                if test.is_settled() {
                    break;
                }
                shading.level(&read, start + first, &mut row);
                test.push(row.iter().copied(), &[])?;
                pace.advance(row.len());
            }
            Ok(!test.is_settled())
        })?;
        test.finish()
    }

    fn global(&self) -> Global<'_> {
        Global { plan: &self.plan, choosing: self.choosing, shape: self.shape, ground: self.ground }
    }

    /// Filters in the narrowest type that serves.
    fn filter_and_choose(&self, bands: &mut dyn Bands, take: &mut Take<'_>) -> Result<Choice> {
        let Choosing { threshold, dark, smooth: sigma, flatten: width, .. } = *self.choosing;
        if !self.is_filtered() && threshold == Threshold::Sauvola {
            let reading: &mut Reading<'_> = &mut |halo, visit| {
                bands.pass(halo, &mut |band| {
                    visit(band, &|at, out| band.read(&self.plan, at, out)).map(|()| true)
                })
            };
            return self.sauvola(reading, take);
        }
        if !self.is_filtered() {
            return with_type!(self.sample, T => self.unfiltered::<T>(bands, take));
        }
        let has_gaps = self.has_missing || self.ends.has_gaps;
        let filters = Filters { sigma, width, dark, has_gaps };
        // A blur adds pixels up, which must not overflow.
        let (low, high) = self.ends.range.unwrap_or_default();
        match self.kind() {
            (..=2, _) if sigma > 0.0 || has_gaps || self.needs_floats() => {
                self.in_floats::<f32>(bands, filters, take)
            }
            (1, _) => self.in_integers::<u8>(bands, filters, take),
            (2, _) => self.in_integers::<u16>(bands, filters, take),
            (4, false) if high.max(-low) < f64::from(f32::MAX / 8.0) => {
                self.in_floats::<f32>(bands, filters, take)
            }
            _ => self.in_floats::<f64>(bands, filters, take),
        }
    }

    fn unfiltered<T: Sample>(&self, bands: &mut dyn Bands, take: &mut Take<'_>) -> Result<Choice> {
        fn part<'b, T: Sample>(band: &Band<'b>) -> Result<Part<'b, T>> {
            let grid = T::grid_in(band.grid).ok_or(Error::Changed)?;
            Ok(Part { grid, missing: band.missing, first: band.first })
        }
        let verdict = self.global().of_grid::<T>(&mut |visit| {
            bands.pass(Halo::NONE, &mut |band| visit(&part(band)?).map(|()| true))
        })?;
        bands.pass(Halo::NONE.last(), &mut |band| {
            take(band, self.global().mask(&verdict, &part::<T>(band)?)?).map(|()| true)
        })?;
        Ok(Choice {
            threshold: self.global().threshold(&verdict),
            settled: verdict.settled(),
            ..Choice::default()
        })
    }

    /// Flattens the ranks of the pixels.
    fn in_integers<D: Depth>(
        &self,
        bands: &mut dyn Bands,
        filters: Filters,
        take: &mut Take<'_>,
    ) -> Result<Choice> {
        let (plan, layers) = (self.plan, self.shape.as_slice()[0]);
        let read = |band: &Band<'_>, plan: &Plan, at, out: &mut [D]| band.read_ranks(plan, at, out);
        let mut filtered = Filtered { plan, filters, bands, layers, read, whole: None };
        let least = if filters.dark { -(D::GREATEST.to_raw() as i64) } else { 0 };
        if self.choosing.threshold == Threshold::Sauvola {
            return self
                .sauvola(&mut |halo, visit| widened(&mut filtered, least, halo, visit), take);
        }
        let verdict = self.global().of_integers(least, &mut |visit| parts(&mut filtered, visit))?;
        self.mark(&mut filtered, &verdict, &mut |band, _, mask| take(band, mask))
    }

    fn in_floats<D: Depth>(
        &self,
        bands: &mut dyn Bands,
        filters: Filters,
        take: &mut Take<'_>,
    ) -> Result<Choice> {
        let (plan, layers) = (self.plan, self.shape.as_slice()[0]);
        let read = |band: &Band<'_>, plan: &Plan, at, out: &mut [D]| band.read(plan, at, out);
        let mut filtered = Filtered { plan, filters, bands, layers, read, whole: None };
        let mut levels = self.choosing.keeps_brightness.then(Levels::default);
        let mut take = |band: &Band<'_>, pixels: &[D], mask: Vec<bool>| {
            if let Some(levels) = &mut levels {
                levels.add(&pixels[band.own_pixels()], &mask);
            }
            take(band, mask)
        };
        let mut choice = Choice::default();
        if self.choosing.threshold == Threshold::Sauvola {
            let sauvola =
                self.sauvola_for(&mut |halo, visit| widened(&mut filtered, 0, halo, visit))?;
            choice.settled.range = Some(sauvola.ends);
            filtered.pass(sauvola.halo(), &mut |band, pixels| {
                let read = |first, out: &mut [f64]| widen(&pixels[first..], 0, out);
                take(band, pixels, sauvola.mask(&plan, band, &read)?)
            })?;
        } else {
            let are_whole = filters.sigma == 0.0 && self.kind().1;
            let verdict =
                self.global().of_floats(are_whole, &mut |visit| parts(&mut filtered, visit))?;
            choice = self.mark(&mut filtered, &verdict, &mut take)?;
        }
        if let Some(levels) = levels {
            let whole = levels.brightness(filtered.whole.as_deref().unwrap_or_default())?;
            let is_single = size_of::<D>() == 4;
            choice.brightness = Some(Brightness { whole, plan, filters, is_single, levels });
        }
        Ok(choice)
    }

    /// The last pass of a global threshold.
    fn mark<D: Depth>(
        &self,
        filtered: &mut Filtered<'_, D>,
        verdict: &Verdict,
        take: &mut TakeFiltered<'_, D>,
    ) -> Result<Choice> {
        let Choosing { dark, window, peak_share, .. } = *self.choosing;
        let (window, threshold) = (window.unwrap_or(WINDOW), self.global().threshold(verdict));
        let peaks = peak_share.map(|share| PeakShare { share, window, dark });
        let halo = Halo::of(peaks.as_ref().map_or(0, |_| (window / 2) as usize));
        filtered.pass(halo.last(), &mut |band, pixels| {
            let grid = Grid::new(pixels, band.shape().as_slice())?;
            let part = Part { grid, missing: band.missing, first: band.first };
            let mut mask = self.global().mask(verdict, &part)?;
            if let (Some(peaks), Some(threshold)) = (&peaks, threshold.filter(|it| it.is_finite()))
            {
                peaks.trim(&self.plan, band.shape(), (pixels, threshold), &mut mask)?;
            }
            mask.truncate(band.own_pixels().end);
            mask.drain(..band.own_pixels().start);
            take(band, pixels, mask)
        })?;
        Ok(Choice { threshold, settled: verdict.settled(), ..Choice::default() })
    }

    fn sauvola(&self, reading: &mut Reading<'_>, take: &mut Take<'_>) -> Result<Choice> {
        let sauvola = self.sauvola_for(reading)?;
        reading(sauvola.halo(), &mut |band, read| {
            take(band, sauvola.mask(&self.plan, band, read)?)
        })?;
        let settled = Settled { range: Some(sauvola.ends), ..Settled::default() };
        Ok(Choice { settled, ..Choice::default() })
    }

    fn sauvola_for(&self, reading: &mut Reading<'_>) -> Result<Sauvola> {
        let Choosing { dark, flatten, window, .. } = *self.choosing;
        let mut ends = Ends::default();
        if self.kind().0 > 1 {
            reading(Halo::NONE, &mut |band, read| ends.add_band(&self.plan, band, read))?;
        } else {
            let all = with_type!(self.sample, T => (T::LEAST.to_float(), T::GREATEST.to_float()));
            ends.add((Some(all), !self.has_missing));
        }
        let settled = self.choosing.settled.and_then(|it| it.range);
        let (low, high) = settled.or(ends.range).unwrap_or_default();
        let range = high - low;
        // The method takes the ground to be bright, which a flattened one of 0 must be made again.
        let turn = match (dark, flatten) {
            (true, None) => [1.0, 0.0],
            (false, None) => [-1.0, low + high],
            (true, Some(_)) => [1.0, range],
            (false, Some(_)) => [-1.0, range],
        };
        // With one plane, the window is the same in each of its mirror images.
        let shape = Shape { volume: self.shape.sides[0] > 1, ..self.shape };
        let (has_gaps, window) = (ends.has_gaps, window.unwrap_or(WINDOW));
        Ok(Sauvola { shape, has_gaps, window, ends: (low, high), turn })
    }
}

/// A pass over the filtered pixels, without their halos.
fn parts<D: Depth>(
    filtered: &mut Filtered<'_, D>,
    visit: &mut dyn FnMut(&Part<'_, D>) -> Result<()>,
) -> Result<()> {
    filtered.pass(Halo::NONE, &mut |band, pixels| {
        let (own, shape) = (band.own_pixels(), band.shape().with_layers(band.own.len()));
        let missing = band.missing.get(own.clone()).unwrap_or_default();
        let grid = Grid::new(&pixels[own], shape.as_slice())?;
        visit(&Part { grid, missing, first: band.own.start })
    })
}

fn widened<D: Depth>(
    filtered: &mut Filtered<'_, D>,
    offset: i64,
    halo: Halo,
    visit: &mut dyn FnMut(&Band<'_>, &Reader<'_>) -> Result<()>,
) -> Result<()> {
    filtered.pass(halo, &mut |band, pixels| {
        visit(band, &|first, out| widen(&pixels[first..], offset, out))
    })
}

/// Writes filtered pixels, which stand for their sum with `offset`.
fn widen<D: Depth>(pixels: &[D], offset: i64, out: &mut [f64]) {
    out.iter_mut().zip(pixels).for_each(|(out, pixel)| *out = pixel.to_float() + offset as f64);
}
