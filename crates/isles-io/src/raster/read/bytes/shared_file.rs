//! The bytes of a file, readable from many places at once.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::raster::memory::Limit;
use crate::raster::{Error, Result};

/// How many leading bytes serve to recognise a format.
pub const START: usize = 4096;

/// How much of a pipe is kept in memory before it moves to a temporary file.
const SPOOL_IN_MEMORY: usize = 4 << 20;

const BUFFER: u64 = 64 << 10;

pub trait Store: Read + Seek + Send {}
impl<T: Read + Seek + Send> Store for T {}

/// A shared file. Its length is known, or for a gzipped one the most that it can be.
#[derive(Clone)]
pub struct SharedFile {
    store: Arc<Mutex<dyn Store>>,
    pub len: u64,
    /// Set if it was opened as a regular file, which may have others beside it.
    pub path: Option<Arc<Path>>,
}

/// A position of its own in a [`SharedFile`], and a point at which to stop.
#[derive(Clone)]
pub struct Cursor {
    source: SharedFile,
    position: u64,
    end: u64,
}

impl SharedFile {
    /// Opens `path`, and lets `inspect` refuse it by its first bytes before a pipe is drained.
    pub fn open<T>(path: &Path, inspect: impl FnOnce(&[u8]) -> Result<T>) -> Result<(Self, T)> {
        if path == Path::new("-") {
            return Self::spool(io::stdin().lock(), inspect);
        }
        let mut file = File::open(path).map_err(Error::Io)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Self::spool(file, inspect);
        }
        let verdict = inspect(&start_of(&mut file)?)?;
        Ok((Self { path: Some(path.into()), ..Self::new(file, metadata.len()) }, verdict))
    }

    /// Opens what is known to be a regular file.
    pub fn of_file(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::Io)?;
        let len = file.metadata()?.len();
        Ok(Self::new(file, len))
    }

    /// A copy of all that `pipe` gives.
    pub fn spool<T>(
        mut pipe: impl Read,
        inspect: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<(Self, T)> {
        let start = start_of(&mut pipe)?;
        let verdict = inspect(&start)?;
        let mut copy = tempfile::spooled_tempfile(SPOOL_IN_MEMORY);
        let (mut len, mut piece) = (0, start);
        let mut wanted = START;
        loop {
            copy.write_all(&piece).map_err(no_copy)?;
            len += piece.len() as u64;
            // A terminal would wait for a second end of input.
            if piece.len() < wanted {
                break;
            }
            wanted = BUFFER as usize;
            piece.clear();
            pipe.by_ref().take(BUFFER).read_to_end(&mut piece)?;
        }
        Ok((Self::new(copy, len), verdict))
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        let len = bytes.len() as u64;
        Self::new(io::Cursor::new(bytes), len)
    }

    pub fn new(store: impl Store + 'static, len: u64) -> Self {
        let store = Arc::new(Mutex::new(store));
        Self { store, len, path: None }
    }

    /// A reader of the whole file.
    pub fn reader(&self) -> BufReader<Cursor> {
        self.cursor(0, self.len).buffered()
    }

    /// The `len` bytes from `offset` on, which must lie inside the file.
    pub fn section(&self, offset: u64, len: u64) -> Result<Cursor> {
        match offset.checked_add(len) {
            Some(end) if end <= self.len => Ok(self.cursor(offset, end)),
            _ => Err(Error::Cut),
        }
    }

    fn cursor(&self, position: u64, end: u64) -> Cursor {
        Cursor { source: self.clone(), position, end }
    }

    pub fn bytes(&self, offset: u64, len: u64, limit: Limit) -> Result<Vec<u8>> {
        let mut section = self.section(offset, len)?;
        let mut bytes = limit.zeroed(len.try_into().unwrap_or(usize::MAX))?;
        section.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// The bytes by which a format is recognised.
    pub fn start(&self) -> Result<Vec<u8>> {
        start_of(&mut self.cursor(0, self.len))
    }

    /// Takes a file that is [unpacked](super::unpacked) as it is read through its checksum.
    pub fn read_past_end(&self) -> Result<()> {
        Ok(self.cursor(u64::MAX - 1, u64::MAX).read(&mut [0]).map(drop)?)
    }

    /// The little-endian number of up to eight bytes at `offset`.
    pub fn little_endian(&self, offset: u64, len: u64) -> Result<u64> {
        let mut bytes = [0; 8];
        (self.section(offset, len)?).read_exact(&mut bytes[..len as usize])?;
        Ok(u64::from_le_bytes(bytes))
    }

    pub fn all(&self, limit: Limit) -> Result<Vec<u8>> {
        self.bytes(0, self.len, limit)
    }

    /// Refuses a header that promises more than the file could hold at the best possible ratio.
    pub fn expect(&self, promised: usize, best_ratio: u64) -> Result<()> {
        if promised as u64 > self.len.saturating_mul(best_ratio) {
            return Err(Error::Cut);
        }
        Ok(())
    }
}

/// The failure to write a temporary file.
pub fn no_copy(error: io::Error) -> Error {
    let cause = format!("cannot keep a copy of it in {}: {error}", std::env::temp_dir().display());
    Error::unfit(format!("{cause}; TMPDIR names another temporary folder"))
}

fn start_of(input: &mut impl Read) -> Result<Vec<u8>> {
    let mut start = Vec::with_capacity(START);
    input.take(START as u64).read_to_end(&mut start)?;
    Ok(start)
}

impl Cursor {
    pub fn buffered(self) -> BufReader<Self> {
        BufReader::with_capacity(self.remaining().clamp(1, BUFFER) as usize, self)
    }

    fn remaining(&self) -> u64 {
        self.end.saturating_sub(self.position)
    }
}

impl Read for Cursor {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let wanted = self.remaining().min(out.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let mut store = (self.source.store.lock()).unwrap_or_else(PoisonError::into_inner);
        store.seek(SeekFrom::Start(self.position))?;
        let count = store.read(&mut out[..wanted])?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.end.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
