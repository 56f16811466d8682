//! The gzip wrapper round a written file.

use std::io::{self, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::target::Sink;

/// Level 1 has no codes of its own for the long runs of a label image, and is hardly faster.
pub const LEVEL: Compression = Compression::new(2);

/// A sink that an encoder writes to, and that a clone of it then finishes.
#[derive(Clone)]
pub struct Gzip<'a>(Arc<Mutex<GzEncoder<Box<dyn Sink + 'a>>>>);

impl<'a> Gzip<'a> {
    pub fn new(out: Box<dyn Sink + 'a>) -> Self {
        Self(Arc::new(Mutex::new(GzEncoder::new(out, LEVEL))))
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder().try_finish()
    }

    fn encoder(&self) -> MutexGuard<'_, GzEncoder<Box<dyn Sink + 'a>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Gzip<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.encoder().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.encoder().flush()
    }
}

impl Seek for Gzip<'_> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}
