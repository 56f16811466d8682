//! `isles contacts`: a table with a row for each pair of regions that touch.

use clap::Args;

use crate::batch::Run;
use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::FileArg;
use crate::flags::Flags;
use crate::table::TableFlags;

const EXAMPLES: &str = "\
Examples:
  isles contacts masks.tif --by-label --spacing file      Which cells of a tissue are neighbours
  isles contacts landcover.tif --by-value                 The edges between patches, with their classes
  isles contacts nuclei.png --threshold otsu --grow 10    Which nuclei have touching surroundings";

/// Print a table with a row for each pair of regions that touch
///
/// `contact` is the length, or in a volume the area, of the pixel faces that the two share. It is 0
/// where they meet only at a corner. The regions of a mask touch only after --split or --grow.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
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
        let run = Run::new(console, self.flags.job(), self.flags, &self.inputs)?;
        self.table.print(console, run, |found| found.contacts())
    }
}
