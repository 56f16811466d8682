//! Writing binary PBM, PGM and PPM. Palette indices are written as grey values.

use std::io::Write;

use super::Encoder;
use super::packing::Packer;
use crate::raster::{Error, Header, Meaning, OutputFormat, Result};

pub struct Netpbm<W> {
    out: W,
    packer: Packer,
    is_bitmap: bool,
    packed: Vec<u8>,
}

impl<W: Write> Netpbm<W> {
    pub fn new(mut out: W, header: &Header, format: OutputFormat) -> Result<Self> {
        use OutputFormat::{Pbm, Pgm, Pnm, Ppm};

        let bits = 8 * header.sample.size();
        let max = header.max_value.unwrap_or((1 << bits) - 1);
        let magic = match (format, header.meaning == Meaning::Colour, max) {
            (Pbm | Pnm, false, 1) => 4,
            (Pgm | Pnm, false, _) => 5,
            (Ppm | Pnm, true, _) => 6,
            (_, true, _) => {
                return Err(Error::unfit("the cells are colours: use the extension ppm"));
            }
            _ => {
                return Err(Error::unfit("the cells are grey values: use the extension pgm"));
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

impl<W: Write> Encoder for Netpbm<W> {
    fn write(&mut self, rows: &[u8]) -> Result<()> {
        self.packed.clear();
        self.packer.pack(rows, &mut self.packed);
        // In a bitmap, 1 is black.
        if self.is_bitmap {
            self.packed.iter_mut().for_each(|byte| *byte = !*byte);
        }
        Ok(self.out.write_all(&self.packed)?)
    }
}
