//! `isles count`: the number of regions in each grid.

use clap::Args;
use isles_io::text::harmless;

use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::FileArg;
use crate::pipeline::{Batch, Flags, Origin, Settings, Task, expand};
use crate::table::{Sheet, TableFlags};

const EXAMPLES: &str = "\
Examples:
  isles count scan.tif --dark                        The black marks on a page
  isles count *.png --threshold otsu --min-area 50   The bright objects in each picture, less specks
  isles count nuclei.tif --threshold otsu --split    Round objects that touch, one by one
  isles count landcover.tif --by-value               The patches of equal value
  isles count map.txt --foreground '#' --show        The islands of a text map, drawn";

/// Count the regions in pictures, volumes or text grids
///
/// One grid gives the bare number, and several give a line each: number, tab, name. With
/// --format or -o, it is a table of `file` and `count`.
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("format", |arg| arg.help("Print a table in this format")))]
pub struct Command {
    /// Files or folders to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    flags: Flags,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let is_table = self.table.are_given();
        let settings = Settings::resolve(self.flags, is_table && self.table.is_data())?;
        let inputs = expand(console, &self.inputs, settings.wants_volumes())?;
        let batch = Batch::new(&settings, &inputs, &[], Task::Count)?;
        if is_table {
            return self.table.print(console, batch, |grid| Ok(sheet(grid.origin, grid.count()?)));
        }
        batch.each_grid(
            console,
            |grid| grid.count(),
            |console, origin, count| match batch.is_alone(origin) {
                true => writeln!(console, "{count}"),
                false => writeln!(console, "{count}\t{}", harmless(&name(origin))),
            },
        )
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
