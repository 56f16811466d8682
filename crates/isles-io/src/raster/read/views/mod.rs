//! From plain samples to what the caller asks for: values, intensities, a mask or a picture.

pub mod absent;
pub mod intensity;
pub mod mask;
pub mod picture;
mod shown;
pub mod view;
