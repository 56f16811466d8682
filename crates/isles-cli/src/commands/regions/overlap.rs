//! `isles overlap`: how the regions of one grid lie over those of another.

use clap::Args;
use isles::internal::{check_iou, score_row};

use super::measure::add_unit;
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::pipeline::{Batch, CellSizes, Companion, Flags, Settings, Task, expand};
use crate::table::{Sheet, TableFlags};

const EXAMPLES: &str = "\
Examples:
  isles overlap nuclei.tif cells.tif                      Which nucleus lies in which cell
  isles overlap found/ 'truth/{stem}.png' --score         Each segmentation against its truth
  isles overlap red.tif green.tif --masks --threshold otsu   The spots of two stains that coincide";

/// Print a table with a row for each pair of regions, of A and of B, that share cells
///
/// Both are label images, unless --masks or --by-value says otherwise. The flags that choose and
/// clean regions apply to both. `iou` is the intersection over the union.
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "isles overlap [OPTIONS] <A>... <B>")]
pub struct Command {
    /// Files or folders A, and last the file B to lay over each, in which {stem} is A's name
    // Clap could part these itself only if no flag stood between them.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<FileArg>,

    /// Both are masks, or with --threshold grey pictures, and are labelled first
    #[arg(long, conflicts_with_all = ["by_label", "by_value"])]
    masks: bool,

    /// Print one row that scores A, with B as the truth
    #[arg(long)]
    score: bool,

    /// With --score, two regions match if their iou is above this, from 0.5 to 1 [default: 0.5]
    #[arg(long, value_name = "IOU", value_parser = iou, requires = "score", allow_negative_numbers = true)]
    iou: Option<f64>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    flags: Flags,
}

fn iou(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&iou| check_iou(iou).is_ok()).ok_or("expected a number from 0.5 to 1")
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let Some((second, firsts @ [_, ..])) = self.files.split_last() else {
            return Err(Failure::Fatal("`isles overlap` needs two files, A and B".into()));
        };
        let flags = if self.masks { self.flags } else { self.flags.for_label_images()? };
        let settings = Settings::resolve(flags, self.table.is_data())?.holding("`isles overlap`");
        let inputs = expand(console, firsts, settings.wants_volumes())?;
        let other = Companion::new("against", second, settings.reading, &inputs, &settings)?;
        let others = second.for_inputs(&inputs);
        let batch = Batch::new(&settings, &inputs, &others, Task::Measure)?;
        self.table.print(console, batch.with_frames_of(&other), |grid| {
            let (theirs, spacing) = (grid.regions_of(&other)?, grid.spacing);
            let ours = &grid.held()?.1.regions;
            let table = match self.score {
                true => score_row(&ours.score(&theirs, self.iou.unwrap_or(0.5))?)?,
                false => ours.overlap(&theirs, spacing)?,
            };
            let mut sheet = Sheet::new(grid.origin.input, table.rows);
            table.columns.into_iter().for_each(|column| sheet.add(column));
            sheet.places(grid.origin);
            if matches!(settings.cell_sizes, Some(CellSizes::OfFile)) && !self.score {
                add_unit(&mut sheet, grid);
            }
            Ok(sheet)
        })
    }
}
