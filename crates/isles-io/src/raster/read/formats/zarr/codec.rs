//! The codecs that turn the bytes of a chunk into other bytes.

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use serde_json::Value;

use super::blosc;
use crate::raster::memory::Limit;
use crate::raster::read::bytes::inflate::at_most;
use crate::raster::read::bytes::zstd::Zstd;
use crate::raster::{Error, Result};
use crate::text::quoted;

/// What a codec may add to bytes that it cannot compress, beside an eighth of them.
const OVERHEAD: usize = 1 << 10;

#[derive(Clone, Copy)]
pub enum Codec {
    Blosc,
    Crc32c,
    Gzip,
    Lz4,
    /// The first bytes of all elements of this size, then the second bytes, and so on.
    Shuffle(usize),
    Zlib,
    Zstd,
}

impl Codec {
    pub fn new(name: &str, settings: &Value) -> Result<Self> {
        Ok(match name {
            "blosc" => Self::Blosc,
            "crc32c" if settings["location"] != "start" => Self::Crc32c,
            "gzip" => Self::Gzip,
            "lz4" => Self::Lz4,
            "shuffle" => Self::Shuffle(settings["elementsize"].as_u64().unwrap_or(4) as usize),
            "zlib" => Self::Zlib,
            "zstd" => Self::Zstd,
            _ => return Err(Error::unsupported(format!("the Zarr codec {}", quoted(name)))),
        })
    }

    /// Gives no more than `most` bytes.
    fn decode(self, mut bytes: Vec<u8>, most: usize, limit: Limit) -> Result<Vec<u8>> {
        match self {
            Self::Blosc => blosc::decode(&bytes, most, limit),
            Self::Gzip => at_most(MultiGzDecoder::new(&bytes[..]), most, limit),
            Self::Zlib => at_most(ZlibDecoder::new(&bytes[..]), most, limit),
            Self::Zstd => at_most(Zstd::new(&bytes[..], most as u64)?, most, limit),
            Self::Crc32c => {
                let (body, &checksum) = bytes.split_last_chunk().ok_or(Error::Cut)?;
                if crc32c::crc32c(body) != u32::from_le_bytes(checksum) {
                    return Err(Error::damaged("a checksum is wrong"));
                }
                bytes.truncate(body.len());
                Ok(bytes)
            }
            Self::Lz4 => {
                let (&length, body) = bytes.split_first_chunk().ok_or(Error::Cut)?;
                let mut out = limit.zeroed(most.min(u32::from_le_bytes(length) as usize))?;
                let count = lz4_flex::decompress_into(body, &mut out).map_err(Error::damaged)?;
                out.truncate(count);
                Ok(out)
            }
            Self::Shuffle(size) => {
                let mut out = limit.zeroed(bytes.len())?;
                blosc::unshuffle(&bytes, size.max(1), &mut out);
                Ok(out)
            }
        }
    }
}

/// Undoes `codecs`, which must leave exactly `size` bytes.
pub fn decode(codecs: &[Codec], stored: Vec<u8>, size: usize, limit: Limit) -> Result<Vec<u8>> {
    let bytes = codecs.iter().enumerate().try_rfold(stored, |bytes, (index, codec)| {
        codec.decode(bytes, if index == 0 { size } else { size + size / 8 + OVERHEAD }, limit)
    })?;
    match bytes.len() {
        length if length == size => Ok(bytes),
        length => Err(Error::damaged(format!("a chunk has {length} bytes, and needs {size}"))),
    }
}
