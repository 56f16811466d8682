//! Lines above and below a grid that are no rows of it: a title, the names of columns, a footer.

use std::collections::HashSet;

use crate::text::{Line, Lines, lines_from, quoted};

/// More lines than this on one side are no caption, but a sign of another kind of file.
const MOST_LINES: usize = 16;

/// Whole lines of a file.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    first_line: usize,
}

/// A passage without its captions.
pub struct Trimmed<'a> {
    pub body: Passage<'a>,
    pub above: Vec<Line<'a>>,
    below: Vec<Line<'a>>,
}

impl<'a> Passage<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, first_line: 1 }
    }

    pub fn lines(self) -> Lines<'a> {
        lines_from(self.text, self.first_line)
    }

    fn offset(self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The passage from `line` on, which is one of its own.
    pub fn starting_at(self, line: Line<'a>) -> Self {
        Self { text: &self.text[self.offset(line.text)..], first_line: line.number }
    }

    /// Takes the captions off both ends, as long as some other line is left.
    pub fn trim(self, is_caption: impl Fn(&str) -> bool) -> Trimmed<'a> {
        let mut trimmed = Trimmed { body: self, above: Vec::new(), below: Vec::new() };
        let visible = self.lines().filter(|line| !line.is_blank()).take(MOST_LINES + 1);
        let Some(count) = visible.clone().position(|line| !is_caption(line.text)) else {
            return trimmed;
        };
        trimmed.above.extend(visible.take(count));
        let after = |last: &Line<'_>| self.lines().find(|line| line.number > last.number);
        let body = trimmed.above.last().and_then(after).map_or(self, |line| self.starting_at(line));

        let upwards = body.text.rsplit(['\n', '\r']).filter(|text| !text.trim().is_empty());
        let count = upwards.clone().take(MOST_LINES + 1).position(|text| !is_caption(text));
        let footer = upwards.take(count.unwrap_or(0)).last();
        let end = footer.map_or(body.text.len(), |text| body.offset(text));
        if footer.is_some() {
            let is_below = |line: &Line<'_>| body.offset(line.text) >= end && !line.is_blank();
            trimmed.below.extend(body.lines().filter(is_below));
        }
        Trimmed { body: Self { text: &body.text[..end], ..body }, ..trimmed }
    }

    /// Takes off lines of words around a grid of characters. They differ from its middle row in
    /// length or in having spaces, and most of their letters are not among its cells.
    pub fn trim_words(self) -> Option<Trimmed<'a>> {
        let is_visible = |text: &&str| !text.trim().is_empty();
        let mut ends = self.text.split(['\n', '\r']).filter(is_visible);
        if !ends.next().into_iter().chain(ends.next_back()).any(has_word) {
            return None;
        }
        let mut rows = self.lines().map(|line| line.text).filter(is_visible);
        let form = |text: &str| (text.trim_end().chars().count(), text.trim().contains(' '));
        let (length, has_spaces) = form(rows.nth(rows.clone().count() / 2)?);
        let stands_out = |text: &str| {
            let form = form(text);
            has_word(text) && (form.0 != length || (form.1 && !has_spaces))
        };
        let trimmed = self.trim(stands_out);
        trimmed.captions().next()?;
        let cells: HashSet<char> =
            trimmed.body.text.chars().filter(|c| c.is_alphabetic()).collect();
        let is_foreign = |text: &str| {
            let letters = text.chars().filter(|c| c.is_alphabetic());
            2 * letters.clone().filter(|letter| cells.contains(letter)).count() < letters.count()
        };
        let trimmed = self.trim(|text| stands_out(text) && is_foreign(text));
        trimmed.captions().next()?;
        Some(trimmed)
    }
}

impl<'a> Trimmed<'a> {
    fn captions(&self) -> impl Iterator<Item = Line<'a>> {
        self.above.iter().chain(&self.below).copied()
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.captions().map(|Line { number, text }| {
            format!("line {number} is taken for no row, and skipped: {}", quoted(text.trim()))
        })
    }
}

/// Whether two letters stand side by side.
pub fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|letters| letters.chars().nth(1).is_some())
}
