//! The file formats that `isles` reads and writes.

#[cfg(feature = "raster")]
pub mod output;
#[cfg(feature = "raster")]
pub mod raster;
pub mod text;
