//! `isles info`: what isles sees in a file, before it reads any cell.

use std::fmt::Display;

use clap::Args;
use isles_io::raster::{self, CellSize, Channels, Header, Meaning, Options, Raster, Section};
use isles_io::text::{Diagnostic, harmless, quoted};

use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::FileArg;
use crate::pipeline::{expand, explain};

const EXAMPLES: &str = "\
Examples:
  isles info organs.nii.gz    Its axes, type and spacing
  isles info cells.ome.zarr   The channels and frames that there are to choose from";

/// Say what a file holds: its axes, type, channels, spacing and no-data value
///
/// It also says whether the file streams, or must be decoded whole. A folder of single pictures is
/// described as the volume that `--pages volume` makes of it, and any other file by file.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files to describe; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let mut gap = "";
        let inputs = expand(console, &self.inputs, true)?;
        console.each_input(&inputs, |console, input| {
            let seen = Seen::of(input).map_err(explain)?;
            for warning in &seen.header.warnings {
                console.warn(input, &Diagnostic::new(warning));
            }
            writeln!(console, "{gap}file:     {}", harmless(input.argument()))?;
            gap = "\n";
            seen.lines().iter().try_for_each(|(name, text)| writeln!(console, "{name:9} {text}"))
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
    fn of(input: &FileArg) -> raster::Result<Self> {
        let is_folder = !input.is_stdin() && input.as_ref().is_dir();
        let options = Options { is_stack: is_folder, frame: Some(0), ..Options::default() };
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

    fn lines(&self) -> [(&'static str, String); 7] {
        let header = &self.header;
        let meaning = match header.meaning {
            Meaning::Grey => "",
            Meaning::Palette(_) => ", indices of a palette",
            Meaning::Colour => ", colours",
            Meaning::Characters => ", characters",
        };
        [
            ("format:", self.raster.format().name().into()),
            ("axes:", self.axes()),
            ("type:", format!("{}{meaning}", header.sample)),
            ("channels:", self.channels()),
            ("spacing:", header.cell_size().map_or_else(|why| format!("none ({why})"), spacing)),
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

    fn no_data(&self) -> String {
        let marks = self.header.has_transparency().then(|| "transparent or masked cells".into());
        match list(self.header.no_data.map(|value| value.to_string()).into_iter().chain(marks)) {
            both if both.is_empty() => "none".into(),
            both => both,
        }
    }
}

/// As `--spacing` takes it. Files store about seven digits, and further ones are noise.
fn spacing(CellSize { sides, unit }: CellSize) -> String {
    let round = |side: &f64| format!("{side:.6e}").parse().unwrap_or(*side).to_string();
    let sides = Vec::from_iter(sides.iter().map(round)).join(",");
    unit.map_or(sides.clone(), |unit| format!("{sides} {unit}"))
}

fn list(items: impl Iterator<Item: Display>) -> String {
    Vec::from_iter(items.map(|item| item.to_string())).join(", ")
}
