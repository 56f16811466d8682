//! TIFF and BigTIFF.
//!
//! The container and the layout are read here, and the compression is left to libraries. That is
//! what lets a strip of any size stream, which no TIFF library offers.
//!
//! A file is a `chain` of pages. The description of the first one, by `imagej`, `ome` or
//! `tifffile`, may arrange them as a `stack` with named axes.

mod chain;
mod chunks;
mod codec;
mod directory;
mod extent;
mod fax;
mod file;
mod geo_keys;
mod geotiff;
mod imagej;
mod lerc;
mod ome;
mod page;
mod predictor;
mod stack;
mod tifffile;

use std::sync::Arc;

use crate::raster::read::grid_file::Reading;

pub const READING: Reading = Reading {
    signature: Some(is_tiff),
    is_picture: true,
    open: |source, limit| Ok(Arc::new(file::TiffFile::open(&source, limit)?)),
};

pub fn is_tiff(start: &[u8]) -> bool {
    matches!(start, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}
