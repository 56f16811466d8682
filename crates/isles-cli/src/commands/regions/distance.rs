//! `isles distance`: how far each cell is from the outside of its region.

use clap::Args;
use isles::internal::{Effect, Joining};
use isles::{Grid, Order};
use isles_io::raster::{Content, SampleType};

use super::export::{Export, Files};
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::pipeline::{Flags, OpenGrid, Settings, resize};

const EXAMPLES: &str = "\
Examples:
  isles distance pores.tif --dark --spacing file -o radii.tif   How wide the pores are at each cell
  isles distance masks.tif --by-label --border -o depth.npy     How deep each cell lies in its region";

/// Write each cell's exact Euclidean distance to the nearest cell outside its region
///
/// The distances are 32-bit floats, in the unit of --spacing. The background has 0. With nothing to
/// measure to, a distance is infinite.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    files: Files,

    /// Count the cells beyond the edge of the grid as outside
    #[arg(long)]
    border: bool,

    #[command(flatten)]
    flags: Flags,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let settings = Settings::resolve(self.flags, self.files.writes_to_stdout())?;
        let settings = settings.holding("`isles distance`");
        if settings.has_step("wrap") {
            return Err(Failure::Fatal("`isles distance` cannot go with --wrap".into()));
        }
        let may_touch =
            settings.joining() != Joining::Mask || settings.step_that(Effect::MakesTouch).is_some();
        self.files.export(console, &settings, Content::Ids(SampleType::F32), |grid, export| {
            write(grid, export, may_touch, self.border)
        })
    }
}

fn write(
    grid: &mut OpenGrid<'_>,
    export: &mut Export<'_>,
    may_touch: bool,
    border: bool,
) -> Outcome {
    let (labeller, spacing) = (grid.labeller, grid.spacing.unwrap_or_default());
    let (slab, cleaned) = grid.held()?;
    let (regions, mut distances) = (&cleaned.regions, Vec::new());
    resize(&mut distances, regions.shape().iter().product())?;
    let (labels, mut mask): (Vec<u32>, _);
    let input = if may_touch {
        labels = regions.to_vec()?;
        Grid::new(&labels, regions.shape())?.by_value(Some(0))
    } else {
        mask = Vec::new();
        resize(&mut mask, distances.len())?;
        regions.mark(&mut mask, Order::RowMajor)?;
        Grid::new(&mask, regions.shape())?.nonzero()
    };
    labeller.distance(&input, &spacing, border, &mut distances)?;
    export.write(&distances, slab.absent.as_deref())
}
