//! Where pixels come from. A file is decoded in slabs, and an array lends its own memory.

mod array;
mod block;
mod paths;
mod pixels;
mod stack;
mod strided;
mod two_valued;

use std::path::{Path, PathBuf};

pub(super) use array::Model;
pub use array::{Array, LastAxis};
pub(super) use block::Block;
use isles_io::raster::{Options, Raster};
pub(super) use paths::{check_pattern, files_in, is_collection, is_stdin};
pub use paths::{for_input, has_stem};
pub(super) use pixels::Pixels;
pub(super) use stack::Stack;

use crate::job::messages::Subject;
use crate::{Error, Grid, Result, Sample};

/// What a [`Job`](crate::Job) runs on: a file, or pixels in memory. A path, a [`Grid`] and an
/// [`Array`] all become one.
#[derive(Clone, Debug)]
pub struct Source<'a>(Store<'a>);

#[derive(Clone, Debug)]
enum Store<'a> {
    Path(PathBuf),
    Array(Box<Array<'a>>),
}

/// A file of any format that isles reads, or a Zarr. It is an error if it cannot be opened. No pixel
/// is read until a job asks for it.
///
/// ```
/// assert!(isles::open("no such file.tif").is_err());
/// ```
pub fn open(path: impl AsRef<Path>) -> Result<Source<'static>> {
    let source = Source::from(path.as_ref());
    // A pipe can be opened only once.
    if !source.is_pipe() {
        source
            .open(Options { is_stack: true, ..Options::default() })
            .map_err(|error| source.blame(error))?;
    }
    Ok(source)
}

impl<'a> Source<'a> {
    /// The path, unless the pixels are in memory. `-` is standard input.
    pub fn path(&self) -> Option<&Path> {
        if let Store::Path(path) = &self.0 { Some(path) } else { None }
    }

    /// What a message calls it, if it is a file.
    pub fn subject(&self) -> Option<Subject> {
        self.path().map(|path| Subject::File(path.to_string_lossy().into()))
    }

    /// Adds that to an error.
    pub fn blame(&self, error: Error) -> Error {
        if let Some(subject) = self.subject() { error.about(subject) } else { error }
    }

    /// Whether it can be read only once.
    pub fn is_pipe(&self) -> bool {
        self.path().is_some_and(|path| {
            is_stdin(path) || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
        })
    }

    pub(super) fn open(&self, options: Options) -> Result<Stack<'a>> {
        Ok(match &self.0 {
            Store::Path(path) => Stack::File(Raster::open(path, options)?),
            Store::Array(array) => {
                // The limit is for what is read, and an array is there already.
                Stack::Array(Array::clone(array), Options { memory_limit: u64::MAX, ..options })
            }
        })
    }
}

impl From<&Path> for Source<'_> {
    fn from(path: &Path) -> Self {
        path.to_owned().into()
    }
}

impl From<PathBuf> for Source<'_> {
    fn from(path: PathBuf) -> Self {
        Self(Store::Path(path))
    }
}

impl From<&str> for Source<'_> {
    fn from(path: &str) -> Self {
        Path::new(path).into()
    }
}

impl<'a> From<&Source<'a>> for Source<'a> {
    fn from(source: &Self) -> Self {
        source.clone()
    }
}

impl<'a> From<Array<'a>> for Source<'a> {
    fn from(array: Array<'a>) -> Self {
        Self(Store::Array(Box::new(array)))
    }
}

impl<'a, T: Sample> From<&Grid<'a, T>> for Source<'a> {
    fn from(grid: &Grid<'a, T>) -> Self {
        Array::from(*grid).into()
    }
}

impl<'a, T: Sample> From<Grid<'a, T>> for Source<'a> {
    fn from(grid: Grid<'a, T>) -> Self {
        Array::from(grid).into()
    }
}
