//! Writing PNG.
//!
//! Rows are deflated here and handed over as chunks, because the library's own row writer ends
//! the file in its destructor, where errors are lost. Labels and masks compress best unfiltered.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use png::{BitDepth, ColorType};

use super::Encoder;
use super::packing::{self, Packer};
use crate::raster::{Error, Header, Meaning, Result, Transparency};

/// How many compressed bytes are gathered for a chunk.
const CHUNK: usize = 64 << 10;

const NO_FILTER: u8 = 0;

/// Writes a picture of three bytes per pixel, in row-major order.
pub fn write_rgb_png(out: impl Write, width: usize, height: usize, rgb: &[u8]) -> io::Result<()> {
    let mut encoder = encoder(out, width, height)?;
    encoder.set_color(ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    Ok(writer.finish()?)
}

fn encoder<W: Write>(out: W, width: usize, height: usize) -> io::Result<png::Encoder<'static, W>> {
    let side = |length| u32::try_from(length).map_err(|_| io::Error::other("too large for PNG"));
    Ok(png::Encoder::new(out, side(width)?, side(height)?))
}

pub struct Png<W: Write> {
    writer: png::Writer<W>,
    packer: Packer,
    packed: Vec<u8>,
    deflater: ZlibEncoder<Vec<u8>>,
}

impl<W: Write> Png<W> {
    pub fn new(out: W, header: &Header) -> Result<Self> {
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

impl<W: Write> Encoder for Png<W> {
    fn write(&mut self, rows: &[u8]) -> Result<()> {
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
