//! `isles distance`: how far each pixel is from the outside of its region.

use clap::Args;
use isles::job::Product;

use super::export::Export;
use crate::console::Console;
use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  isles distance pores.tif --dark --spacing file -o radii.tif   How wide the pores are at each pixel
  isles distance masks.tif --by-label --border -o depth.npy     How deep each pixel lies in its region";

/// Write each pixel's exact Euclidean distance to the nearest pixel outside its region
///
/// The distances are 32-bit floats, in the unit of --spacing. The background has 0. With nothing to
/// measure to, a distance is infinite.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    export: Export,

    /// Count the pixels beyond the edge of the grid as outside
    #[arg(long)]
    border: bool,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.export.run(console, Product::Distance { border: self.border })
    }
}
