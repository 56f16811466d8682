//! The gzip wrapper round a file of any format.

use std::io::{self, BufRead, ErrorKind, Read};

use flate2::bufread::GzDecoder;

use super::shared_file::SharedFile;
use super::unpacked;
use crate::raster::read::formats::png::DEFLATE_RATIO;

const SIGNATURE: [u8; 2] = [0x1F, 0x8B];

pub fn is_gzip(start: &[u8]) -> bool {
    start.starts_with(&SIGNATURE)
}

/// The file inside. Only its end would tell its length, so it claims the most that it can have.
pub fn content(packed: SharedFile) -> SharedFile {
    unpacked::file(packed.len.saturating_mul(DEFLATE_RATIO), move || stream(packed.reader()))
}

pub fn stream(packed: impl BufRead + Send + 'static) -> unpacked::Stream {
    Box::new(Members(Some(GzDecoder::new(packed))))
}

/// One member after another, as `bgzip` and `cat` join them. Like `gzip`, it ignores padding.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.0.as_mut().filter(|_| !out.is_empty()) {
            if let count @ 1.. = member.read(out).map_err(explain)? {
                return Ok(count);
            }
            let has_next = member.get_mut().fill_buf()?.first() == Some(&SIGNATURE[0]);
            self.0 = self.0.take().filter(|_| has_next).map(|old| GzDecoder::new(old.into_inner()));
        }
        Ok(0)
    }
}

fn explain(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::UnexpectedEof => {
            io::Error::new(ErrorKind::InvalidData, "its gzip stream is cut short")
        }
        _ => error,
    }
}
