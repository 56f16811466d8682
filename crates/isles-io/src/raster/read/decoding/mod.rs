//! From stored bytes to rows of plain samples, in steps that all formats share.

pub mod bands;
pub mod colour_array;
pub mod decoder;
pub mod nearest;
pub mod packing;
pub mod reorder;
pub mod rows;
pub mod shared_chunks;
pub mod threads;
pub mod transpose;
pub mod volume;
