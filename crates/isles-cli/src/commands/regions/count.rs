//! `isles count`: the number of regions in each grid.

use clap::Args;
use isles_io::text::harmless;

use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::FileArg;
use crate::pipeline::{Batch, Flags, Origin, Settings, Task};
use crate::table::{Format, Printer, Sheet};

const EXAMPLES: &str = "\
Examples:
  isles count scan.tif --dark                        The black marks on a page
  isles count *.png --threshold otsu --min-area 50   The bright objects in each picture, less specks
  isles count nuclei.tif --threshold otsu --split    Round objects that touch, one by one
  isles count landcover.tif --by-value               The patches of equal value
  isles count map.txt --foreground '#' --show        The islands of a text map, drawn";

/// Count the regions in pictures, volumes or text grids
///
/// One grid gives the bare number, and several give a line each: number, tab, name.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    /// Print the columns `file` and `count` instead
    #[arg(long, value_enum)]
    format: Option<Format>,

    #[command(flatten)]
    flags: Flags,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let is_data = self.format.is_some_and(|format| format != Format::Table);
        let settings = Settings::resolve(self.flags, is_data)?;
        let batch = Batch::new(&settings, &self.inputs, &[], Task::Count)?;
        let mut printer = self.format.map(Printer::new);
        batch.each_grid(
            console,
            |grid| grid.count(),
            |console, origin, count| match (&mut printer, batch.is_alone(origin)) {
                (Some(printer), is_alone) => printer.add(console, sheet(origin, count), is_alone),
                (None, true) => writeln!(console, "{count}"),
                (None, false) => writeln!(console, "{count}\t{}", harmless(&name(origin))),
            },
        )?;
        batch.finish();
        printer.map_or(Ok(()), |printer| printer.finish(console))
    }
}

fn sheet(origin: Origin<'_>, count: u64) -> Sheet {
    let mut sheet = Sheet::new(origin.input, 1);
    sheet.constant("count", count);
    sheet.places(origin);
    sheet
}

fn name(origin: Origin<'_>) -> String {
    let places = origin.places().map(|(_, number)| format!("[{number}]"));
    origin.input.argument().to_owned() + &places.collect::<String>()
}
