//! Windows and OS/2 bitmaps.
//!
//! The decoder gives only colours. To learn the indices of a palette picture, its palette is
//! replaced by one in which the colour of each entry is its index.

use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::error::UnsupportedErrorKind;
use image::{ImageDecoder, ImageError};

use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::grid_file::{LonePicture, Reading};
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Error, Geometry, Meaning, Result, Transparency};

/// Where the offset of the pixels stands.
const PIXELS_AT: usize = 10;

/// Where the second header starts. Its first field is its own length.
const INFO: usize = 14;

/// Where that header has the pixels to a metre, across and then down.
const RESOLUTION: usize = INFO + 24;

/// Where that header has the length of the palette, or 0 if it is full.
const COLOURS_USED: usize = INFO + 32;

/// The length of that header in OS/2 files, whose palette has no padding.
const CORE_LENGTH: usize = 12;

/// Run-length codes can skip pixels, so this is generous rather than exact.
const RLE_RATIO: u64 = 4096;

pub const READING: Reading = Reading {
    signature: Some(|start| {
        start.starts_with(b"BM") && matches!(start.get(INFO..INFO + 4), Some([12..=124, 0, 0, 0]))
    }),
    is_picture: true,
    open: |source, limit| LonePicture::open(source, limit, decode),
};

fn decode(source: &SharedFile, limit: Limit) -> Result<Decoder> {
    let mut bytes = source.all(limit)?;
    let decoder = BmpDecoder::new(Cursor::new(&bytes))?;
    let (width, height) = decoder.dimensions();
    let mut header = Packing::new('u', 8)?.header(height as usize, width as usize)?;
    source.expect(header.pixels(), RLE_RATIO)?;
    if source.little_endian(INFO as u64, 4)? >= (COLOURS_USED - INFO) as u64 {
        let pixels = |at: usize| source.little_endian(at as u64, 4).map(|pixels| pixels as f64);
        let resolution = [pixels(RESOLUTION)?, pixels(RESOLUTION + 4)?];
        header.geometry = Geometry::of_resolution(resolution, Scale::of(Unit::Metre));
    }
    let channels = usize::from(decoder.color_type().channel_count());
    let decode = |bytes: &[u8], out: &mut [u8]| -> Result<()> {
        Ok(BmpDecoder::new(Cursor::new(bytes))?.read_image(out)?)
    };

    let Some(palette) = decoder.get_palette() else {
        header.meaning = Meaning::Colour;
        if channels == 4 {
            header.transparency = Transparency::Alpha;
        }
        return Ok(Decoder::whole(header, 0, limit, move |out| decode(&bytes, out)));
    };
    let palette = palette.to_vec();
    let entries = number_palette(&mut bytes)
        .ok_or_else(|| Error::damaged("its palette overlaps its pixels"))?;
    header.meaning =
        Meaning::palette(palette[..entries.min(palette.len())].as_flattened(), |_| 255);
    let scratch = header.pixels() * channels;
    Decoder::whole(header, scratch as u64, limit, move |out| {
        let mut colours = limit.zeroed(scratch)?;
        decode(&bytes, &mut colours)?;
        (out.iter_mut().zip(colours.chunks_exact(channels)))
            .for_each(|(index, colour)| *index = colour[0]);
        Ok(())
    })
    .within_palette()
}

/// Replaces the palette by one of indices, and returns how many entries it had.
///
/// The decoder would take an index past the palette for black, so the new one has every index.
fn number_palette(bytes: &mut Vec<u8>) -> Option<usize> {
    let field = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (pixels, length) = (field(PIXELS_AT)?, field(INFO)?);
    let (entry, bits, used) = match length {
        CORE_LENGTH => (3, bytes.get(INFO + 10)?, 0),
        _ => (4, bytes.get(INFO + 14)?, field(COLOURS_USED)?),
    };
    let full = 1 << bits.min(&8);
    let count = if used > 0 { used } else { full };
    let start = INFO + length;
    if bytes.get(start..pixels)?.len() < count * entry {
        return None;
    }
    let numbered = (0..full * entry).map(|at| (at / entry) as u8);
    bytes.splice(start..pixels, numbered);
    let mut set = |at: usize, value: usize| {
        bytes[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes());
    };
    set(PIXELS_AT, start + full * entry);
    if used > 0 {
        set(COLOURS_USED, full);
    }
    Some(count)
}

impl From<ImageError> for Error {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::IoError(error) => error.into(),
            ImageError::Unsupported(error) => match error.kind() {
                UnsupportedErrorKind::GenericFeature(feature) => {
                    Self::unsupported(format!("this kind of BMP ({feature})"))
                }
                _ => Self::unsupported("this kind of BMP"),
            },
            _ => Self::damaged(error),
        }
    }
}
