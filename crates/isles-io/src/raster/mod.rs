//! Pictures, volumes and text grids.

mod write;

pub use write::write_rgb_png;
