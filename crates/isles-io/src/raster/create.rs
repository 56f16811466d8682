//! Starting the file or the folder of an output, where that harms nothing that is read.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::error::{Error, Result};
use super::format::{Format, OutputFormat};
use super::geometry::Crs;
use super::header::Header;
use super::locate::planes_in;
use super::paths::{is_zarr, split_array};
use super::read::formats::scan::data_file_of;
use super::read::formats::zarr::check_replaceable;
use super::side_files;
use super::write::content::Content;
use super::write::scan::Detached;
use super::writer::Writer;
use crate::output::{OVERWRITES_INPUT, OutputFile, OutputFolder};
use crate::text::quoted;

/// The files and folders that some inputs are made of: archives, planes, data files and Zarrs too.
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
        self.files.extend(data_file_of(input));
        if let Ok(input) = split_array(input).0.canonicalize()
            && self.files.insert(input.clone())
            && !is_zarr(&input)
        {
            let planes = planes_in(&input).unwrap_or_default();
            self.files.extend(planes.iter().filter_map(|plane| plane.canonicalize().ok()));
            self.files.extend(planes.iter().filter_map(|plane| data_file_of(plane)));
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

/// The file or the folder of a grid in the making. Dropping it leaves every file untouched.
pub struct GridOutput {
    draft: Draft,
    format: OutputFormat,
    path: PathBuf,
    read: ReadFiles,
    /// The old files beside it that go when it is put in place.
    stale: Vec<PathBuf>,
    /// The `.prj` of an ESRI grid, or the data file of a detached header.
    companion: Option<OutputFile>,
}

enum Draft {
    File(OutputFile),
    Folder(OutputFolder),
}

impl OutputFormat {
    /// Starts the output `path` in this format.
    ///
    /// It is an error if that would replace one of `inputs`, a part of one, or a folder that holds
    /// one. A Zarr replaces only a Zarr of one array or image.
    pub fn create(self, path: &Path, inputs: &[impl AsRef<Path>]) -> Result<GridOutput> {
        let read = ReadFiles::new(inputs);
        if read.is_harmed_by(path) {
            return Err(Error::unfit(OVERWRITES_INPUT));
        }
        let draft = if self.format() == Format::Zarr {
            if path.exists() {
                check_replaceable(path)?;
            }
            OutputFolder::create(path).map(Draft::Folder)
        } else {
            let given = inputs.iter().map(|input| input.as_ref());
            let parts = read.files.iter().map(PathBuf::as_path);
            OutputFile::create(path, &Vec::from_iter(given.chain(parts))).map(Draft::File)
        };
        Ok(GridOutput {
            draft: draft.map_err(Error::Io)?,
            format: self,
            path: path.into(),
            read,
            stale: Vec::new(),
            companion: None,
        })
    }
}

impl GridOutput {
    /// Starts its one grid, as [`Writer::new`] does. It is also an error if a file beside it, which
    /// may not be removed, would put the grid elsewhere on a map.
    pub fn writer(&mut self, input: &Header, content: Content) -> Result<Writer<'_>> {
        self.stale = side_files::stale(&self.path, self.format.format(), &input.geometry)?;
        if self.stale.iter().any(|file| self.read.is_harmed_by(file)) {
            return Err(Error::unfit(OVERWRITES_INPUT));
        }
        let wkt = input.geometry.crs.as_ref().and_then(Crs::old_wkt);
        if let Some(wkt) = wkt.filter(|_| self.format.format() == Format::Asc) {
            let path = side_files::projection(&self.path);
            // An old one that stays says the same. A pipe has nothing beside it.
            let is_there = path.exists() && !self.stale.contains(&path);
            if !is_there
                && input.geometry.is_georeferenced()
                && (self.path.is_file() || !self.path.exists())
            {
                let file = OutputFile::create(&path, &[&self.path]).map_err(Error::Io)?;
                self.companion.insert(file).write_all(wkt.as_bytes()).map_err(Error::Io)?;
            }
        }
        let file = match &mut self.draft {
            Draft::File(file) => file,
            Draft::Folder(folder) => return Writer::zarr(folder, self.format, input, content),
        };
        let Some(detached) = Detached::of(&self.path, self.format.extension)? else {
            return Writer::new(file, self.format, input, content);
        };
        let data = create_data_file(&detached.data, &self.path, &self.read)?;
        let writer = Writer::new(self.companion.insert(data), self.format, input, content)?;
        file.write_all(detached.text(&writer.header).as_bytes()).map_err(Error::Io)?;
        Ok(writer)
    }

    /// Puts the finished grid in place, and removes the side files of the old one.
    pub fn commit(self) -> io::Result<()> {
        // The list may have one file under two names.
        let mut stale = self.stale.iter().filter(|file| file.exists());
        let then = || {
            stale.try_for_each(fs::remove_file)?;
            self.companion.map_or(Ok(()), OutputFile::commit)
        };
        match self.draft {
            Draft::File(file) => file.commit_and(then),
            Draft::Folder(folder) => folder.commit_and(then),
        }
    }
}

/// The user did not name a detached header's data file, so it replaces only that of the old header.
fn create_data_file(path: &Path, header: &Path, read: &ReadFiles) -> Result<OutputFile> {
    if read.is_harmed_by(path) {
        return Err(Error::unfit(OVERWRITES_INPUT));
    }
    let is_own = data_file_of(header).is_some_and(|old| path.canonicalize().ok() == Some(old));
    if path.symlink_metadata().is_ok() && !is_own {
        let name = quoted(path.file_name().unwrap_or_default().display());
        return Err(Error::unfit(format!(
            "its pixels would replace {name}, which may belong to another file: remove that, or \
             give the output another name"
        )));
    }
    OutputFile::create(path, &[header]).map_err(Error::Io)
}
