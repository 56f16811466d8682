//! A second file beside each input, such as that of `--intensity`. With `{stem}` in its name, each
//! input has its own.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use isles_io::raster::{Options, Raster};

use super::folders::is_collection;
use super::settings::Settings;
use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;

pub struct Companion {
    /// What messages put before the file's name, such as `--intensity`.
    role: &'static str,
    file: FileArg,
    options: Options,
    /// The files opened last, one for each thread. All the pages of an input so share one opening,
    /// and all inputs share a file without `{stem}`, which may be a pipe.
    recent: Mutex<VecDeque<(PathBuf, Raster)>>,
    room: usize,
}

impl Companion {
    /// A file that serves every input is opened at once, and a fault in it ends the run.
    pub fn new(
        role: &'static str,
        file: &FileArg,
        options: Options,
        inputs: &[FileArg],
        settings: &Settings,
    ) -> Outcome<Self> {
        let (recent, room) = (Mutex::default(), settings.threads);
        let companion = Self { role, file: file.clone(), options, recent, room };
        if file.has_stem() {
            return Ok(companion);
        }
        let fault = if file.is_stdin() && inputs.iter().any(FileArg::is_stdin) {
            "standard input is the input already".into()
        } else if is_collection(file) && !settings.wants_volumes() {
            let example = file.as_ref().join("{stem}.tif");
            format!("it is a folder: name each input's own file in it, as {}", example.display())
        } else {
            match companion.raster(file) {
                Ok(_) => return Ok(companion),
                Err(error) => error.to_string(),
            }
        };
        Err(Failure::Fatal(format!("{role} {}: {fault}", file.argument())))
    }

    /// The file that goes with `input`, and what messages call it. A failure is the input's, so
    /// that its message names both.
    pub fn open(&self, input: &FileArg) -> Outcome<(Raster, String)> {
        let file = self.file.for_input(input);
        let name = format!("{} {}", self.role, file.argument());
        match self.raster(&file) {
            Ok(raster) => Ok((raster, name)),
            Err(error) => Err(Failure::input(format!("{name}: {error}"))),
        }
    }

    fn raster(&self, file: &FileArg) -> isles_io::raster::Result<Raster> {
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, raster)) = recent().iter().find(|(path, _)| path == file.as_ref()) {
            return Ok(raster.clone());
        }
        let raster = Raster::open(file.as_ref(), self.options)?;
        let mut recent = recent();
        recent.push_front((file.as_ref().into(), raster.clone()));
        recent.truncate(self.room);
        Ok(raster)
    }
}
