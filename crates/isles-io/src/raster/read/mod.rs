//! Reading grids: from a file to rows, and from rows to the caller's view.
//!
//! Each format's module has a [`Reading`](grid_file::Reading), which opens a file as a
//! [`GridFile`](grid_file::GridFile). That gives a [`Decoder`](decoding::decoder::Decoder) for any
//! plane: a header and a supply of rows of plain samples. All that follows is the same for every format.

pub mod bytes;
pub mod decoding;
pub mod folder;
pub mod formats;
pub mod grid_file;
pub mod guard;
pub mod in_memory;
pub mod metadata;
pub mod reader;
pub mod views;
