//! `auto`: the plain options for one grid.
//!
//! They are set from the very text that the user is told, and nothing else passes from here to the
//! rest of the job. So those flags give the same regions.

use std::f64::consts::PI;

use super::study::Study;
use crate::choosing::auto::{Cut, Excerpt, Objects};
use crate::job::messages::{Refusal, Warning};
use crate::job::settings::{Job, Select};
use crate::shape::Shape;
use crate::{Opt, Result, SplitBy, Threshold};

/// Lengths, as shares of the objects' width.
const BLUR: f64 = 0.05;
const MOST_BLUR: f64 = 0.2;
const OPEN: f64 = 0.1;
/// The narrow top-hat and the wide one, as shares of the usual width and of the greatest.
const FLATTEN: [[f64; 2]; 2] = [[2.0, 1.4], [4.0, 2.0]];
/// The sections of a ball are usually this share of its width.
const SECTION: f64 = 0.87;
/// Areas, as shares of a disc of that width.
const MAX_HOLE: f64 = 0.12;
const MIN_AREA: f64 = 0.12;
/// Even objects are split by their shape, in which every hole makes necks. So they lose far larger
/// holes, unless they cover so much that they enclose some of the ground.
const MAX_HOLE_IF_EVEN: f64 = 4.0;
const CROWDED: f64 = 0.35;
/// The peak share and its window, for textured objects and for even ones, whose rims are as bright as
/// their middles.
const PEAKS: [(f64, f64); 2] = [(0.16, 1.8), (0.3, 1.2)];
/// Objects on large bodies have this share of the width that was seen, since the bodies' chords count
/// too. Their top-hat and their peaks go by that width.
const SPOT: f64 = 0.7;
const FLATTEN_SPOTS: f64 = 1.3;
const PEAKS_OF_SPOTS: (f64, f64) = (0.35, 1.7);
const LEAST_SIGMA: f64 = 0.6;
/// A sigma of this many times the noise's share of the contrast leaves a tenth of the contrast.
const SIGMA_OF_NOISE: f64 = 2.8;

/// Options with their values as text, which a switch has none of.
#[derive(Default)]
struct Settings(Vec<(Opt, String)>);

impl Settings {
    fn add(&mut self, option: Opt, value: Option<impl ToString>) {
        self.0.extend(value.map(|value| (option, value.to_string())));
    }

    fn switch(&mut self, option: Opt, is_on: bool) {
        self.add(option, is_on.then_some(""));
    }
}

impl Study<'_> {
    /// Settles the options of a grid: adds to its steps, and gives what selects its pixels.
    pub fn settle(&mut self) -> Result<Select> {
        let (labeller, given) = (self.labeller, &self.job.select);
        let excerpt = Excerpt::of(&labeller, Shape::new(&self.header().shape)?, self)?;
        let mut objects = excerpt.objects(given.dark, given.diameter)?;
        if let Some(objects) = &mut objects {
            let section = self.depth()?.map_or(1.0, |_| SECTION);
            objects.diameter = given.diameter.unwrap_or(objects.diameter / section);
        }
        // No flag that is chosen here would keep such a border from being an object.
        if let (Some((value, is_dark)), Some(objects)) = (excerpt.padding, objects)
            && is_dark == objects.dark
        {
            return Err(Refusal::Padded { value: value.to_string() }.into());
        }
        let emptiness = match objects {
            None if given.threshold.is_none() => emptiness(&excerpt, given)?,
            _ => None,
        };
        let mut settings = Settings::default();
        let are_spots = self.choose_spots(&excerpt, objects, &mut settings)?;
        if let Some(objects) = &mut objects {
            objects.widest = given.diameter.unwrap_or(objects.widest);
            objects.diameter *= if are_spots && given.diameter.is_none() { SPOT } else { 1.0 };
        }
        let cover = if are_spots {
            0.0
        } else {
            self.choose_pixels(&excerpt, objects, emptiness.is_some(), &mut settings)?
        };
        self.choose_steps(objects, cover > CROWDED, &mut settings)?;

        let mut plain = Job::default().steps(self.steps.clone());
        for (option, text) in &settings.0 {
            plain.set(*option, text)?;
        }
        // A file that shows high values as dark takes `dark` only of its stored values.
        if plain.select.dark
            && self.header().shows_high_as_dark()
            && !self.job.reading.stored_values
        {
            if !self.header().values_are_intensities() {
                return Err(Refusal::DarkIsHigh.into());
            }
            settings.switch(Opt::StoredValues, true);
        }
        if let Some(warning) = emptiness {
            self.report.warn(warning);
        }
        (self.steps, self.report.auto) = (plain.steps_in_pixels()?, settings.0);
        Ok(plain.select)
    }

    /// How many times as deep as wide a voxel is, if there is more than one plane.
    fn depth(&self) -> Result<Option<f64>> {
        let shape = Shape::new(&self.header().shape)?;
        let spacing = self.steps.spacing.or(self.steps.pixel_shape).unwrap_or_default();
        let [plane, row, col] = spacing.sides(&shape)?;
        Ok((shape.sides[0] > 1).then_some(plane / row.min(col)))
    }

    /// Chooses the pixels of dark objects that lie on large bodies, and tells whether they do.
    fn choose_spots(
        &self,
        excerpt: &Excerpt,
        objects: Option<Objects>,
        settings: &mut Settings,
    ) -> Result<bool> {
        let given = &self.job.select;
        let is_free = given.threshold.is_none() && given.flatten.is_none();
        let Some(objects) = objects.filter(|_| is_free) else { return Ok(false) };
        let width = given.diameter.unwrap_or(SPOT * objects.diameter);
        let sigma = given.smooth.unwrap_or(tenths((BLUR * width).max(LEAST_SIGMA)));
        let flatten = odd(FLATTEN_SPOTS * width);
        let Some(threshold) = excerpt.spots(&objects, sigma, flatten)? else { return Ok(false) };
        settings.switch(Opt::Dark, true);
        settings.add(Opt::Smooth, Some(sigma));
        settings.add(Opt::Flatten, Some(flatten));
        settings.add(Opt::Threshold, Some(as_text(threshold)));
        settings.add(Opt::PeakShare, given.peak_share.or(Some(PEAKS_OF_SPOTS.0)));
        settings.add(Opt::Window, given.window.or(Some(odd(PEAKS_OF_SPOTS.1 * width))));
        Ok(true)
    }

    /// Gives the share of the pixels that are chosen, or 0 if that is not known.
    fn choose_pixels(
        &self,
        excerpt: &Excerpt,
        objects: Option<Objects>,
        is_empty: bool,
        settings: &mut Settings,
    ) -> Result<f64> {
        let given = &self.job.select;
        let (mut dark, mut smooth, mut flatten) = (given.dark, given.smooth, given.flatten);
        let (mut share, mut window, mut cover) = (given.peak_share, given.window, 0.0);
        let mut threshold = given.threshold.map(|threshold| threshold.to_string());
        if let Some(objects @ Objects { diameter, noise, .. }) = objects {
            let (peak_share, reach) = PEAKS[usize::from(objects.are_even)];
            dark |= objects.dark && !matches!(given.threshold, Some(Threshold::Band(..)));
            let for_noise = (SIGMA_OF_NOISE * noise).min(MOST_BLUR * diameter);
            let sigma =
                (BLUR * diameter / self.depth()?.unwrap_or(1.0).max(1.0).sqrt()).max(for_noise);
            let sigma = *smooth.get_or_insert(tenths(sigma.max(LEAST_SIGMA)));
            // A number is meant of the picture's own intensities, which the top-hat would change.
            if !matches!(given.threshold, Some(Threshold::Value(_) | Threshold::Band(..))) {
                let (width, cut) = flattening(excerpt, &objects, sigma, flatten)?;
                (flatten, cover) = (Some(width), cut.cover);
                if threshold.is_none() {
                    threshold = Some(as_text(cut.threshold));
                    share = share.or(Some(peak_share));
                }
            }
            window = window.or(share.and(Some(odd(reach * diameter))));
        } else if threshold.is_none() {
            threshold = Some(if is_empty { "inf" } else { "otsu" }.into());
            // No intensity is above infinity, but all are below it.
            dark &= !is_empty;
            window = share.and(window);
        }
        settings.switch(Opt::Dark, dark);
        settings.add(Opt::Smooth, smooth);
        settings.add(Opt::Flatten, flatten);
        settings.add(Opt::Threshold, threshold);
        settings.add(Opt::PeakShare, share);
        settings.add(Opt::Window, window);
        Ok(cover)
    }

    fn choose_steps(
        &self,
        objects: Option<Objects>,
        is_crowded: bool,
        settings: &mut Settings,
    ) -> Result<()> {
        let (given, depth) = (&self.steps, self.depth()?);
        let diameter = objects.map(|objects| objects.diameter);
        let are_even = objects.is_some_and(|objects| objects.are_even);
        // The pixels of an object that is as wide as one with this share of the usual cross-section.
        let pixels = |share: f64| {
            diameter.map(|diameter| {
                let width = diameter * share.sqrt();
                depth.map_or(PI / 4.0, |depth| PI / 6.0 * width / depth) * width * width
            })
        };
        let in_pixels = |area: Option<u64>| area.map(|area| format!("{area}px"));
        // A stack's objects may be only a few planes deep, and no ball would fit.
        let open = diameter.map(|it| tenths(OPEN * it)).filter(|&it| it >= 1.0 && depth.is_none());
        settings.add(Opt::Open, given.open.or(open));
        settings.add(Opt::Close, given.close);
        settings.switch(Opt::FillHoles, given.fill_holes);
        let max_hole = if are_even {
            pixels(MAX_HOLE_IF_EVEN).filter(|_| !is_crowded)
        } else {
            pixels(MAX_HOLE)
        };
        let max_hole = max_hole.filter(|_| !given.fill_holes).map(|it| it.ceil() as u64);
        settings.add(Opt::MaxHole, in_pixels(given.max_hole.or(max_hole)));

        let is_by_shape = given.split_size.is_none() && (are_even || given.split_depth.is_some());
        let method = if is_by_shape { SplitBy::Shape } else { SplitBy::Intensity };
        let split_by =
            given.split_by.or(objects.and(Some(method)).filter(|_| given.join.is_none()));
        let size = diameter.filter(|_| split_by == Some(SplitBy::Intensity)).map(tenths);
        let size = given.split_size.or(size);
        settings.switch(Opt::Split, given.split && split_by.is_none());
        settings.add(Opt::SplitBy, split_by.map(SplitBy::name));
        settings.add(Opt::SplitSize, size);
        settings.add(Opt::SplitDepth, given.split_depth);

        let is_given = given.min_area > 0 || self.job.areas.iter().any(|it| it.0 == Opt::MinArea);
        let least = pixels(MIN_AREA).map(|it| (it.ceil() as u64).max(3));
        let least = least.filter(|&least| given.max_area.is_none_or(|most| least <= most));
        // A limit on the true areas of a map is no number of pixels, and stays as it was given.
        let own = given.true_limits.is_none().then_some(given.min_area);
        settings.add(Opt::MinArea, in_pixels(if is_given { own } else { least }));
        Ok(())
    }
}

/// Why a picture in which no edges were seen is empty, unless they can have been too fine to see.
fn emptiness(excerpt: &Excerpt, given: &Select) -> Result<Option<Warning>> {
    if given.dark && excerpt.objects(false, given.diameter)?.is_some() {
        return Ok(Some(Warning::NothingDark));
    }
    Ok((excerpt.can_show_edges() && !excerpt.is_mask).then_some(Warning::Noise))
}

/// The width of the top-hat, and the threshold after it. A wide one keeps clumps whole, and a narrow one
/// leaves less of uneven light.
fn flattening(
    excerpt: &Excerpt,
    objects: &Objects,
    sigma: f64,
    given: Option<u64>,
) -> Result<(u64, Cut)> {
    let [narrow, wide] =
        FLATTEN.map(|[usual, widest]| (usual * objects.diameter).max(widest * objects.widest));
    let [narrow, wide] = [narrow, wide.min(excerpt.side() as f64 / 2.0).max(narrow)].map(odd);
    let cut = excerpt.cut(objects, sigma, given.unwrap_or(wide))?;
    if cut.is_uneven && given.is_none() && narrow < wide {
        return Ok((narrow, excerpt.cut(objects, sigma, narrow)?));
    }
    Ok((given.unwrap_or(wide), cut))
}

/// With fewer digits, a picture that is scaled in brightness would differ by a pixel.
fn as_text(threshold: f64) -> String {
    format!("{threshold:.6e}").parse().unwrap_or(threshold).to_string()
}

fn tenths(number: f64) -> f64 {
    (10.0 * number).round() / 10.0
}

fn odd(width: f64) -> u64 {
    (width as u64 | 1).max(3)
}
