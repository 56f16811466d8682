//! A file named on the command line, where `-` is standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::console::Console;
use crate::failure::Outcome;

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
        isles::job::has_stem(&self.path)
    }

    /// The file that this names for `input`.
    pub fn for_input(&self, input: &Self) -> Outcome<Self> {
        Ok(isles::job::for_input(&self.path, &input.path)?.into_os_string().into())
    }

    /// The files that this names for all `inputs`.
    pub fn for_inputs(&self, inputs: &[Self]) -> Vec<Self> {
        match self.has_stem() {
            true => inputs.iter().filter_map(|input| self.for_input(input).ok()).collect(),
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

/// Replaces each argument for which `list` gives the files of a folder. A fault in listing one is
/// reported as a bad file is.
pub fn expand(
    console: &mut Console,
    arguments: &[FileArg],
    list: impl Fn(&Path) -> Outcome<Option<Vec<PathBuf>>>,
) -> Outcome<Vec<FileArg>> {
    let mut inputs = Vec::new();
    for argument in arguments {
        match if argument.is_stdin() { Ok(None) } else { list(&argument.path) } {
            Ok(None) => inputs.push(argument.clone()),
            Ok(Some(files)) => inputs.extend(files.into_iter().map(FileArg::in_folder)),
            Err(failure) => console.report(argument, Err(failure))?,
        }
    }
    Ok(inputs)
}
