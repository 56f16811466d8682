//! A grid as it is looked at: intensities in their own type, or colours.

use super::view::{self, View};
use crate::raster::read::reader::{Reader, Slab};
use crate::raster::{Header, Meaning, Result, SampleType, Samples};

impl Header {
    /// The palette through which the grid is shown. A map's colours tell its classes apart, but a
    /// microscope's lookup table would hide the regions.
    pub(super) fn shown_palette(&self) -> Option<&[[u8; 4]]> {
        self.palette().filter(|_| self.meaning != Meaning::Grey || self.geometry.is_georeferenced())
    }

    /// The type of the samples that [`Reader::read_shown`] gives, and their number to a pixel.
    pub fn shown_as(&self) -> Result<(SampleType, usize)> {
        Ok(match self.meaning {
            _ if self.shown_palette().is_some() => (SampleType::U8, 3),
            Meaning::Colour => (self.sample, 3),
            _ => (self.shown_view().sample_type(self)?, 1),
        })
    }

    fn shown_view(&self) -> View<'static> {
        let is_grey = self.meaning != Meaning::Characters && View::Grey.sample_type(self).is_ok();
        if is_grey { View::Grey } else { View::Value }
    }
}

impl Reader {
    /// As [`read_next`](Self::read_next), but a colour is red, green and blue in turn.
    pub fn read_shown(&mut self, slab: &mut Slab) -> Result<bool> {
        let header = self.header().clone();
        if header.shown_as()?.1 == 1 {
            return self.read_next(header.shown_view(), slab);
        }
        let is_more = self.read_stored(self.usual_layers(), slab)?;
        if let Some(colours) = header.shown_palette() {
            let mut rgb = self.limit().zeroed(3 * slab.shape.iter().product::<usize>())?;
            let pixels = rgb.as_chunks_mut().0;
            view::through_palette(&header, colours, &slab.pixels, pixels, |colour| colour);
            slab.pixels = Samples::U8(rgb);
        } else if header.channels() > 3 {
            let mut place = (0..header.channels()).cycle();
            crate::with_samples!(&mut slab.pixels, all => all.retain(|_| place.next() < Some(3)));
        }
        Ok(is_more)
    }
}
