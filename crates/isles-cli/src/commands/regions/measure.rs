//! `isles measure`: a table with a row for each region.

use clap::Args;

use crate::batch::Run;
use crate::console::Console;
use crate::failure::{Outcome, fatal};
use crate::file_arg::FileArg;
use crate::flags::{Flags, MeasureFlags};
use crate::table::TableFlags;

const EXAMPLES: &str = "\
Examples:
  isles measure scan.tif --dark --with holes,parent
      The marks on a page, and which lies inside which
  isles measure masks/ --by-label --intensity 'stains/{stem}.tif' --picture check/ -o cells.csv
      One table for a folder of masks and their stains, and a picture of each to check it by
  isles measure masks.tif --by-label --spacing 0.65 --intensity stains.tif --intensity-channel all
      A segmentation in micrometres, with the brightness of each stain under each region";

/// Print a table with a row for each region
///
/// Every row has the region's label, area, box and centroid. Rows and columns count from 0, and a
/// box stops just after its last pixel.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files or folders to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    #[command(flatten)]
    measures: MeasureFlags,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    flags: Flags,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let (job, measuring) = (self.flags.job(), self.measures.measuring());
        job.check_measures(&measuring).map_err(fatal)?;
        let run = Run::new(console, job, self.flags, &self.inputs)?;
        self.table.print(console, run, |found| found.table(&measuring))
    }
}
