//! A folder among the arguments stands for its files, unless it is one grid.

use std::path::Path;

use isles_io::raster::{Format, Options, Raster, grids_in, is_zarr, planes_in};

use crate::console::Console;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;

/// The inputs that the arguments name. A folder that gives none is reported as a bad file is.
///
/// If the run `wants_volumes`, a folder of single pictures is one input: their volume.
pub fn expand(
    console: &mut Console,
    arguments: &[FileArg],
    wants_volumes: bool,
) -> Outcome<Vec<FileArg>> {
    let mut inputs = Vec::new();
    for argument in arguments {
        let path = argument.as_ref();
        if !is_collection(argument) || wants_volumes && holds_planes(path) {
            inputs.push(argument.clone());
            continue;
        }
        match grids_in(path) {
            Ok(files) if files.is_empty() => {
                let fault = Failure::input("the folder holds no file of a known format");
                console.report(argument, Err(fault))?;
            }
            Ok(files) => inputs.extend(files.into_iter().map(FileArg::in_folder)),
            Err(error) => console.report(argument, Err(error.into()))?,
        }
    }
    Ok(inputs)
}

/// Whether this is a folder, and no Zarr.
pub(super) fn is_collection(file: &FileArg) -> bool {
    let path = file.as_ref();
    let is_named_zarr = Format::from_extension(path) == Some(Format::Zarr);
    !file.is_stdin() && path.is_dir() && !is_zarr(path) && !is_named_zarr
}

/// The first file decides. If it cannot be opened, reading the volume will say why.
fn holds_planes(folder: &Path) -> bool {
    planes_in(folder).unwrap_or_default().first().is_some_and(|first| {
        !Raster::open(first, Options::default()).is_ok_and(|raster| raster.pages() > 1)
    })
}
