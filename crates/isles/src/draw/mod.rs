//! Regions as a picture for people to check, which the command and the Python package both draw.
#![allow(missing_docs)]

mod canvas;
mod colour;
mod map;
mod montage;
mod numbers;

pub use canvas::{Canvas, TextSize, Undrawable};
pub use colour::Rgb;
pub use map::{Look, Map};
pub(crate) use montage::Montage;
