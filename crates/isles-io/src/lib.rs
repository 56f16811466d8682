//! The file formats that `isles` reads and writes.

pub mod games;
#[cfg(feature = "raster")]
pub mod output;
#[cfg(feature = "raster")]
pub mod raster;
pub mod text;
