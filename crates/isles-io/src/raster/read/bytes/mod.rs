//! The bytes of a file, from disk or through a decompressor.

pub mod gzip;
pub mod inflate;
pub mod shared_file;
pub mod unpacked;
pub mod zstd;
