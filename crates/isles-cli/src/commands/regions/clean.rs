//! `isles clean`: the input with its holes filled and its unwanted regions gone.

use clap::Args;
use isles::internal::{Effect, Joining, stamp};
use isles::{Order, Regions};
use isles_io::raster::{Content, Meaning, Number, SampleType, Slab};
use isles_io::with_samples;

use super::export::{Export, Files};
use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::pipeline::{Flags, OpenGrid, Sample, Settings, resize};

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
                write_values(grid, export, &settings)
            };
            return files.export(console, &settings, Content::Values, write);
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
    let (Slab { absent, .. }, cleaned) = grid.held()?;
    let kept = cells_of(&cleaned.regions)?;
    export.write::<u8>(bytemuck::cast_slice(&kept), absent.as_deref())
}

fn write_values(grid: &mut OpenGrid<'_>, export: &mut Export<'_>, settings: &Settings) -> Outcome {
    let (mut background, no_data) = (grid.background(), grid.header().no_data_value());
    if settings.has_step("renumber") {
        background = Some(Number::Integer(0));
    }
    if settings.joining() == Joining::ByLabel && grid.header().meaning == Meaning::Characters {
        // The digits were read as numbers, and are written so.
        export.content = Content::Ids(SampleType::U8);
    }
    let has_marks = grid.header().has_transparency();
    let (Slab { cells, absent, .. }, cleaned) = grid.held()?;
    if settings.step_that(Effect::Rewrites).is_some() {
        with_samples!(&mut *cells, cells => stamp(&cleaned.regions, cells, Order::RowMajor))?;
    }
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
    if !stays.contains(&false) {
        return Ok(());
    }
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
