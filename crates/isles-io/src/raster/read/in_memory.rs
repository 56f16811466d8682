//! An array in memory as a file, so that it is read by the same rules.

use std::io::Cursor;
use std::sync::Arc;

use super::decoding::bands::{Bands, Channels};
use super::decoding::decoder::Decoder;
use super::decoding::rows;
use super::grid_file::{Address, Axes, GridFile, Stacking};
use super::reader::{Reader, Slab};
use crate::raster::memory::Limit;
use crate::raster::{Header, Meaning, Number, Order, Result, Transparency};
use crate::with_samples;

/// The samples of a header's pixels, channel by channel and in row-major order.
#[derive(Clone)]
pub struct InMemory(pub Arc<(Header, Vec<u8>)>);

impl AsRef<[u8]> for InMemory {
    fn as_ref(&self) -> &[u8] {
        &self.0.1
    }
}

impl InMemory {
    fn decoder(&self, header: Header, start: usize, address: Address) -> Result<Decoder> {
        let mut bytes = Cursor::new(self.clone());
        bytes.set_position(start as u64);
        let decoder = Decoder { header, rows: rows::from_reader(bytes) }.within_palette()?;
        Bands::of(&decoder.header).pick(decoder, address.channel, Limit(u64::MAX))
    }
}

impl GridFile for InMemory {
    fn axes(&self) -> Axes {
        match self.0.0.shape[..] {
            [planes, _, _] => Axes { planes, stacking: Stacking::Slices, ..Axes::PICTURE },
            _ => Axes::PICTURE,
        }
    }

    fn channels(&self) -> Result<Channels> {
        Ok(Bands::of(&self.0.0).channels())
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        let header = self.0.0.of_plane(address.plane);
        let start = address.plane * header.pixels() * header.pixel_bytes();
        self.decoder(header, start, address)
    }

    fn volume(&self, address: Address) -> Option<Result<Decoder>> {
        (self.0.0.shape.len() == 3).then(|| self.decoder(self.0.0.clone(), 0, address))
    }
}

impl Header {
    /// This header of an array, with all that still holds of the `file` that it was read from, or of
    /// one `plane` of that.
    #[must_use]
    pub fn read_from(self, file: &Self, plane: Option<usize>) -> Self {
        let file = plane.map_or_else(|| file.clone(), |plane| file.of_plane(plane));
        let is_as_stored = self.sample == file.sample && file.applied_scaling().is_none();
        let keeps_meaning = match file.meaning {
            Meaning::Characters => is_as_stored || self.sample == crate::raster::SampleType::U32,
            Meaning::Palette(_) => is_as_stored,
            Meaning::Grey | Meaning::Colour => false,
        };
        Self {
            shape: self.shape,
            order: Order::RowMajor,
            sample: self.sample,
            max_value: if is_as_stored { file.max_value } else { self.max_value },
            meaning: if keeps_meaning { file.meaning.clone() } else { self.meaning },
            transparency: Transparency::None,
            is_masked: false,
            no_data: file.no_data.filter(|_| is_as_stored),
            streams: true,
            memory: 0,
            warnings: Vec::new(),
            scaling: None,
            has_curve: false,
            ..file
        }
    }

    /// The same with a last channel that is 0 where a pixel is transparent, or else has no data.
    #[must_use]
    pub fn with_gaps(self, are_transparent: bool) -> Self {
        Self { transparency: Transparency::Alpha, is_masked: !are_transparent, ..self }
    }

    /// Makes a value the mark of the pixels without data, in place of that channel.
    pub fn mark_gaps_by(&mut self, no_data: Option<Number>) {
        (self.transparency, self.is_masked, self.no_data) = (Transparency::None, false, no_data);
    }

    /// Takes over where the pixels of another grid lie, and nothing about their values.
    pub fn place_like(&mut self, other: &Self) {
        let kept =
            other.kept_fields.iter().filter(|field| field.tag != crate::raster::tags::COLOUR_MAP);
        (self.kept_fields, self.geometry) = (kept.cloned().collect(), other.geometry.clone());
        (self.lineage, self.has_slices) = (other.lineage.for_new_values(), other.has_slices);
    }

    /// Whether its transparent pixels are the ground of a picture, and no gap in the data.
    pub fn is_ground_transparent(&self) -> bool {
        self.has_transparency() && !self.is_masked && self.no_data.is_none()
    }

    /// Whether its numbers need a scale or a curve to become intensities.
    pub fn is_scaled(&self) -> bool {
        self.applied_scaling().is_some() || self.has_curve
    }

    /// Whether a palette gives its colours, or only displays them.
    pub fn has_palette(&self) -> bool {
        self.palette().is_some()
    }
}

impl Reader {
    /// Reads all of a colour picture as red, green and blue in turn, without any opacity.
    pub fn read_colours(mut self) -> Result<Slab> {
        let (mut slab, channels) = (Slab::default(), self.header().channels());
        self.read_stored(usize::MAX, &mut slab)?;
        let mut place = (0..channels).cycle();
        with_samples!(&mut slab.pixels, samples => samples.retain(|_| place.next() < Some(3)));
        Ok(slab)
    }
}
