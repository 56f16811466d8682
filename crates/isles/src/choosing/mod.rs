//! Choosing the foreground of a grey picture.

mod otsu;

pub use otsu::otsu;
