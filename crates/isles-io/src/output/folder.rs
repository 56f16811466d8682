//! Output folders that appear whole or not at all.
//!
//! A folder cannot be nameless, so its files go to a hidden one beside the target. A signal that
//! ends the run waits until that draft is removed.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use super::interrupt::{self, Placing, Watch};
use super::{Target, directory_of, system};

/// A folder in the making. Dropping it without a commit leaves the target untouched.
pub(crate) struct OutputFolder {
    path: PathBuf,
    /// Empty once a signal has come.
    draft: Arc<Mutex<Option<Draft>>>,
    _watch: Watch,
}

/// The fields are dropped in this order, so the run ends only when `scratch` is gone.
struct Draft {
    /// It holds the folder [`NEW`], and after the commit the one that was replaced.
    scratch: TempDir,
    _placing: Placing,
}

const NEW: &str = "new";

impl OutputFolder {
    /// Starts a folder that replaces whatever `path` is.
    pub fn create(path: &Path) -> io::Result<Self> {
        if fs::metadata(path).is_ok_and(|found| found.permissions().readonly()) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the folder is read-only"));
        }
        // A final slash would hide a link.
        let Target::Replace(path) = Target::behind_links(path.components().collect())? else {
            return Err(ErrorKind::NotADirectory.into());
        };
        interrupt::check()?;
        let _placing = Placing::begin()?;
        let scratch = tempfile::Builder::new().prefix(".isles-").tempdir_in(directory_of(&path))?;
        let draft = Arc::new(Mutex::new(Some(Draft { scratch, _placing })));
        let watched = Arc::clone(&draft);
        Ok(Self { path, draft, _watch: Watch::new(move || *lock(&watched) = None) })
    }

    /// Writes the file `name`, which may have `/` in it.
    pub fn add(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        interrupt::check()?;
        let draft = lock(&self.draft);
        let folder = draft.as_ref().ok_or(ErrorKind::Interrupted)?.scratch.path().join(NEW);
        let path = folder.join(name);
        fs::create_dir_all(directory_of(&path))?;
        fs::write(path, bytes)
    }

    /// Puts the folder in place and does the work of `then`, with no signal between the two.
    pub fn commit_and(self, then: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let mut draft = lock(&self.draft).take().ok_or(ErrorKind::Interrupted)?;
        replace(&self.path, &mut draft.scratch)?;
        then()
    }
}

fn lock(draft: &Mutex<Option<Draft>>) -> MutexGuard<'_, Option<Draft>> {
    draft.lock().unwrap_or_else(PoisonError::into_inner)
}

fn replace(path: &Path, scratch: &mut TempDir) -> io::Result<()> {
    let [new, old] = [NEW, "old"].map(|name| scratch.path().join(name));
    let Ok(replaced) = fs::metadata(path) else {
        return fs::rename(&new, path);
    };
    // Some file systems, such as FAT, have no permissions to set.
    let _ = fs::set_permissions(&new, replaced.permissions());
    if system::exchange(&new, path).is_ok() {
        return Ok(());
    }
    fs::rename(path, &old)?;
    // The old folder must survive, if only under its passing name.
    fs::rename(&new, path).inspect_err(|_| scratch.disable_cleanup(fs::rename(&old, path).is_err()))
}
