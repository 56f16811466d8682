//! Lines above and below a level that are no rows of it: a title, a size, a legend.
//!
//! The *core* runs from the first line to the last that has a wall or the start, and does not read
//! as text. The lines round it are then judged from the inside out.

use std::collections::HashSet;

use isles_io::text::rows::{has_word, is_fence, is_numbers};
use isles_io::text::{Diagnostic, Line, quoted};

use super::Signs;
use super::layout::{SEPARATORS, counts_up};
use crate::format::is_header;

/// The lines from the first row to the last, with the blank lines beside them, and a warning for
/// each caption.
pub(super) fn trim<'l, 'a>(
    lines: &'l [Line<'a>],
    signs: &Signs<'_>,
) -> Result<(&'l [Line<'a>], Vec<Diagnostic>), Diagnostic> {
    let has_sign = |line: &Line<'_>| line.text.contains(|c| signs.is_wall(c) || signs.is_start(c));
    let usual = lines.iter().filter(|line| !line.is_blank()).map(width);
    let usual = usual.clone().nth(usual.count() / 2);
    // Where the cells are letters, rows read as words.
    let is_lettered = |line: &Line<'_>| {
        let (text, is_wall) = (line.text.trim(), |c| signs.is_wall(c));
        let is_framed = text.starts_with(is_wall) && text.ends_with(is_wall);
        Some(width(line)) == usual
            && !text.contains(' ')
            && (is_framed || text.contains(|c: char| is_wall(c) && c.is_alphabetic()))
    };
    let is_row = |line: &Line<'_>| {
        !line.is_blank() && has_sign(line) && (!is_text(line.text) || is_lettered(line))
    };
    let (Some(first), Some(last)) = (lines.iter().position(is_row), lines.iter().rposition(is_row))
    else {
        return Ok((lines, Vec::new()));
    };
    let rows = lines[first..=last].iter().filter(|line| !line.is_blank());
    for line in rows.clone().filter(|line| !has_sign(line) && is_text(line.text)) {
        if width(line) != width(&lines[first]) || is_header(line.text) {
            return Err(
                signs.doubt(*line, "a file holds one level, but this line reads as a title")
            );
        }
    }
    let core = Core {
        signs,
        lines: &lines[first..=last],
        is_even: rows.clone().all(|line| width(line) == width(&lines[first])),
        has_gaps: rows.count() <= last - first,
    };
    let mut warnings = Vec::new();
    let above = core.extend(lines[first], lines[..first].iter().rev(), &mut warnings)?;
    warnings.reverse();
    let below = core.extend(lines[last], lines[last + 1..].iter(), &mut warnings)?;
    Ok((&lines[first - above..=last + below], warnings))
}

struct Core<'a> {
    signs: &'a Signs<'a>,
    lines: &'a [Line<'a>],
    /// Whether its rows have one width, and whether there are blank lines among them.
    is_even: bool,
    has_gaps: bool,
}

impl<'a> Core<'a> {
    /// How many of the lines that lead `outwards` from the row `edge` come before a caption.
    fn extend(
        &self,
        mut edge: Line<'a>,
        outwards: impl Iterator<Item = &'a Line<'a>> + Clone,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<usize, Diagnostic> {
        let (signs, count) = (self.signs, outwards.clone().count());
        let mut visible = outwards.enumerate().filter(|(_, line)| !line.is_blank()).peekable();
        if visible.peek().is_none() {
            return Ok(count);
        }
        let alphabet: HashSet<char> =
            self.lines.iter().flat_map(|line| line.text.chars()).collect();
        let knows = |c: char| alphabet.contains(&c) || signs.has(c);
        let mut first_caption = None;
        for (nth, &line) in visible {
            let text = line.text.trim();
            let is_known = text.chars().all(|c| knows(c) || c == ' ');
            let is_apart = first_caption.is_some()
                || (!self.has_gaps && line.number.abs_diff(edge.number) > 1);
            let (fits, has_mark) =
                (width(&line) == width(&edge), text.contains(|c| signs.is_mark(c)));
            let is_one_symbol = text
                .chars()
                .skip(1)
                .any(|c| !c.is_alphanumeric() && text.chars().all(|other| other == c));
            let is_drawn = !(is_text(text) || is_rule(text) || counts_up(text.chars(), signs))
                && (is_one_symbol || text.contains(|c| knows(c) && !is_layout(c)))
                && (fits || !(self.is_even || text.contains(char::is_alphanumeric)));
            if first_caption.is_none()
                && ((is_known && !is_header(text)) || (is_drawn && !is_apart))
            {
                edge = line;
                continue;
            }
            let starts_as_row = text.split_once(' ').is_some_and(|(start, _)| {
                start.len() > 2
                    && start.chars().all(knows)
                    && !start.chars().all(char::is_alphabetic)
            });
            let is_title = is_text(text)
                && (is_apart || !starts_as_row)
                && (is_apart || (!fits && (self.is_even || !has_mark || text.contains(' '))));
            // Beyond a closed wall, a line without a mark changes no answer.
            let is_closed = edge.text.chars().all(|c| signs.is_wall(c) || is_layout(c));
            if !(is_title || (!has_mark && (is_apart || is_closed))) {
                return Err(signs.doubt(line, "this line may be a row of the level, or a title"));
            }
            first_caption.get_or_insert(nth);
            let (number, text) = (line.number, quoted(text));
            warnings.push(Diagnostic::new(format!(
                "line {number} is taken for no row, and skipped: {text}"
            )));
        }
        Ok(first_caption.unwrap_or(count))
    }
}

fn width(line: &Line<'_>) -> usize {
    line.text.trim_end().chars().count()
}

fn is_layout(character: char) -> bool {
    character.is_whitespace() || character == '"' || SEPARATORS.contains(&character)
}

/// Whether a line reads as words, as a size or as a comment.
fn is_text(line: &str) -> bool {
    let line = line.trim();
    let visible = line.chars().filter(|&c| !is_layout(c));
    let is_letter = |&c: &char| c.is_alphanumeric() || c == char::REPLACEMENT_CHARACTER;
    let is_numbered = |start: &str| line.strip_prefix(start).is_some_and(is_numbers);
    is_header(line)
        || is_fence(line)
        || ["#", ";", "//"].into_iter().any(is_numbered)
        || (has_word(line) && 2 * visible.clone().filter(is_letter).count() > visible.count())
}

/// Whether a line underlines a title, or is only a number.
fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "-=_*".contains(c)) || is_numbers(line)
}
