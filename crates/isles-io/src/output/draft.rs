//! A file that the system removes however the process ends, unless it has been given a name.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

#[derive(Debug)]
pub(super) struct Draft {
    pub file: File,
    /// Windows has no nameless files. It removes this name when the file is closed.
    #[cfg(windows)]
    passing_name: std::path::PathBuf,
}

impl Draft {
    #[cfg(not(windows))]
    pub fn new(directory: &Path) -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile_in(directory)? })
    }

    #[cfg(windows)]
    pub fn new(directory: &Path) -> io::Result<Self> {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

        let mut options = File::options();
        options.read(true).write(true).create_new(true).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        let mut names = tempfile::Builder::new();
        names.prefix(".isles-").disable_cleanup(true);
        let (file, name) = names.make_in(directory, |name| options.open(name))?.into_parts();
        Ok(Self { file, passing_name: name.to_path_buf() })
    }

    /// Gives the content a lasting name without copying it, if the file system can.
    #[cfg(target_os = "linux")]
    pub fn link(&self, name: &Path) -> io::Result<()> {
        use rustix::fs::{AtFlags, CWD, linkat};
        use std::os::fd::AsRawFd;

        let open = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        Ok(linkat(CWD, open, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    /// A clone shares the draft's blocks.
    #[cfg(target_os = "macos")]
    pub fn link(&self, name: &Path) -> io::Result<()> {
        use rustix::fs::{CWD, CloneFlags, fclonefileat};

        Ok(fclonefileat(&self.file, CWD, name, CloneFlags::empty())?)
    }

    #[cfg(windows)]
    pub fn link(&self, name: &Path) -> io::Result<()> {
        std::fs::hard_link(&self.passing_name, name)
    }

    #[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
    pub fn link(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Draft {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
