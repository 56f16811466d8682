//! Grids that view the memory of other crates' arrays and pictures.

#[cfg(feature = "image")]
mod image;
#[cfg(feature = "ndarray")]
mod ndarray;
