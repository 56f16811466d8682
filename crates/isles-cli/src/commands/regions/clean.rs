//! `isles clean`: the input with its holes filled and its unwanted regions gone.

use clap::Args;
use isles::internal::{Effect, Joining};
use isles_io::raster::Content;

use super::export::{Export, Files};
use super::rewrite::{self, cells_of};
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::pipeline::{Flags, OpenGrid, Settings};

const EXAMPLES: &str = "\
Examples:
  isles clean scan.tif --dark --min-area 20 -o clean.tif            Take the specks off a page
  isles clean cells.png --threshold otsu --fill-holes -o mask.png   Make a mask without holes
  isles clean landcover.tif --by-value --sieve 9 -o sieved.tif      Merge the small patches away";

/// Write the input with its holes filled and its unwanted regions gone
///
/// A mask is written as black and white, in the input's polarity. By value or by label, the type and
/// the values stay, and dropped cells become the background, or else the no-data value.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    files: Files,

    #[command(flatten)]
    flags: Flags,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        let settings = Settings::resolve(self.flags, self.files.writes_to_stdout())?;
        let (files, dark) = (self.files, settings.is_dark());
        if settings.joining() != Joining::Mask {
            let write = |grid: &mut OpenGrid<'_>, export: &mut Export<'_>| {
                rewrite::as_file(grid, export, &settings)
            };
            return files.export(console, &settings, Content::Values { background: None }, write);
        }
        if let Some(flag) = settings.step_that(Effect::MakesTouch) {
            return Err(Failure::Fatal(format!(
                "a mask cannot hold the regions that {flag} gives, since they touch: use `isles label`"
            )));
        }
        files.export(console, &settings, Content::Mask { dark }, write_mask)
    }
}

fn write_mask(grid: &mut OpenGrid<'_>, export: &mut Export<'_>) -> Outcome {
    grid.each_slab(|slab, regions| {
        export.write::<u8>(bytemuck::cast_slice(&cells_of(regions)?), slab.absent.as_deref())
    })
}
