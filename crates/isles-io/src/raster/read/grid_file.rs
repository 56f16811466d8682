//! What a format must provide to be read.

use std::sync::Arc;

use super::bytes::shared_file::SharedFile;
use super::decoding::bands::{Bands, Channels};
use super::decoding::decoder::Decoder;
use crate::raster::Result;
use crate::raster::memory::Limit;

/// How a format is recognised and opened.
pub struct Reading {
    /// Whether a file with these first bytes is of this format. Text has no signature.
    pub signature: Option<fn(&[u8]) -> bool>,
    /// Whether its files are pictures, which may have sidecars.
    pub is_picture: bool,
    pub open: fn(SharedFile, Limit) -> Result<Arc<dyn GridFile>>,
}

/// An open file.
pub trait GridFile: Send + Sync {
    fn axes(&self) -> Axes {
        Axes::PICTURE
    }

    fn channels(&self) -> Result<Channels> {
        Ok(Channels::ONE)
    }

    /// One picture. The plane and the frame are within the axes, and the channel is the file's to
    /// check, by [`Channels::choose`].
    fn plane(&self, address: Address) -> Result<Decoder>;

    /// All planes from `address` on as one volume, if the format does better than one by one.
    fn volume(&self, _address: Address) -> Option<Result<Decoder>> {
        None
    }
}

/// The axes of a file beside its rows, columns and channels.
#[derive(Clone, Copy)]
pub struct Axes {
    pub planes: usize,
    pub stacking: Stacking,
    pub frames: usize,
    pub doubt: Option<Doubt>,
}

impl Axes {
    pub const PICTURE: Self =
        Self { planes: 1, stacking: Stacking::Unnamed, frames: 1, doubt: None };
}

/// What a file says that its planes are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stacking {
    Unnamed,
    /// The slices of one volume.
    Slices,
    /// Those of this many images, which have nothing to do with each other.
    Images(usize),
    /// Some of the so many slices of a volume, whose others are in other files.
    SomeSlices(usize),
}

/// What a file leaves open about its axes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// Its colours may be planes, since tifffile saves three or four of those in the same way.
    Colours,
    /// Its colours may be the columns of a narrow volume, but cannot be read as such.
    Columns,
    /// The last axis of a volume of this shape has no name, and is as long as a colour.
    LastAxis([usize; 3]),
    /// It is one of several files that make up an image.
    Part,
}

impl Doubt {
    /// The doubt about an array whose axes have no names.
    pub fn of_array(shape: &[usize]) -> Option<Self> {
        match *shape {
            [rows @ (1..), cols @ (1..), last @ (3 | 4)] => {
                Some(Self::LastAxis([rows, cols, last]))
            }
            _ => None,
        }
    }
}

/// Which picture of a file is wanted, and how.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub plane: usize,
    pub channel: Option<usize>,
    pub frame: usize,
    /// The most threads to decode on, or 0 for one on each core.
    pub threads: usize,
    /// Whether white-is-zero must not be undone. A palette is set aside for all formats alike.
    pub stored_values: bool,
    /// Whether NIfTI's slope and intercept must not be applied.
    pub is_unscaled: bool,
    /// Whether [`Doubt::Colours`] are colours.
    pub is_colour: bool,
    /// Whether the first row and the first column of a text grid are names.
    pub header: Option<bool>,
    pub index: Option<bool>,
}

/// A file of one picture, in grey or in colour.
pub struct LonePicture {
    source: SharedFile,
    limit: Limit,
    decode: fn(&SharedFile, Limit) -> Result<Decoder>,
}

impl LonePicture {
    pub fn open(
        source: SharedFile,
        limit: Limit,
        decode: fn(&SharedFile, Limit) -> Result<Decoder>,
    ) -> Result<Arc<dyn GridFile>> {
        Ok(Arc::new(Self { source, limit, decode }))
    }
}

impl GridFile for LonePicture {
    fn channels(&self) -> Result<Channels> {
        Ok(Bands::of(&(self.decode)(&self.source, self.limit)?.header).channels())
    }

    fn plane(&self, address: Address) -> Result<Decoder> {
        let decoder = (self.decode)(&self.source, self.limit)?;
        Bands::of(&decoder.header).pick(decoder, address.channel, self.limit)
    }
}
