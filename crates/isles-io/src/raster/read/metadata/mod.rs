//! What several formats say about their pixels in the same way, inside a file or beside it.

pub mod exif;
pub mod gdal;
pub mod json;
pub mod sidecar;
pub mod xml;
