//! From a path to an open file: through a folder, a gzip wrapper or the name of an array.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::error::{Error, Remedy, Result};
use super::format::Format;
use super::memory::Limit;
use super::options::Options;
use super::paths::{is_zarr, natural_order, split_array};
use super::read::bytes::shared_file::{START, SharedFile};
use super::read::bytes::{gzip, unpacked};
use super::read::folder::{self, Folder};
use super::read::formats::{npz, zarr};
use super::read::grid_file::GridFile;
use super::read::guard::guarded;

type Opened = (Arc<dyn GridFile>, Format);

/// What `folder` holds, in natural order. Hidden entries, such as the `._a.png` that macOS leaves
/// beside `a.png`, are left out.
pub fn entries_of(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut names = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.file_name()))
        .collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort_by(|one, other| natural_order(one, other));
    Ok(names.iter().map(|name| folder.join(name)).collect())
}

/// The files of known formats and the Zarrs among the [`entries_of`] `folder`.
pub fn grids_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_grid = |path: &PathBuf| match path.is_dir() {
        true => is_zarr(path),
        false => Format::from_extension(path).is_some(),
    };
    Ok(entries_of(folder)?.into_iter().filter(is_grid).collect())
}

/// The files that are the planes of `folder`: its pictures, or without any its other grids.
pub fn planes_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_picture = |path: &PathBuf| Format::from_extension(path).is_some_and(Format::is_picture);
    let mut files = grids_in(folder)?;
    let has_pictures = files.iter().any(is_picture);
    files.retain(|path| !path.is_dir() && is_picture(path) == has_pictures);
    Ok(files)
}

pub(super) fn open(path: &Path, options: Options) -> Result<Opened> {
    if path == Path::new("-") || !path.is_dir() {
        return open_file(path, options);
    }
    let (limit, format) = (Limit(options.memory_limit), options.format);
    if is_zarr(path) || format.or(Format::from_extension(path)) == Some(Format::Zarr) {
        return match format {
            None | Some(Format::Zarr) => Ok((guarded(|| zarr::open(path, limit))?, Format::Zarr)),
            Some(other) => Err(Error::unfit(format!("it is a Zarr, and no {} file", other.name()))),
        };
    }
    if !options.is_stack {
        return Err(Error::unsettled("it is a directory", Remedy::PagesAsVolume));
    }
    let files = planes_in(path).map_err(Error::Io)?;
    let first = files.first().ok_or_else(|| Error::unfit("the folder holds no pictures"))?;
    let (_, format) = open_file(first, options).map_err(|error| folder::blame(first, error))?;
    let open = Arc::new(move |path: &Path| open_file(path, options));
    Ok((Arc::new(Folder { files: files.into(), open, limit }), format))
}

fn open_file(path: &Path, options: Options) -> Result<Opened> {
    if path.to_str().is_some_and(|text| text.contains("://")) && !path.exists() {
        return Err(Error::unfit("it looks like a URL, and only local files are read"));
    }
    let (path, array) = split_array(path);
    let (source, format) = SharedFile::open(path, |start| wrapped(start, Some(path), options))?;
    match (format, array) {
        (Some(Format::Npz), Some(_)) => {
            Ok((guarded(|| npz::open(source, array, Limit(options.memory_limit)))?, Format::Npz))
        }
        (_, Some(_)) => Err(Error::unfit("it is no NPZ, and so has no arrays to name")),
        _ => open_source(source, format, Some(path), options),
    }
}

pub(super) fn open_bytes(bytes: Vec<u8>, name: Option<&Path>, options: Options) -> Result<Opened> {
    let format = wrapped(&bytes[..bytes.len().min(START)], name, options)?;
    open_source(SharedFile::from_bytes(bytes), format, name, options)
}

/// Opens a file of a `format`, or with none a gzip wrapper.
fn open_source(
    source: SharedFile,
    format: Option<Format>,
    name: Option<&Path>,
    options: Options,
) -> Result<Opened> {
    let limit = Limit(options.memory_limit);
    let open = |format: Format, source| guarded(|| (format.reading().open)(source, limit));
    if let Some(format) = format {
        return Ok((open(format, source)?, format));
    }
    let content = gzip::content(source);
    let format = choose(&content.start()?, name, options)?;
    let file = match format {
        // These are read from start to end, and need not know their length.
        Format::Nifti | Format::Npy | Format::Netpbm => {
            unpacked::verified(open(format, content.clone())?, content)
        }
        _ => open(format, SharedFile::spool(content.reader(), |_| Ok(()))?.0)?,
    };
    Ok((file, format))
}

/// The format, unless a gzip wrapper hides it.
fn wrapped(start: &[u8], name: Option<&Path>, options: Options) -> Result<Option<Format>> {
    (!gzip::is_gzip(start)).then(|| choose(start, name, options)).transpose()
}

fn choose(start: &[u8], name: Option<&Path>, options: Options) -> Result<Format> {
    if start.is_empty() {
        return Err(Error::Empty);
    }
    let format = match options.format {
        Some(format) => format,
        None => Format::recognise(start, name)?,
    };
    format.expect_signature(start)?;
    Ok(format)
}
