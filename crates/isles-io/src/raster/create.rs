//! Starting the file or the folder of an output, where that harms nothing that is read.

use std::io;
use std::path::{Path, PathBuf};

use super::format::{Format, OutputFormat};
use super::locate::planes_in;
use super::paths::{is_zarr, split_array};
use crate::output::{OVERWRITES_INPUT, OutputFile};

impl OutputFormat {
    /// Starts the output `path` for a [`Writer`](super::Writer) of this format.
    ///
    /// It is an error if that would replace one of `inputs`, a part of one, or a folder that holds
    /// one. A Zarr replaces only another Zarr.
    pub fn create(self, path: &Path, inputs: &[impl AsRef<Path>]) -> io::Result<OutputFile> {
        let (mut files, target) = (Vec::<PathBuf>::new(), path.canonicalize().ok());
        for input in inputs.iter().map(|input| split_array(input.as_ref()).0) {
            if let (Some(target), Ok(input)) = (&target, input.canonicalize()) {
                let is_held = is_zarr(target) && input.starts_with(target);
                if is_held || (is_zarr(&input) && target.starts_with(&input)) {
                    return Err(io::Error::other(OVERWRITES_INPUT));
                }
                files.extend(planes_in(&input).unwrap_or_default());
            }
            files.push(input.into());
        }
        match self.format() {
            Format::Zarr if target.is_some() && !is_zarr(path) => {
                Err(io::Error::other("it exists and is no Zarr, so it is not replaced"))
            }
            Format::Zarr => OutputFile::create_folder(path),
            _ => OutputFile::create(path, &files),
        }
    }
}
