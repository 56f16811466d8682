//! The contest formats: cases one after another, each a header and its rows.
//!
//! ```text
//! mines     Kick Start    dice            reach
//! 2 3       1  (cases)    3 2  (width     3 2  (width
//! ..*       2  (size)     .*X   first)    .#@   first)
//! *..       .*            .**             ...
//!           ..            0 0             0 0
//! ```
//!
//! A case that is exactly in this form is used where it lies ([`clean`]). Any other goes through
//! [`tolerant`], which accepts the rest of what people save and is the only source of messages.

mod clean;
mod dialect;
mod tolerant;

use dialect::{Dialect, Header};

use super::rows::number;
use super::{Case, Game, Window};
use crate::text::{Diagnostic, Line, counted, decode_lossy, quoted};

/// Whether `line` holds whole numbers and nothing else, as every header does.
pub(super) fn is_numbers(line: &str) -> bool {
    let line = line.trim();
    !line.is_empty()
        && line.chars().all(|character| character.is_ascii_digit() || character.is_whitespace())
}

fn is_terminator(line: &str) -> bool {
    line.split_whitespace().eq(["0", "0"])
}

/// Hands each case to `visit`, and returns any warnings.
pub(super) fn read<E: From<Diagnostic>>(
    window: Window<'_>,
    game: &Game,
    mut visit: impl FnMut(&Case<'_>) -> Result<(), E>,
) -> Result<Vec<Diagnostic>, E> {
    let mut file = File { window, line: 1, dialect: Dialect::of(game) };
    let announced = file.opening(game)?;
    let start = match game {
        Game::Reach(rules) => Some(rules.start),
        Game::Mines | Game::Dice => None,
    };
    let mut hand_over = |case: &mut Case<'_>| {
        case.is_numbered = announced.is_some();
        if let Some(start) = start {
            case.place(start)?;
        }
        visit(case)
    };
    let mut count = 0;
    while announced != Some(count) {
        let passed = if let Some((mut case, passed)) = clean::next(&mut file)? {
            hand_over(&mut case)?;
            passed
        } else if let Some((mut case, passed)) = tolerant::next(&mut file, count == 0)? {
            hand_over(&mut case)?;
            passed
        } else {
            break;
        };
        file.advance(passed);
        count += 1;
    }
    Ok(file.ending(count, announced)?)
}

/// A contest file, consumed up to the start of a line.
struct File<'a> {
    window: Window<'a>,
    /// The number of the first line in view.
    line: usize,
    dialect: Dialect,
}

/// Whole lines at the start of the view.
#[derive(Clone, Copy, Default)]
struct Span {
    bytes: usize,
    lines: usize,
}

impl File<'_> {
    fn advance(&mut self, span: Span) {
        self.window.consume(span.bytes);
        self.line += span.lines;
    }

    /// Consumes blank lines. Returns the line after them, which stays in view.
    fn peek(&mut self) -> Result<Option<(String, Span)>, Diagnostic> {
        while let Some((line, bytes)) = self.window.line_at(0)? {
            let (text, span) = (decode_lossy(line), Span { bytes, lines: 1 });
            if !text.trim_start().is_empty() {
                return Ok(Some((text.into_owned(), span)));
            }
            self.advance(span);
        }
        Ok(None)
    }

    /// The first line in view, given its text.
    fn current<'t>(&self, text: &'t str) -> Line<'t> {
        Line { number: self.line, text }
    }

    /// Reads the number of cases, if the file starts with one as Kick Start's files do.
    fn opening(&mut self, game: &Game) -> Result<Option<usize>, Diagnostic> {
        let Some((text, span)) = self.peek()? else {
            return Err(Diagnostic::new("expected a grid, but the file is empty"));
        };
        if *game != Game::Mines || !is_numbers(&text) || text.split_whitespace().count() > 1 {
            return Ok(None);
        }
        let count = number(self.current(&text), text.trim(), "the number of cases")?;
        self.dialect.header = Header::Size;
        self.advance(span);
        Ok(Some(count))
    }

    /// Accounts for whatever follows the last of `count` cases.
    fn ending(
        &mut self,
        count: usize,
        announced: Option<usize>,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let next = self.peek()?;
        let promise =
            format!("the first line announces {}", counted(announced.unwrap_or(0), "case"));
        if announced.is_some_and(|announced| count < announced) {
            let text = next.map(|(text, _)| text).unwrap_or_default();
            return Err(self
                .current(&text)
                .error(0, format!("the file is cut off: {promise}, but it holds {count}")));
        }
        let Some((text, span)) = next else {
            return Ok(Vec::new());
        };
        if !is_terminator(&text) {
            let message = format!("{promise}, but more follows: {}", quoted(text.trim()));
            return Err(self.current(&text).error_at(text.trim_start(), message));
        }
        self.advance(span);
        let unread = self.peek()?.map(|(text, _)| {
            self.current(&text).error_at(text.trim_start(), "the text after `0 0` was left unread")
        });
        Ok(unread.into_iter().collect())
    }
}
