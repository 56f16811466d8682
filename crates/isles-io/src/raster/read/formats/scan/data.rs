//! Where the samples of a header lie, and their bytes.

use std::io::{BufRead, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use flate2::bufread::ZlibDecoder;

use crate::output::directory_of;
use crate::raster::read::bytes::shared_file::{Cursor, SharedFile};
use crate::raster::read::bytes::{gzip, unpacked};
use crate::raster::read::formats::png::DEFLATE_RATIO;
use crate::raster::{Error, Result};
use crate::text::quoted;

/// What a header says of its samples' bytes.
pub struct Data {
    /// The name of their file, unless they are in the header's own.
    pub file: Option<String>,
    /// The bytes of that file to pass over, and then the lines.
    pub offset: u64,
    pub lines: u64,
    pub is_deflated: bool,
    /// The bytes to pass over after that, once they are unpacked. With none, the samples end the file.
    pub skip: Option<u64>,
}

/// The bytes of all samples.
#[derive(Clone)]
pub struct Body {
    source: SharedFile,
    start: u64,
    end: u64,
    /// Whether the end has been found sound, which for a stream takes a pass over it.
    is_checked: Arc<AtomicBool>,
}

impl Data {
    /// Finds the `length` bytes that the header in `source` promises.
    pub fn open(&self, mut source: SharedFile, length: u64) -> Result<Body> {
        if let Some(name) = &self.file {
            let cause =
                "its pixels are in another file, so the header must be read from its folder";
            let header = source.path.as_deref().ok_or_else(|| Error::unfit(cause))?;
            source = SharedFile::of_file(&beside(header, name)?)?;
        }
        let rest = |offset| source.section(offset, source.len.saturating_sub(offset));
        let mut lines = rest(self.offset)?.buffered();
        for _ in 0..self.lines {
            if lines.skip_until(b'\n')? == 0 {
                return Err(Error::Cut);
            }
        }
        let mut first = lines.stream_position()?;
        if self.is_deflated {
            (source, first) = (inflated(rest(first)?, source.len - first)?, 0);
        }
        let start = match self.skip {
            Some(skip) => first.saturating_add(skip),
            None if self.is_deflated => {
                return Err(Error::unsupported("a skip of -1 before compressed pixels"));
            }
            None => first.max(source.len.saturating_sub(length)),
        };
        source.section(start, length)?;
        let body = Body { source, start, end: start + length, is_checked: Arc::default() };
        if !self.is_deflated {
            body.check_end(0)?;
        }
        Ok(body)
    }
}

impl Body {
    pub fn section(&self, offset: u64, length: u64) -> Result<Cursor> {
        self.source.section(self.start + offset, length)
    }

    /// Takes deflated samples through their checksum. Any bytes after the last sample, but for the end
    /// of a line, show that the header has the wrong type or sizes. The samples up to the byte
    /// `reached` are known to be there.
    pub fn check_end(&self, reached: u64) -> Result<()> {
        if self.is_checked.load(Relaxed) {
            return Ok(());
        }
        // A stream cannot go back, so the last byte is asked for only if it is still ahead.
        let ahead = u64::from(self.start + reached < self.end);
        let (from, mut tail) = (self.end - ahead, Vec::new());
        self.source.section(from, self.source.len - from)?.take(4).read_to_end(&mut tail)?;
        if !matches!(tail.get(ahead as usize..).ok_or(Error::Cut)?, b"" | b"\n" | b"\r\n") {
            return Err(Error::damaged("it holds more data than its type and sizes call for"));
        }
        self.is_checked.store(true, Relaxed);
        Ok(())
    }
}

/// Either format's writers wrap their stream as gzip or as zlib.
fn inflated(packed: Cursor, length: u64) -> Result<SharedFile> {
    let is_gzip = gzip::is_gzip(packed.clone().buffered().fill_buf()?);
    Ok(unpacked::file(length.saturating_mul(DEFLATE_RATIO), move || {
        let packed = packed.clone().buffered();
        if is_gzip { gzip::stream(packed) } else { Box::new(ZlibDecoder::new(packed)) }
    }))
}

/// The one data file that a header's field names.
pub fn one_file(name: &str) -> Result<String> {
    let mut words = name.split_whitespace();
    if words.next() == Some("LIST") || (name.contains('%') && words.next().is_some()) {
        return Err(Error::unsupported("a header with a list of data files"));
    }
    Ok(name.into())
}

/// The data file `name` of a `header`. It must lie in that one's folder or below, since a header from
/// a stranger could otherwise have any file read out as pixels.
pub fn beside(header: &Path, name: &str) -> Result<PathBuf> {
    let refusal = |why: &str| Error::unfit(format!("its data file {} {why}", quoted(name)));
    let outside = || refusal("is outside the header's folder: put it there, and name it so");
    let named = directory_of(header);
    let folder = named.canonicalize().map_err(Error::Io)?;
    let (path, named) = (folder.join(name), std::path::absolute(named).map_err(Error::Io)?);
    let climbs = path.components().any(|part| part == Component::ParentDir);
    if climbs || !(path.starts_with(&folder) || path.starts_with(named)) {
        return Err(outside());
    }
    let path = path.canonicalize().map_err(|error| refusal(&format!("cannot be read: {error}")))?;
    if !path.starts_with(&folder) {
        return Err(outside());
    }
    if path.is_file() { Ok(path) } else { Err(refusal("is no plain file")) }
}
