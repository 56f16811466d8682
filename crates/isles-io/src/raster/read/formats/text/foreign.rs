//! Text that is no grid, though its letters would make one.

use super::captions::{Passage, has_word, is_bare};
use super::fields::{Row, Splitter};
use super::numbers::number;
use super::rectangle::{is_ragged, no_rows};
use crate::raster::{Error, Result};
use crate::text::Line;

const NO_TABLE: &str = "the format is unknown: a table has a number or one character for each \
                        pixel, with spaces, commas, semicolons or tabs between them";

/// Refuses XML, JSON, lines of `key = value`, and what is left of a format that lost its start.
pub fn expect_no_markup(text: Passage<'_>) -> Result<()> {
    let lines = text.sample();
    let is_key = |text: &str| {
        let word = text.split([' ', '\t', ',', ';']).next().unwrap_or_default();
        matches!(text, "P1" | "P2" | "P3") || word.eq_ignore_ascii_case("nodata_value")
    };
    if let Some(line) = lines.iter().find(|line| is_key(line.text.trim())) {
        let fault = "this belongs to a Netpbm or ESRI header, but the file does not begin as one";
        return Err(line.error(0, fault).into());
    }
    let all = text.text.trim();
    let is_bracketed = all.starts_with(['[', '{', '<'])
        && all.ends_with([']', '}', '>'])
        && all.contains(char::is_numeric);
    let is_entry = |text: &str| text.contains(['=', ':', '<', '[']) && has_word(text);
    let entries = lines.iter().filter(|line| is_entry(line.text)).count();
    let is_keyed = 2 * entries > lines.len() && lines.last().is_some_and(|l| is_entry(l.text));
    let is_rectangle = lines.len() > 1 && !is_ragged(&lines);
    if (is_bracketed && all.starts_with("[[")) || ((is_bracketed || is_keyed) && !is_rectangle) {
        return Err(Error::UnknownFormat);
    }
    Ok(())
}

/// Refuses a text that is no table of pixels, but most of whose rows are strings or separated words.
pub fn expect_no_words(text: Passage<'_>, is_csv: bool) -> Result<()> {
    let lines = text.sample();
    if is_csv && lines.iter().all(is_bare) {
        return Err(no_rows());
    }
    let is_string = |line: &Line<'_>| {
        let bare = line.text.trim_matches(['[', ']', ',', ' ']);
        ['"', '\''].into_iter().any(|quote| {
            bare.starts_with(quote) && bare.ends_with(quote) && bare.contains(|c| c != quote)
        })
    };
    if 2 * lines.iter().filter(|line| is_string(line)).count() > lines.len() {
        return Err(lines[0].error(0, NO_TABLE).into());
    }
    for separator in *b";\t,|: " {
        if !lines.iter().any(|line| line.text.contains(char::from(separator))) {
            continue;
        }
        let is_word = |field: &&str| {
            let bare = field.trim_matches(['[', ']', '(', ')', '{', '}']);
            let letters = bare.chars().filter(|c| c.is_alphanumeric());
            match separator {
                // A wall of `XXX` is no word, and spaces may stand between all characters.
                b' ' if letters.clone().min() == letters.clone().max() => {
                    field.len() > 1 && number(bare).is_some()
                }
                b',' if is_csv => true,
                _ => 2 * letters.count() >= bare.chars().count(),
            }
        };
        let is_wordy = |row: &&Row<'_>| {
            let filled = row.filled().count();
            let words = row.filled().filter(is_word).count();
            filled > 1 && 2 * words + usize::from(has_word(row.line.text)) > filled
        };
        let splitter = Splitter::new(separator);
        let rows = Vec::from_iter(lines.iter().map(|&line| splitter.split(line)));
        let wordy = Vec::from_iter(rows.iter().filter(is_wordy));
        // In a rectangle, a comma that comes and goes is a pixel.
        let is_table = is_csv || is_ragged(&lines) || rows.iter().all(|r| r.len() == rows[0].len());
        if is_table && 2 * wordy.len() > rows.len() {
            return Err(wordy[0].line.error(0, NO_TABLE).into());
        }
    }
    Ok(())
}
