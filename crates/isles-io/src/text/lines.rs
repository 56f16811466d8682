//! Numbered lines, ended by LF, CRLF or a lone CR.

use super::Diagnostic;

/// One line of text, without its line end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// The first line of a file is number 1.
    pub number: usize,
    /// The characters on the line.
    pub text: &'a str,
}

impl Line<'_> {
    /// Whether the line holds nothing but white space.
    pub fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }

    /// A fault at the character with the 0-based `index`, which may be just past the last one.
    pub fn error(&self, index: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::on_line(*self, index, message.into())
    }

    /// A fault at the start of `part`, which is a slice of this line's text.
    pub fn error_at(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let before = self.text.get(..offset).unwrap_or_default();
        self.error(before.chars().count(), message)
    }
}

/// The lines of `text`. A final line end does not start another line.
pub fn lines(text: &str) -> Lines<'_> {
    lines_from(text, 1)
}

/// The lines of a part of a file that starts with line number `first`.
pub fn lines_from(text: &str, first: usize) -> Lines<'_> {
    Lines { rest: text, number: first - 1 }
}

/// The iterator that [`lines`] returns.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    rest: &'a str,
    number: usize,
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let whole = self.rest.len();
        let (end, next) = line_end(self.rest.as_bytes()).unwrap_or((whole, whole));
        let text = &self.rest[..end];
        self.rest = &self.rest[next..];
        self.number += 1;
        Some(Line { number: self.number, text })
    }
}

/// Where the first line of `bytes` ends and where the next one starts.
pub fn line_end(bytes: &[u8]) -> Option<(usize, usize)> {
    let end = memchr::memchr2(b'\n', b'\r', bytes)?;
    let length = if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
    Some((end, end + length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_counts_once() {
        let found: Vec<_> =
            lines("a\nb\r\nc\r\rd\n").map(|line| (line.number, line.text)).collect();
        assert_eq!(found, [(1, "a"), (2, "b"), (3, "c"), (4, ""), (5, "d")]);
    }

    #[test]
    fn columns_count_characters() {
        let line = Line { number: 3, text: "é→ x" };
        let word = line.text.split(' ').next_back().unwrap();
        assert_eq!(line.error_at(word, "").position(), Some((3, 4)));
    }
}
