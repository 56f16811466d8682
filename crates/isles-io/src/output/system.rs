//! Two calls that only Linux and macOS have. Where they fail, the callers take a slower way.

use std::fs::File;
use std::io;
use std::path::Path;

/// Gives the content of a nameless file a name, without copying it.
#[cfg(target_os = "linux")]
pub fn link(draft: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    use std::os::fd::AsRawFd;

    let open = format!("/proc/self/fd/{}", draft.as_raw_fd());
    Ok(linkat(CWD, open, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

/// A clone shares the draft's blocks.
#[cfg(target_os = "macos")]
pub fn link(draft: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, CloneFlags, fclonefileat};

    Ok(fclonefileat(draft, CWD, name, CloneFlags::empty())?)
}

/// Swaps two folders in one step.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};

    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
