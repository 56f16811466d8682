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
    let (Slab { absent, .. }, cleaned) = grid.held()?;
    let kept = cells_of(&cleaned.regions)?;
    export.write::<u8>(bytemuck::cast_slice(&kept), absent.as_deref())
}

fn write_values(grid: &mut OpenGrid<'_>, export: &mut Export<'_>) -> Outcome {
    let (background, no_data) = (grid.background(), grid.header().no_data_value());
    let has_marks = grid.header().has_transparency();
    let (Slab { cells, absent, .. }, cleaned) = grid.held()?;
    let mut stays = cells_of(&cleaned.regions)?;
    // Dropped cells then have no data, and GDAL heeds only the marks of a file that has both.
    if has_marks && background.is_none() {
        return with_samples!(cells, cells => {
            erase(cells, &stays, no_data)?;
            stays.iter_mut().for_each(|flag| *flag = !*flag);
            export.write(cells, Some(&stays))
        });
    }
    let absent = absent.as_deref();
    with_samples!(cells, cells => {
        // A value that only a mark hid must not come back as data.
        let flags = stays.iter_mut().zip(absent.unwrap_or_default());
        for ((stays, &is_absent), &cell) in flags.zip(&*cells) {
            *stays |= is_absent && (!export.loses_marks || is_missing(cell, no_data));
        }
        erase(cells, &stays, background.or(no_data))?;
        export.write(cells, absent)
    })
}

fn is_missing<T: Sample>(cell: T, no_data: Option<Number>) -> bool {
    cell.to_f64().is_nan() || Some(cell) == no_data.and_then(T::from_number)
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
