//! Zarr 2 and 3, and OME-Zarr: a folder with a file for each chunk of an array.
//!
//! In the `store` is a `node` that describes the `array`, and perhaps its `axes`. The chunks are
//! decoded by their `codec` one layer at a time, and a `block` of pixels is gathered from them.

mod array;
mod axes;
mod block;
mod blosc;
mod codec;
mod georeferencing;
mod node;
mod replace;
mod store;
mod values;

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::raster::header::Lineage;
use crate::raster::memory::Limit;
use crate::raster::read::decoding::bands::Channels;
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::rows::{self, Rows};
use crate::raster::read::decoding::threads::Batching;
use crate::raster::read::grid_file::{Address, Axes, Doubt, GridFile, Reading, Stacking};
use crate::raster::{Error, Header, Result};
use array::Array;
use axes::Roles;
pub use replace::check_replaceable;
use store::Store;

pub const READING: Reading = Reading {
    signature: None,
    is_picture: false,
    open: |_, _| Err(Error::unfit("a Zarr is a folder, and this is a file")),
};

/// For each axis of an array, the indices that are wanted.
type Ranges = Vec<Range<usize>>;

/// A block of pixels as they are stored.
type Pixels = Arc<Vec<u8>>;

#[derive(Clone)]
struct Zarr {
    array: Arc<Array>,
    roles: Roles,
    /// Of one frame and channel.
    header: Header,
    /// The last layer of chunks that a single plane was taken from. The next plane is there too.
    recent: Arc<Mutex<Option<(Ranges, Pixels)>>>,
}

pub fn open(path: &Path, limit: Limit) -> Result<Arc<dyn GridFile>> {
    let store = Store::new(path, limit)?;
    let (node, image) = node::find(&store)?;
    let array = Array::new(store, &node)?;
    let roles = Roles::new(&array.shape, &node, image.as_ref())?;
    let shape: Vec<_> = roles.space.iter().map(|&axis| array.shape[axis]).collect();
    let mut header = Header::new(&shape, array.packing.sample)?;
    header.max_value = array.is_bool.then_some(1);
    values::describe(&node, image.is_some(), &mut header)?;
    if let Some(image) = &image {
        (header.geometry, header.lineage) = (roles.geometry(image), Lineage::OmeZarr);
    } else {
        georeferencing::describe(&array.store, &node, &roles.space, &mut header)?;
    }
    Ok(Arc::new(Zarr { array: Arc::new(array), roles, header, recent: Arc::default() }))
}

impl Zarr {
    fn length(&self, axis: Option<usize>) -> usize {
        axis.map_or(1, |axis| self.array.shape[axis])
    }

    /// The `index`-th batch of so many `layers` of chunks along the first axis of space, in one frame
    /// and channel.
    fn layer(&self, index: usize, layers: usize, channel: usize, frame: usize) -> Ranges {
        let range = |(axis, &side): (usize, &usize)| match self.array.chunk[axis] * layers {
            depth if axis == self.roles.space[0] => index * depth..side.min((index + 1) * depth),
            _ if self.roles.space.contains(&axis) => 0..side,
            _ if Some(axis) == self.roles.channel => channel..channel + 1,
            _ if Some(axis) == self.roles.time => frame..frame + 1,
            _ => 0..1,
        };
        self.array.shape.iter().enumerate().map(range).collect()
    }

    /// How to decode so many layers of chunks.
    fn batching(&self, count: usize, address: Address) -> Batching {
        block::batching(&self.array, &self.layer(0, 1, 0, 0), count, address.threads)
    }

    fn choose(&self, address: Address) -> Result<usize> {
        if self.length(self.roles.time) == 0 || self.length(self.roles.channel) == 0 {
            return Err(Error::unfit("it has no frame or no channel"));
        }
        let channel = self.channels()?.choose(address.channel)?.unwrap_or(0);
        self.array.shared.ask_for(channel, address.frame);
        Ok(channel)
    }

    /// The whole grid, a few layers of chunks at a time.
    fn whole(&self, address: Address) -> Result<Decoder> {
        let (zarr, channel) = (self.clone(), self.choose(address)?);
        let axis = self.roles.space[0];
        let batching =
            self.batching(self.array.shape[axis].div_ceil(self.array.chunk[axis]), address);
        let rows = rows::chain(move |index| {
            let pixels = block::read(
                &zarr.array,
                &zarr.layer(index, batching.layers, channel, address.frame),
                &zarr.roles.space,
                batching.threads,
            )?;
            let length = pixels.len();
            Ok((rows::from_reader(std::io::Cursor::new(pixels)), length))
        });
        Ok(self.decoder(self.header.clone(), rows, batching))
    }

    fn recent_layer(&self, ranges: Ranges, threads: usize) -> Result<Pixels> {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let pixels = match recent.take().filter(|(held, _)| *held == ranges) {
            Some((_, pixels)) => pixels,
            None => Arc::new(block::read(&self.array, &ranges, &self.roles.space, threads)?),
        };
        *recent = Some((ranges, Arc::clone(&pixels)));
        Ok(pixels)
    }

    fn decoder(&self, mut header: Header, stored: Rows, batching: Batching) -> Decoder {
        header.memory =
            block::memory(&self.array, &self.layer(0, batching.layers, 0, 0), batching.threads);
        // Samples fill whole bytes, so that any number of them may stand for a row.
        let rows = self.array.packing.unpack(stored, 1, self.array.store.limit);
        Decoder { header, rows: if self.array.is_bool { rows::truths(rows) } else { rows } }
    }
}

impl GridFile for Zarr {
    fn axes(&self) -> Axes {
        let is_doubtful = self.roles.is_unnamed && self.roles.channel.is_none();
        let doubt = Doubt::of_array(&self.header.shape).filter(|_| is_doubtful);
        let picture = Axes { frames: self.length(self.roles.time).max(1), doubt, ..Axes::PICTURE };
        match self.header.shape[..] {
            [planes, _, _] => Axes { planes, stacking: Stacking::Slices, ..picture },
            _ => picture,
        }
    }

    fn channels(&self) -> Result<Channels> {
        let (count, names) = (self.length(self.roles.channel), self.roles.channel_names.clone());
        Ok(Channels { count, is_colour: false, names })
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        if self.header.shape.len() == 2 {
            return self.whole(address);
        }
        let (zarr, header) = (self.clone(), self.header.of_plane(address.plane));
        let depth = self.array.chunk[self.roles.space[0]];
        let ranges = self.layer(address.plane / depth, 1, self.choose(address)?, address.frame);
        let mut done = address.plane % depth * self.array.packing.row_bytes(header.pixels());
        let (mut layer, batching) = (None, self.batching(1, address));
        let rows = Box::new(move |out: &mut [u8]| {
            let pixels = layer
                .take()
                .map_or_else(|| zarr.recent_layer(ranges.clone(), batching.threads), Ok)?;
            out.copy_from_slice(&pixels[done..][..out.len()]);
            (done, layer) = (done + out.len(), Some(pixels));
            Ok(())
        });
        Ok(self.decoder(header, rows, batching))
    }

    fn volume(&self, address: Address) -> Option<Result<Decoder>> {
        (self.header.shape.len() == 3).then(|| self.whole(address))
    }
}
