//! The fast path: a case that is written exactly as the contest does is checked and used in place.
//!
//! The header says where each line end must be. If they are all there, and every other byte is a
//! cell, the block is a grid whose stride is the length of a line. Nothing is copied or allocated.
//! This path never reports a fault: it declines, and the tolerant path reads the same bytes.

use std::borrow::Cow;

use isles_io::text::Diagnostic;

use super::dialect::Header;
use super::file::{File, Span};
use crate::case::{Case, Excerpt};

/// Room for a header and the blank lines before it.
const LOOKAHEAD: usize = 64;

/// The most that is brought into view on a header's word, before any of it has been checked.
const MAX_BLOCK: usize = 1 << 28;

/// The next case and the lines that it takes up, if it is clean.
#[inline]
pub(super) fn next<'w>(file: &'w mut File<'_>) -> Result<Option<(Case<'w>, Span)>, Diagnostic> {
    let announced = Block::announced(file.window.fill(LOOKAHEAD)?, file.dialect.header);
    let (Some(block), Some(cells)) = (announced, file.dialect.verbatim) else {
        return Ok(None);
    };
    let [rows, cols] = block.shape;
    let span =
        Span { bytes: block.header.bytes + rows * block.stride, lines: block.header.lines + rows };
    file.window.fill(span.bytes + LOOKAHEAD)?;
    let Some((text, after)) = file.window.head().split_at_checked(span.bytes) else {
        return Ok(None);
    };
    let bytes = &text[block.header.bytes..];
    // An extra row would make this case the bad one, and then it must not be answered.
    let is_complete = match after.trim_ascii_start().first() {
        Some(next) => next.is_ascii_digit(),
        None => file.window.is_exhausted(),
    };
    if !(is_complete && block.has_line_ends(bytes) && count(bytes, cells) == rows * cols) {
        return Ok(None);
    }
    let case = Case {
        cells: Cow::Borrowed(bytes),
        shape: block.shape,
        stride: block.stride,
        start: None,
        is_numbered: false,
        scene: None,
        excerpt: Excerpt::Lines { bytes, first_line: file.line + block.header.lines },
    };
    Ok(Some((case, span)))
}

/// The layout that a header promises, if its rows end as it does itself.
struct Block {
    /// The header with the empty lines before it.
    header: Span,
    shape: [usize; 2],
    stride: usize,
}

impl Block {
    #[inline]
    fn announced(view: &[u8], header: Header) -> Option<Self> {
        let (mut rest, mut lines) = (view, 1);
        while let Some((_, next)) = line_end(rest) {
            (rest, lines) = (next, lines + 1);
        }
        let (first, rest) = positive(rest)?;
        let (last, rest) = match header {
            Header::Size => (first, rest),
            Header::RowsCols | Header::WidthHeight => positive(rest.strip_prefix(b" ")?)?,
        };
        let (end_length, rest) = line_end(rest)?;
        let shape = header.shape(first, last);
        let stride = shape[1] + end_length;
        let header = Span { bytes: view.len() - rest.len(), lines };
        (shape[0].checked_mul(stride)? <= MAX_BLOCK).then_some(Self { header, shape, stride })
    }

    #[inline]
    fn has_line_ends(&self, bytes: &[u8]) -> bool {
        let [rows, cols] = self.shape;
        let column_is =
            |col: usize, end: u8| (0..rows).all(|row| bytes[row * self.stride + col] == end);
        column_is(self.stride - 1, b'\n') && (self.stride == cols + 1 || column_is(cols, b'\r'))
    }
}

/// The length of a leading LF or CRLF, and the bytes after it.
#[inline]
fn line_end(bytes: &[u8]) -> Option<(usize, &[u8])> {
    match bytes {
        [b'\n', rest @ ..] => Some((1, rest)),
        [b'\r', b'\n', rest @ ..] => Some((2, rest)),
        _ => None,
    }
}

/// A leading number other than 0, and the bytes after it. Nine digits cannot overflow.
#[inline]
fn positive(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let digits = bytes.iter().take(9).take_while(|byte| byte.is_ascii_digit());
    let (value, length) = digits.fold((0, 0), |(value, length), digit| {
        (value * 10 + usize::from(digit - b'0'), length + 1)
    });
    (value > 0).then(|| (value, &bytes[length..]))
}

/// How many of `bytes` are one of `cells`.
///
/// Summing groups whose count fits in a byte lets the compiler keep one cell to a vector lane.
#[inline]
fn count(bytes: &[u8], cells: [u8; 3]) -> usize {
    const GROUP: usize = 7 * 32;
    let is_cell =
        |&byte: &u8| u8::from((byte == cells[0]) | (byte == cells[1]) | (byte == cells[2]));
    let groups = bytes.chunks(GROUP);
    groups.map(|group| usize::from(group.iter().map(is_cell).sum::<u8>())).sum()
}
