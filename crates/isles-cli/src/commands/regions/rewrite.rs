//! Writing a grid by value or by label again, with the regions that its steps have left.

use isles::internal::{Effect, Joining, stamp};
use isles::{Label, Order, Regions};
use isles_io::raster::{Content, Meaning, Number, SampleType, Samples, Slab};
use isles_io::with_samples;

use super::export::Export;
use crate::failure::{Failure, Outcome};
use crate::pipeline::{OpenGrid, Sample, Settings, explain, resize};

/// For `clean`: the file as it was, if its type, palette and no-data value still suit the regions.
pub fn as_file(grid: &mut OpenGrid<'_>, export: &mut Export<'_>, settings: &Settings) -> Outcome {
    let has_digits =
        settings.joining() == Joining::ByLabel && grid.header().meaning == Meaning::Characters;
    if has_digits || settings.has_step("renumber") {
        return write_any_ids(grid, export, settings);
    }
    write_values(grid, export, settings)
}

/// For `label`: plain integers, unless the ids make sense only with the file's no-data value.
pub fn as_ids(grid: &mut OpenGrid<'_>, export: &mut Export<'_>, settings: &Settings) -> Outcome {
    if grid.header().no_data.is_some() && grid.background().is_none() {
        return as_file(grid, export, settings);
    }
    write_any_ids(grid, export, settings)
}

fn write_any_ids(grid: &mut OpenGrid<'_>, export: &mut Export<'_>, settings: &Settings) -> Outcome {
    let ground = match settings.has_step("renumber") {
        true => Some(Number::Integer(0)),
        false => grid.background(),
    };
    if settings.has_step("renumber")
        && matches!(grid.header().sample, SampleType::F32 | SampleType::F64)
    {
        export.id_type = Some(export.header.label_type());
    }
    let id_type = export.id_type.map_or_else(|| grid.file().0.id_type(), Ok).map_err(explain)?;
    export.id_type = Some(id_type);
    match Samples::empty(id_type) {
        Samples::U8(ids) => write_ids(grid, export, ground, ids),
        Samples::U16(ids) => write_ids(grid, export, ground, ids),
        Samples::U32(ids) => write_ids(grid, export, ground, ids),
        Samples::U64(ids) => write_ids(grid, export, ground, ids),
        Samples::I8(ids) => write_ids(grid, export, ground, ids),
        Samples::I16(ids) => write_ids(grid, export, ground, ids),
        Samples::I32(ids) => write_ids(grid, export, ground, ids),
        _ => write_ids::<i64>(grid, export, ground, Vec::new()),
    }
}

fn write_ids<L: Label + Sample>(
    grid: &mut OpenGrid<'_>,
    export: &mut Export<'_>,
    ground: Option<Number>,
    mut ids: Vec<L>,
) -> Outcome {
    let ground = ground.and_then(L::from_number);
    let (mut has_zero, mut has_gap) = (false, false);
    export.content = Content::Ids(L::TYPE);
    grid.each_slab(|slab, regions| {
        resize(&mut ids, slab.shape.iter().product())?;
        if ground.is_none() {
            has_zero |= regions.ids().is_some_and(|ids| ids.contains(&0));
            has_gap = has_gap || cells_of(regions)?.contains(&false);
        }
        if has_zero && has_gap {
            return Err(Failure::input(
                "0 is an id, so the cells of no region need another value: name one with \
                 --background, or add --renumber",
            ));
        }
        regions.paint_ids(&mut ids, Order::RowMajor, ground.unwrap_or_default())?;
        export.write(&ids, slab.absent.as_deref())
    })
}

fn write_values(grid: &mut OpenGrid<'_>, export: &mut Export<'_>, settings: &Settings) -> Outcome {
    let (background, no_data) = (grid.background(), grid.header().no_data_value());
    export.content = Content::Values { background };
    let has_marks = grid.header().has_transparency();
    let rewrites = settings.step_that(Effect::Rewrites).is_some();
    grid.each_slab(|Slab { cells, absent, .. }, regions| {
        if rewrites {
            with_samples!(&mut *cells, cells => stamp(regions, cells, Order::RowMajor))?;
        }
        let mut stays = cells_of(regions)?;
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
            for (stays, &is_absent) in stays.iter_mut().zip(absent.unwrap_or_default()) {
                *stays |= is_absent;
            }
            erase(cells, &stays, background.or(no_data))?;
            export.write(cells, absent)
        })
    })
}

/// Whether each cell belongs to a region.
pub fn cells_of(regions: &Regions) -> Outcome<Vec<bool>> {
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
