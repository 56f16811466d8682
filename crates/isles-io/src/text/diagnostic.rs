//! A fault in a file: where it is, the line that holds it, and what was expected.
//!
//! ```text
//! board.txt:3:2: expected `*` or `.`, found `?`
//!  3 | .?.
//!    |  ^
//! ```

use std::borrow::Cow;
use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::Line;

/// How many characters of a long line are shown on each side of the fault.
const CONTEXT: usize = 40;

/// A fault in a file. Its text is safe to print, whatever the file held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    message: String,
    // Boxed, so that the results of the parsers' inner loops stay small.
    place: Option<Box<Place>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    /// The line up to the fault, and from the fault on: both clipped and harmless.
    before: String,
    after: String,
}

impl Diagnostic {
    /// A fault of the whole file. [`Line::error`] makes one that has a position.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: harmless(&message.into()).into_owned(), place: None }
    }

    pub(super) fn on_line(line: Line<'_>, index: usize, message: String) -> Self {
        let skipped = index.saturating_sub(CONTEXT);
        let mut characters =
            line.text.chars().skip(skipped).map(|c| if c == '\t' { ' ' } else { c });
        let before: String = characters.by_ref().take(index - skipped).collect();
        let after: String = characters.by_ref().take(CONTEXT).collect();
        let ellipsis = |clipped| if clipped { "…" } else { "" };
        let place = Place {
            line: line.number,
            column: index + 1,
            before: format!("{}{}", ellipsis(skipped > 0), harmless(&before)),
            after: format!("{}{}", harmless(&after), ellipsis(characters.next().is_some())),
        };
        Self { place: Some(Box::new(place)), ..Self::new(message) }
    }

    /// What is wrong, without the position.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The 1-based line and column, the column counted in characters.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|place| (place.line, place.column))
    }

    /// Shows the fault as `file:line:col: message`, followed by the offending line.
    pub fn in_file<'a>(&'a self, file: &'a str) -> impl fmt::Display + 'a {
        let gap = if self.place.is_some() { "" } else { " " };
        fmt::from_fn(move |f| write!(f, "{}:{gap}{self}", harmless(file)))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Place { line, column, before, after }) = self.place.as_deref() else {
            return f.write_str(&self.message);
        };
        let (gutter, indent) = (line.to_string().len(), before.width());
        writeln!(f, "{line}:{column}: {}", self.message)?;
        writeln!(f, "{}", format!(" {line} | {before}{after}").trim_end())?;
        write!(f, " {:gutter$} | {:indent$}^", "", "")
    }
}

impl std::error::Error for Diagnostic {}

impl From<std::io::Error> for Diagnostic {
    fn from(error: std::io::Error) -> Self {
        Self::new(error.to_string())
    }
}

/// `text` with everything that could steer a terminal or hide in it spelled out, as in `\u{1b}`.
pub fn harmless(text: &str) -> Cow<'_, str> {
    if !text.contains(is_harmful) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::new();
    for character in text.chars() {
        if is_harmful(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    Cow::Owned(safe)
}

/// A piece of a file for use in a message: clipped, harmless and in backticks.
pub fn quoted(text: impl fmt::Display) -> String {
    let text = text.to_string();
    match text.char_indices().nth(CONTEXT) {
        Some((end, _)) => format!("`{}…`", harmless(&text[..end])),
        None => format!("`{}`", harmless(&text)),
    }
}

/// A count with its noun, as in "1 row" and "2 rows".
pub fn counted(count: impl fmt::Display, noun: &str) -> String {
    match count.to_string() {
        one if one == "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// A line of JSON with its [harmful](is_harmful) characters escaped, since it may be read on a terminal.
pub fn harmless_json(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        // Such a character stands only in a string, and lies below U+10000.
        if is_harmful(character) {
            safe += &format!("\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Control characters, and the invisible ones that break lines or change the writing direction.
pub fn is_harmful(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_file_the_position_and_the_line() {
        let fault = Line { number: 12, text: "世.?." }.error(2, "expected `.`");
        let shown = "a.txt:12:3: expected `.`\n 12 | 世.?.\n    |    ^";
        assert_eq!(fault.in_file("a.txt").to_string(), shown);
        assert_eq!(Diagnostic::new("empty").in_file("a.txt").to_string(), "a.txt: empty");
    }

    #[test]
    fn a_long_line_is_clipped_around_the_fault() {
        let dots = |count| ".".repeat(count);
        let text = format!("{0}?{0}", dots(5000));
        let shown = Line { number: 1, text: &text }.error(5000, "stray").to_string();
        let excerpt = format!(" 1 | …{}?{}…", dots(40), dots(39));
        assert_eq!(shown, format!("1:5001: stray\n{excerpt}\n   | {:41}^", ""));
    }

    #[test]
    fn escape_sequences_are_spelled_out() {
        let fault = Line { number: 1, text: "\x1b[2J\u{202e}" }.error(0, "found \x1b");
        let shown = fault.in_file("\x07").to_string();
        assert_eq!(shown, "\\u{7}:1:1: found \\u{1b}\n 1 | \\u{1b}[2J\\u{202e}\n   | ^");
    }
}
