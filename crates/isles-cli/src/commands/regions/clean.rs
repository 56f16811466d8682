//! `isles clean`: the input with its holes filled and its unwanted regions gone.

use clap::Args;
use isles::job::Product;

use super::export::Export;
use crate::console::Console;
use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  isles clean scan.tif --dark --min-area 20 -o clean.tif            Take the specks off a page
  isles clean cells.png --threshold otsu --fill-holes -o mask.png   Make a mask without holes
  isles clean landcover.tif --by-value --sieve 9 -o sieved.tif      Merge the small patches away";

/// Write the input with its holes filled and its unwanted regions gone
///
/// A mask is written as black and white, in the input's polarity. By value or by label, the type and
/// the values stay, and dropped pixels become the background, or else the no-data value.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    export: Export,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.export.run(console, Product::Clean)
    }
}
