//! Still WebP, lossy or lossless.

use image_webp::{DecodingError, WebPDecoder};

use super::packing::Packing;
use super::{Decoder, SharedFile};
use crate::raster::memory::Limit;
use crate::raster::{Error, Meaning, Result, Transparency};

/// The bytes that the decoder takes for each pixel, beside its output.
const SCRATCH: u64 = 4;

pub fn open(source: &SharedFile, limit: Limit) -> Result<Decoder> {
    // The lossy decoder would take missing bytes for zeros.
    source.section(8, source.little_endian(4, 4)?)?;

    let mut decoder = WebPDecoder::new(source.reader())?;
    if decoder.is_animated() {
        return Err(Error::unsupported("an animation (WebP)"));
    }
    let (width, height) = decoder.dimensions();
    let mut header = Packing::new('u', 8)?.header(height as usize, width as usize)?;
    header.meaning = Meaning::Colour;
    if decoder.has_alpha() {
        header.transparency = Transparency::Alpha;
    }
    let scratch = SCRATCH * header.cells() as u64;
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
