//! `isles summary`: a table with a row for each grid, or by value for each of its values.

use clap::Args;

use crate::batch::Run;
use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::FileArg;
use crate::flags::Flags;
use crate::table::TableFlags;

const EXAMPLES: &str = "\
Examples:
  isles summary wells/ --threshold otsu --min-area 20 -o wells.csv   The cells of each well, and their sizes
  isles summary rock.tif --pages volume --threshold otsu --dark      The porosity of a scan, as `fraction`
  isles summary landcover.tif --by-value --spacing file              The patches and the area of each class";

/// Print a table with a row for each grid: the number and the sizes of its regions
///
/// `fraction` is their share of the cells that have data. By value there is a row for each value. A
/// threshold that is one number for the whole grid adds the column `threshold`.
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
        self.table.print(console, run, |found| found.summary())
    }
}
