//! A file named on the command line, where `-` is standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// One input of a command. Clap makes these from the arguments.
#[derive(Clone, Debug)]
pub struct FileArg {
    path: PathBuf,
    name: String,
}

impl From<OsString> for FileArg {
    fn from(argument: OsString) -> Self {
        Self { name: argument.to_string_lossy().into_owned(), path: argument.into() }
    }
}

impl AsRef<Path> for FileArg {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

impl FileArg {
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
