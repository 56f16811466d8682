//! A place in a contest file, and the lines before its first case and after its last.

use isles_io::text::rows::{is_numbers, number};
use isles_io::text::{Diagnostic, Line, counted, decode_lossy, quoted};

use super::dialect::{Dialect, Header};
use crate::game::Game;
use crate::window::Window;

pub(super) fn is_terminator(line: &str) -> bool {
    line.split_whitespace().eq(["0", "0"])
}

/// A contest file, consumed up to the start of a line.
pub(super) struct File<'a> {
    pub window: Window<'a>,
    /// The number of the first line in view.
    pub line: usize,
    pub dialect: Dialect,
}

/// Whole lines at the start of the view.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub bytes: usize,
    pub lines: usize,
}

impl File<'_> {
    pub fn advance(&mut self, span: Span) {
        self.window.consume(span.bytes);
        self.line += span.lines;
    }

    /// Consumes blank lines. Returns the line after them, which stays in view.
    pub fn peek(&mut self) -> Result<Option<(String, Span)>, Diagnostic> {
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
    pub fn current<'t>(&self, text: &'t str) -> Line<'t> {
        Line { number: self.line, text }
    }

    /// Reads the number of cases, if the file starts with one as Kick Start's files do.
    pub fn opening(&mut self, game: &Game) -> Result<Option<usize>, Diagnostic> {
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
    pub fn ending(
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
