//! `isles info`: what isles sees in a file, before it reads any pixel.

use std::fmt::Display;

use clap::Args;
use clap::builder::BoolishValueParser;
use isles::Job;
use isles::job::Pages;
use isles_io::raster::{self, Channels, Header, Meaning, Options, Raster, Section};
use isles_io::text::{Diagnostic, harmless, quoted};

use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::{FileArg, expand};

const EXAMPLES: &str = "\
Examples:
  isles info organs.nii.gz    Its axes, type and spacing
  isles info cells.ome.zarr   The channels and frames that there are to choose from";

/// Say what a file holds: its axes, type, channels, geometry, polarity and no-data value
///
/// It also says whether the file streams, or must be decoded whole. A folder of single pictures is
/// described as the volume that `--pages volume` makes of it, and any other file by file. Of a
/// level from Tiled or LDtk, it lists the layers, values and objects.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files to describe; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    /// Whether the first row of each text grid names the columns
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,

    /// Whether the first column of each text grid names the rows
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    index: Option<bool>,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let options = Options { header: self.header, index: self.index, ..Options::default() };
        let mut gap = "";
        let volumes = Job::default().pages(Pages::Volume);
        let inputs = expand(console, &self.inputs, |path| Ok(volumes.files_in(path)?))?;
        console.each_input(&inputs, |console, input| {
            let heading = format!("{gap}file:        {}", harmless(input.argument()));
            if let Some(level) = super::solvers::reach::listing::describe(input)? {
                gap = "\n";
                return write!(console, "{heading}\n{level}");
            }
            let seen = Seen::of(input, options).map_err(isles::Error::from)?;
            for warning in &seen.header.warnings {
                console.warn(input, &Diagnostic::new(warning));
            }
            writeln!(console, "{heading}")?;
            gap = "\n";
            seen.lines().iter().try_for_each(|(name, text)| writeln!(console, "{name:12} {text}"))
        })
    }
}

struct Seen {
    raster: Raster,
    channels: Channels,
    /// Of the first channel and frame, and of the first page unless the pages are a volume.
    header: Header,
}

impl Seen {
    fn of(input: &FileArg, options: Options) -> raster::Result<Self> {
        let is_folder = !input.is_stdin() && input.as_ref().is_dir();
        let options = Options { is_stack: true, frame: Some(0), ..options };
        let raster = Raster::open(input.as_ref(), options)?;
        let channels = raster.channels()?;
        let channel = (!channels.is_colour).then_some(0);
        let raster = raster.with_options(Options { channel, ..options });
        let header = match raster.is_volume() || (is_folder && raster.pages() > 1) {
            true => raster.stacked_header()?,
            false => raster.reader(Section::Page(0))?.header().clone(),
        };
        Ok(Self { raster, channels, header })
    }

    fn lines(&self) -> [(&'static str, String); 11] {
        let header = &self.header;
        let loss = if header.is_lossy { ", lossy" } else { "" };
        let meaning = match header.meaning {
            Meaning::Grey => "",
            Meaning::Palette(_) => ", indices of a palette",
            Meaning::Colour => ", colours",
            Meaning::Characters => ", characters",
        };
        let polarity = match (header.shows_high_as_dark(), header.is_inverted()) {
            (true, _) => "high values are shown dark",
            (_, true) => "white is stored as 0, and read as high",
            _ => "high values are bright",
        };
        let spacing = match header.pixel_size() {
            Ok(size) => size.to_string(),
            Err(why) => format!("none ({why})"),
        };
        [
            ("format:", self.raster.format().name().into()),
            ("axes:", self.axes()),
            ("type:", format!("{}{meaning}{loss}", header.sample)),
            ("channels:", self.channels()),
            ("spacing:", spacing),
            ("origin:", self.origin()),
            ("crs:", header.geometry.crs.as_ref().map_or("none".into(), ToString::to_string)),
            ("orientation:", self.orientation()),
            ("polarity:", polarity.into()),
            ("no-data:", self.no_data()),
            ("streams:", if header.streams { "yes" } else { "no" }.into()),
        ]
    }

    fn axes(&self) -> String {
        let shape = &self.header.shape;
        let pages = if shape.len() == 2 { self.raster.pages() } else { 1 };
        let outer =
            [("frame", self.raster.frames()), ("channel", self.channels.count), ("page", pages)];
        let inner = ["plane", "row", "col"][3 - shape.len()..].iter().copied().zip(shape.clone());
        let axes = outer.into_iter().filter(|&(_, size)| size > 1).chain(inner);
        list(axes.map(|(name, size)| format!("{name} {size}")))
    }

    fn channels(&self) -> String {
        let Channels { count, is_colour, names } = &self.channels;
        let named = names.iter().take(*count).enumerate().filter(|(_, name)| !name.is_empty());
        match list(named.map(|(index, name)| format!("{index} {}", quoted(name)))) {
            names if !names.is_empty() => format!("{count} ({names})"),
            _ if *is_colour => format!("{count} (0 red, 1 green, 2 blue)"),
            _ => count.to_string(),
        }
    }

    /// The outer corner of the first pixel.
    fn origin(&self) -> String {
        let Some(corner) = self.header.geometry.origin() else {
            return "none".into();
        };
        let axes =
            if self.header.geometry.is_georeferenced() { 2 } else { self.header.shape.len() };
        // Further digits are the noise of rounding.
        let round = |number: f64| format!("{number:.9e}").parse().unwrap_or(number) + 0.0;
        list(
            ["x", "y", "z"]
                .iter()
                .zip(corner)
                .take(axes)
                .map(|(n, at)| format!("{n} {}", round(at))),
        )
    }

    fn orientation(&self) -> String {
        let axes = self.header.geometry.directions().map(|directions| {
            let named =
                ["col", "row", "plane"].iter().zip(directions).take(self.header.shape.len());
            list(named.rev().map(|(axis, direction)| format!("{axis} {direction}")))
        });
        let exif = self.header.exif_orientation().map(|(number, is_turned)| {
            format!("Exif {number} ({})", if is_turned { "turned upright" } else { "not turned" })
        });
        match list(axes.into_iter().chain(exif)) {
            both if both.is_empty() => "none".into(),
            both => both,
        }
    }

    fn no_data(&self) -> String {
        let marks = self.header.has_transparency().then(|| "transparent or masked pixels".into());
        match list(self.header.no_data.map(|value| value.to_string()).into_iter().chain(marks)) {
            both if both.is_empty() => "none".into(),
            both => both,
        }
    }
}

fn list(items: impl Iterator<Item: Display>) -> String {
    Vec::from_iter(items.map(|item| item.to_string())).join(", ")
}
