//! PNG, row by row and with its samples untouched. An interlaced file is decoded whole.

use std::io::{self, BufRead, Read};

use flate2::write::ZlibDecoder;
use png::{ColorType, DecodingError, Info, PixelDimensions};

use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::decoding::rows::{self, Rows};
use crate::raster::read::grid_file::{LonePicture, Reading};
use crate::raster::read::metadata::exif;
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Error, Geometry, Header, Meaning, Result, Transparency};

/// The most that deflate can shrink anything.
pub const DEFLATE_RATIO: u64 = 1032;

/// How many rows the decoder and the steps after it may hold at once.
const ROWS_HELD: usize = 8;

/// So many bytes at the end of a file are searched for the chunks that follow its pixels.
const TAIL: u64 = 16 << 10;

/// A last chunk of data that is no longer than this may hold only the end of the stream.
const TRAILER: usize = 16;

const WRONG_CHECKSUM: &str = "a checksum is wrong";

pub const READING: Reading = Reading {
    signature: Some(|start| start.starts_with(b"\x89PNG")),
    is_picture: true,
    open: |source, limit| LonePicture::open(source, limit, decode),
};

fn decode(source: &SharedFile, limit: Limit) -> Result<Decoder> {
    let bytes = limit.0.try_into().unwrap_or(usize::MAX);
    let mut decoder = png::Decoder::new_with_limits(source.reader(), png::Limits { bytes });
    decoder.ignore_checksums(false);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);

    let info = decoder.read_header_info()?;
    let (height, width) = (info.height as usize, info.width as usize);
    let packing = Packing::new('u', info.bit_depth as usize)?;
    let samples = width * info.color_type.samples();
    let row_bytes = packing.row_bytes(samples);
    source.expect(height.saturating_mul(row_bytes), DEFLATE_RATIO)?;
    let mut header = packing.header(height, width)?;
    header.memory = (ROWS_HELD * row_bytes) as u64;
    limit.probe(header.memory)?;

    let mut reader = decoder.read_info()?;
    describe(reader.info(), &mut header)?;
    let tail = source.bytes(source.len.saturating_sub(TAIL), source.len.min(TAIL), limit)?;
    let exif = reader.info().exif_metadata.as_deref().or_else(|| last_chunk(&tail, b"eXIf"));
    exif::note_orientation(&mut header, exif);
    let mut packed: Rows = if reader.info().interlaced {
        header.streams = false;
        header.memory += (height * row_bytes) as u64;
        rows::at_once(height * row_bytes, limit, move |out| Ok(reader.next_frame(out).map(drop)?))
    } else {
        let mut rows_left = height;
        Box::new(move |out| {
            for row in out.chunks_exact_mut(row_bytes) {
                reader.read_row(row)?.ok_or(Error::Cut)?;
                rows_left -= 1;
            }
            // Asking for one row more verifies the checksum of the last chunk.
            if rows_left == 0 {
                reader.next_row()?;
            }
            Ok(())
        })
    };
    // The decoder stops at the last pixel, and so misses a checksum in a chunk after that.
    if last_chunk(&tail, b"IDAT").is_some_and(|data| data.len() <= TRAILER) {
        let mut unchecked = Some(source.clone());
        packed = Box::new(move |out| {
            packed(out)?;
            unchecked.take().map_or(Ok(()), |source| inflate(&source))
        });
    }
    let rows = packing.unpack(packed, samples, limit);
    Decoder { header, rows }.within_palette()
}

/// The data of the last chunk of this name in the end of a file.
fn last_chunk<'a>(tail: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    let (before, chunk) = tail.split_at(memchr::memmem::rfind(tail, name)?);
    chunk[4..].get(..u32::from_be_bytes(*before.last_chunk()?) as usize)
}

/// Decompresses all data for nothing but its checksum.
fn inflate(source: &SharedFile) -> Result<()> {
    let (mut file, mut inflater) = (source.reader(), ZlibDecoder::new(io::sink()));
    // The signature, and then for each chunk a length, a name, the data and a CRC.
    file.seek_relative(8)?;
    let mut head = [[0; 4]; 2];
    while head[1] != *b"IEND" && !file.fill_buf()?.is_empty() {
        file.read_exact(head.as_flattened_mut())?;
        let mut data = file.by_ref().take(u32::from_be_bytes(head[0]).into());
        match (head[1] == *b"IDAT").then(|| io::copy(&mut data, &mut inflater)) {
            // The stream has ended, and what follows it is ignored.
            Some(Err(error)) if error.kind() == io::ErrorKind::WriteZero => break,
            Some(Err(error)) if error.raw_os_error().is_none() => {
                return Err(Error::damaged(WRONG_CHECKSUM));
            }
            Some(Err(error)) => return Err(error.into()),
            _ => {}
        }
        let left = data.limit() as i64;
        file.seek_relative(left + 4)?;
    }
    Ok(())
}

fn describe(info: &Info<'_>, header: &mut Header) -> Result<()> {
    // A default picture that is not part of the animation is a frame too.
    let own_frame = u32::from(info.frame_control.is_none());
    if (info.animation_control).is_some_and(|animation| animation.num_frames > 1 - own_frame) {
        return Err(Error::unsupported("an animation (APNG)"));
    }
    let marks = info.trns.as_deref().unwrap_or_default();
    header.meaning = match info.color_type {
        ColorType::Grayscale | ColorType::GrayscaleAlpha => Meaning::Grey,
        ColorType::Rgb | ColorType::Rgba => Meaning::Colour,
        ColorType::Indexed => {
            let colours = info.palette.as_deref().unwrap_or_default();
            Meaning::palette(colours, |index| marks.get(index).copied().unwrap_or(255))
        }
    };
    header.transparency = match info.color_type {
        ColorType::GrayscaleAlpha | ColorType::Rgba => Transparency::Alpha,
        ColorType::Grayscale | ColorType::Rgb if !marks.is_empty() => {
            let channels = marks.chunks_exact(header.sample.size()).take(header.colours());
            let value =
                |bytes: &[u8]| bytes.iter().fold(0, |high, &low| high << 8 | u16::from(low));
            Transparency::Key(channels.map(value).collect())
        }
        _ => Transparency::None,
    };
    if let Some(PixelDimensions { xppu, yppu, unit }) = info.pixel_dims {
        let resolution = [xppu, yppu].map(f64::from);
        header.geometry = match unit {
            png::Unit::Meter => Geometry::of_resolution(resolution, Scale::of(Unit::Metre)),
            // Without a unit, only the ratio has a meaning.
            _ if xppu == yppu => Geometry::default(),
            _ => Geometry::of_resolution(resolution, Scale::Unnamed),
        };
    }
    Ok(())
}

impl From<DecodingError> for Error {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(error) => error.into(),
            DecodingError::LimitsExceeded => {
                Self::unfit("the PNG decoder reached the memory limit")
            }
            _ if ["CRC error", "WrongChecksum"]
                .iter()
                .any(|cause| error.to_string().contains(cause)) =>
            {
                Self::damaged(WRONG_CHECKSUM)
            }
            _ => Self::damaged(error),
        }
    }
}
