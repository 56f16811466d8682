//! A folder whose files are the planes of one volume.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bands::Channels;
use super::decoder::Decoder;
use super::grid_file::{Address, Axes, GridFile};
use super::{transpose, volume};
use crate::raster::memory::Limit;
use crate::raster::{Error, Result};
use crate::text::quoted;

/// Opens a single file.
type Open = Arc<dyn Fn(&Path) -> Result<Arc<dyn GridFile>> + Send + Sync>;

/// A file is open only while its plane is read, since there may be thousands.
#[derive(Clone)]
pub struct Folder {
    /// At least one.
    pub files: Arc<[PathBuf]>,
    pub open: Open,
    pub limit: Limit,
}

impl Folder {
    fn picture(&self, address: Address) -> Result<Decoder> {
        let file = (self.open)(&self.files[address.plane])?;
        if !matches!(file.axes(), Axes { planes: 1, frames: 1, .. }) {
            return Err(Error::unfit("it has several pages, and so is no plane of a volume"));
        }
        Ok(transpose::row_major(file.plane(Address { plane: 0, ..address })?, self.limit))
    }
}

impl GridFile for Folder {
    fn axes(&self) -> Axes {
        Axes { planes: self.files.len(), ..Axes::PICTURE }
    }

    fn channels(&self) -> Result<Channels> {
        let first = &self.files[0];
        (self.open)(first).and_then(|file| file.channels()).map_err(|error| blame(first, error))
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        let path = self.files[address.plane].clone();
        let Decoder { header, mut rows } = self.picture(address).map_err(|e| blame(&path, e))?;
        Ok(Decoder { header, rows: Box::new(move |out| rows(out).map_err(|e| blame(&path, e))) })
    }

    fn volume(&self, address: Address) -> Option<Result<Decoder>> {
        let folder = self.clone();
        let plane = move |plane| folder.plane(Address { plane, ..address });
        let name = |plane: usize| name(&self.files[plane]);
        let mut volume = volume::of_named(self.files.len(), plane, name, self.limit);
        // No more than a plane is held, even of a format that is decoded whole.
        volume.iter_mut().for_each(|volume| volume.header.streams = true);
        Some(volume)
    }
}

fn name(path: &Path) -> String {
    quoted(path.file_name().unwrap_or_default().display())
}

/// Names the file in an error, unless the remedy is a flag for the whole folder.
pub fn blame(path: &Path, error: Error) -> Error {
    match error {
        Error::OverLimit { .. } | Error::Channels(_) => error,
        Error::Unsettled { cause, remedy } => {
            Error::unsettled(format!("{}: {cause}", name(path)), remedy)
        }
        _ => Error::unfit(format!("{}: {error}", name(path))),
    }
}
