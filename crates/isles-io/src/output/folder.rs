//! Output folders that appear whole or not at all.
//!
//! Their files are first written one after another into the nameless draft, each with its name and
//! length. Only the commit makes a folder of them, beside the target, and then renames that.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use super::{interrupt, system};

/// Adds to a draft the file `name`, which may have `/` in it.
pub(crate) fn add_to_folder(draft: &mut impl Write, name: &str, bytes: &[u8]) -> io::Result<()> {
    writeln!(draft, "{} {name}", bytes.len())?;
    draft.write_all(bytes)
}

/// Puts the files of `draft` in the place of `path`, which lies in `directory`.
pub(super) fn replace(path: &Path, directory: &Path, draft: &File) -> io::Result<()> {
    // Dropping this removes the old folder, or after a failure the new one.
    let scratch = tempfile::Builder::new().prefix(".isles-").tempdir_in(directory)?;
    let [new, old] = ["new", "old"].map(|name| scratch.path().join(name));
    unpack(BufReader::new(draft), &new)?;
    let Ok(replaced) = fs::metadata(path) else {
        return fs::rename(&new, path);
    };
    // Some file systems, such as FAT, have no permissions to set.
    let _ = fs::set_permissions(&new, replaced.permissions());
    if system::exchange(&new, path).is_ok() {
        return Ok(());
    }
    fs::rename(path, &old)?;
    fs::rename(&new, path).inspect_err(|_| {
        if fs::rename(&old, path).is_err() {
            // The old folder must survive, if only under this name.
            let _ = scratch.keep();
        }
    })
}

fn unpack(mut draft: impl BufRead, folder: &Path) -> io::Result<()> {
    let mut line = String::new();
    while draft.read_line(&mut line)? > 0 {
        interrupt::check()?;
        let (length, name) = line.trim_end().split_once(' ').ok_or(io::ErrorKind::InvalidData)?;
        let (length, path) = (length.parse().map_err(io::Error::other)?, folder.join(name));
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        io::copy(&mut draft.by_ref().take(length), &mut File::create_new(path)?)?;
        line.clear();
    }
    Ok(())
}
