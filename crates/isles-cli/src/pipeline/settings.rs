//! The one place where flags become settings, and where those that conflict are refused.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use isles::internal::{Effect, Joining, STAGES, Sees, check_steps, conditions, stages_of};
use isles::{Condition, Connectivity, Opt, Steps};
use isles_io::raster::{Header, Meaning, NoData, Number, Options, View};

use super::companion::Companion;
use super::filter::Filter;
use super::flags::Flags;
use super::foreground::Foreground;
use super::greys::GreySource;
use super::values::{CellSizes, Frames, Pages, Threshold};
use crate::failure::{Failure, Outcome, flag, in_flags};

/// What a run does with each of its grids.
pub struct Settings {
    pub choice: Choice,
    pub connectivity: Option<Connectivity>,
    pub pages: Option<Pages>,
    pub is_each_frame: bool,
    pub steps: Steps,
    pub cell_sizes: Option<CellSizes>,
    pub show: bool,
    pub picture: Option<PathBuf>,
    /// Whether standard output is meant for a program, and so has no room for a sketch.
    pub is_stdout_data: bool,
    pub reading: Options,
    /// How a second file is read, such as one of intensities.
    pub companion: Options,
    /// The grey values that `--keep` tests, and whether it leaves the missing ones out.
    pub greys: Arc<GreySource>,
    pub skip_missing: bool,
    /// The label image of `--within`.
    pub within: Option<Companion>,
    /// The command, as messages name it, if it needs each grid in memory whatever the flags.
    pub holder: Option<&'static str>,
    /// At least 1.
    pub threads: usize,
}

/// Which cells make up regions.
pub enum Choice {
    /// One of the two values that the grid has.
    TwoValued {
        dark: bool,
    },
    /// One side of a number, or with none of Otsu's threshold. These can stream.
    Threshold {
        threshold: Option<Number>,
        dark: bool,
    },
    /// Any other threshold, or any after a filter, with the flag that makes it so.
    Filtered {
        filter: Filter,
        dark: bool,
        flag: &'static str,
    },
    /// Above the one number, and at most the other. This can stream too.
    Range([Number; 2]),
    AnyOf(Foreground),
    /// The background is as it was typed, since its meaning depends on the file.
    Values {
        background: Option<String>,
        by_label: bool,
    },
}

impl Settings {
    pub fn resolve(flags: Flags, is_stdout_data: bool) -> Outcome<Self> {
        if let Some(conflict) = conflict(&flags) {
            return Err(Failure::Fatal(conflict));
        }
        let threads = flags.threads.and_then(NonZeroUsize::new);
        let threads = threads.or_else(|| thread::available_parallelism().ok());
        let reading = Options {
            format: flags.input_format,
            memory_limit: flags.max_memory,
            stored_values: flags.stored_values,
            as_ids: false,
            as_intensity: false,
            is_colour: false,
            no_data: flags.nodata.unwrap_or(NoData::Declared),
            header: flags.header,
            index: flags.index,
            channel: flags.channel,
            frame: if let Some(Frames::One(frame)) = flags.frame { Some(frame) } else { None },
            is_stack: flags.pages.is_some() || flags.connectivity.map(axes) == Some(3),
        };
        let settings = Self {
            choice: choice(&flags)?,
            connectivity: flags.connectivity,
            pages: flags.pages,
            is_each_frame: flags.frame == Some(Frames::Each),
            steps: flags.steps.steps,
            cell_sizes: flags.spacing,
            show: flags.show,
            picture: flags.picture,
            is_stdout_data,
            reading: Options { as_ids: flags.by_label, ..reading },
            companion: reading.for_companion(),
            greys: Arc::new(GreySource::of_input(reading.frame)),
            skip_missing: false,
            within: None,
            holder: None,
            threads: threads.map_or(1, NonZeroUsize::get),
        };
        check_steps(&settings.steps, settings.joining()).map_err(refusal)?;
        Ok(settings)
    }

    /// The same settings for a command that needs each grid in memory.
    pub fn holding(self, command: &'static str) -> Self {
        Self { holder: Some(command), ..self }
    }

    /// Whether the step of this name is asked for.
    pub fn has_step(&self, name: &str) -> bool {
        let mut options = STAGES.iter().flat_map(|stage| stage.options);
        options.any(|option| option.option.name() == name && (option.is_given)(&self.steps))
    }

    /// Whether `--keep` tests a column of grey values.
    pub fn keeps_by_greys(&self) -> bool {
        let mut measures = conditions(&self.steps).iter().filter_map(Condition::measure);
        measures.any(|measure| measure.needs_intensity())
    }

    pub fn fills_holes(&self) -> bool {
        self.has_step("fill_holes") || self.has_step("max_hole")
    }

    /// The flag of the first step that has this effect, or a stronger one.
    pub fn step_that(&self, effect: Effect) -> Option<String> {
        let found = stages_of(&self.steps).find(|(stage, _)| stage.effect >= effect);
        found.map(|(_, option)| flag(option.option))
    }

    /// The flag of the first step that must see the whole grid.
    pub fn step_of_whole_grid(&self) -> Option<String> {
        stages_of(&self.steps).find_map(|(stage, option)| match stage.sees {
            Sees::Grid => Some(flag(option.option)),
            Sees::Table => (conditions(&self.steps).iter())
                .find(|test| test.measure().is_some_and(|measure| !measure.merges()))
                .map(|test| format!("{} on {}", flag(option.option), test.column())),
            Sees::Numbers | Sees::Sizes(_) | Sees::Holes => None,
        })
    }

    /// Whether some step changes which regions there are, or their cells.
    pub fn cleans(&self) -> bool {
        stages_of(&self.steps).any(|(stage, _)| !matches!(stage.sees, Sees::Numbers))
    }

    /// The number of axes that the connectivity is for, if one was given.
    pub fn axes(&self) -> Option<usize> {
        self.connectivity.map(axes)
    }

    /// Whether pages are to be the planes of a volume.
    pub fn wants_volumes(&self) -> bool {
        self.pages == Some(Pages::Volume) || self.axes() == Some(3)
    }

    pub fn joining(&self) -> Joining {
        match self.choice {
            Choice::Values { by_label: true, .. } => Joining::ByLabel,
            Choice::Values { .. } => Joining::ByValue,
            _ => Joining::Mask,
        }
    }

    /// Whether the foreground is one of two sides, between which `--dark` chooses.
    pub fn has_sides(&self) -> bool {
        match self.choice {
            Choice::TwoValued { .. } | Choice::Threshold { .. } => true,
            Choice::Filtered { filter, .. } => filter.choosing(true).check().is_ok(),
            Choice::Range(_) | Choice::AnyOf(_) | Choice::Values { .. } => false,
        }
    }

    pub fn is_dark(&self) -> bool {
        match self.choice {
            Choice::TwoValued { dark }
            | Choice::Threshold { dark, .. }
            | Choice::Filtered { dark, .. } => dark,
            Choice::Range(_) | Choice::AnyOf(_) | Choice::Values { .. } => false,
        }
    }

    /// Whether `--dark` means the high values of this grid. It names what the file shows as dark,
    /// unless `--stored-values` says that the display is to play no part.
    pub fn is_dark_high(&self, header: &Header) -> bool {
        self.is_dark() && header.shows_high_as_dark() && !self.reading.stored_values
    }

    /// Whether the foreground of this grid is its low values.
    pub fn takes_low_side(&self, header: &Header) -> bool {
        self.is_dark() && !self.is_dark_high(header)
    }

    /// The greatest value of this grid, if thresholds are typed in values that count down from it.
    pub fn turned_at(&self, header: &Header) -> Option<u64> {
        header.max_value.filter(|_| self.is_dark_high(header))
    }

    /// A threshold in the values as they are read. With `--dark` it was typed in those that are shown.
    pub fn as_read(&self, threshold: Number, header: &Header) -> Number {
        let turned = |most| Number::Float(most as f64 - threshold.to_f64().floor() - 1.0);
        self.turned_at(header).map_or(threshold, turned)
    }

    /// How the cells of this grid must be read.
    pub fn view_of(&self, header: &Header) -> View<'_> {
        match self.view() {
            View::Mask { .. } => View::Mask { dark: self.takes_low_side(header) },
            _ if self.joining() == Joining::ByLabel => Self::view_of_ids(header),
            other => other,
        }
    }

    /// How a label image is read. The id that a digit stands for is its number.
    pub fn view_of_ids(header: &Header) -> View<'static> {
        if header.meaning == Meaning::Characters { View::Grey } else { View::Value }
    }

    /// Whether one number parts the foreground from the rest in each grid.
    pub fn has_global_threshold(&self) -> bool {
        match self.choice {
            Choice::Filtered { filter, .. } => filter.is_global(),
            _ => matches!(self.choice, Choice::Threshold { .. }),
        }
    }

    pub fn uses_otsu(&self) -> bool {
        matches!(self.choice, Choice::Threshold { threshold: None, .. })
    }

    /// How the cells of a file are read, but for the side of a mask: see [`Self::view_of`].
    pub fn view(&self) -> View<'_> {
        match &self.choice {
            &Choice::TwoValued { dark } => View::Mask { dark },
            Choice::Threshold { .. } | Choice::Range(_) | Choice::Filtered { .. } => View::Grey,
            Choice::AnyOf(foreground) => foreground.as_typed(),
            Choice::Values { .. } => View::Value,
        }
    }
}

fn axes(connectivity: Connectivity) -> usize {
    match connectivity {
        Connectivity::FOUR | Connectivity::EIGHT => 2,
        _ => 3,
    }
}

impl Flags {
    /// The flags of a command that takes its grids for label images, unless it is given `--masks`.
    pub fn for_label_images(self) -> Outcome<Self> {
        let of_masks = [
            (self.threshold.is_some(), Opt::Threshold),
            (self.dark, Opt::Dark),
            (self.foreground.is_some(), Opt::Foreground),
        ];
        let of_masks = of_masks.into_iter().find(|&(is_given, _)| is_given);
        let option = match check_steps(&self.steps.steps, Joining::ByLabel) {
            Err(isles::Error::Conflict { option, other: Opt::ByLabel, .. }) => Some(option),
            _ => None,
        };
        match option.or(of_masks.map(|(_, option)| option)) {
            Some(option) if !self.by_value && !self.by_label => {
                let (kind, remedy) = match option {
                    Opt::Sieve | Opt::LargestPerValue => ("class maps", "--by-value"),
                    _ => ("masks", "--masks"),
                };
                Err(Failure::Fatal(format!(
                    "{} is for {kind}, and these are taken for label images: add {remedy}",
                    flag(option)
                )))
            }
            _ => Ok(Self { by_label: self.by_label || !self.by_value, ..self }),
        }
    }
}

/// The library's refusal of some options, as one of the run.
pub fn refusal(error: isles::Error) -> Failure {
    Failure::Fatal(in_flags(&error))
}

fn choice(flags: &Flags) -> Outcome<Choice> {
    let dark = flags.dark;
    let filters = [
        flags.smooth.and(Some("--smooth")),
        flags.flatten.and(Some("--flatten")),
        flags.window.and(Some("--window")),
    ];
    let filter = filters.into_iter().flatten().next();
    let threshold = match (flags.threshold, filter) {
        (None, Some(filter)) => {
            return Err(Failure::Fatal(format!(
                "{filter} is a step of choosing by grey value: add --threshold"
            )));
        }
        (None, None) if flags.by_value || flags.by_label => {
            return Ok(Choice::Values {
                background: flags.background.clone(),
                by_label: flags.by_label,
            });
        }
        (None, None) => {
            return Ok(flags.foreground.clone().map_or(Choice::TwoValued { dark }, |typed| {
                Choice::AnyOf(Foreground::new(typed))
            }));
        }
        (Some(Threshold::At(number)), None) => {
            return Ok(Choice::Threshold { threshold: Some(number), dark });
        }
        (Some(Threshold::Found(isles::Threshold::Otsu)), None) => {
            return Ok(Choice::Threshold { threshold: None, dark });
        }
        (Some(Threshold::Range(ends)), None) => return Ok(Choice::Range(ends)),
        (Some(Threshold::Range([low, high])), _) => {
            isles::Threshold::Band(low.to_f64(), high.to_f64())
        }
        (Some(Threshold::At(number)), _) => isles::Threshold::Value(number.to_f64()),
        (Some(Threshold::Found(found)), _) => found,
    };
    let (flag, smooth) = (filter.unwrap_or("this --threshold"), flags.smooth.unwrap_or(0.0));
    let filter = Filter { threshold, smooth, flatten: flags.flatten, window: flags.window };
    filter.choosing(dark).check().map_err(refusal)?;
    Ok(Choice::Filtered { filter, dark, flag })
}

/// Why the flags cannot all hold, if they cannot.
fn conflict(flags: &Flags) -> Option<String> {
    let (threshold, characters) = (flags.threshold.is_some(), flags.foreground.is_some());
    let (by_values, axes) = (flags.by_value || flags.by_label, flags.connectivity.map(axes));
    let conflicts = [
        (
            flags.by_value && flags.by_label,
            "--by-label makes one region of each value, and --by-value one of each connected patch: give one of them",
        ),
        (
            by_values && threshold,
            "--threshold makes a mask and {by} keeps the values apart: give one of them",
        ),
        (
            by_values && characters,
            "--foreground makes a mask and {by} keeps the values apart: give one of them",
        ),
        (
            by_values && flags.dark,
            "--dark chooses a side of a mask, and {by} has no sides: name its --background instead",
        ),
        (
            !by_values && flags.background.is_some(),
            "--background names the value that is left out by value or by label: add --by-value or --by-label",
        ),
        (
            characters && threshold,
            "--foreground and --threshold both choose the foreground: give one of them",
        ),
        (
            characters && flags.dark,
            "--foreground names the foreground itself, so --dark has no side to choose",
        ),
        (
            flags.dark && matches!(flags.threshold, Some(Threshold::Range(_))),
            "--threshold LO..HI names the foreground itself, so --dark has no side to choose",
        ),
        (
            flags.pages == Some(Pages::Each) && axes == Some(3),
            "--pages each gives pictures, whose --connectivity is 4 or 8",
        ),
        (
            flags.pages == Some(Pages::Volume) && axes == Some(2),
            "--pages volume gives a volume, whose --connectivity is 6, 18 or 26",
        ),
        (flags.steps.limits_cross, "--min-area is above --max-area, so no region could be kept"),
    ];
    let by = if flags.by_label { "--by-label" } else { "--by-value" };
    conflicts.into_iter().find(|&(holds, _)| holds).map(|(_, why)| why.replace("{by}", by))
}
