//! `isles overlap`: how the regions of one grid lie over those of another.

use std::path::Path;

use clap::Args;
use isles::{Opt, Score};

use crate::batch::Run;
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::flags::Flags;
use crate::table::TableFlags;

const EXAMPLES: &str = "\
Examples:
  isles overlap nuclei.tif cells.tif                      Which nucleus lies in which cell
  isles overlap found/ 'truth/{stem}.png' --score         Each segmentation against its truth
  isles overlap a.nii.gz b.nrrd --per-class --unit mm     Dice and surface distances for each organ
  isles overlap red.tif green.tif --threshold otsu        The spots of two stains that coincide";

/// Print a table with a row for each pair of regions, of A and of B, that share pixels
///
/// Each is a label image, or a mask if it has only one value beside 0. The flags that choose and
/// clean regions apply to both. `iou` is the intersection over the union.
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "isles overlap [OPTIONS] <A>... <B>")]
pub struct Command {
    /// Files or folders A, and last the file B to lay over each, in which {stem} is A's name
    // Clap could part these itself only if no flag stood between them.
    #[arg(value_name = "FILE", required = true)]
    files: Vec<FileArg>,

    /// Both must be masks, and are labelled first
    #[arg(long, conflicts_with_all = ["by_label", "by_value"])]
    masks: bool,

    /// Print one row that scores A, with B as the truth
    #[arg(long)]
    score: bool,

    /// With --score, two regions may match if their iou is above this, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "IOU", value_parser = iou, requires = "score", allow_negative_numbers = true)]
    iou: Option<f64>,

    /// Print a row that scores each id: dice, iou, hd95, assd and surface_dice
    #[arg(long, conflicts_with = "iou")]
    per_class: bool,

    /// With --per-class, surfaces agree up to this distance, in the unit of the spacing [default: the
    /// longest side of a pixel]
    #[arg(long, value_name = "D", requires = "per_class", allow_negative_numbers = true)]
    surface_tolerance: Option<String>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    flags: Flags,
}

fn iou(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&iou| Score::check_iou(iou).is_ok())
        .ok_or("expected a number from 0 to 1")
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let Some((second, firsts @ [_, ..])) = self.files.split_last() else {
            return Err(Failure::Fatal("`isles overlap` needs two files, A and B".into()));
        };
        let mut job = self.flags.job().against(second.as_ref() as &Path);
        if self.masks {
            job.set(Opt::Masks, "")?;
        }
        if let Some(distance) = &self.surface_tolerance {
            job.set(Opt::SurfaceTolerance, distance)?;
        }
        let run = Run::new(console, job.per_class(self.per_class), self.flags, firsts)?;
        let iou = self.iou.unwrap_or(Score::DEFAULT_IOU);
        self.table.print(console, run, |found| {
            if self.score { found.score_sheet(iou) } else { found.overlap() }
        })
    }
}
