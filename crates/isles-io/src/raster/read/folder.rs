//! A folder whose files are the planes of one volume.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::decoding::bands::Channels;
use super::decoding::decoder::Decoder;
use super::decoding::{transpose, volume};
use super::grid_file::{Address, Axes, GridFile, Stacking};
use super::metadata::sidecar::Sidecars;
use crate::raster::memory::Limit;
use crate::raster::{Error, Format, Result};
use crate::text::quoted;

/// Opens a single file.
type Open = Arc<dyn Fn(&Path) -> Result<(Arc<dyn GridFile>, Format)> + Send + Sync>;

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
        let path = &self.files[address.plane];
        let (file, format) = (self.open)(path)?;
        if !matches!(file.axes(), Axes { planes: 1, frames: 1, .. }) {
            return Err(Error::unfit("it has several pages, and so is no plane of a volume"));
        }
        if let Stacking::SomeSlices(planes) = file.axes().stacking
            && planes != self.files.len()
        {
            let files = self.files.len();
            let fault = format!("its OME image has {planes} planes, and the folder {files} files");
            return Err(Error::unfit(fault));
        }
        let plane = transpose::row_major(file.plane(Address { plane: 0, ..address })?, self.limit);
        Sidecars::beside(path, format, self.limit)?.apply(plane, address.channel)
    }
}

impl GridFile for Folder {
    fn axes(&self) -> Axes {
        Axes { planes: self.files.len(), ..Axes::PICTURE }
    }

    fn channels(&self) -> Result<Channels> {
        let first = &self.files[0];
        (self.open)(first)
            .and_then(|(file, _)| file.channels())
            .map_err(|error| blame(first, error))
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        let path = self.files[address.plane].clone();
        let Decoder { header, mut rows } = self.picture(address).map_err(|e| blame(&path, e))?;
        Ok(Decoder { header, rows: Box::new(move |out| rows(out).map_err(|e| blame(&path, e))) })
    }

    fn volume(&self, address: Address) -> Option<Result<Decoder>> {
        if let Err(gap) = check_numbers(&self.files) {
            return Some(Err(gap));
        }
        let folder = self.clone();
        let plane = move |plane| folder.plane(Address { plane, ..address });
        let name = |plane: usize| name(&self.files[plane]);
        let mut volume = volume::of_named(self.files.len(), plane, name, self.limit);
        // No more than a plane is held, even of a format that is decoded whole.
        volume.iter_mut().for_each(|volume| volume.header.streams = true);
        Some(volume)
    }
}

/// Refuses names that count in even steps but for a gap, as `s5`, `s6`, `s8` do.
fn check_numbers(files: &[PathBuf]) -> Result<()> {
    let counts = Vec::from_iter(
        files.windows(2).filter_map(|pair| Some((count(&pair[0], &pair[1])?, pair))),
    );
    // Where several numbers in a name take turns, as in a date, no one of them counts the planes.
    if counts.windows(2).any(|pair| pair[0].0.place != pair[1].0.place) {
        return Ok(());
    }
    let step = counts.iter().map(|(count, _)| count.step).min().unwrap_or(1);
    let Some((count, pair)) = counts.iter().find(|(count, _)| count.step != step) else {
        return Ok(());
    };
    let (missing, before, after) = (count.from + step, name(&pair[0]), name(&pair[1]));
    Err(Error::unfit(format!(
        "its planes have a gap: number {missing} is missing between {before} and {after}. \
         Add that file, or number the files evenly"
    )))
}

/// The first number in which one name differs from the next.
struct Count {
    /// Among the runs of digits and of other bytes.
    place: usize,
    from: u32,
    step: u32,
}

fn count(one: &Path, next: &Path) -> Option<Count> {
    fn runs(path: &Path) -> impl Iterator<Item = &[u8]> {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    }
    // From eight digits on, a number is a date or a time.
    let number = |run| str::from_utf8(run).ok()?.parse::<u32>().ok().filter(|&n| n < 10_000_000);
    let (place, (from, to)) =
        runs(one).zip(runs(next)).enumerate().find(|(_, (a, b))| !a.eq_ignore_ascii_case(b))?;
    let from = number(from)?;
    Some(Count { place, from, step: number(to)?.checked_sub(from).filter(|&step| step > 0)? })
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
