//! One module for each format, which opens its files as a [`GridFile`](super::grid_file::GridFile).

pub mod bmp;
pub mod gif;
pub mod jpeg;
pub mod netpbm;
pub mod nifti;
pub mod npy;
pub mod npz;
pub mod png;
pub mod scan;
mod slope;
pub mod text;
pub mod tiff;
pub mod webp;
pub mod zarr;
