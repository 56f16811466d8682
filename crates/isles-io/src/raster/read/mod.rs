//! Reading grids: from a file to rows, and from rows to the caller's view.
//!
//! Each format's module has a [`Reading`](grid_file::Reading), which opens a file as a
//! [`GridFile`](grid_file::GridFile). That gives a [`Decoder`](decoder::Decoder) for any plane: a
//! header and a supply of rows of plain samples. All that follows is the same for every format.

mod absent;
pub mod bands;
pub mod bmp;
pub mod colour_array;
pub mod decoder;
mod exif;
pub mod folder;
mod gdal;
pub mod gif;
pub mod grid_file;
pub mod guard;
pub mod gzip;
pub mod in_memory;
mod inflate;
mod intensity;
pub mod jpeg;
mod json;
mod mask;
pub mod netpbm;
pub mod nifti;
pub mod npy;
pub mod npz;
pub mod packing;
pub mod picture;
pub mod png;
pub mod reader;
mod reorder;
mod rows;
pub mod shared_file;
pub mod sidecar;
mod slope;
pub mod text;
pub mod tiff;
pub mod transpose;
pub mod unpacked;
pub mod view;
pub mod volume;
pub mod webp;
mod xml;
pub mod zarr;
mod zstd;
