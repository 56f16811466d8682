//! Text as people save it, and messages that point into it.
//!
//! Every text format is read in the same three steps: [`decode`] the bytes, walk the [`lines`],
//! and report a fault as a [`Diagnostic`].

mod diagnostic;
mod encoding;
mod lines;
pub mod moving_ai;
pub mod rows;
mod xml;

pub use diagnostic::{Diagnostic, counted, harmless, harmless_json, is_harmful, quoted};
pub use encoding::{decode, decode_lossy, expect_decoded, expect_text, is_utf16, sample, unstyled};
pub use lines::{Line, Lines, line_end, lines, lines_from};
pub use xml::expect_plain_xml;
