//! Board links, as in `https://example.org/board?b=1&m=0g0...`.
//!
//! `b` is a level from 1 to 3, or the width and the height with the same number of digits each.
//! `m` holds one bit per cell in row-major order, five to a digit of base 32, high bit first.

use isles_io::text::rows::length;
use isles_io::text::{Diagnostic, Line, counted, decode_lossy, lines, quoted};

use crate::case::Case;
use crate::cell::{EMPTY, MINE};

const BITS_PER_DIGIT: usize = 5;
const KEYS: [&str; 2] = ["b=", "m="];

/// Whether `text` is meant as a board link, be it whole or not.
pub fn is_link(text: &str) -> bool {
    KEYS.iter().any(|key| values(text, key).next().is_some())
}

/// Hands the board of each line that is not blank to `visit`.
pub fn read<E: From<Diagnostic>>(
    bytes: &[u8],
    mut visit: impl FnMut(&Case<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let text = decode_lossy(bytes);
    let mut links = lines(&text).filter(|line| !line.is_blank()).peekable();
    if links.peek().is_none() {
        return Err(Diagnostic::new("expected a board link, but the file is empty").into());
    }
    links.try_for_each(|line| visit(&board(line)?))
}

fn values<'a>(link: &'a str, key: &str) -> impl Iterator<Item = &'a str> {
    // Mail and chat put links in quotes or brackets, and HTML writes `&amp;`.
    let parts = link.split(|c: char| "?&;#\"'<>()".contains(c) || c.is_whitespace());
    parts.filter_map(move |part| part.strip_prefix(key))
}

/// The one value that `key` has on the line.
fn parameter<'a>(line: Line<'a>, key: &str) -> Result<&'a str, Diagnostic> {
    let mut values = values(line.text, key);
    match (values.next(), values.next()) {
        (Some(only), None) => Ok(only),
        (_, Some(second)) => Err(line.error_at(
            second,
            format!("expected one board link on a line, found a second `{key}`"),
        )),
        (None, None) => {
            Err(line
                .error_at(line.text.trim_start(), "expected a board link with both `b=` and `m=`"))
        }
    }
}

fn board(line: Line<'_>) -> Result<Case<'static>, Diagnostic> {
    let [size, mines] = KEYS.map(|key| parameter(line, key));
    let (size, mines) = (size?, mines?);
    let [rows, cols] = shape(line, size)?;
    let mut cells = bits(line, mines)?;
    let area = rows.saturating_mul(cols);
    let wanted = area.div_ceil(BITS_PER_DIGIT);
    if mines.len() != wanted {
        let fault = if mines.len() < wanted { "is cut off" } else { "is too long" };
        let needed = counted(wanted, "character");
        let message = format!(
            "the link {fault}: a board {cols} wide and {rows} high needs {needed} after `m=`, found {}",
            mines.len()
        );
        return Err(line.error_at(&mines[mines.len().min(wanted)..], message));
    }
    if cells.drain(area..).any(|cell| cell == MINE) {
        return Err(
            line.error_at(&mines[wanted - 1..], "the last character puts a mine outside the board")
        );
    }
    Ok(Case::new(cells, [rows, cols]))
}

fn shape(line: Line<'_>, size: &str) -> Result<[usize; 2], Diagnostic> {
    match (size, size.split_at_checked(size.len() / 2)) {
        ("1", _) => Ok([9, 9]),
        ("2", _) => Ok([16, 16]),
        ("3", _) => Ok([16, 30]),
        (_, Some((width, height))) if width.len() == height.len() => {
            Ok([length(line, height, "the height")?, length(line, width, "the width")?])
        }
        _ => {
            let expected = "1, 2, 3, or a width and a height with as many digits each";
            Err(line.error_at(size, format!("expected {expected}, found {}", quoted(size))))
        }
    }
}

/// One cell for every bit of `digits`, the padding included.
fn bits(line: Line<'_>, digits: &str) -> Result<Vec<u8>, Diagnostic> {
    let mut cells = Vec::new();
    cells.try_reserve_exact(digits.len() * BITS_PER_DIGIT).map_err(std::io::Error::from)?;
    for (offset, character) in digits.char_indices() {
        let Some(digit) = character.to_digit(1 << BITS_PER_DIGIT) else {
            let message = format!("expected `0` to `9` or `a` to `v`, found {}", quoted(character));
            return Err(line.error_at(&digits[offset..], message));
        };
        cells.extend(
            (0..BITS_PER_DIGIT).rev().map(|bit| if digit >> bit & 1 == 1 { MINE } else { EMPTY }),
        );
    }
    Ok(cells)
}
