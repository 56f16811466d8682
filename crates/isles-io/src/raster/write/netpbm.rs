//! Writing binary PBM, PGM and PPM. Palette indices are written as intensities.

use std::io::Write;

use super::packing::Packer;
use super::target::{Encoder, Holds, Writing, keep_only_pixels};
use crate::raster::{Error, Header, Meaning, Result};

pub const WRITINGS: [Writing; 2] =
    [Writing { extensions: &["pbm"], holds: &[Holds::Colours, Holds::Truths], ..SHADES }, SHADES];

/// `pnm` is whichever of PBM, PGM and PPM suits the pixels.
const SHADES: Writing = Writing {
    extensions: &["pgm", "ppm", "pnm"],
    holds: &[Holds::Colours],
    keep: keep_only_pixels,
    start: |out, header, extension| Ok(Box::new(Netpbm::new(out, header, extension)?)),
};

struct Netpbm<W> {
    out: W,
    packer: Packer,
    is_bitmap: bool,
    packed: Vec<u8>,
}

impl<W: Write> Netpbm<W> {
    fn new(mut out: W, header: &Header, extension: &str) -> Result<Self> {
        let bits = 8 * header.sample.size();
        let max = header.max_value.unwrap_or((1 << bits) - 1);
        let magic = match (extension, header.meaning == Meaning::Colour, max) {
            ("pbm" | "pnm", false, 1) => 4,
            ("pgm" | "pnm", false, _) => 5,
            ("ppm" | "pnm", true, _) => 6,
            (_, true, _) => {
                return Err(Error::unfit("the pixels are colours: use the extension ppm"));
            }
            _ => {
                return Err(Error::unfit("the pixels are intensities: use the extension pgm"));
            }
        };
        writeln!(out, "P{magic}\n{} {}", header.shape[1], header.shape[0])?;
        let is_bitmap = magic == 4;
        if !is_bitmap {
            writeln!(out, "{max}")?;
        }
        Ok(Self {
            out,
            packer: Packer::new(header, if is_bitmap { 1 } else { bits }, true),
            is_bitmap,
            packed: Vec::new(),
        })
    }
}

impl<W: Write + Send> Encoder for Netpbm<W> {
    fn write(&mut self, rows: &[u8], _: Option<&[bool]>) -> Result<()> {
        self.packed.clear();
        self.packer.pack(rows, &mut self.packed);
        // In a bitmap, 1 is black.
        if self.is_bitmap {
            self.packed.iter_mut().for_each(|byte| *byte = !*byte);
        }
        Ok(self.out.write_all(&self.packed)?)
    }
}
