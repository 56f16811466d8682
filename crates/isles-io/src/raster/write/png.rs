//! Writing PNG.
//!
//! Rows are deflated here and handed over as chunks, because the library's own row writer ends
//! the file in its destructor, where errors are lost. Labels and masks compress best unfiltered.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use png::{BitDepth, ColorType, PixelDimensions};

use super::packing::{self, Packer};
use super::target::{Encoder, Holds, Writing};
use crate::raster::geometry::Basis;
use crate::raster::meaning::Shading;
use crate::raster::unit::{Scale, Unit};
use crate::raster::{Error, Geometry, Header, Meaning, Result, Sample, SampleType, Transparency};

/// How many compressed bytes are gathered for a chunk.
const CHUNK: usize = 64 << 10;

/// The pixels to a metre that a whole number of 31 bits comes close to.
const RESOLUTIONS: std::ops::Range<f64> = 500.0..i32::MAX as f64;

const NO_FILTER: u8 = 0;

/// The empty chunk that follows the header of a drawn picture. Its letters' cases make it private
/// and unsafe to copy, so a program that edits the picture must drop it.
const MARK: [u8; 4] = *b"isLE";
/// The signature, the header's chunk and the length of the next.
const BEFORE_MARK: usize = 8 + 25 + 4;

pub const WRITING: Writing = Writing {
    extensions: &["png"],
    holds: &[Holds::Colours],
    keep,
    start: |out, header, _| Ok(Box::new(Png::new(out, header)?)),
};

/// PNG has alpha, or else one transparent colour or any entries of a palette, and a resolution.
fn keep(header: &mut Header) {
    let can_shade = header.sample == SampleType::U8 && header.transparency == Transparency::None;
    match std::mem::replace(&mut header.shading, Shading::Plain) {
        Shading::Palette(colours) if can_shade => header.meaning = Meaning::Palette(colours),
        _ => {}
    }
    if let Meaning::Palette(_) = header.meaning {
        header.transparency = Transparency::None;
    }
    let key = header.no_data.and_then(u16::from_number);
    let key = key.filter(|&value| u128::from(value) < 1 << packing::bits(header));
    match (&mut header.meaning, key) {
        (Meaning::Palette(colours), Some(key)) => {
            (colours.iter_mut().skip(key.into()).take(1)).for_each(|colour| colour[3] = 0);
        }
        (_, Some(key)) if header.transparency == Transparency::None => {
            header.transparency = Transparency::Key(vec![key; header.colours()]);
        }
        _ => {}
    }
    (header.is_masked, header.scaling) = (false, None);
    header.kept_fields.clear();
    let is_sized = matches!(header.geometry.basis, Basis::Paper | Basis::Specimen);
    header.geometry = match header.geometry.resolution(Unit::Metre).filter(|_| is_sized) {
        Some(pixels) if pixels.iter().all(|pixels| RESOLUTIONS.contains(pixels)) => {
            Geometry::of_resolution(pixels.map(f64::round), Scale::of(Unit::Metre))
        }
        _ => Geometry::default(),
    };
}

/// Writes a picture of three bytes per pixel, in row-major order, which [`is_own_picture`] knows.
pub fn write_rgb_png(out: impl Write, width: usize, height: usize, rgb: &[u8]) -> io::Result<()> {
    let mut encoder = encoder(out, width, height)?;
    encoder.set_color(ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header()?;
    writer.write_chunk(png::chunk::ChunkType(MARK), &[])?;
    writer.write_image_data(rgb)?;
    Ok(writer.finish()?)
}

/// Whether [`write_rgb_png`] wrote the file `path`.
pub fn is_own_picture(path: &Path) -> bool {
    let mut start = [0; BEFORE_MARK + MARK.len()];
    // Opening a pipe would block.
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start.ends_with(&MARK)
}

fn encoder<W: Write>(out: W, width: usize, height: usize) -> io::Result<png::Encoder<'static, W>> {
    let side = |length| u32::try_from(length).map_err(|_| io::Error::other("too large for PNG"));
    Ok(png::Encoder::new(out, side(width)?, side(height)?))
}

struct Png<W: Write> {
    writer: png::Writer<W>,
    packer: Packer,
    packed: Vec<u8>,
    deflater: ZlibEncoder<Vec<u8>>,
}

impl<W: Write> Png<W> {
    fn new(out: W, header: &Header) -> Result<Self> {
        let bits = packing::bits(header);
        let mut encoder = encoder(out, header.shape[1], header.shape[0])?;
        encoder.set_depth(BitDepth::from_u8(bits as u8).unwrap_or(BitDepth::Sixteen));
        encoder.set_color(match (&header.meaning, header.channels()) {
            (Meaning::Palette(_), _) if bits > 8 => {
                return Err(Error::unfit(
                    "PNG cannot hold a palette of 16 bits: use the extension tif",
                ));
            }
            (Meaning::Palette(_), _) => ColorType::Indexed,
            (_, 1) => ColorType::Grayscale,
            (_, 2) => ColorType::GrayscaleAlpha,
            (_, 3) => ColorType::Rgb,
            _ => ColorType::Rgba,
        });
        if let Meaning::Palette(colours) = &header.meaning {
            let colours = &colours[..colours.len().min(1 << bits)];
            encoder.set_palette(Vec::from_iter(colours.iter().flat_map(|&[r, g, b, _]| [r, g, b])));
            if let Some(last) = colours.iter().rposition(|colour| colour[3] < 255) {
                encoder.set_trns(Vec::from_iter(colours[..=last].iter().map(|colour| colour[3])));
            }
        }
        if let Transparency::Key(key) = &header.transparency {
            encoder.set_trns(Vec::from_iter(key.iter().flat_map(|channel| channel.to_be_bytes())));
        }
        encoder.set_pixel_dims(header.geometry.resolution(Unit::Metre).map(|pixels| {
            let [xppu, yppu] = pixels.map(|pixels| pixels.round() as u32);
            PixelDimensions { xppu, yppu, unit: png::Unit::Meter }
        }));
        Ok(Self {
            writer: encoder.write_header().map_err(io::Error::from)?,
            packer: Packer::new(header, bits, true),
            packed: Vec::new(),
            deflater: ZlibEncoder::new(Vec::new(), Compression::new(2)),
        })
    }

    fn write_chunk(&mut self) -> io::Result<()> {
        let compressed = self.deflater.get_mut();
        self.writer.write_chunk(png::chunk::IDAT, compressed)?;
        compressed.clear();
        Ok(())
    }
}

impl<W: Write + Send> Encoder for Png<W> {
    fn write(&mut self, rows: &[u8], _: Option<&[bool]>) -> Result<()> {
        self.packed.clear();
        for row in rows.chunks_exact(self.packer.row_bytes) {
            self.packed.push(NO_FILTER);
            self.packer.pack(row, &mut self.packed);
        }
        self.deflater.write_all(&self.packed)?;
        if self.deflater.get_ref().len() >= CHUNK {
            self.write_chunk()?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.deflater.try_finish()?;
        self.write_chunk()?;
        Ok(self.writer.finish().map_err(io::Error::from)?)
    }
}
