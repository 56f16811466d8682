//! Text as people save it, and messages that point into it.
//!
//! Every text format is read in the same three steps: [`decode`] the bytes, walk the [`lines`],
//! and report a fault as a [`Diagnostic`].

mod diagnostic;
mod encoding;
mod lines;
#[cfg(any(feature = "levels", feature = "raster"))]
mod xml;

pub use diagnostic::{Diagnostic, counted, harmless, is_harmful, quoted};
pub use encoding::{Encoding, decode};
pub use lines::{Line, Lines, lines};

pub(crate) use encoding::{decode_lossy, expect_text};
pub(crate) use lines::{line_end, lines_from};
#[cfg(any(feature = "levels", feature = "raster"))]
pub(crate) use xml::expect_plain_xml;
