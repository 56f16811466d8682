//! An array of rows, columns and colours, which its format takes for a volume.

use std::sync::Arc;

use super::bands::{Bands, Channels};
use super::decoder::Decoder;
use super::transpose;
use crate::raster::memory::Limit;
use crate::raster::read::grid_file::{Address, Axes, GridFile};
use crate::raster::{Error, Result};

pub struct ColourArray {
    pub volume: Arc<dyn GridFile>,
    /// The length of the last axis: 3 or 4.
    pub colours: usize,
    pub limit: Limit,
}

impl GridFile for ColourArray {
    fn axes(&self) -> Axes {
        Axes { frames: self.volume.axes().frames, ..Axes::PICTURE }
    }

    fn channels(&self) -> Result<Channels> {
        Ok(Channels { count: self.colours, is_colour: true, names: Vec::new() })
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        let volume = self.volume.volume(Address { channel: None, ..address });
        let volume = volume.unwrap_or_else(|| Err(Error::unfit("it has no axis of colours")))?;
        let mut picture = transpose::row_major(volume, self.limit);
        picture.header.shape.pop();
        // Once a channel is chosen, the fourth is one like the others, and hides nothing.
        let alpha = (self.colours == 4 && address.channel.is_none()).then_some(3);
        let bands = Bands { total: self.colours, is_colour: true, alpha, names: Vec::new() };
        bands.pick(picture, address.channel, self.limit)
    }
}
