//! MBF and ABF, which are also shared as hex.
//!
//! The width and the height take a byte each, and the number of mines two, big-endian. Each mine
//! follows as a 0-based (x, y) pair of bytes.

use isles_io::text::sample;
use isles_io::text::{Diagnostic, counted, decode, lines, quoted};

use super::fields::cut_header;
use super::mine_list::pair_list;
use crate::case::Case;
use crate::window::Window;

/// Reads a board, binary or in hex.
pub fn read(window: Window<'_>) -> Result<Case<'static>, Diagnostic> {
    if is_hex(&sample(window.head())) {
        read_binary(&from_hex(&decode(&window.rest()?)?)?)
    } else {
        read_binary(window.head())
    }
}

/// Whether the file is as long as its header says.
pub fn has_its_length(bytes: &[u8]) -> bool {
    header(bytes).is_some_and(|(shape, count, rest)| !shape.contains(&0) && rest.len() == 2 * count)
}

/// Whether `text` starts as a hex dump does: with its first bytes apart or in a row. Two alone
/// could be a contest's header, but three are a dump that was cut off.
pub fn is_hex(text: &str) -> bool {
    let is_digits = |word: &str| word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_spaced = words(text).nth(2).is_some()
        && words(text).take(4).all(|word| word.len() == 2 && is_digits(word));
    let is_packed =
        words(text).next().is_some_and(|word| word.len() >= 8) && words(text).all(is_digits);
    is_spaced || is_packed
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| character.is_whitespace() || character == ',');
    words
        .filter(|word| !word.is_empty())
        .map(|word| word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word))
}

fn from_hex(text: &str) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    for line in lines(text) {
        for word in words(line.text) {
            let mut digits = word.char_indices().map(|(offset, character)| {
                let message = || format!("expected a hex digit, found {}", quoted(character));
                character.to_digit(16).ok_or_else(|| line.error_at(&word[offset..], message()))
            });
            while let Some(high) = digits.next().transpose()? {
                let half = || {
                    line.error_at(
                        &word[word.len()..],
                        "a byte is cut off: expected a second hex digit",
                    )
                };
                bytes.push((high << 4 | digits.next().ok_or_else(half)??) as u8);
            }
        }
    }
    Ok(bytes)
}

/// The rows and columns, the number of mines, and the bytes that follow.
fn header(bytes: &[u8]) -> Option<([usize; 2], usize, &[u8])> {
    let (&[width, height, high, low], rest) = bytes.split_first_chunk()?;
    Some(([height.into(), width.into()], u16::from_be_bytes([high, low]).into(), rest))
}

pub fn read_binary(bytes: &[u8]) -> Result<Case<'static>, Diagnostic> {
    let (_, count, rest) = header(bytes).ok_or_else(cut_header)?;
    if rest.len() > 2 * count {
        let announced = counted(count, "mine");
        return Err(Diagnostic::new(format!(
            "the file announces {announced}, but goes on after the last"
        )));
    }
    pair_list(bytes, 0).map(|(case, _)| case)
}
