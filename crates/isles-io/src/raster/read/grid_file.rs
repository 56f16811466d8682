//! What a format must provide to be read.

use std::sync::Arc;

use super::bands::{Bands, Channels};
use super::decoder::Decoder;
use super::shared_file::SharedFile;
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
    /// The number of channels, if the user may take them for pages instead.
    pub doubtful_channels: Option<usize>,
}

impl Axes {
    pub const PICTURE: Self =
        Self { planes: 1, stacking: Stacking::Unnamed, frames: 1, doubtful_channels: None };
}

/// What a file says that its planes are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stacking {
    Unnamed,
    /// The slices of one volume.
    Slices,
    /// Those of this many images, which have nothing to do with each other.
    Images(usize),
}

/// Which picture of a file is wanted, and how.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub plane: usize,
    pub channel: Option<usize>,
    pub frame: usize,
    /// Whether white-is-zero must not be undone. A palette is set aside for all formats alike.
    pub stored_values: bool,
    /// Whether NIfTI's slope and intercept must not be applied.
    pub is_unscaled: bool,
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
