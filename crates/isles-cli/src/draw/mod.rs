//! Drawing an answer: on a [`Canvas`] for `--picture`, and as a [`Sketch`] for `--show`.

mod sketch;
mod tiles;

pub use isles::draw::{Canvas, Map, Rgb, TextSize};
pub use sketch::{Glyph, Sketch};
pub use tiles::Tiles;
