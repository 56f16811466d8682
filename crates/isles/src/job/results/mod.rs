//! What is made of a grid's regions: tables, other grids and pictures.

mod image;
mod outlines;
mod output;
mod painting;
#[cfg(feature = "draw")]
mod picture;
mod saving;
mod scores;
mod sheet;
mod statistics;
mod tables;
mod target;

pub use image::{Image, Reading};
pub use outlines::{Features, OutlineFile, OutlineFormat, Outlining};
pub use output::Output;
pub use painting::Product;
pub use sheet::{Constant, Entry, Sheet, Sheets};
pub use statistics::Statistics;
