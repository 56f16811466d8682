//! `isles label`: a grid that has each pixel's region number.

use clap::Args;
use isles::job::Product;

use super::export::Export;
use crate::console::Console;
use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  isles label scan.tif --dark -o labels.npy              Number the black marks on a page
  isles label stack.tif --pages volume -o labels.tif     Number the bodies in a volume
  isles label map.txt --foreground '#' -o -              Print the labels of a text map";

/// Write a grid that has each pixel's region number
///
/// Regions are numbered from 1 by their first pixel in row-major order, and the background is 0.
/// NPY and TIFF hold int32, or int64 from 2^31 pixels on. PNG holds 16 bits. By label, the
/// ids, the background and the integer type are the input's.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Command {
    #[command(flatten)]
    export: Export,
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.export.run(console, Product::Labels)
    }
}
