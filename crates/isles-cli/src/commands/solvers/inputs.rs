//! The arguments that say what a solver reads.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use isles::job::Refusal;
use isles_io::raster::entries_of;

use crate::console::Console;
use crate::failure::Outcome;
use crate::file_arg::{FileArg, expand};

/// The formats of one solver.
pub trait Formats: ValueEnum + Copy + Send + Sync + 'static {
    /// Whether a file with this extension, in lower case, is read from a folder.
    fn knows(extension: &str) -> bool;
}

#[derive(Args)]
pub struct Inputs<F: Formats> {
    /// Files or folders to read; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<FileArg>,

    /// The format of the files, if their content and extension do not tell
    #[arg(long, value_enum, value_name = "FORMAT")]
    pub input_format: Option<F>,
}

impl<F: Formats> Inputs<F> {
    /// The files, with each folder replaced by those in it that the solver knows.
    pub fn files(&self, console: &mut Console) -> Outcome<Vec<FileArg>> {
        let is_known = |path: &PathBuf| {
            let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
            !path.is_dir() && (matches!(&*extension, "txt" | "in") || F::knows(&extension))
        };
        expand(console, &self.files, |path| {
            if !path.is_dir() {
                return Ok(None);
            }
            let files = Vec::from_iter(entries_of(path)?.into_iter().filter(is_known));
            if files.is_empty() {
                Err(isles::Error::from(Refusal::EmptyFolder))?
            } else {
                Ok(Some(files))
            }
        })
    }
}
