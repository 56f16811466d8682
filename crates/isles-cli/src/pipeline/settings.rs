//! The one place where flags become settings, and where those that conflict are refused.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;

use clap::ValueEnum;
use isles::{Cleaning, Connectivity};
use isles_io::raster::{Header, NoData, Number, Options, View};

use super::Flags;
use crate::failure::{Failure, Outcome};

/// What a run does with each of its grids.
pub struct Settings {
    pub choice: Choice,
    pub connectivity: Option<Connectivity>,
    pub pages: Option<Pages>,
    pub cleaning: Cleaning,
    pub fills_holes: bool,
    pub drops_border: bool,
    /// The first cleaning flag that was given, for messages.
    pub cleaning_flag: Option<&'static str>,
    pub show: bool,
    pub picture: Option<PathBuf>,
    /// Whether standard output is meant for a program, and so has no room for a sketch.
    pub is_stdout_data: bool,
    pub reading: Options,
    /// At least 1.
    pub threads: usize,
}

/// Which cells make up regions.
pub enum Choice {
    /// One of the two values that the grid has.
    TwoValued {
        dark: bool,
    },
    Threshold {
        threshold: Threshold,
        dark: bool,
    },
    Characters(String),
    /// The background is as it was typed, since its meaning depends on the file.
    ByValue {
        background: Option<String>,
    },
}

#[derive(Clone, Copy)]
pub enum Threshold {
    At(Number),
    Otsu,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Pages {
    /// The planes of one volume, as a 3-D connectivity implies
    Volume,
    /// Separate pictures
    Each,
}

impl Settings {
    pub fn resolve(flags: Flags, is_stdout_data: bool) -> Outcome<Self> {
        if let Some(conflict) = conflict(&flags) {
            return Err(Failure::Fatal(conflict.into()));
        }
        let (cleaning, cleaning_flag) = cleaning(&flags);
        let dark = flags.dark;
        let choice = match (flags.threshold, flags.foreground) {
            (Some(threshold), _) => Choice::Threshold { threshold, dark },
            (_, Some(characters)) => Choice::Characters(characters),
            _ if flags.by_value => Choice::ByValue { background: flags.background },
            _ => Choice::TwoValued { dark },
        };
        let threads = flags.threads.and_then(NonZeroUsize::new);
        let threads = threads.or_else(|| thread::available_parallelism().ok());
        Ok(Self {
            choice,
            connectivity: flags.connectivity,
            pages: flags.pages,
            cleaning,
            fills_holes: flags.fill_holes,
            drops_border: flags.drop_border,
            cleaning_flag,
            show: flags.show,
            picture: flags.picture,
            is_stdout_data,
            reading: Options {
                format: flags.input_format,
                memory_limit: flags.max_memory,
                stored_values: flags.stored_values,
                no_data: flags.nodata.unwrap_or(NoData::Declared),
                channel: flags.channel,
                frame: flags.frame,
                is_stack: flags.pages.is_some() || flags.connectivity.map(axes) == Some(3),
            },
            threads: threads.map_or(1, NonZeroUsize::get),
        })
    }

    /// The number of axes that the connectivity is for, if one was given.
    pub fn axes(&self) -> Option<usize> {
        self.connectivity.map(axes)
    }

    pub fn is_by_value(&self) -> bool {
        matches!(self.choice, Choice::ByValue { .. })
    }

    pub fn is_dark(&self) -> bool {
        matches!(
            self.choice,
            Choice::TwoValued { dark: true } | Choice::Threshold { dark: true, .. }
        )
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

    /// How the cells of this grid must be read.
    pub fn view_of(&self, header: &Header) -> View<'_> {
        match self.view() {
            View::Mask { .. } => View::Mask { dark: self.takes_low_side(header) },
            other => other,
        }
    }

    pub fn uses_otsu(&self) -> bool {
        matches!(self.choice, Choice::Threshold { threshold: Threshold::Otsu, .. })
    }

    /// How the cells of a file are read, but for the side of a mask: see [`Self::view_of`].
    pub fn view(&self) -> View<'_> {
        match &self.choice {
            &Choice::TwoValued { dark } => View::Mask { dark },
            Choice::Threshold { .. } => View::Grey,
            Choice::Characters(characters) => View::AnyOf(characters),
            Choice::ByValue { .. } => View::Value,
        }
    }
}

fn axes(connectivity: Connectivity) -> usize {
    match connectivity {
        Connectivity::FOUR | Connectivity::EIGHT => 2,
        _ => 3,
    }
}

/// Why the flags cannot all hold, if they cannot.
fn conflict(flags: &Flags) -> Option<&'static str> {
    let (by_value, threshold) = (flags.by_value, flags.threshold.is_some());
    let (characters, axes) = (flags.foreground.is_some(), flags.connectivity.map(axes));
    let limits = flags.min_area.zip(flags.max_area);
    let conflicts = [
        (
            by_value && threshold,
            "--threshold makes a mask and --by-value keeps the values apart: give one of them",
        ),
        (
            by_value && characters,
            "--foreground makes a mask and --by-value keeps the values apart: give one of them",
        ),
        (
            by_value && flags.dark,
            "--dark chooses a side of a mask, and --by-value has no sides: name its --background instead",
        ),
        (
            by_value && flags.fill_holes,
            "--fill-holes needs a mask: with --by-value, regions have no holes",
        ),
        (
            !by_value && flags.background.is_some(),
            "--background names the value that --by-value leaves out: add --by-value",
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
            flags.pages == Some(Pages::Each) && axes == Some(3),
            "--pages each gives pictures, whose --connectivity is 4 or 8",
        ),
        (
            flags.pages == Some(Pages::Volume) && axes == Some(2),
            "--pages volume gives a volume, whose --connectivity is 6, 18 or 26",
        ),
        (
            limits.is_some_and(|(least, most)| least > most),
            "--min-area is above --max-area, so no region could be kept",
        ),
    ];
    conflicts.into_iter().find_map(|(holds, why)| holds.then_some(why))
}

fn cleaning(flags: &Flags) -> (Cleaning, Option<&'static str>) {
    let mut cleaning = Cleaning::new()
        .fill_holes(flags.fill_holes)
        .drop_border(flags.drop_border)
        .min_area(flags.min_area.unwrap_or(0));
    if let Some(cells) = flags.max_area {
        cleaning = cleaning.max_area(cells);
    }
    if let Some(regions) = flags.largest {
        cleaning = cleaning.largest(regions);
    }
    let given = [
        flags.fill_holes.then_some("--fill-holes"),
        flags.drop_border.then_some("--drop-border"),
        flags.min_area.and(Some("--min-area")),
        flags.max_area.and(Some("--max-area")),
        flags.largest.and(Some("--largest")),
    ];
    (cleaning, given.into_iter().flatten().next())
}
