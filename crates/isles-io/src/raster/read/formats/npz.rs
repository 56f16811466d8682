//! NumPy's archives: a zip file with a member `NAME.npy` for each array.

use std::io::{self, Read};
use std::sync::Arc;

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};

use super::npy;
use super::png::DEFLATE_RATIO;
use crate::raster::error::listed;
use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::bytes::unpacked;
use crate::raster::read::grid_file::{GridFile, Reading};
use crate::raster::{Error, Result};
use crate::text::quoted;

pub const READING: Reading = Reading {
    signature: Some(is_npz),
    is_picture: false,
    open: |source, limit| open(source, None, limit),
};

/// Whether this is a zip file whose first member is an array.
fn is_npz(start: &[u8]) -> bool {
    let Some((&[b'P', b'K', 3, 4, .., low, high, _, _], rest)) = start.split_first_chunk::<30>()
    else {
        return false;
    };
    rest.get(..u16::from_le_bytes([low, high]).into()).is_some_and(|name| name.ends_with(b".npy"))
}

/// Opens the array of this name, or else the only one.
pub fn open(source: SharedFile, wanted: Option<&str>, limit: Limit) -> Result<Arc<dyn GridFile>> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_seekable(source.reader(), &mut buffer)
        .map_err(|_| Error::damaged("the list of its arrays, at its end, is missing"))?;
    let (mut names, mut found) = (Vec::new(), None);
    let mut entries = archive.entries(&mut buffer);
    while let Some(entry) = entries.next_entry().map_err(Error::damaged)? {
        let path = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
        let Some(name) = path.strip_suffix(".npy") else { continue };
        if wanted.is_none_or(|wanted| wanted == name || wanted == path) {
            found = Some((entry.wayfinder(), entry.compression_method(), entry.crc32()));
        }
        names.push(name.to_owned());
    }
    let (place, method, checksum) = match (found, wanted) {
        (Some(found), _) if wanted.is_some() || names.len() == 1 => found,
        (_, Some(wanted)) => {
            let (wanted, names) = (quoted(wanted), listed(&names));
            return Err(Error::unfit(format!("it has no array {wanted}, only {names}")));
        }
        _ => {
            let (count, names) = (names.len(), listed(&names));
            return Err(Error::unfit(format!(
                "it holds {count} arrays ({names}): name one, as in FILE.npz:NAME"
            )));
        }
    };
    let is_deflated = match method {
        CompressionMethod::STORE => false,
        CompressionMethod::DEFLATE => true,
        other => return Err(Error::unsupported(format!("zip compression {other}"))),
    };
    let (start, end) = archive.get_entry(place).map_err(Error::damaged)?.compressed_data_range();
    let packed = source.section(start, end.saturating_sub(start))?;
    let most =
        end.saturating_sub(start).saturating_mul(if is_deflated { DEFLATE_RATIO } else { 1 });
    let member = unpacked::file(place.uncompressed_size_hint().min(most), move || {
        let bytes: unpacked::Stream = match is_deflated {
            true => Box::new(DeflateDecoder::new(packed.clone().buffered())),
            false => Box::new(packed.clone()),
        };
        Box::new(Checked { bytes: CrcReader::new(bytes), checksum })
    });
    if !npy::is_npy(&member.start()?) {
        return Err(Error::damaged("its array does not begin as NPY files do"));
    }
    Ok(unpacked::verified((npy::READING.open)(member.clone(), limit)?, member))
}

struct Checked<R> {
    bytes: CrcReader<R>,
    checksum: u32,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(out)?;
        if count == 0 && !out.is_empty() && self.bytes.crc().sum() != self.checksum {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "a checksum is wrong"));
        }
        Ok(count)
    }
}
