//! NRRD and MetaImage: a header of text, and plain or deflated samples after it or in a file beside it.
//!
//! Each format's module only parses its header into a [`Layout`](layout::Layout).

mod data;
mod fields;
mod layout;
pub mod metaimage;
pub mod nrrd;
pub mod space;

use std::path::{Path, PathBuf};

use crate::raster::Format;
use crate::raster::read::bytes::shared_file::SharedFile;

/// The file in which the header at `path` has its samples, if it names a sound one.
pub fn data_file_of(path: &Path) -> Option<PathBuf> {
    let parse = match Format::from_extension(path).filter(|_| path.is_file())? {
        Format::Nrrd => nrrd::parse,
        Format::MetaImage => metaimage::parse,
        _ => return None,
    };
    let layout = parse(&SharedFile::of_file(path).ok()?).ok()?;
    data::beside(path, &layout.data.file?).ok()
}
