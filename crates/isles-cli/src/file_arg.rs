//! A file named on the command line, where `-` is standard input.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use isles_io::raster::stem;

/// In the name of an output or of a second file, this stands for each input's stem.
const STEM: &str = "{stem}";

/// One input of a command. Clap makes these from the arguments.
#[derive(Clone, Debug)]
pub struct FileArg {
    path: PathBuf,
    name: String,
    is_from_folder: bool,
}

impl From<OsString> for FileArg {
    fn from(argument: OsString) -> Self {
        let name = argument.to_string_lossy().into_owned();
        Self { name, path: argument.into(), is_from_folder: false }
    }
}

impl AsRef<Path> for FileArg {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl FileArg {
    /// A file that was found in a folder among the arguments.
    pub fn in_folder(path: PathBuf) -> Self {
        Self { is_from_folder: true, ..path.into_os_string().into() }
    }

    pub fn is_from_folder(&self) -> bool {
        self.is_from_folder
    }

    /// Whether the name has `{stem}`, and so names another file for each input.
    pub fn has_stem(&self) -> bool {
        self.path.to_str().is_some_and(|name| name.contains(STEM))
    }

    /// The file that this names for `input`.
    pub fn for_input(&self, input: &Self) -> Self {
        if !self.has_stem() {
            return self.clone();
        }
        let stem = if input.is_stdin() { "stdin".into() } else { stem(&input.path) };
        let parts: Vec<&OsStr> = self.name.split(STEM).map(OsStr::new).collect();
        parts.join(stem.as_os_str()).into()
    }

    /// The files that this names for all `inputs`.
    pub fn for_inputs(&self, inputs: &[Self]) -> Vec<Self> {
        match self.has_stem() {
            true => inputs.iter().map(|input| self.for_input(input)).collect(),
            false => vec![self.clone()],
        }
    }

    pub fn is_stdin(&self) -> bool {
        self.name == "-"
    }

    /// The argument as text, for results. It has not been made harmless.
    pub fn argument(&self) -> &str {
        &self.name
    }

    /// What messages call the input.
    pub fn name(&self) -> &str {
        if self.is_stdin() { "<stdin>" } else { &self.name }
    }

    pub fn extension(&self) -> Option<&str> {
        self.path.extension()?.to_str()
    }

    pub fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(if self.is_stdin() { Box::new(io::stdin()) } else { Box::new(File::open(&self.path)?) })
    }
}
