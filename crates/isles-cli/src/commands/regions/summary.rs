//! `isles summary`: a table with a row for each grid, or by value for each of its values.

use clap::Args;
use isles::internal::summarise;
use isles::{Measure, Measuring};
use isles_io::raster::Number;

use super::measure::{add_unit, add_values};
use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::FileArg;
use crate::pipeline::{Batch, CellSizes, Flags, GreySource, OpenGrid, Settings, Task, expand};
use crate::table::{Field, Sheet, TableFlags};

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
        let settings = Settings::resolve(self.flags, self.table.is_data())?;
        let inputs = expand(console, &self.inputs, settings.wants_volumes())?;
        let batch = Batch::new(&settings, &inputs, &[], Task::Measure)?;
        self.table.print(console, batch, |grid| sheet(grid, &settings))
    }
}

fn sheet(grid: &mut OpenGrid<'_>, settings: &Settings) -> Outcome<Sheet> {
    let measuring = Measuring::new().with(Measure::named("pixels")?);
    let regions = grid.measure(&measuring, &GreySource::default())?;
    let with_data = grid.cells_with_data()?;
    let summary = summarise(&regions, &grid.header().shape, with_data, grid.spacing)?;
    let mut sheet = Sheet::new(grid.origin.input, summary.rows);
    for column in summary.columns {
        match column.name == "value" && column.missing.is_none() {
            true => add_values(&mut sheet, column, grid.header())?,
            false => sheet.add(column),
        }
    }
    if settings.has_global_threshold() {
        let threshold = match grid.threshold() {
            Some(Number::Integer(whole)) => (i64::try_from(whole).map(Field::from))
                .or(u64::try_from(whole).map(Field::from))
                .unwrap_or(Field::Double(whole as f64)),
            other => Field::Double(other.map_or(f64::NAN, Number::to_f64)),
        };
        sheet.constant("threshold", threshold);
    }
    sheet.places(grid.origin);
    if matches!(settings.cell_sizes, Some(CellSizes::OfFile)) {
        add_unit(&mut sheet, grid);
    }
    Ok(sheet)
}
