//! A folder among the arguments stands for its files, unless it is one grid.

use std::io;
use std::path::{Path, PathBuf};

use isles_io::raster::{Format, Options, Raster, grids_in, is_zarr, planes_in};

use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;

/// The grids that the arguments name. If the run `wants_volumes`, a folder of single pictures is
/// one input: their volume.
pub fn expand(
    console: &mut Console,
    arguments: &[FileArg],
    wants_volumes: bool,
) -> Outcome<Vec<FileArg>> {
    expand_by(console, arguments, |path| {
        (is_collection(path) && !(wants_volumes && holds_planes(path))).then(|| grids_in(path))
    })
}

/// Replaces each argument for which `list` gives files. A folder that gives none is reported as a
/// bad file is.
pub fn expand_by<'a>(
    console: &mut Console,
    arguments: &'a [FileArg],
    list: impl Fn(&'a Path) -> Option<io::Result<Vec<PathBuf>>>,
) -> Outcome<Vec<FileArg>> {
    let mut inputs = Vec::new();
    for argument in arguments {
        match if argument.is_stdin() { None } else { list(argument.as_ref()) } {
            None => inputs.push(argument.clone()),
            Some(Ok(files)) if files.is_empty() => {
                let fault = Failure::input("the folder holds no file of a known format");
                console.report(argument, Err(fault))?;
            }
            Some(Ok(files)) => inputs.extend(files.into_iter().map(FileArg::in_folder)),
            Some(Err(error)) => console.report(argument, Err(error.into()))?,
        }
    }
    Ok(inputs)
}

/// Whether this is a folder, and no Zarr.
pub(super) fn is_collection(path: &Path) -> bool {
    path.is_dir() && !is_zarr(path) && Format::from_extension(path) != Some(Format::Zarr)
}

/// The first file decides. If it cannot be opened, reading the volume will say why.
fn holds_planes(folder: &Path) -> bool {
    planes_in(folder).unwrap_or_default().first().is_some_and(|first| {
        !Raster::open(first, Options::default()).is_ok_and(|raster| raster.pages() > 1)
    })
}
