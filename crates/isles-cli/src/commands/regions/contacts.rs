//! `isles contacts`: a table with a row for each pair of regions that touch.

use clap::Args;
use isles::internal::{Effect, Joining};

use super::measure::{add_unit, add_values};
use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::FileArg;
use crate::pipeline::{Batch, CellSizes, Flags, OpenGrid, Settings, Task, expand};
use crate::table::{Sheet, TableFlags};

const EXAMPLES: &str = "\
Examples:
  isles contacts masks.tif --by-label --spacing file      Which cells of a tissue are neighbours
  isles contacts landcover.tif --by-value                 The edges between patches, with their classes
  isles contacts nuclei.png --threshold otsu --grow 10    Which nuclei have touching surroundings";

/// Print a table with a row for each pair of regions that touch
///
/// `contact` is the length, or in a volume the area, of the cell faces that the two share. It is 0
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
        let settings = Settings::resolve(self.flags, self.table.is_data())?;
        let settings = settings.holding("`isles contacts`");
        let inputs = expand(console, &self.inputs, settings.wants_volumes())?;
        let batch = Batch::new(&settings, &inputs, &[], Task::Measure)?;
        self.table.print(console, batch, |grid| sheet(grid, &settings))
    }
}

fn sheet(grid: &mut OpenGrid<'_>, settings: &Settings) -> Outcome<Sheet> {
    if settings.joining() == Joining::Mask && settings.step_that(Effect::MakesTouch).is_none() {
        grid.warn(
            "the regions of a mask never touch: add --by-label, --by-value, --split or --grow",
        );
    }
    let spacing = grid.spacing;
    let table = grid.held()?.1.regions.contacts(spacing)?;
    let mut sheet = Sheet::new(grid.origin.input, table.rows);
    for column in table.columns {
        match column.name.starts_with("value") {
            true => add_values(&mut sheet, column, grid.header())?,
            false => sheet.add(column),
        }
    }
    sheet.places(grid.origin);
    if matches!(settings.cell_sizes, Some(CellSizes::OfFile)) {
        add_unit(&mut sheet, grid);
    }
    Ok(sheet)
}
