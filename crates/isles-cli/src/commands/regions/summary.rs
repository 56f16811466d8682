//! `isles summary`: a table with a row for each grid, or by value for each of its values.

use clap::Args;
use isles::job::Statistics;

use crate::batch::Run;
use crate::console::Console;
use crate::failure::{Outcome, fatal};
use crate::file_arg::FileArg;
use crate::flags::Flags;
use crate::table::TableFlags;

const EXAMPLES: &str = "\
Examples:
  isles summary wells/ --threshold otsu --min-area 20 -o wells.csv   The cells of each well
  isles summary rock.tif --pages volume --threshold otsu --dark      The porosity of a scan, as `fraction`
  isles summary landcover.tif --by-value --spacing file              The patches and the area of each class
  isles summary grains.tif --dark --of equivalent_diameter --weight area
      D10, D50 and D90 by area
  isles summary nuclei/ --by-label --intensity 'ph3/{stem}.tif' --share 'mean>30'
      The share of positive cells in each well";

/// Print a table with a row for each grid: the number and the sizes of its regions
///
/// `fraction` is their share of the pixels that have data. By value there is a row for each value. A
/// threshold that is one number for the whole grid adds the column `threshold`.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    /// Files or folders to read; - is standard input
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<FileArg>,

    /// Add the mean, the standard deviation and the 10th, 50th and 90th percentile of these columns of
    /// `measure`, separated by commas
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    of: Vec<String>,

    /// Weight those by this column, as by `area` for a D50 by area or by volume
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,

    /// Add `share`: the part of the regions that pass a test, such as 'mean>30'; repeat it for more
    #[arg(long, value_name = "TEST")]
    share: Vec<String>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    flags: Flags,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let statistics = Statistics::parse(&self.of, self.weight.as_deref(), &self.share);
        let (job, statistics) = (self.flags.job(), statistics.map_err(fatal)?);
        job.check_statistics(&statistics).map_err(fatal)?;
        let run = Run::new(console, job, self.flags, &self.inputs)?;
        self.table.print(console, run, |found| found.summary_with(&statistics))
    }
}
