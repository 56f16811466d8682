//! What a path stands for: standard input, a folder's files, or with `{stem}` a file for each input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use isles_io::raster::{self, Format, Options, Raster, grids_in, is_zarr, planes_in, stem};

use crate::Result;
use crate::job::messages::Refusal;

const STEM: &str = "{stem";

/// Where the first `{stem}` or `{stem/OLD/NEW}` begins.
fn find_stem(name: &str) -> Option<usize> {
    let mut starts = name.match_indices(STEM).map(|(start, _)| start);
    starts.find(|start| name[start + STEM.len()..].starts_with(['}', '/']))
}

/// Whether the name of an output or of a second file has `{stem}` or `{stem/OLD/NEW}`, and so names
/// another file for each input.
pub fn has_stem(pattern: &Path) -> bool {
    pattern.to_str().and_then(find_stem).is_some()
}

/// The file that `pattern` names for `input`. `{stem/OLD/NEW}` is the stem with its last OLD replaced,
/// and an error if it has none.
///
/// ```
/// use std::path::Path;
/// use isles::job::for_input;
///
/// let mask = Path::new("masks/A1_d0.nii.gz");
/// assert_eq!(for_input("stains/{stem}.tif".as_ref(), mask)?, Path::new("stains/A1_d0.tif"));
/// assert_eq!(for_input("{stem/d0/d1}.tif".as_ref(), mask)?, Path::new("A1_d1.tif"));
/// # Ok::<(), isles::Error>(())
/// ```
pub fn for_input(pattern: &Path, input: &Path) -> Result<PathBuf> {
    let stem = if is_stdin(input) { "stdin".into() } else { stem(input) };
    expand(pattern, |change| {
        let Some((old, new)) = change else { return Ok(stem.clone().into()) };
        match stem.to_str().and_then(|stem| stem.rsplit_once(old)) {
            Some((before, after)) => Ok([before, new, after].concat().into()),
            None => {
                Err(Refusal::StemLacks { stem: stem.to_string_lossy().into(), old: old.into() })?
            }
        }
    })
}

/// Refuses a pattern that could name a file for no input.
pub fn check_pattern(pattern: &Path) -> Result<()> {
    expand(pattern, |_| Ok(OsString::new())).map(drop)
}

/// `fill` is given the OLD and the NEW of each place for a stem, if that has any.
fn expand(
    pattern: &Path,
    fill: impl Fn(Option<(&str, &str)>) -> Result<OsString>,
) -> Result<PathBuf> {
    let Some(mut rest) = pattern.to_str() else { return Ok(pattern.into()) };
    let mut name = OsString::new();
    while let Some(start) = find_stem(rest) {
        name.push(&rest[..start]);
        let (change, after) =
            rest[start + STEM.len()..].split_once('}').ok_or(Refusal::StemPattern)?;
        name.push(match Vec::from_iter(change.split('/'))[..] {
            [_] => fill(None)?,
            [_, old, new] if !old.is_empty() => fill(Some((old, new)))?,
            _ => return Err(Refusal::StemPattern.into()),
        });
        rest = after;
    }
    name.push(rest);
    Ok(name.into())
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
