//! The old files beside an output, which GIS programs would take for parts of the new one.
//!
//! | Beside `b.tif` | Whose it is | What becomes of it |
//! | --- | --- | --- |
//! | `b.tif.ovr`, `b.tif.aux.xml`, `b.tif.msk` | Only `b.tif`'s | It goes |
//! | `b.tfw`, `b.wld`, `b.prj` | Perhaps also `b.png`'s or `b.shp`'s | It stays if it agrees with the output. Else it goes if it was the old `b.tif`'s alone, and is an error if not |

use std::fs;
use std::path::{Path, PathBuf};

use super::error::{Error, Result};
use super::format::Format;
use super::geometry::Geometry;
use super::paths::is_gz;
use super::read::metadata::sidecar::{agrees_with, world_extensions};
use crate::output::directory_of;
use crate::text::quoted;

/// What GDAL and ArcGIS add to a file's whole name: overviews, notes, a mask and a table of values.
const SUFFIXES: [&str; 9] =
    ["ovr", "ovr.aux.xml", "aux.xml", "aux", "msk", "msk.ovr", "msk.aux.xml", "vat.dbf", "vat.cpg"];

/// Files of other formats than the grids' that have no world file and no `.prj`.
const SELF_CONTAINED: [&str; 6] = ["geojson", "json", "jsonl", "svg", "pdf", "gpkg"];

/// The files that must go when `output` is written with this geometry.
pub(super) fn stale(output: &Path, format: Format, geometry: &Geometry) -> Result<Vec<PathBuf>> {
    let mut stale = Vec::new();
    if !format.is_picture() && format != Format::Asc {
        return Ok(stale);
    }
    // The file behind a link is replaced too.
    for name in [Some(output.into()), output.canonicalize().ok()].into_iter().flatten() {
        for suffix in SUFFIXES {
            stale.extend(existing(suffix, |suffix| name.with_added_extension(suffix)));
        }
    }
    let plain = if is_gz(output) { output.with_extension("") } else { output.into() };
    for extension in shared_extensions(&plain, format) {
        for file in existing(&extension, |extension| plain.with_extension(extension)) {
            if agrees_with(&file, geometry) {
                continue;
            }
            if output.is_file() && !is_claimed(&file, &extension, output)? {
                stale.push(file);
            } else if extension != "prj" || format == Format::Asc {
                // GDAL reads no `.prj` beside a picture.
                let name = quoted(file.file_name().unwrap_or_default().display());
                return Err(Error::unfit(format!(
                    "{name} beside it would put it elsewhere on the map, and may belong to another \
                     file: remove it, or give the output another name"
                )));
            }
        }
    }
    Ok(stale)
}

/// The `.prj` of an ESRI grid.
pub(super) fn projection(grid: &Path) -> PathBuf {
    let plain = if is_gz(grid) { grid.with_extension("") } else { grid.into() };
    plain.with_extension("prj")
}

/// The extensions of the side files that share only their stem with `grid`.
fn shared_extensions(grid: &Path, format: Format) -> Vec<String> {
    let mut extensions = if format.is_picture() { world_extensions(grid) } else { Vec::new() };
    extensions.push("prj".into());
    extensions
}

fn existing(extension: &str, path: impl Fn(&str) -> PathBuf) -> impl Iterator<Item = PathBuf> {
    [path(extension), path(&extension.to_uppercase())].into_iter().filter(|path| path.is_file())
}

/// Whether the side file `file` may belong to a file other than `output`.
fn is_claimed(file: &Path, extension: &str, output: &Path) -> Result<bool> {
    for entry in fs::read_dir(directory_of(file))? {
        let path = entry?.path();
        let other = if is_gz(&path) { path.with_extension("") } else { path.clone() };
        if other.file_stem() != file.file_stem()
            || path.file_name() == output.file_name()
            || path.is_dir()
        {
            continue;
        }
        let kind = other.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_side_file = kind == "prj" || kind == "wld" || kind.ends_with('w') && kind != "raw";
        let claims = match Format::from_extension(&other) {
            Some(format) if format.is_picture() => {
                let worlds = world_extensions(&other);
                let has =
                    |world: &String| existing(world, |it| other.with_extension(it)).count() > 0;
                // A picture without a world file has no use for a `.prj`.
                worlds.iter().any(|world| world == extension || extension == "prj" && has(world))
            }
            Some(Format::Asc | Format::Text | Format::Csv) => extension == "prj",
            Some(_) => false,
            // A shapefile, or a raster of a format that is not read.
            None if is_side_file || SELF_CONTAINED.contains(&&*kind) => false,
            None => extension == "prj" || extension == "wld",
        };
        if claims {
            return Ok(true);
        }
    }
    Ok(false)
}
