//! The compression schemes, each as a supply of the rows of one chunk.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::ZlibDecoder;
use libdeflater::Decompressor;
use lzma_rust2::XzReader;
use weezl::{BitOrder, LzwStatus, decode::Configuration};
use zune_jpeg::zune_core::colorspace::ColorSpace;

use super::directory::{Container, Directory};
use super::extent::Extent;
use super::fax::Fax;
use super::lerc::Lerc;
use crate::raster::read::bytes::inflate::classify;
use crate::raster::read::bytes::zstd::Zstd;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::decoding::rows::{self, Rows};
use crate::raster::read::formats::gif::LZW_RATIO;
use crate::raster::read::formats::jpeg::{JPEG_RATIO, Jpeg, scans};
use crate::raster::read::formats::png::DEFLATE_RATIO;
use crate::raster::tags::photometric::Y_CB_CR;
use crate::raster::{Error, Result, tags};

/// A block of zstd takes at least 4 bytes, and holds at most 128 KiB.
const ZSTD_RATIO: u64 = 1 << 15;

/// A match of LZMA holds at most 273 bytes, and takes over a quarter of a bit.
const LZMA_RATIO: u64 = 1 << 13;

/// The dictionary of LZMA at its usual level.
const LZMA_DICTIONARY: u64 = 8 << 20;

/// A deflated chunk of up to so many bytes, as it is stored and as it is decoded, is taken whole.
/// That is a quarter faster than a stream.
const SMALL_CHUNK: u64 = 1 << 20;

/// A run of PackBits takes 2 bytes, and holds at most 128.
const PACK_BITS_RATIO: u64 = 64;

pub struct Codec {
    scheme: Scheme,
    /// Whether the stored bytes are filled from the low bit.
    reversed: bool,
}

enum Scheme {
    Raw,
    PackBits,
    Lzw,
    Deflate,
    Zstd,
    Lzma,
    Lerc(Lerc),
    Fax(Fax),
    Jpeg {
        /// The start of every chunk's stream, which the page stores once.
        tables: Vec<u8>,
        to_rgb: bool,
    },
}

impl Codec {
    pub fn new(
        directory: &Directory,
        packing: Packing,
        channels: usize,
        photometric: u64,
    ) -> Result<Self> {
        let to_rgb = photometric == Y_CB_CR;
        let scheme = match directory.number(tags::COMPRESSION)?.unwrap_or(1) {
            7 if packing.bits == 8 && (!to_rgb || channels == 3) => {
                let tables = directory.field(tags::JPEG_TABLES)?.map(|field| field.bytes);
                Scheme::Jpeg { tables: tables.unwrap_or_default(), to_rgb }
            }
            1 => Scheme::Raw,
            code @ 2..=4 if packing.bits * channels == 1 => Scheme::Fax(Fax::new(code, directory)?),
            5 => Scheme::Lzw,
            8 | 32946 => Scheme::Deflate,
            32773 => Scheme::PackBits,
            34887 => Scheme::Lerc(Lerc::new(directory, packing)?),
            34925 => Scheme::Lzma,
            50000 | 34926 => Scheme::Zstd,
            code => {
                return Err(Error::unsupported(format!(
                    "TIFF compression {code} ({})",
                    name(code)
                )));
            }
        };
        let is_jpeg = matches!(scheme, Scheme::Jpeg { .. });
        if to_rgb && !is_jpeg {
            return Err(Error::unsupported("a TIFF in YCbCr without JPEG compression"));
        }
        let reversed = !is_jpeg && directory.number(tags::FILL_ORDER)? == Some(2);
        Ok(Self { scheme, reversed })
    }

    pub fn is_raw(&self) -> bool {
        matches!(self.scheme, Scheme::Raw)
    }

    pub fn is_zstd(&self) -> bool {
        matches!(self.scheme, Scheme::Zstd)
    }

    /// libtiff writes the field with other schemes too, and means nothing by it. tifffile does
    /// apply it to PackBits.
    pub fn takes_predictor(&self, directory: &Directory) -> Result<bool> {
        Ok(match self.scheme {
            Scheme::Lzw | Scheme::Deflate | Scheme::Zstd | Scheme::Lzma => true,
            Scheme::PackBits => directory.has(tags::PREDICTOR) && directory.precedes_chunks()?,
            _ => false,
        })
    }

    /// Whether `length` bytes are enough for a chunk, at the scheme's best ratio.
    pub fn could_hold(&self, length: u64, extent: Extent) -> bool {
        let (needed, ratio) = match self.scheme {
            Scheme::Raw => (extent.bytes(), 1),
            Scheme::PackBits => (extent.bytes(), PACK_BITS_RATIO),
            Scheme::Lzw => (extent.bytes(), LZW_RATIO),
            Scheme::Deflate => (extent.bytes(), DEFLATE_RATIO),
            Scheme::Zstd => (extent.bytes(), ZSTD_RATIO),
            Scheme::Lzma => (extent.bytes(), LZMA_RATIO),
            // A chunk of one value is a mere header.
            Scheme::Lerc(_) => (1, 1),
            Scheme::Fax(_) => (extent.rows, 8),
            Scheme::Jpeg { .. } => (extent.rows * extent.cols, JPEG_RATIO),
        };
        needed as u64 <= length.saturating_mul(ratio)
    }

    /// The bytes that decoding a chunk of `length` bytes holds on to.
    pub fn memory(&self, length: u64, extent: Extent) -> u64 {
        match self.scheme {
            Scheme::Fax(_) => length.saturating_add(Fax::memory(extent)),
            Scheme::Jpeg { .. } => length.saturating_add(2 * extent.bytes() as u64),
            Scheme::Lerc(_) => length.saturating_add(Lerc::memory(extent)),
            Scheme::Deflate if extent.padded_bytes() <= SMALL_CHUNK => {
                length.min(SMALL_CHUNK) + extent.padded_bytes()
            }
            Scheme::Lzma => LZMA_DICTIONARY + extent.row_bytes as u64,
            _ => extent.row_bytes as u64,
        }
    }

    /// Whether the values of a chunk differ from those that were saved.
    pub fn is_lossy(
        &self,
        file: &Container,
        offset: u64,
        length: u64,
        extent: Extent,
    ) -> Result<bool> {
        let stored = || file.source.bytes(offset, length, file.limit);
        match self.scheme {
            Scheme::Jpeg { .. } => Ok(scans::is_lossy(&stored()?)),
            Scheme::Lerc(lerc) => lerc.is_lossy(stored()?, extent, file.limit),
            _ => Ok(false),
        }
    }

    pub fn open(&self, file: &Container, offset: u64, length: u64, extent: Extent) -> Result<Rows> {
        let section = file.source.section(offset, length)?;
        let mut input: Box<dyn BufRead + Send> = if self.reversed {
            Box::new(BufReader::new(Reversed(section)))
        } else {
            Box::new(section.buffered())
        };
        Ok(match &self.scheme {
            Scheme::Raw => rows::from_reader(input),
            Scheme::PackBits => rows::from_reader(PackBits { input, run: None, left: 0 }),
            Scheme::Lzw => rows::from_reader(Lzw::new(input)?),
            Scheme::Deflate if length.max(extent.padded_bytes()) <= SMALL_CHUNK => {
                let mut stored = file.limit.zeroed(length as usize)?;
                input.read_exact(&mut stored)?;
                rows::at_once(extent.bytes(), file.limit, move |out| inflate(stored, out))
            }
            Scheme::Deflate => verified(ZlibDecoder::new(input), extent.bytes()),
            Scheme::Zstd => verified(Zstd::new(input, extent.padded_bytes())?, extent.bytes()),
            Scheme::Lzma => {
                let kibibytes = (file.limit.0 >> 10).try_into().unwrap_or(u32::MAX);
                verified(XzReader::new_mem_limit(input, false, kibibytes), extent.bytes())
            }
            Scheme::Lerc(lerc) => {
                let stored = file.source.bytes(offset, length, file.limit)?;
                rows::from_reader(io::Cursor::new(lerc.decode(stored, extent, file.limit)?))
            }
            Scheme::Fax(fax) => {
                let mut bytes = file.limit.zeroed(length as usize)?;
                input.read_exact(&mut bytes)?;
                file.limit.probe(Fax::memory(extent))?;
                fax.open(bytes, extent)?
            }
            Scheme::Jpeg { tables, to_rgb } => {
                // The tables lose their end marker, and the chunk its start marker.
                let mut bytes = file.source.bytes(offset, length, file.limit)?;
                if let ([tables @ .., _, _], 2..) = (&tables[..], bytes.len()) {
                    bytes.splice(..2, tables.iter().copied());
                }
                rows::from_reader(io::Cursor::new(jpeg(bytes, *to_rgb, extent, file)?))
            }
        })
    }
}

fn name(code: u64) -> &'static str {
    match code {
        2..=4 => "fax with more than one bit",
        6 => "old-style JPEG",
        7 => "JPEG in planes or of more than 8 bits",
        32771 => "word-aligned fax",
        32809 => "ThunderScan",
        33003..=33005 | 34712 => "JPEG 2000",
        34661 => "JBIG",
        34676 | 34677 => "SGI LogLuv",
        34933 => "PNG",
        50001 | 34927 => "WebP",
        50002 | 52546 => "JPEG XL",
        _ => "unknown",
    }
}

/// Reads `left` bytes and then one more, which takes the decompressor through its checksum.
fn verified(mut input: impl Read + Send + 'static, mut left: usize) -> Rows {
    Box::new(move |out| {
        input.read_exact(out).map_err(classify)?;
        left -= out.len();
        match left {
            0 => input.read(&mut [0]).map(drop).map_err(classify),
            _ => Ok(()),
        }
    })
}

/// libdeflate refuses a strip that is padded, and does not say what is wrong with a damaged one.
fn inflate(stored: Vec<u8>, out: &mut [u8]) -> Result<()> {
    match Decompressor::new().zlib_decompress(&stored, out) {
        Ok(length) if length == out.len() => Ok(()),
        _ => verified(ZlibDecoder::new(io::Cursor::new(stored)), out.len())(out),
    }
}

fn jpeg(mut bytes: Vec<u8>, to_rgb: bool, extent: Extent, file: &Container) -> Result<Vec<u8>> {
    scans::complete(&mut bytes, file.limit)?;
    let jpeg = Jpeg::new(&bytes)?;
    let fits = jpeg.width == extent.cols && jpeg.height >= extent.rows;
    if !fits || jpeg.colours.num_components() != extent.channels {
        return Err(Error::damaged("a JPEG strip or tile has the wrong size"));
    }
    file.limit.probe(jpeg.scratch())?;
    let mut samples = file.limit.zeroed(jpeg.height * extent.row_bytes)?;
    // The page, not the stream, says whether the channels are luma and chroma.
    let colours = if to_rgb { ColorSpace::RGB } else { jpeg.colours };
    jpeg.decode(colours, &mut samples)?;
    Ok(samples)
}

struct Reversed<R>(R);

impl<R: Read> Read for Reversed<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(out)?;
        out[..count].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        Ok(count)
    }
}

/// A signed count `n`, then `n + 1` bytes to copy, or if negative one to repeat `1 - n` times.
struct PackBits<R> {
    input: R,
    run: Option<u8>,
    left: usize,
}

impl<R: Read> Read for PackBits<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut next = || {
            let mut byte = [0];
            self.input.read_exact(&mut byte).map(|()| byte[0])
        };
        while self.left == 0 {
            (self.left, self.run) = match usize::from(next()?) {
                count @ ..128 => (count + 1, None),
                128 => (0, None),
                count => (257 - count, Some(next()?)),
            };
        }
        let count = self.left.min(out.len());
        match self.run {
            Some(byte) => out[..count].fill(byte),
            None => self.input.read_exact(&mut out[..count])?,
        }
        self.left -= count;
        Ok(count)
    }
}

struct Lzw<R> {
    input: R,
    decoder: weezl::decode::Decoder,
}

impl<R: BufRead> Lzw<R> {
    fn new(mut input: R) -> io::Result<Self> {
        // Files from before TIFF 6 start their clear code at the low bit.
        let dialect = match input.fill_buf()? {
            [0, second, ..] if second & 1 == 1 => Configuration::new(BitOrder::Lsb, 8),
            _ => Configuration::with_tiff_size_switch(BitOrder::Msb, 8),
        };
        let decoder = dialect.with_yield_on_full_buffer(true).build();
        Ok(Self { input, decoder })
    }
}

impl<R: BufRead> Read for Lzw<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.decoder.decode_bytes(self.input.fill_buf()?, out);
            self.input.consume(step.consumed_in);
            match step.status {
                Err(error) => return Err(io::Error::new(io::ErrorKind::InvalidData, error)),
                Ok(LzwStatus::Ok) if step.consumed_out == 0 && !out.is_empty() => {}
                Ok(_) => return Ok(step.consumed_out),
            }
        }
    }
}
