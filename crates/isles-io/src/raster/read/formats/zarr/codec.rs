//! The codecs that turn the bytes of a chunk into other bytes.

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};
use lzma_rust2::XzReader;
use serde_json::Value;

use super::array::packing_of;
use super::blosc;
use crate::raster::memory::Limit;
use crate::raster::read::bytes::inflate::at_most;
use crate::raster::read::bytes::zstd::Zstd;
use crate::raster::read::decoding::packing::{Packing, accumulate, swap_bytes};
use crate::raster::{Error, Result};
use crate::text::quoted;

/// What a codec may add to bytes that it cannot compress, beside an eighth of them.
const OVERHEAD: usize = 1 << 10;

#[derive(Clone, Copy)]
pub enum Codec {
    Blosc,
    Checksum {
        of: fn(&[u8]) -> u32,
        is_first: bool,
    },
    /// Each integer less the one before it.
    Delta(Packing),
    Gzip,
    Lz4,
    /// Floats that were rounded, which leaves nothing to undo.
    Rounded,
    /// The first bytes of all elements of this size, then the second bytes, and so on.
    Shuffle(usize),
    Xz,
    Zlib,
    Zstd,
}

impl Codec {
    pub const CRC32C: Self = Self::Checksum { of: crc32c::crc32c, is_first: false };

    pub fn new(name: &str, settings: &Value) -> Result<Self> {
        let unsupported = |how| Error::unsupported(format!("the Zarr codec {}{how}", quoted(name)));
        let checksum = |of, usual_place| Self::Checksum {
            of,
            is_first: settings["location"].as_str().unwrap_or(usual_place) == "start",
        };
        let type_of = |key: &str| settings[key].as_str().and_then(|name| packing_of(name).ok());
        if !settings["astype"].is_null() && type_of("astype") != type_of("dtype") {
            return Err(unsupported(" with a change of type"));
        }
        Ok(match name {
            "adler32" => checksum(|bytes| simd_adler32::adler32(&bytes), "start"),
            "bitround" | "quantize" => Self::Rounded,
            "blosc" => Self::Blosc,
            "crc32" => checksum(crc32fast::hash, "start"),
            "crc32c" => checksum(crc32c::crc32c, "end"),
            "delta" => match type_of("dtype") {
                Some((packing, false)) if packing.sample.kind() != 'f' => Self::Delta(packing),
                _ => return Err(unsupported(" on other than integers")),
            },
            "gzip" => Self::Gzip,
            "lz4" => Self::Lz4,
            "lzma" if settings["format"].as_u64().is_none_or(|format| format == 1) => Self::Xz,
            "lzma" => return Err(unsupported(" in a format other than XZ")),
            "shuffle" => {
                Self::Shuffle(settings["elementsize"].as_u64().unwrap_or(4).max(1) as usize)
            }
            "zlib" => Self::Zlib,
            "zstd" => Self::Zstd,
            _ => return Err(unsupported("")),
        })
    }

    /// Gives no more than `most` bytes.
    fn decode(self, mut bytes: Vec<u8>, most: usize, limit: Limit) -> Result<Vec<u8>> {
        match self {
            Self::Blosc => blosc::decode(&bytes, most, limit),
            Self::Gzip => at_most(MultiGzDecoder::new(&bytes[..]), most, limit),
            // Its window grows with the output, whatever the stream's header asks for.
            Self::Xz => at_most(XzReader::new(&bytes[..], true), most, limit),
            Self::Zlib => at_most(ZlibDecoder::new(&bytes[..]), most, limit),
            Self::Zstd => at_most(Zstd::new(&bytes[..], most as u64)?, most, limit),
            Self::Rounded => Ok(bytes),
            Self::Checksum { of, is_first } => {
                let end = bytes.len().checked_sub(4).ok_or(Error::Cut)?;
                let checksum =
                    Vec::from_iter(bytes.drain(if is_first { 0..4 } else { end..end + 4 }));
                if checksum != of(&bytes).to_le_bytes() {
                    return Err(Error::damaged("a checksum is wrong"));
                }
                Ok(bytes)
            }
            Self::Delta(Packing { bits, big_endian, .. }) => {
                swap_bytes(&mut bytes, bits / 8, big_endian);
                accumulate(&mut bytes, bits / 8, 1);
                swap_bytes(&mut bytes, bits / 8, big_endian);
                Ok(bytes)
            }
            Self::Lz4 => {
                let &length = bytes.first_chunk().ok_or(Error::Cut)?;
                let mut out = limit.zeroed(most.min(u32::from_le_bytes(length) as usize))?;
                let count = lz4::block::decompress_to_buffer(&bytes, None, &mut out)
                    .map_err(|_| Error::damaged("its LZ4 data is invalid or too long"))?;
                out.truncate(count);
                Ok(out)
            }
            Self::Shuffle(size) => {
                let (mut out, count) = (limit.zeroed(bytes.len())?, bytes.len() / size);
                // Bytes past the last whole element stay where they are.
                out[count * size..].copy_from_slice(&bytes[count * size..]);
                for (nth, plane) in bytes[..count * size].chunks_exact(count.max(1)).enumerate() {
                    out.chunks_exact_mut(size).zip(plane).for_each(|(to, &byte)| to[nth] = byte);
                }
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
