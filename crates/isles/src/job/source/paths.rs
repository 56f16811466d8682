//! What a path stands for: standard input, a folder's files, or with `{stem}` a file for each input.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use isles_io::raster::{self, Format, Options, Raster, grids_in, is_zarr, planes_in, stem};

use crate::Result;
use crate::job::messages::Refusal;

const STEM: &str = "{stem}";

/// Whether the name of an output or of a second file has `{stem}`, and so names another file for
/// each input.
pub fn has_stem(pattern: &Path) -> bool {
    pattern.to_str().is_some_and(|name| name.contains(STEM))
}

/// The file that `pattern` names for `input`.
///
/// ```
/// use std::path::Path;
///
/// let stain = isles::job::for_input("stains/{stem}.tif".as_ref(), "masks/A1.nii.gz".as_ref());
/// assert_eq!(stain, Path::new("stains/A1.tif"));
/// ```
pub fn for_input(pattern: &Path, input: &Path) -> PathBuf {
    let Some(name) = pattern.to_str().filter(|_| has_stem(pattern)) else {
        return pattern.into();
    };
    let stem = if is_stdin(input) { "stdin".into() } else { stem(input) };
    Vec::from_iter(name.split(STEM).map(OsStr::new)).join(stem.as_os_str()).into()
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether this is a folder, and no Zarr.
pub fn is_collection(path: &Path) -> bool {
    let is_folder = !is_stdin(path) && path.is_dir();
    is_folder && !is_zarr(path) && Format::from_extension(path) != Some(Format::Zarr)
}

/// The grids in a folder, or `None` if `path` is itself one. If the job `wants_volumes`, a folder of
/// single pictures is one grid: their volume.
pub fn files_in(path: &Path, wants_volumes: bool) -> Result<Option<Vec<PathBuf>>> {
    if !is_collection(path) || wants_volumes && holds_planes(path) {
        return Ok(None);
    }
    let files = grids_in(path).map_err(raster::Error::Io)?;
    if files.is_empty() { Err(Refusal::EmptyFolder.into()) } else { Ok(Some(files)) }
}

/// The first file decides. If it cannot be opened, reading the volume will say why.
fn holds_planes(folder: &Path) -> bool {
    planes_in(folder).unwrap_or_default().first().is_some_and(|first| {
        !Raster::open(first, Options::default()).is_ok_and(|raster| raster.pages() > 1)
    })
}
