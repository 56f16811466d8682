//! The grey values under each region, from the input itself or from `--intensity FILE`.

use std::sync::Arc;

use isles::{Grid, Regions};
use isles_io::raster::{self, Raster, SampleType, Section, Slab, View};
use isles_io::text::counted;
use isles_io::with_samples;

use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::pipeline::{OpenGrid, Sample, Settings, explain, read_whole};
use crate::table::{Field, Sheet};

/// Where the grey values come from.
pub enum Greys {
    /// The cells that chose the regions.
    Held,
    /// The input, read again in grey.
    Input,
    File {
        name: String,
        raster: Raster,
    },
}

impl Greys {
    pub fn new(file: Option<&FileArg>, inputs: &[FileArg], settings: &Settings) -> Outcome<Self> {
        let Some(file) = file else {
            return Ok(if settings.view() == View::Grey { Self::Held } else { Self::Input });
        };
        let name = format!("--intensity {}", file.argument());
        if file.is_stdin() && inputs.iter().any(FileArg::is_stdin) {
            return Err(Failure::Fatal(format!("{name}: standard input is the input already")));
        }
        let options = settings.reading.for_companion();
        match Raster::open(file.as_ref(), options) {
            Ok(raster) => Ok(Self::File { name, raster }),
            Err(error) => Err(Failure::Fatal(format!("{name}: {error}"))),
        }
    }

    /// Adds `mean`, `min` and `max`.
    pub fn add_columns(&self, sheet: &mut Sheet, grid: &mut OpenGrid<'_>) -> Outcome {
        let (input, part) = grid.file();
        let read = match self {
            Self::Held => None,
            Self::Input => {
                Some(read_whole(input, part, View::Grey).map_err(|error| match error {
                    raster::Error::NotANumber(_) => Failure::input(format!(
                        "{error}, so --with intensity needs --intensity FILE"
                    )),
                    other => explain(other),
                })?)
            }
            Self::File { name, raster } => {
                let slab = read_matching(raster, grid);
                Some(slab.map_err(|cause| Failure::input(format!("{name}: {cause}")))?)
            }
        };
        let (held, cleaned) = grid.held()?;
        let (slab, regions) = (read.as_ref().unwrap_or(held), &cleaned.regions);
        with_samples!(&slab.cells, cells => add(sheet, regions, Grid::new(cells, &slab.shape)?))?;
        if let doubtful @ 1.. = over_missing_data(regions, slab)? {
            grid.warn(format!(
                "the intensity of {} includes cells that have no data",
                counted(doubtful, "region")
            ));
        }
        Ok(())
    }
}

/// The grid of `raster` that goes with `grid`: the same page, its only page, or all as a volume.
fn read_matching(raster: &Raster, grid: &OpenGrid<'_>) -> Result<Slab, String> {
    let (shape, origin) = (&grid.header().shape, grid.origin);
    let part = match (raster.pages(), origin.page) {
        _ if shape.len() == 3 => Section::Volume,
        (1, _) => Section::Page(0),
        (pages, Some(page)) if pages == origin.grids => Section::Page(page),
        (pages, _) => {
            return Err(format!("it has {pages} pages, and the input has {}", origin.grids));
        }
    };
    let found = raster.reader(part).map_err(|error| error.to_string())?.header().shape.clone();
    if found != *shape {
        return Err(format!("its shape is {found:?}, and the input's is {shape:?}"));
    }
    read_whole(raster, part, View::Grey).map_err(|error| error.to_string())
}

fn add<T: Sample + Into<Field>>(
    sheet: &mut Sheet,
    regions: &Regions,
    greys: Grid<'_, T>,
) -> Outcome {
    let intensities = Arc::new(regions.intensities(&greys)?);
    // Two decimals may say nothing of floats.
    let mean = match T::TYPE {
        SampleType::F32 | SampleType::F64 => Field::Double,
        _ => Field::Estimate,
    };
    sheet.list("mean", &intensities, move |intensity| mean(intensity.mean()));
    sheet.list("min", &intensities, |intensity| intensity.min().into());
    sheet.list("max", &intensities, |intensity| intensity.max().into());
    Ok(())
}

/// The number of regions that cover an absent cell of `greys`.
fn over_missing_data(regions: &Regions, greys: &Slab) -> Outcome<usize> {
    let Some(absent) = &greys.absent else {
        return Ok(0);
    };
    let covered = regions.intensities(&Grid::new(absent, &greys.shape)?)?;
    Ok(covered.iter().filter(|absent| absent.max()).count())
}
