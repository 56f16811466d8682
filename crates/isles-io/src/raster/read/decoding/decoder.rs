//! A header with its rows: what every format makes of a plane.

use super::rows::{self, Rows};
use crate::raster::memory::Limit;
use crate::raster::{Error, Header, Meaning, Result, Transparency};

/// A grid that is ready to be decoded.
pub struct Decoder {
    pub header: Header,
    pub rows: Rows,
}

impl Decoder {
    /// Refuses indices that the palette does not have, so that later steps can trust them.
    pub fn within_palette(self) -> Result<Self> {
        let Meaning::Palette(colours) = &self.header.meaning else {
            return Ok(self);
        };
        let Some(last) = colours.len().checked_sub(1) else {
            return Err(Error::damaged("its palette is missing"));
        };
        if self.header.max_value.is_some_and(|max| max <= last as u64) {
            return Ok(self);
        }
        let rows =
            rows::at_most(self.rows, self.header.sample.size(), last as u16, "a palette index");
        Ok(Self { rows, ..self })
    }

    /// A decoder that works on the whole picture, and needs `scratch` bytes of its own for it.
    pub fn whole(
        mut header: Header,
        scratch: u64,
        limit: Limit,
        decode: impl FnOnce(&mut [u8]) -> Result<()> + Send + 'static,
    ) -> Self {
        let total = header.pixels() * header.pixel_bytes();
        header.streams = false;
        header.memory = total as u64 + scratch;
        let rows = rows::at_once(total, limit, move |out| {
            limit.probe(scratch)?;
            decode(out)
        });
        Self { header, rows }
    }

    /// Gives a picture an alpha channel that is 0 where `mask` is, as GDAL marks missing data.
    pub fn masked(mut self, mut mask: Self, limit: Limit) -> Result<Self> {
        let (pixel, header) = (self.header.pixel_bytes(), &mut self.header);
        if mask.header.shape != header.shape || mask.header.pixel_bytes() != 1 {
            return Err(Error::unsupported("a transparency mask of another size"));
        }
        // As in GDAL, the mask takes the place of any alpha.
        (header.transparency, header.is_masked) = (Transparency::Alpha, true);
        header.memory = header.memory.saturating_add(mask.header.memory);
        let (with_alpha, colours) = (header.pixel_bytes(), header.colours() * header.sample.size());
        let (mut pixels, mut flags) = (Vec::new(), Vec::new());
        let rows = Box::new(move |out: &mut [u8]| {
            limit.resize(&mut flags, out.len() / with_alpha)?;
            limit.resize(&mut pixels, flags.len() * pixel)?;
            (self.rows)(&mut pixels)?;
            (mask.rows)(&mut flags)?;
            let sources = pixels.chunks_exact(pixel).zip(&flags);
            for (target, (samples, &flag)) in out.chunks_exact_mut(with_alpha).zip(sources) {
                target[..colours].copy_from_slice(&samples[..colours]);
                // Bytes of 1 are neither 0 nor NaN in any type.
                target[colours..].fill(flag.min(1));
            }
            Ok(())
        });
        Ok(Self { header: self.header, rows })
    }
}
