//! Starting the file or the folder of an output, where that harms nothing that is read.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::format::{Format, OutputFormat};
use super::locate::planes_in;
use super::paths::{is_zarr, split_array};
use crate::output::{OVERWRITES_INPUT, OutputFile};

/// The files and folders that some inputs are made of: archives, planes and Zarrs too.
#[derive(Default)]
pub struct ReadFiles {
    files: BTreeSet<PathBuf>,
}

impl ReadFiles {
    /// Those of these inputs.
    pub fn new(inputs: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let mut read = Self::default();
        inputs.into_iter().for_each(|input| read.add(input.as_ref()));
        read
    }

    /// Adds those of one more. An input that does not exist has none.
    pub fn add(&mut self, input: &Path) {
        if let Ok(input) = split_array(input).0.canonicalize()
            && self.files.insert(input.clone())
            && !is_zarr(&input)
        {
            let planes = planes_in(&input).unwrap_or_default();
            self.files.extend(planes.iter().filter_map(|plane| plane.canonicalize().ok()));
        }
    }

    /// Whether `output` would replace one of them, a part of a Zarr among them, or a Zarr that
    /// holds one.
    pub fn is_harmed_by(&self, output: &Path) -> bool {
        let Ok(output) = output.canonicalize() else {
            return false;
        };
        // Whatever lies in a folder sorts just after it.
        let held =
            self.files.range(output.clone()..).next().filter(|file| file.starts_with(&output));
        held.is_some_and(|file| *file == output || is_zarr(&output))
            || output.ancestors().any(|folder| self.files.contains(folder) && is_zarr(folder))
    }
}

impl OutputFormat {
    /// Starts the output `path` for a [`Writer`](super::Writer) of this format.
    ///
    /// It is an error if that would replace one of `inputs`, a part of one, or a folder that holds
    /// one. A Zarr replaces only another Zarr.
    pub fn create(self, path: &Path, inputs: &[impl AsRef<Path>]) -> io::Result<OutputFile> {
        let read = ReadFiles::new(inputs);
        match self.format() {
            _ if read.is_harmed_by(path) => Err(io::Error::other(OVERWRITES_INPUT)),
            Format::Zarr if path.exists() && !is_zarr(path) => {
                Err(io::Error::other("it exists and is no Zarr, so it is not replaced"))
            }
            Format::Zarr => OutputFile::create_folder(path),
            _ => {
                let given = inputs.iter().map(|input| input.as_ref().to_owned());
                OutputFile::create(path, &Vec::from_iter(given.chain(read.files)))
            }
        }
    }
}
