//! Compressed bytes that are read as a file, with no copy of them in memory or on disk.
//!
//! A stream only runs forwards. A few are kept open, and a read takes the nearest one before its
//! place, or else starts another. So this suits formats that are read from start to end.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use super::shared_file::SharedFile;
use crate::raster::Result;
use crate::raster::read::decoding::bands::Channels;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::grid_file::{Address, Axes, GridFile};

/// More readers than this at once make streams start again.
const MOST_STREAMS: usize = 16;

/// The unpacked bytes from the first on. It reports a wrong checksum in place of its end.
pub type Stream = Box<dyn Read + Send>;

struct Unpacked<F> {
    start: F,
    /// With the place that each has reached. The last one was used last.
    streams: Vec<(u64, Stream)>,
    position: u64,
    /// The true length, once a stream has passed its checksum.
    end: Option<u64>,
}

/// The file whose bytes `start` gives, of which there are at most `most`.
pub fn file(most: u64, start: impl Fn() -> Stream + Send + 'static) -> SharedFile {
    SharedFile::new(Unpacked { start, streams: Vec::new(), position: 0, end: None }, most)
}

impl<F: Fn() -> Stream> Read for Unpacked<F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if out.is_empty() || self.end.is_some_and(|end| self.position >= end) {
            return Ok(0);
        }
        let before = (0..self.streams.len()).filter(|&at| self.streams[at].0 <= self.position);
        let (mut reached, mut stream) = match before.max_by_key(|&at| self.streams[at].0) {
            Some(nearest) => self.streams.remove(nearest),
            None => (0, (self.start)()),
        };
        reached += io::copy(&mut (&mut stream).take(self.position - reached), &mut io::sink())?;
        let count = if reached == self.position { stream.read(out)? } else { 0 };
        if count == 0 {
            self.end = Some(reached);
            return Ok(0);
        }
        self.position += count as u64;
        if self.streams.len() == MOST_STREAMS {
            drop(self.streams.remove(0));
        }
        self.streams.push((self.position, stream));
        Ok(count)
    }
}

impl<F> Seek for Unpacked<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Start(position) = to else {
            return Err(io::ErrorKind::Unsupported.into());
        };
        self.position = position;
        Ok(position)
    }
}

/// `file`, which gives the last pixels of a grid only once the checksum of `source` has held.
pub fn verified(file: Arc<dyn GridFile>, source: SharedFile) -> Arc<dyn GridFile> {
    Arc::new(Verified { file, source })
}

struct Verified {
    file: Arc<dyn GridFile>,
    source: SharedFile,
}

impl Verified {
    fn guard(&self, Decoder { header, mut rows }: Decoder) -> Decoder {
        let (source, mut left) = (self.source.clone(), header.pixels() * header.pixel_bytes());
        let rows = Box::new(move |out: &mut [u8]| {
            rows(out)?;
            left -= out.len();
            if left == 0 { source.read_past_end() } else { Ok(()) }
        });
        Decoder { header, rows }
    }
}

impl GridFile for Verified {
    fn axes(&self) -> Axes {
        self.file.axes()
    }

    fn channels(&self) -> Result<Channels> {
        self.file.channels()
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        Ok(self.guard(self.file.plane(address)?))
    }

    fn volume(&self, address: Address) -> Option<Result<Decoder>> {
        Some(self.file.volume(address)?.map(|decoder| self.guard(decoder)))
    }
}
