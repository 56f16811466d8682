//! A second grid beside each input, such as that of its intensities. With `{stem}` in its name, each
//! input has its own.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use isles_io::raster::{Options, Raster};

use crate::job::messages::{Refusal, Subject};
use crate::job::source::{Source, Stack, for_input, has_stem, is_collection, is_stdin};
use crate::{Opt, Result};

/// The files that stay open, which is enough for one on each thread of most machines.
const MOST_RECENT: usize = 16;

#[derive(Clone)]
pub struct Second<'a> {
    pub option: Opt,
    pub source: Source<'a>,
    /// The files opened last. All the pages of an input so share one opening, and all inputs share a
    /// file without `{stem}`, which may be a pipe.
    recent: Arc<Mutex<VecDeque<(PathBuf, Raster)>>>,
}

impl<'a> Second<'a> {
    pub fn new(option: Opt, source: Source<'a>) -> Self {
        Self { option, source, recent: Arc::default() }
    }

    /// The file that goes with `input`, unless this is an array.
    pub fn path(&self, input: Option<&Path>) -> Option<PathBuf> {
        let pattern = self.source.path()?;
        Some(input.map_or(pattern.into(), |input| for_input(pattern, input)))
    }

    /// What messages call the grid that goes with `input`.
    pub fn subject(&self, input: Option<&Path>) -> Subject {
        Subject::Second(self.option, self.path(input).map(|path| path.to_string_lossy().into()))
    }

    pub fn open(&self, input: Option<&Path>, options: Options) -> Result<Stack<'a>> {
        let Some(path) = self.path(input) else {
            return self.source.open(options);
        };
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, raster)) = recent().iter().find(|(known, _)| *known == path) {
            return Ok(Stack::File(raster.with_options(options)));
        }
        if is_collection(&path) && !options.is_stack {
            let example = path.join("{stem}.tif").display().to_string();
            return Err(Refusal::SecondIsFolder { example }.into());
        }
        let raster = Raster::open(&path, options)?;
        let mut recent = recent();
        recent.push_front((path, raster.clone()));
        recent.truncate(MOST_RECENT);
        Ok(Stack::File(raster))
    }

    pub fn is_stdin(&self) -> bool {
        self.source.path().is_some_and(is_stdin)
    }

    /// Whether one file serves every input.
    pub fn is_shared_file(&self) -> bool {
        self.source.path().is_some_and(|path| !has_stem(path))
    }
}
