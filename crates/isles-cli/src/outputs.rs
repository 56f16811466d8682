//! The files that a run writes, which may be neither each other nor anything that it reads.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use isles_io::output::OVERWRITES_INPUT;
use isles_io::raster::ReadFiles;

use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;

/// Checks, before any work, that `output` names a file of its own for each input. `others` are the
/// further files that the run reads.
pub fn check_each(output: &FileArg, inputs: &[FileArg], others: &[FileArg]) -> Outcome {
    let read = locations(inputs.iter().chain(others));
    let parts = ReadFiles::new(inputs.iter().chain(others));
    let mut owners = HashMap::new();
    for input in inputs {
        // An input that gives no name is reported in its turn.
        let Ok(file) = output.for_input(input) else { continue };
        let place = location(file.as_ref());
        if !file.is_stdin() && (read.contains(&place) || parts.is_harmed_by(file.as_ref())) {
            return Err(cannot_write(&file, OVERWRITES_INPUT));
        }
        if let Some(first) = owners.insert(place, input) {
            let remedy = match output.has_stem() {
                true => "give them different names, or separate runs",
                false => "put {stem} in its name",
            };
            let (first, second, file) = (first.name(), input.name(), file.argument());
            return Err(Failure::Fatal(format!(
                "{first} and {second} would both be written to {file}: {remedy}"
            )));
        }
    }
    Ok(())
}

/// The output of `input`. The folders of a name with `{stem}` are made if they are missing.
pub fn prepare(output: &FileArg, input: &FileArg) -> Outcome<FileArg> {
    let file = output.for_input(input)?;
    if let Some(folder) = file.as_ref().parent().filter(|_| output.has_stem()) {
        fs::create_dir_all(folder).map_err(|error| cannot_write(&file, error))?;
    }
    Ok(file)
}

/// Where each input has an output of its own, one that cannot be written does not end the run.
pub fn confine<T>(output: &FileArg, outcome: Outcome<T>) -> Outcome<T> {
    match outcome {
        Err(Failure::Fatal(message)) if output.has_stem() => Err(Failure::input(message)),
        other => other,
    }
}

pub fn cannot_write(output: &FileArg, cause: impl Display) -> Failure {
    Failure::Fatal(format!("cannot write {}: {cause}", output.argument()))
}

/// As [`cannot_write`], but a reader that has closed its pipe ends the run quietly.
pub fn write_failure(output: &FileArg, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::Stdout(error),
        _ => cannot_write(output, error),
    }
}

pub fn locations<'a>(files: impl IntoIterator<Item = &'a FileArg>) -> HashSet<PathBuf> {
    let files = files.into_iter().filter(|file| !file.is_stdin());
    files.map(|file| location(file.as_ref())).collect()
}

/// One spelling for all the ways to name a file, whether or not it and its folders exist.
pub fn location(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve = |start: &Path| {
        let (mut real, rest) = (start.canonicalize().ok()?, path.strip_prefix(start).ok()?);
        for part in rest {
            if part == ".." {
                real.pop();
            } else {
                real.push(part);
            }
        }
        Some(real)
    };
    let real = path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone());
    // The usual file systems of these two ignore case.
    match cfg!(any(windows, target_os = "macos")) {
        true => real.to_string_lossy().to_lowercase().into(),
        false => real,
    }
}
