//! From the bytes of a file to text: UTF-8, unless a byte-order mark says UTF-16.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::{Diagnostic, Line, lines};

/// How much of a file's start is enough to recognise a text format.
const FORMAT_SAMPLE: usize = 4096;

/// Decodes a text file, without its byte-order mark. UTF-8 is borrowed, not copied.
///
/// Bytes that are not text become U+FFFD, which does no harm in a title or a comment. Where every
/// character counts, [`expect_decoded`] refuses them.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// Decodes a file in which every character counts. Line ends stay as they are.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    let text = decode_lossy(bytes);
    expect_text(text.as_bytes())?;
    if text.contains(char::REPLACEMENT_CHARACTER) {
        lines(&text).try_for_each(expect_decoded)?;
    }
    Ok(text)
}

/// The start of a file as text.
pub fn sample(head: &[u8]) -> String {
    decode_lossy(&head[..head.len().min(FORMAT_SAMPLE)]).into_owned()
}

/// Whether a file that begins with `start` must be decoded before its lines can be found.
pub fn is_utf16(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// Refuses a line of which some bytes were not text.
pub fn expect_decoded(line: Line<'_>) -> Result<(), Diagnostic> {
    match line.text.matches(char::REPLACEMENT_CHARACTER).next() {
        Some(part) => Err(line.error_at(part, "this is not UTF-8: save the file as UTF-8")),
        None => Ok(()),
    }
}

/// Refuses bytes that cannot be 8-bit text.
pub fn expect_text(bytes: &[u8]) -> Result<&[u8], Diagnostic> {
    let fault =
        "this is not text in UTF-8, or in UTF-16 with a byte-order mark: it holds zero bytes";
    memchr::memchr(0, bytes).map_or(Ok(bytes), |_| Err(Diagnostic::new(fault)))
}

/// The characters of `text`, without the marks that only choose how an emoji is drawn: the
/// variation selectors, and the frame of a keycap.
pub fn unstyled(text: &str) -> Cow<'_, str> {
    const STYLES: [char; 3] = ['\u{fe0e}', '\u{fe0f}', '\u{20e3}'];
    if text.is_ascii() || !text.contains(STYLES) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.replace(STYLES, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf8_is_borrowed_with_or_without_a_mark() {
        for saved in ["é.\n", "\u{feff}é.\n"] {
            assert!(matches!(decode(saved.as_bytes()), Ok(Cow::Borrowed("é.\n"))));
        }
    }

    #[test]
    fn utf16_needs_its_mark() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let saved: Vec<u8> = "\u{feff}─🐉\r\n".encode_utf16().flat_map(order).collect();
            assert_eq!(decode(&saved).unwrap(), "─🐉\r\n");
            assert!(decode(&saved[2..]).unwrap_err().message().contains("byte-order mark"));
        }
    }

    #[test]
    fn damage_is_located() {
        assert_eq!(decode(b"\xc3\xa9\n..\xe9").unwrap_err().position(), Some((2, 3)));
        assert_eq!(decode(b"\xff\xfe.\0\n\0.").unwrap_err().position(), Some((2, 1)));
    }
}
