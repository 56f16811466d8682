//! Drawing an answer: on a [`Canvas`] for `--picture`, and as a [`Sketch`] for `--show`.

mod canvas;
mod colour;
mod map;
mod sketch;
mod tiles;

pub use canvas::{Canvas, TextSize};
pub use colour::Rgb;
pub use map::Map;
pub use sketch::{Glyph, Sketch};
pub use tiles::Tiles;
