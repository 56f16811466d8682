//! `isles count`: the number of regions in each grid.

use clap::Args;
use isles::job::{Origin, Subject};
use isles_io::text::harmless;

use crate::batch::Run;
use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::FileArg;
use crate::flags::Flags;
use crate::table::TableFlags;

const EXAMPLES: &str = "\
Examples:
  isles count nuclei.tif --auto --picture check.png  The objects in a raw picture, drawn
  isles count scan.tif --dark                        The black marks on a page
  isles count *.png --threshold otsu --min-area 50   The bright objects in each picture, less specks
  isles count grains.tif --threshold otsu --split    Round objects that touch, one by one
  isles count landcover.tif --by-value               The patches of equal value
  isles count map.txt --foreground '#' --show        The islands of a text map, drawn";

/// Count the regions in pictures, volumes or text grids
///
/// One grid gives the bare number, and several give a line each: number, tab, name. With
/// --format or -o, it is a table of `file` and `count`.
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("format", |arg| {
    arg.help("Print a table, or csv, tsv or jsonl").hide_possible_values(true)
}))]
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
        let mut run = Run::new(console, self.flags.job(), self.flags, &self.inputs)?;
        run.prints_count = true;
        if self.table.are_given() {
            return self.table.print(console, run, |found| found.count_sheet());
        }
        run.batch(None)?.each_grid(
            console,
            |found| Ok(found.count()?),
            |console, input, origin, count| {
                if run.is_alone(input, origin) {
                    return writeln!(console, "{count}");
                }
                writeln!(console, "{count}\t{}", harmless(&name(input, origin)))
            },
        )
    }
}

fn name(input: &FileArg, origin: Origin) -> String {
    let places = origin.places().filter_map(|place| match place {
        Subject::Frame(number) | Subject::Page(number) => Some(format!("[{number}]")),
        _ => None,
    });
    input.argument().to_owned() + &places.collect::<String>()
}
