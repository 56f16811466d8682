//! An array of samples with a role for each axis, as a file of grids.

use std::sync::Arc;

use super::data::{Body, Data};
use crate::raster::meaning::Scaling;
use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::bands::{Bands, Channels};
use crate::raster::read::decoding::decoder::Decoder;
use crate::raster::read::decoding::packing::Packing;
use crate::raster::read::decoding::rows;
use crate::raster::read::grid_file::{Address, Axes, Doubt, GridFile, Stacking};
use crate::raster::{Error, Geometry, Header, Result, SampleType};

/// What an axis runs along. The first three in space are the columns, the rows and the planes, and a
/// fourth is time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Space,
    Time,
    Channels,
    /// Red, green, blue and perhaps alpha.
    Colours,
}

/// All that a header says.
pub struct Layout {
    pub sample: SampleType,
    pub big_endian: bool,
    /// The role and the length of each axis, from the fastest on.
    pub axes: Vec<(Role, usize)>,
    /// Whether those roles are the file's own word.
    pub has_roles: bool,
    pub geometry: Geometry,
    pub scaling: Option<Scaling>,
    pub data: Data,
}

/// An axis that is slower than the rows, with the bytes of a step along it.
#[derive(Clone, Copy)]
struct Outer {
    length: usize,
    stride: u64,
}

const ABSENT: Outer = Outer { length: 1, stride: 0 };

struct Scan {
    body: Body,
    limit: Limit,
    /// Of one frame and channel.
    header: Header,
    packing: Packing,
    bands: Bands,
    planes: Outer,
    frames: Outer,
    channels: Outer,
    doubt: Option<Doubt>,
}

impl Layout {
    pub fn open(self, source: SharedFile, limit: Limit) -> Result<Arc<dyn GridFile>> {
        let mut bands = Bands { total: 1, is_colour: false, alpha: None, names: Vec::new() };
        let (mut shape, mut stride) = (Vec::new(), self.sample.size() as u64);
        let [mut planes, mut frames, mut channels] = [ABSENT; 3];
        for &(role, length) in &self.axes {
            let (outer, has_channels) =
                (Outer { length, stride }, bands.total * channels.length > 1);
            match (role, shape.len()) {
                (Role::Space, axis) if axis < 3 => {
                    planes = if axis == 2 { outer } else { planes };
                    shape.insert(0, length);
                }
                _ if length == 1 => {}
                (Role::Channels | Role::Colours, 0) if !has_channels => {
                    let is_narrow = matches!(self.sample, SampleType::U8 | SampleType::U16);
                    bands.total = length;
                    bands.is_colour = role == Role::Colours && is_narrow && matches!(length, 3 | 4);
                    bands.alpha = (bands.is_colour && length == 4).then_some(3);
                }
                (Role::Channels | Role::Colours, 2..) if !has_channels => channels = outer,
                (Role::Space | Role::Time, 2..) if frames.length == 1 => frames = outer,
                _ => return Err(Error::unsupported("this number or order of axes")),
            }
            stride = stride.checked_mul(length as u64).ok_or(Error::Cut)?;
        }
        let body = self.data.open(source, stride)?;
        while shape.len() < 2 {
            shape.insert(0, 1);
        }
        let mut header = Header::new(&shape, self.sample)?;
        let bits = 8 * self.sample.size();
        header.max_value = bands.is_colour.then(|| (1 << bits) - 1);
        (header.geometry, header.scaling) = (self.geometry, self.scaling);
        let packing =
            Packing { big_endian: self.big_endian, ..Packing::new(self.sample.kind(), bits)? };
        let doubt = Doubt::of_array(&shape).filter(|_| !self.has_roles && self.axes.len() == 3);
        Ok(Arc::new(Scan { body, limit, header, packing, bands, planes, frames, channels, doubt }))
    }
}

impl Scan {
    fn bytes_of(&self, header: &Header) -> u64 {
        header.pixels() as u64 * (self.bands.total * header.sample.size()) as u64
    }

    /// The grid of `header`, which starts at the plane of `address`.
    fn decoder(&self, header: Header, address: Address) -> Result<Decoder> {
        let (channel, band) = if self.bands.total > 1 {
            (0, address.channel)
        } else {
            (self.channels()?.choose(address.channel)?.unwrap_or(0), None)
        };
        let places =
            [(self.planes, address.plane), (self.frames, address.frame), (self.channels, channel)];
        let offset: u64 = places.iter().map(|(axis, index)| axis.stride * *index as u64).sum();
        let (body, mut left) = (self.body.clone(), self.bytes_of(&header));
        let end = offset + left;
        let mut stored = rows::from_reader(body.section(offset, left)?);
        let checked = Box::new(move |out: &mut [u8]| {
            stored(out)?;
            left -= out.len() as u64;
            if left == 0 { body.check_end(end) } else { Ok(()) }
        });
        let rows = self.packing.unpack(checked, 1, self.limit);
        self.bands.pick(Decoder { header, rows }, band, self.limit)
    }
}

impl GridFile for Scan {
    fn axes(&self) -> Axes {
        let stacking =
            if self.header.shape.len() == 3 { Stacking::Slices } else { Stacking::Unnamed };
        Axes { planes: self.planes.length, stacking, frames: self.frames.length, doubt: self.doubt }
    }

    fn channels(&self) -> Result<Channels> {
        if self.bands.total > 1 {
            return Ok(self.bands.channels());
        }
        Ok(Channels { count: self.channels.length, ..Channels::ONE })
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        self.decoder(self.header.of_plane(address.plane), address)
    }

    fn volume(&self, address: Address) -> Option<Result<Decoder>> {
        let are_adjacent = self.planes.stride == self.bytes_of(&self.header.of_plane(0));
        are_adjacent.then(|| self.decoder(self.header.clone(), address))
    }
}
