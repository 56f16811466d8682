//! The options with which a viewer opens a file, where the user has given none that settle it.

use std::path::Path;

use isles_io::raster::{self, Meaning, Remedy, Slab, View};
use isles_io::with_samples;

use crate::input::Joining;
use crate::job::messages::Refusal;
use crate::job::run::Found;
use crate::job::settings::Job;
use crate::{Error, Opt, Result};

/// How many pixels are looked at, and how many if they show nothing but one value.
const SURVEYED: usize = 1 << 23;
const MOST_SURVEYED: usize = 1 << 28;
/// In a grid of ids, at least this share of the pixels that are not 0 equal their left neighbours.
const FLAT: f64 = 0.6;
/// One with no ground of zeros must be flatter, since so is an enlarged photograph.
const FLAT_WITHOUT_GROUND: f64 = 0.9;

/// What a file was taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    /// A grid of two values.
    Mask,
    /// A grid of ids.
    Labels,
    /// A map of classes.
    Classes,
    /// Intensities, in which `auto` finds objects.
    Picture,
    /// Intensities that are so many that `auto` would take minutes.
    LargePicture,
}

/// The options to add to a job, each with its value as [`Job::set`] takes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    /// Those options.
    pub options: Vec<(Opt, &'static str)>,
    /// What the file was taken for, unless the job chooses its regions already.
    pub guess: Option<Guess>,
}

impl Job<'_> {
    /// Guesses what a file is. Only a viewer may do so, in which a person sees the result.
    pub fn opening(&self, path: &Path) -> Result<Opening> {
        let (mut job, mut options) = (self.clone(), Vec::new());
        loop {
            let refused = job.grids(path).and_then(|grids| grids.get(0)).err();
            match refused.as_ref().and_then(remedy).filter(|it| !options.contains(it)) {
                Some((option, text)) => {
                    job.set(option, text)?;
                    options.push((option, text));
                }
                None => break,
            }
        }
        if job.select.masking().is_some() || job.select.joining() != Joining::Mask {
            return Ok(Opening { options, guess: None });
        }
        let mut found = job.grids(path)?.get(0)?;
        let (guess, choice) = match found.guess()? {
            Guess::Mask if found.is_black_on_white() => (Guess::Mask, Some((Opt::Dark, ""))),
            Guess::Mask => (Guess::Mask, None),
            Guess::Labels => (Guess::Labels, Some((Opt::ByLabel, ""))),
            Guess::Classes => (Guess::Classes, Some((Opt::ByValue, ""))),
            _ if found.header().pixels() <= MOST_SURVEYED => {
                (Guess::Picture, Some((Opt::Auto, "")))
            }
            _ => (Guess::LargePicture, Some((Opt::Threshold, "otsu"))),
        };
        options.extend(choice);
        Ok(Opening { options, guess: Some(guess) })
    }
}

/// The option that takes the first of the grids among which a job would not choose.
fn remedy(error: &Error) -> Option<(Opt, &'static str)> {
    if let Error::Refused(refusal) = error.cause() {
        return match **refusal {
            Refusal::Pages { are_frames: true, .. } => Some((Opt::Frame, "0")),
            Refusal::Pages { .. } => Some((Opt::Pages, "each")),
            _ => None,
        };
    }
    match error.of_file()? {
        raster::Error::Channels(_) => Some((Opt::Channel, "0")),
        raster::Error::Frames(_) => Some((Opt::Frame, "0")),
        raster::Error::Unsettled { remedy, .. } => match remedy {
            Remedy::EachPage | Remedy::PagesOrChannel => Some((Opt::Pages, "each")),
            Remedy::PagesAsVolume => Some((Opt::Pages, "volume")),
            _ => None,
        },
        _ => None,
    }
}

/// What the pixels that have been looked at are like.
#[derive(Default)]
struct Survey {
    pixels: usize,
    nonzero: usize,
    /// Those that are not 0, and equal the one before.
    repeats: usize,
    first: Option<f64>,
    has_second: bool,
    has_fraction: bool,
}

impl Survey {
    fn see<T: raster::Sample>(&mut self, samples: &[T], absent: Option<&[bool]>) {
        let mut before = 0.0;
        for (at, sample) in samples.iter().enumerate() {
            let value = if absent.is_some_and(|flags| flags[at]) { 0.0 } else { sample.to_f64() };
            if value != 0.0 {
                self.nonzero += 1;
                self.repeats += usize::from(value == before);
                self.has_second |= *self.first.get_or_insert(value) != value;
                self.has_fraction |= value != value as i64 as f64;
            }
            before = value;
        }
        self.pixels += samples.len();
    }

    fn is_enough(&self) -> bool {
        self.pixels >= if self.nonzero > 0 { SURVEYED } else { MOST_SURVEYED }
    }
}

impl Found<'_> {
    fn guess(&mut self) -> Result<Guess> {
        let header = self.header().clone();
        if header.meaning == Meaning::Characters {
            return Ok(Guess::Classes);
        }
        let view = if View::Value.sample_type(&header).is_ok() { View::Value } else { View::Grey };
        let (mut reader, mut slab) = (self.reader_of(super::Shown::Input)?, Slab::default());
        let mut survey = Survey::default();
        while !survey.is_enough() && reader.read_next(view, &mut slab)? {
            with_samples!(&slab.pixels, samples => survey.see(samples, slab.absent.as_deref()));
        }
        let has_ground = survey.nonzero < survey.pixels - survey.pixels / 20;
        let least = if has_ground { FLAT } else { FLAT_WITHOUT_GROUND };
        let is_flat = survey.repeats as f64 >= least * survey.nonzero as f64;
        let is_map = header.geometry.is_georeferenced() || header.meaning != Meaning::Grey;
        Ok(match () {
            () if !survey.has_second => Guess::Mask,
            () if header.is_lossy || survey.has_fraction => Guess::Picture,
            () if header.has_palette() && header.geometry.is_georeferenced() => Guess::Classes,
            () if !is_flat => Guess::Picture,
            () if is_map || !has_ground => Guess::Classes,
            () => Guess::Labels,
        })
    }

    /// Whether the job refuses this mask as a page of black marks. It takes a pass, so a slide is not asked.
    fn is_black_on_white(&mut self) -> bool {
        self.header().pixels() <= MOST_SURVEYED
            && self.count().is_err_and(|error| {
                matches!(error.cause(), Error::Refused(it) if matches!(**it, Refusal::BlackOnWhite { .. }))
            })
    }
}
