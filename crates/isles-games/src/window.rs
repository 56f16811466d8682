//! A sliding view of a file.
//!
//! Reading a large file into fresh memory costs as much, in page faults, as solving it. The window
//! is reused instead, and grows only when one case does not fit and its bytes have really arrived.

use std::io::{self, Cursor, ErrorKind, Read};

use isles_io::text::{Diagnostic, decode_lossy, expect_text, is_utf16, line_end};

/// Small enough to stay in the cache, and large enough for any binary Minesweeper board.
const INITIAL_SIZE: usize = 192 * 1024;

/// How much of a file's start must be free of zero bytes for it to be taken as 8-bit text.
const TEXT_SAMPLE: usize = 512;

/// A file whose start has been read, so that its format can be told even if it is a pipe.
pub struct Window<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    /// `buffer[start..end]` has been read and not yet consumed.
    start: usize,
    end: usize,
    is_exhausted: bool,
}

impl<'a> Window<'a> {
    /// Reads the start of a file.
    pub fn new(reader: impl Read + 'a) -> io::Result<Self> {
        let mut window = Self {
            reader: Box::new(reader),
            buffer: vec![0; INITIAL_SIZE],
            start: 0,
            end: 0,
            is_exhausted: false,
        };
        window.fill(INITIAL_SIZE)?;
        Ok(window)
    }

    /// The bytes in view: at first the start of the file, or all of a small one.
    pub fn head(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Everything that has not been consumed, as a stream.
    pub fn into_reader(mut self) -> impl Read + 'a {
        self.buffer.truncate(self.end);
        self.buffer.drain(..self.start);
        // A terminal would wait for the end of its input a second time.
        let rest = self.reader.take(if self.is_exhausted { 0 } else { u64::MAX });
        Cursor::new(self.buffer).chain(rest)
    }

    /// Everything that has not been consumed.
    pub(super) fn rest(self) -> Result<Vec<u8>, Diagnostic> {
        let mut bytes = Vec::new();
        self.into_reader().read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The same file as 8-bit text without a byte-order mark. UTF-16 is converted as a whole.
    pub(super) fn into_text(mut self) -> Result<Self, Diagnostic> {
        if !is_utf16(self.head()) {
            expect_text(&self.head()[..self.head().len().min(TEXT_SAMPLE)])?;
            let mark = "\u{feff}".as_bytes();
            if self.head().starts_with(mark) {
                self.consume(mark.len());
            }
            return Ok(self);
        }
        let buffer = decode_lossy(&self.rest()?).into_owned().into_bytes();
        expect_text(&buffer)?;
        Ok(Self {
            reader: Box::new(io::empty()),
            start: 0,
            end: buffer.len(),
            buffer,
            is_exhausted: true,
        })
    }

    /// Brings at least `wanted` bytes into view, or else all that the file has left.
    #[inline]
    pub(super) fn fill(&mut self, wanted: usize) -> io::Result<&[u8]> {
        if self.end - self.start < wanted && !self.is_exhausted {
            self.slide(wanted)?;
        }
        Ok(self.head())
    }

    /// Whether the bytes in view are the last of the file.
    pub(super) fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    pub(super) fn consume(&mut self, count: usize) {
        self.start += count;
    }

    /// The line that starts `offset` bytes into the view, and the offset of the next one.
    pub(super) fn line_at(&mut self, offset: usize) -> io::Result<Option<(&[u8], usize)>> {
        loop {
            let length = self.head().len() - offset;
            let (end, next) = line_end(&self.head()[offset..]).unwrap_or((length, length));
            // A CR at the edge of the view may be the first half of a CRLF.
            if next < length || self.is_exhausted {
                return Ok((length > 0).then(|| (&self.head()[offset..][..end], offset + next)));
            }
            self.fill(offset + 2 * length + 1)?;
        }
    }

    #[cold]
    fn slide(&mut self, wanted: usize) -> io::Result<()> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        while self.end < wanted && !self.is_exhausted {
            if self.end == self.buffer.len() {
                self.buffer.try_reserve(INITIAL_SIZE)?;
                self.buffer.resize(self.end + INITIAL_SIZE, 0);
            }
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.is_exhausted = true,
                Ok(count) => self.end += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
