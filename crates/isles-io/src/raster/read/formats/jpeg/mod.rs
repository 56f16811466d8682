//! JPEG, turned upright by its Exif orientation.

mod codes;
pub mod scans;

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::errors::UnsupportedSchemes::LosslessHuffman;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::decoding::reorder;
use crate::raster::read::grid_file::{LonePicture, Reading};
use crate::raster::read::metadata::exif;
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Error, Geometry, Meaning, Result};

/// Each block of 64 pixels takes at least one bit.
pub const JPEG_RATIO: u64 = 512;

/// A JPEG stream whose headers have been read.
pub struct Jpeg<'a> {
    decoder: JpegDecoder<ZCursor<&'a [u8]>>,
    pub width: usize,
    pub height: usize,
    pub colours: ColorSpace,
}

impl<'a> Jpeg<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        // Stray bytes between the headers are common and harmless.
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options(false));
        decoder.decode_headers()?;
        let (Some(info), Some(colours)) = (decoder.info(), decoder.input_colorspace()) else {
            return Err(Error::Cut);
        };
        // Despite its name, this is the sample precision.
        let bits = info.pixel_density;
        if bits != 8 {
            return Err(Error::unsupported(format!("a JPEG of {bits} bits")));
        }
        Ok(Self { decoder, width: info.width.into(), height: info.height.into(), colours })
    }

    /// The memory for the coefficients, all of which a progressive file needs at once.
    pub fn scratch(&self) -> u64 {
        let all = self.decoder.buffers_all_coefficients() == Some(true);
        let samples = self.width * self.height * self.colours.num_components();
        if all { 2 * samples as u64 } else { 0 }
    }

    /// Decodes strictly, since a lenient decoder fills what is missing with grey.
    pub fn decode(mut self, colours: ColorSpace, out: &mut [u8]) -> Result<()> {
        (self.decoder).set_options(options(true).jpeg_set_out_colorspace(colours));
        Ok(self.decoder.decode_into(out)?)
    }
}

fn options(strict: bool) -> DecoderOptions {
    DecoderOptions::default()
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .set_strict_mode(strict)
}

pub const READING: Reading = Reading {
    signature: Some(|start| start.starts_with(&[0xFF, 0xD8, 0xFF])),
    is_picture: true,
    open: |source, limit| LonePicture::open(source, limit, decode),
};

fn decode(source: &SharedFile, limit: Limit) -> Result<Decoder> {
    let mut bytes = source.all(limit)?;
    let jpeg = Jpeg::new(&bytes)?;
    let mut header = Packing::new('u', 8)?.header(jpeg.height, jpeg.width)?;
    source.expect(header.pixels(), JPEG_RATIO)?;
    let colours = match jpeg.colours {
        ColorSpace::Luma => ColorSpace::Luma,
        _ => {
            header.meaning = Meaning::Colour;
            ColorSpace::RGB
        }
    };
    header.is_lossy = scans::is_lossy(&bytes);
    header.geometry = density(&bytes).unwrap_or_default();
    let orientation = exif::orientation(jpeg.decoder.exif().map(|exif| &exif[..]));
    let decoder = Decoder::whole(header, jpeg.scratch() + source.len, limit, move |out| {
        scans::complete(&mut bytes, limit)?;
        Jpeg::new(&bytes)?.decode(colours, out)
    });
    Ok(reorder::upright(decoder, orientation, limit))
}

/// The resolution in a JFIF segment, which comes first. Without a unit it is only a ratio.
fn density(bytes: &[u8]) -> Option<Geometry> {
    let fields = bytes.get(6..)?.strip_prefix(b"JFIF\0")?;
    let &[_, _, unit, across_high, across, down_high, down] = fields.first_chunk()?;
    let unit = [Unit::Inch, Unit::Centimetre].into_iter().nth(usize::from(unit).checked_sub(1)?)?;
    let pixels = [[across_high, across], [down_high, down]].map(|n| u16::from_be_bytes(n).into());
    Some(Geometry::of_resolution(pixels, Scale::of(unit)))
}

impl From<DecodeErrors> for Error {
    fn from(error: DecodeErrors) -> Self {
        match error {
            _ if error.is_recoverable_eof() => Self::Cut,
            DecodeErrors::Unsupported(LosslessHuffman) => {
                Self::unsupported("this kind of lossless JPEG")
            }
            DecodeErrors::Unsupported(_) => {
                Self::unsupported("arithmetic or hierarchical JPEG coding")
            }
            _ => Self::damaged(error),
        }
    }
}
