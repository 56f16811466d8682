//! `isles label`: a grid that has each cell's region number.

use clap::Args;
use isles::internal::Joining;
use isles::{Label, Order};
use isles_io::raster::{Content, Number, SampleType, Samples};

use super::export::{Export, Files};
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::pipeline::{Flags, OpenGrid, Sample, Settings, resize};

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
            return export_ids(&self.files, console, &settings);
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

/// Writes a label image with the ids that it has.
fn export_ids(files: &Files, console: &mut Console, settings: &Settings) -> Outcome {
    files.export(console, settings, Content::Ids(SampleType::U8), |grid, export| {
        let ground = match settings.has_step("renumber") {
            true => Some(Number::Integer(0)),
            false => grid.background().or(grid.header().no_data_value()),
        };
        match Samples::empty(grid.sample_type()?) {
            Samples::U8(ids) => write_ids(grid, export, ground, ids),
            Samples::U16(ids) => write_ids(grid, export, ground, ids),
            Samples::U32(ids) => write_ids(grid, export, ground, ids),
            Samples::U64(ids) => write_ids(grid, export, ground, ids),
            Samples::I8(ids) => write_ids(grid, export, ground, ids),
            Samples::I16(ids) => write_ids(grid, export, ground, ids),
            Samples::I32(ids) => write_ids(grid, export, ground, ids),
            _ => write_ids::<i64>(grid, export, ground, Vec::new()),
        }
    })
}

fn write_ids<L: Label + Sample>(
    grid: &mut OpenGrid<'_>,
    export: &mut Export<'_>,
    ground: Option<Number>,
    mut ids: Vec<L>,
) -> Outcome {
    let (slab, cleaned) = grid.held()?;
    let (regions, ground) = (&cleaned.regions, ground.and_then(L::from_number));
    resize(&mut ids, slab.shape.iter().product())?;
    if ground.is_none() && regions.ids().is_some_and(|ids| ids.contains(&0)) {
        let covered: u64 = regions.measure()?.iter().map(|region| region.area()).sum();
        if covered < ids.len() as u64 {
            return Err(Failure::input(
                "0 is an id, so the cells of no region need another value: name one with \
                 --background, or add --renumber",
            ));
        }
    }
    regions.paint_ids(&mut ids, Order::RowMajor, ground.unwrap_or_default())?;
    export.content = Content::Ids(L::TYPE);
    export.write(&ids, slab.absent.as_deref())
}
