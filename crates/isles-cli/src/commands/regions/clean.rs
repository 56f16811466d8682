//! `isles clean`: the input with its holes filled and its unwanted regions gone.

use clap::Args;
use isles::{Order, Regions};
use isles_io::raster::{Content, Number, Slab};
use isles_io::with_samples;

use super::export::{Export, Files};
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::pipeline::{Flags, OpenGrid, Sample, Settings, resize};

const EXAMPLES: &str = "\
Examples:
  isles clean scan.tif --dark --min-area 20 -o clean.tif            Take the specks off a page
  isles clean cells.png --threshold otsu --fill-holes -o mask.png   Make a mask without holes
  isles clean landcover.tif --by-value --min-area 9 -o sieved.tif   Drop the small patches";

/// Write the input with its holes filled and its unwanted regions gone
///
/// A mask is written as black and white, in the input's polarity. By value, the type and the values
/// stay, and dropped cells become the background, or else the no-data value.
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
        if settings.is_by_value() {
            files.export(console, &settings, Content::Values, write_values)
        } else {
            files.export(console, &settings, Content::Mask { dark }, write_mask)
        }
    }
}

fn write_mask(grid: &mut OpenGrid<'_>, export: &mut Export<'_>) -> Outcome {
    let kept = cells_of(grid.regions()?)?;
    export.write::<u8>(bytemuck::cast_slice(&kept), None)
}

fn write_values(grid: &mut OpenGrid<'_>, export: &mut Export<'_>) -> Outcome {
    let filler = grid.background().or(grid.header().no_data_value());
    let (Slab { cells, absent, .. }, cleaned) = grid.held()?;
    let mut stays = cells_of(&cleaned.regions)?;
    for (stays, &is_absent) in stays.iter_mut().zip(absent.iter().flatten()) {
        *stays |= is_absent;
    }
    with_samples!(cells, cells => {
        erase(cells, &stays, filler)?;
        export.write(cells, absent.as_deref())
    })
}

/// Whether each cell belongs to a region.
fn cells_of(regions: &Regions) -> Outcome<Vec<bool>> {
    let mut cells = Vec::new();
    resize(&mut cells, regions.shape().iter().product())?;
    regions.mark(&mut cells, Order::RowMajor)?;
    Ok(cells)
}

fn erase<T: Sample>(cells: &mut [T], stays: &[bool], filler: Option<Number>) -> Outcome {
    let filler = filler.and_then(T::from_number).ok_or_else(|| {
        Failure::input(
            "dropped cells need a value, and it has no no-data value: name one with --background",
        )
    })?;
    for (cell, &stays) in cells.iter_mut().zip(stays) {
        *cell = if stays { *cell } else { filler };
    }
    Ok(())
}
