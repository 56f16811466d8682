//! `isles label`: a grid that has each cell's region number.

use clap::Args;
use isles::Label;
use isles::internal::Joining;
use isles_io::raster::{Content, SampleType};

use super::export::{Export, Files};
use super::rewrite;
use crate::console::Console;
use crate::failure::Outcome;
use crate::pipeline::{Flags, OpenGrid, Sample, Settings};

const EXAMPLES: &str = "\
Examples:
  isles label scan.tif --dark -o labels.npy              Number the black marks on a page
  isles label stack.tif --pages volume -o labels.tif     Number the bodies in a volume
  isles label map.txt --foreground '#' -o -              Print the labels of a text map";

/// Write a grid that has each cell's region number
///
/// Regions are numbered from 1 by their first cell in row-major order, and the background is 0.
/// NPY and TIFF hold int32, or int64 from 2^31 cells on. PNG holds 16 bits. By label, the
/// ids, the background and the integer type are the input's.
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
        if settings.joining() == Joining::ByLabel {
            let content = Content::Ids(SampleType::U8);
            return self.files.export(console, &settings, content, |grid, export| {
                rewrite::as_ids(grid, export, &settings)
            });
        }
        let content = Content::Labels { count: 0 };
        self.files.export(console, &settings, content, write_labels)
    }
}

fn write_labels(grid: &mut OpenGrid<'_>, export: &mut Export<'_>) -> Outcome {
    match export.header.label_type() {
        SampleType::I32 => write::<i32>(grid, export),
        _ => write::<i64>(grid, export),
    }
}

fn write<L: Label + Sample>(grid: &mut OpenGrid<'_>, export: &mut Export<'_>) -> Outcome {
    grid.label(|count, labels: &[L], absent| {
        export.content = Content::Labels { count };
        export.write(labels, absent)
    })
}
