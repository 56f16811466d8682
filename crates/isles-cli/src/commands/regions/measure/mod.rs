//! `isles measure`: a table with a row for each region.

mod columns;
mod intensity;

use std::io::{self, IsTerminal};

use clap::{Args, ValueEnum};

use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::pipeline::{Batch, Flags, Settings, Task};
use crate::table::{Format, Printer};
use columns::Columns;
use intensity::Greys;

const EXAMPLES: &str = "\
Examples:
  isles measure scan.tif --dark --with holes,parent
      The marks on a page, and which lies inside which
  isles measure *.png --threshold otsu --fill-holes --min-area 100 --drop-border \\
          --with perimeter,axes --picture check/ > cells.csv
      One table for a folder of pictures, and a picture of each to check it by
  isles measure masks.tif --by-value --intensity stain.tif
      The brightness of another picture under each region";

/// Print a table with a row for each region
///
/// Every row has the region's label, area, box and centroid. Rows and columns count from 0, and a
/// box stops just after its last cell.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    /// Further measures, separated by commas
    #[arg(long, value_enum, value_name = "MEASURES", value_delimiter = ',')]
    with: Vec<Extra>,

    /// Measure the intensity in this file, which has the input's shape
    #[arg(long, value_name = "FILE")]
    intensity: Option<FileArg>,

    /// How to print the table [default: table on a terminal, and else csv]
    #[arg(long, value_enum)]
    format: Option<Format>,

    #[command(flatten)]
    flags: Flags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Extra {
    /// The number of holes in the region
    Holes,
    /// The label of the region in whose hole it lies, or 0
    Parent,
    /// Whether it reaches the edge of the grid
    #[value(name = "touches_border", alias = "touches-border")]
    TouchesBorder,
    /// Crofton's estimate of the length of its outline
    Perimeter,
    /// major_axis, minor_axis and orientation of the ellipse with its moments
    Axes,
    /// mean, min and max of the grey values under it
    Intensity,
}

impl Extra {
    /// The option as messages name it, if it needs the grid in memory.
    fn obstacle(self) -> Option<&'static str> {
        match self {
            Self::Holes => Some("--with holes"),
            Self::Parent => Some("--with parent"),
            Self::TouchesBorder => None,
            Self::Perimeter => Some("--with perimeter"),
            Self::Axes => Some("--with axes"),
            Self::Intensity => Some("--with intensity"),
        }
    }
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let usual = if io::stdout().is_terminal() { Format::Table } else { Format::Csv };
        let (format, extras) = (self.format.unwrap_or(usual), self.extras());
        let settings = Settings::resolve(self.flags, format != Format::Table)?;
        if settings.is_by_value()
            && extras.iter().any(|extra| matches!(extra, Extra::Holes | Extra::Parent))
        {
            return Err(Failure::Fatal(
                "--with holes and parent need a mask: with --by-value, regions have no holes"
                    .into(),
            ));
        }
        let obstacle = extras.iter().find_map(|extra| extra.obstacle());
        let task = obstacle.map_or(Task::Measure, Task::MeasureMore);
        let columns = Columns {
            extras,
            is_by_value: settings.is_by_value(),
            greys: Greys::new(self.intensity.as_ref(), &self.inputs, &settings)?,
        };

        let batch = Batch::new(&settings, &self.inputs, self.intensity.as_slice(), task)?;
        let mut printer = Printer::new(format);
        batch.each_grid(
            console,
            |grid| columns.sheet(grid),
            |console, origin, sheet| printer.add(console, sheet, batch.is_alone(origin)),
        )?;
        batch.finish();
        printer.finish(console)
    }

    /// The further measures, each once and in the order given. `--intensity` implies its own.
    fn extras(&self) -> Vec<Extra> {
        let implied = self.intensity.as_ref().map(|_| Extra::Intensity);
        let mut extras = Vec::new();
        for extra in self.with.iter().copied().chain(implied) {
            if !extras.contains(&extra) {
                extras.push(extra);
            }
        }
        extras
    }
}
