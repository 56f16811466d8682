//! What a raw picture shows of its objects: their polarity and width, and the level of their ground.
//!
//! All is judged on an [`Excerpt`], and by ratios, so that the picture's brightness does not matter.

mod artefacts;
mod edges;
mod excerpt;
mod ground;
mod numbers;
mod slopes;
mod spots;

pub(crate) use edges::Objects;
pub(crate) use excerpt::Excerpt;
pub(crate) use ground::Cut;
