//! Writing grids.

mod png;

pub use png::write_rgb_png;
