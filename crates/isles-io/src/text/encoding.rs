//! From the bytes of a file to text.
//!
//! A byte-order mark decides the encoding. Without one, zero bytes mean UTF-16 or no text at all,
//! and bytes that are not UTF-8 mean Windows-1252. A file that is UTF-8 only in part is refused:
//! either reading would change the number of characters in some row.

use std::borrow::Cow;

use super::{Diagnostic, lines};

/// How many leading bytes are examined to recognise UTF-16 without a byte-order mark.
const SAMPLE: usize = 4096;

/// Windows-1252 for the bytes 0x80 to 0x9F. Every other byte is its own code point.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}',
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// The way in which a file stores its characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// UTF-8, and so also ASCII.
    Utf8,
    /// Little-endian UTF-16, which Notepad and PowerShell write.
    Utf16Le,
    /// Big-endian UTF-16.
    Utf16Be,
    /// One byte per character, as older Windows programs write.
    Windows1252,
}

impl Encoding {
    /// The encoding in which [`decode`] reads `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        match Self::from_start(bytes) {
            (Self::Utf8, 0) if is_single_byte(bytes) => Self::Windows1252,
            (encoding, _) => encoding,
        }
    }

    /// What the start of a file tells: UTF-16 or else UTF-8, and the length of its byte-order mark.
    pub fn from_start(bytes: &[u8]) -> (Self, usize) {
        match bytes {
            [0xEF, 0xBB, 0xBF, ..] => (Self::Utf8, 3),
            [0xFF, 0xFE, ..] => (Self::Utf16Le, 2),
            [0xFE, 0xFF, ..] => (Self::Utf16Be, 2),
            _ => (unmarked(&bytes[..bytes.len().min(SAMPLE)]), 0),
        }
    }
}

/// Decodes a text file, without its byte-order mark. UTF-8 is borrowed, not copied.
///
/// Line ends stay as they are; [`lines`] understands them all.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    let (encoding, mark) = Encoding::from_start(bytes);
    let body = &bytes[mark..];
    let text = match encoding {
        Encoding::Utf16Le => Cow::Owned(from_utf16(body, u16::from_le_bytes)?),
        Encoding::Utf16Be => Cow::Owned(from_utf16(body, u16::from_be_bytes)?),
        _ => match str::from_utf8(expect_text(body)?) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) if is_single_byte(bytes) => body.iter().copied().map(windows_1252).collect(),
            Err(error) => {
                let valid = String::from_utf8_lossy(&body[..error.valid_up_to()]);
                return Err(after(&valid, "the text is not valid UTF-8 from here on"));
            }
        },
    };
    Ok(text)
}

/// Decodes a piece of 8-bit text in which a character that cannot be read does no harm, because
/// the parser ignores it or reports it as a stray.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) if is_single_byte(bytes) => bytes.iter().copied().map(windows_1252).collect(),
        Err(_) => String::from_utf8_lossy(bytes),
    }
}

/// The start of a file as text, however badly it decodes. It is enough to recognise a format.
pub fn sample(head: &[u8]) -> String {
    let start = &head[..head.len().min(SAMPLE)];
    decode(start).unwrap_or_else(|_| decode_lossy(start)).into_owned()
}

/// Refuses bytes that cannot be 8-bit text.
pub fn expect_text(bytes: &[u8]) -> Result<&[u8], Diagnostic> {
    memchr::memchr(0, bytes).map_or(Ok(bytes), |_| Err(not_text()))
}

fn not_text() -> Diagnostic {
    Diagnostic::new("this is not text in UTF-8, UTF-16 or Windows-1252: it holds zero bytes")
}

/// Picks the byte order in which a sample with zero bytes reads as text, if there is one.
fn unmarked(sample: &[u8]) -> Encoding {
    if !sample.contains(&0) {
        return Encoding::Utf8;
    }
    // Line ends weigh most, since a row of `─` (U+2500) is a row of `%` in the other order.
    let evidence = |unit: fn([u8; 2]) -> u16| {
        let (mut line_ends, mut ascii) = (0, 0);
        for &pair in sample.as_chunks().0 {
            match unit(pair) {
                0x0A | 0x0D => line_ends += 1,
                0x09 | 0x20..0x7F => ascii += 1,
                0..0x20 => return (0, 0),
                _ => {}
            }
        }
        (line_ends, ascii)
    };
    let (little, big) = (evidence(u16::from_le_bytes), evidence(u16::from_be_bytes));
    match little.cmp(&big) {
        std::cmp::Ordering::Greater => Encoding::Utf16Le,
        std::cmp::Ordering::Less => Encoding::Utf16Be,
        std::cmp::Ordering::Equal => Encoding::Utf8,
    }
}

/// Whether there are bytes above ASCII and none of them forms a UTF-8 character.
fn is_single_byte(bytes: &[u8]) -> bool {
    !bytes.is_ascii() && bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii())
}

fn windows_1252(byte: u8) -> char {
    match byte {
        0x80..0xA0 => WINDOWS_1252[usize::from(byte - 0x80)],
        _ => char::from(byte),
    }
}

fn from_utf16(bytes: &[u8], unit: impl Fn([u8; 2]) -> u16) -> Result<String, Diagnostic> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::new();
    text.try_reserve(pairs.len()).map_err(std::io::Error::from)?;
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match decoded {
            Ok('\0') => return Err(not_text()),
            Ok(character) => text.push(character),
            Err(_) => return Err(after(&text, "the text is not valid UTF-16 from here on")),
        }
    }
    match odd_byte {
        [] => Ok(text),
        _ => Err(after(&text, "the file ends in the middle of a UTF-16 character")),
    }
}

/// A fault at the character that follows `valid`, the text decoded so far.
fn after(valid: &str, message: &str) -> Diagnostic {
    let marked = format!("{valid}{}", char::REPLACEMENT_CHARACTER);
    match lines(&marked).last() {
        Some(line) => line.error(line.text.chars().count() - 1, message),
        None => Diagnostic::new(message),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn utf8_is_borrowed_with_or_without_a_mark() {
        for saved in ["é.\n", "\u{feff}é.\n"] {
            assert!(matches!(decode(saved.as_bytes()), Ok(Cow::Borrowed("é.\n"))));
        }
    }

    #[test]
    fn utf16_is_read_in_either_order_with_or_without_a_mark() {
        for text in ["2 1\r\n.*\r\n", "────\n─🐉─\n", "*"] {
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                for mark in ["", "\u{feff}"] {
                    let saved = utf16(&format!("{mark}{text}"), order);
                    assert_eq!(decode(&saved).unwrap(), text);
                }
            }
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_are_windows_1252() {
        assert_eq!(decode(b"\x80 caf\xe9").unwrap(), "€ café");
        assert_eq!(Encoding::of(b"caf\xe9"), Encoding::Windows1252);
    }

    #[test]
    fn damage_is_located() {
        let mixed = decode(b"\xc3\xa9\n..\xe9").unwrap_err();
        assert_eq!(mixed.position(), Some((2, 3)));
        let cut = decode(b"\xff\xfe.\0\n\0.").unwrap_err();
        assert_eq!(cut.position(), Some((2, 1)));
    }

    #[test]
    fn binary_and_utf32_are_refused() {
        for bytes in [&b"\x7fELF\x02\x01\0\0"[..], b"\xff\xfe\0\0.\0\0\0"] {
            assert!(decode(bytes).unwrap_err().message().contains("not text"));
        }
    }
}
