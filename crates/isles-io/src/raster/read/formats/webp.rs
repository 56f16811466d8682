//! Still WebP, lossy or lossless.

use image_webp::{DecodingError, WebPDecoder};

use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::grid_file::{LonePicture, Reading};
use crate::raster::read::metadata::exif;
use crate::raster::{Error, Meaning, Result, Transparency};

/// The bytes that the decoder takes for each pixel, beside its output.
const SCRATCH: u64 = 4;

pub const READING: Reading = Reading {
    signature: Some(|start| start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WEBP")),
    is_picture: true,
    open: |source, limit| LonePicture::open(source, limit, decode),
};

fn decode(source: &SharedFile, limit: Limit) -> Result<Decoder> {
    // The lossy decoder would take missing bytes for zeros.
    source.section(8, source.little_endian(4, 4)?)?;

    let mut decoder = WebPDecoder::new(source.reader())?;
    decoder.set_memory_limit(limit.0.try_into().unwrap_or(usize::MAX));
    if decoder.is_animated() {
        return Err(Error::unsupported("an animation (WebP)"));
    }
    let (width, height) = decoder.dimensions();
    let mut header = Packing::new('u', 8)?.header(height as usize, width as usize)?;
    (header.meaning, header.is_lossy) = (Meaning::Colour, decoder.is_lossy());
    if decoder.has_alpha() {
        header.transparency = Transparency::Alpha;
    }
    let exif = decoder.exif_metadata().ok().flatten();
    exif::note_orientation(&mut header, exif.as_deref());
    let scratch = SCRATCH * header.pixels() as u64;
    Ok(Decoder::whole(header, scratch, limit, move |out| Ok(decoder.read_image(out)?)))
}

impl From<DecodingError> for Error {
    fn from(error: DecodingError) -> Self {
        match error {
            DecodingError::IoError(error) => error.into(),
            _ => Self::damaged(error),
        }
    }
}
