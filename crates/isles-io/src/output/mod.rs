//! Output files that appear whole or not at all.
//!
//! The bytes go to a temporary file in the target's directory, of which even a killed run
//! leaves nothing behind. [`OutputFile::commit`] gives that file a name and renames it over the
//! target. A target that cannot be replaced, such as a pipe or `/dev/stdout`, receives a copy.
//!
//! The crates for atomic files give the temporary file a name from the start on most systems, and
//! know neither folders, pipes nor symbolic links.

mod folder;
pub mod interrupt;
mod system;

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

pub(crate) use folder::OutputFolder;
use interrupt::Placing;

/// Why an output that is also an input is refused.
pub const OVERWRITES_INPUT: &str = "the output would overwrite the input";

/// The longest chain of symbolic links that is followed, as in Linux.
const MAX_LINKS: usize = 40;

/// A file in the making. Dropping it without [`commit`](Self::commit) leaves the target untouched.
#[derive(Debug)]
pub struct OutputFile {
    draft: BufWriter<File>,
    target: Target,
    /// Some encoders write from their destructors, where an error would go unseen.
    failure: Option<ErrorKind>,
}

#[derive(Debug)]
enum Target {
    Replace(PathBuf),
    Append(PathBuf),
    Stdout,
}

impl OutputFile {
    /// Starts the file `path`, or standard output for `-`.
    ///
    /// It is an error if `path` is one of `inputs` under any name; there `-` is standard input.
    pub fn create(path: &Path, inputs: &[impl AsRef<Path>]) -> io::Result<Self> {
        if inputs.iter().any(|input| is_same(input.as_ref(), path)) {
            return Err(io::Error::other(OVERWRITES_INPUT));
        }
        let target = Target::of(path)?;
        let draft = match &target {
            Target::Replace(path) => tempfile::tempfile_in(directory_of(path))?,
            Target::Append(_) | Target::Stdout => tempfile::tempfile()?,
        };
        Ok(Self { draft: BufWriter::with_capacity(1 << 16, draft), target, failure: None })
    }

    /// Puts the finished file in place. A file that is replaced passes on its permissions.
    pub fn commit(self) -> io::Result<()> {
        self.commit_and(|| Ok(()))
    }

    /// Also does the work of `then` on the files beside it, with no signal between the two.
    pub(crate) fn commit_and(self, then: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        if let Some(kind) = self.failure {
            return Err(kind.into());
        }
        let mut draft = self.draft.into_inner()?;
        draft.rewind()?;
        let path = match self.target {
            Target::Replace(path) => path,
            // A pipe may block for ever, and a signal must not wait for that.
            Target::Append(path) => {
                return copy(&draft, OpenOptions::new().append(true).open(path)?);
            }
            Target::Stdout => return copy(&draft, io::stdout().lock()),
        };
        let _placing = Placing::begin()?;
        replace(&path, draft)?;
        then()
    }

    fn remember<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        result.inspect_err(|error| self.failure = Some(error.kind()))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let result = self.draft.write_all(bytes);
        self.remember(result).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.draft.flush();
        self.remember(result)
    }
}

impl Seek for OutputFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        let result = self.draft.seek(position);
        self.remember(result)
    }
}

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdout);
        }
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => Ok(Self::Append(path.into())),
            Ok(found) if found.permissions().readonly() => {
                Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"))
            }
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => Self::behind_links(path.into()),
        }
    }

    /// Follows symbolic links, even to a file that does not exist yet, so that the link survives.
    fn behind_links(mut path: PathBuf) -> io::Result<Self> {
        for _ in 0..MAX_LINKS {
            // `/dev/stdout` may lead to a regular file, which the shell holds open.
            if path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd") {
                return Ok(Self::Append(path));
            }
            match fs::read_link(&path) {
                Ok(next) => path = directory_of(&path).join(next),
                Err(_) => return Ok(Self::Replace(path)),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

fn is_same(input: &Path, output: &Path) -> bool {
    // Opening a pipe just to identify it would block.
    let identify = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let input = if input == Path::new("-") { Handle::stdin().ok() } else { identify(input) };
    input.is_some() && input == identify(output)
}

pub(crate) fn directory_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    }
}

fn copy(mut draft: &File, mut target: impl Write) -> io::Result<()> {
    io::copy(&mut draft, &mut target)?;
    target.flush()
}

fn replace(path: &Path, draft: File) -> io::Result<()> {
    let directory = directory_of(path);
    let mut names = tempfile::Builder::new();
    names.prefix(".isles-");
    // An ordinary new file shows which permissions the umask allows.
    let fresh = names.make_in(directory, |name| File::create_new(name))?;
    let permissions: Permissions =
        fs::metadata(path).or_else(|_| fresh.as_file().metadata())?.permissions();
    let named = match names.make_in(directory, |name| system::link(&draft, name)) {
        Ok(linked) => linked.into_temp_path(),
        Err(_) => {
            copy(&draft, fresh.as_file())?;
            fresh.into_temp_path()
        }
    };
    drop(draft);
    // Some file systems, such as FAT, have no permissions to set.
    let _ = fs::set_permissions(&named, permissions);
    Ok(named.persist(path)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn draft(path: &Path, text: &str) -> OutputFile {
        let mut file = OutputFile::create(path, &["absent.png"]).unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file.flush().unwrap();
        file
    }

    #[test]
    fn the_target_changes_only_on_commit_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "old").unwrap();
        drop(draft(&path, "abandoned"));
        let file = draft(&path, "new");
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1 + usize::from(cfg!(windows)));
        file.commit().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn the_input_is_refused_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let [input, alias] = ["in", "alias"].map(|name| folder.path().join(name));
        fs::write(&input, "data").unwrap();
        fs::hard_link(&input, &alias).unwrap();
        let error = OutputFile::create(&alias, &[&input]).unwrap_err();
        assert!(error.to_string().contains("overwrite the input"));
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [real, link, plain] = ["real", "link", "plain"].map(|name| folder.path().join(name));
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        symlink("real", &link).unwrap();
        fs::write(&plain, "").unwrap();
        draft(&link, "first").commit().unwrap();
        assert_eq!(mode(&real), mode(&plain));

        fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
        draft(&link, "second").commit().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "second");
        assert_eq!(mode(&real), 0o640);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn an_open_descriptor_is_written_to_and_not_replaced() {
        use std::os::fd::AsRawFd;

        let mut open = tempfile::NamedTempFile::new().unwrap();
        open.write_all(b"log, ").unwrap();
        let path = format!("/dev/fd/{}", open.as_raw_fd());
        draft(Path::new(&path), "output").commit().unwrap();
        assert_eq!(fs::read_to_string(open.path()).unwrap(), "log, output");
    }
}
