//! Writing grids, a slab at a time.
//!
//! The [`Content`](content::Content) and the input's header decide the header of the output, and a
//! format's [`Writing`](target::Writing) what it keeps of that. Pixels are turned into the samples
//! that it describes, and the format's [`Encoder`](target::Encoder) takes those in whole rows.

pub mod content;
pub mod esri;
pub mod gzip;
pub mod netpbm;
pub mod nifti;
pub mod npy;
mod packing;
pub mod png;
pub mod scan;
pub mod target;
pub mod text;
pub mod tiff;
mod tiff_fields;
pub mod unmarked;
pub mod zarr;
pub mod zarr_map;
