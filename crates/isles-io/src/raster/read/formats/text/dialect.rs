//! Whether a text is a table, what separates its fields, and which lines are no rows of it.

use std::collections::HashSet;

use super::captions::{Passage, SAMPLE_LINES, has_word, is_bare, is_fence};
use super::fields::{Row, Splitter, character};
use super::names::Series;
use super::numbers::number;
use super::rectangle::is_ragged;
use crate::text::Line;

/// The way in which a file writes a table.
pub struct Dialect<'a> {
    pub splitter: Splitter<'a>,
    /// Whether the pixels are numbers, and not single characters.
    pub is_numeric: bool,
    /// The number of columns in the first rows.
    pub width: usize,
}

impl<'a> Dialect<'a> {
    /// The dialect that makes pixels of the most fields, if any suits most of the first rows.
    pub fn of(text: Passage<'a>, is_csv: bool) -> Option<Self> {
        let mut lines = text.sample();
        // A map may begin with many rows of missing values.
        if lines.iter().all(is_bare) {
            lines = text.lines().filter(|line| !is_bare(line)).take(SAMPLE_LINES).collect();
        }
        // The last of equals wins, so that a comma beside a tab or semicolon is a decimal mark.
        let tried = b" ,\t;".iter().filter_map(|&separator| Self::tried(separator, &lines, is_csv));
        tried.max_by_key(|&(score, _)| score).map(|(_, dialect)| dialect)
    }

    fn tried(separator: u8, lines: &[Line<'a>], is_csv: bool) -> Option<([usize; 2], Self)> {
        let is_cut = |line: &Line<'_>| line.text.trim().contains(char::from(separator));
        lines.iter().find(|line| is_cut(line))?;
        let mut splitter = Splitter::new(separator);
        let rows = Vec::from_iter(lines.iter().map(|&line| splitter.split(line)));

        // Spaces among characters are usually pixels, unless the columns have names.
        let is_spaced = separator == b' ';
        let has_characters = !is_spaced
            || rows.iter().all(Row::is_quoted)
            || Series::of(rows[0].fields()).counts_far();
        let is_pixel =
            |field: &str| number(field).is_some() || (has_characters && character(field).is_some());
        let fits = |row: &&Row<'_>| {
            let (filled, pixels) = (row.filled().count(), row.filled().filter(|f| is_pixel(f)));
            let (pixels, last) = (pixels.count(), row.filled().next_back().unwrap_or_default());
            // The name of a row is half of a table with one column.
            let is_most = 2 * pixels + usize::from(!is_spaced && is_pixel(last)) > filled;
            let is_comment = is_spaced && !has_characters && row.first() == "#";
            is_cut(&row.line) && is_most && !is_comment && (filled > 1 || number(last).is_some())
        };
        let fitting = Vec::from_iter(rows.iter().filter(fits));
        // Titles above the rows do not count against them, nor do rows with missing values.
        let below = rows.iter().skip_while(|row| !fits(row) && number(row.line.text).is_none());
        let strays = Vec::from_iter(below.filter(|row| !fits(row) && row.extent() == row.len()));
        // A size such as `3 1` may stand above a row of characters.
        let is_size =
            is_spaced && fitting.len() == 1 && strays.iter().any(|row| !has_word(row.line.text));
        if fitting.len() < strays.len() || is_size {
            return None;
        }

        // The first row and the first column may be names.
        let inner = fitting.get(1..)?.iter().flat_map(|row| row.filled().skip(1));
        let mut inner = Vec::from_iter(inner.take(4096));
        if inner.is_empty() {
            inner.extend(fitting.iter().flat_map(|row| row.filled()).take(4096));
        }
        let numbers = inner.iter().filter(|field| number(field).is_some()).count();
        // Digits beside signs, as on a board of Sudoku, are characters too.
        let is_board =
            rows.iter().all(|row| row.line.text.trim().chars().count() + 1 == 2 * row.len())
                && rows.iter().flat_map(Row::fields).all(|field| character(field).is_some())
                && rows
                    .iter()
                    .flat_map(Row::fields)
                    .any(|field| !field.contains(char::is_alphanumeric));
        let is_numeric =
            !is_board && 2 * numbers > inner.iter().filter(|field| is_pixel(field)).count();

        // A comma can be a pixel too, so a rectangle of characters is a table only if all rows fit.
        let is_whole = |row: &&&Row<'_>| row.fields().take(row.extent()).all(is_pixel);
        let whole = fitting.iter().filter(is_whole).count();
        let is_picture = !is_csv && whole < rows.len() && !is_ragged(lines);
        if !is_numeric && (is_picture || !has_characters) {
            return None;
        }
        let width = fitting.iter().map(|row| row.extent()).max()?;
        splitter.keeps_space = !is_numeric;
        Some(([whole, fitting.len()], Self { splitter, is_numeric, width }))
    }

    /// The dialect of a text that has one number on each line.
    ///
    /// `10` or `1.1` may also be a row of characters. In CSV such a line is a number unless it has
    /// a leading zero. Elsewhere all numbers of several digits need a sign, a point or an exponent.
    pub fn of_column(text: Passage<'a>, is_csv: bool) -> Option<Self> {
        let splitter = Splitter::new(b',');
        let lines = text.sample();
        // Long rows of characters are not worth splitting.
        if lines.iter().any(|line| line.text.len() > 1024) {
            return None;
        }
        let rows = Vec::from_iter(lines.iter().map(|&line| splitter.split(line)));
        let (numbers, others): (Vec<&str>, Vec<&str>) = rows
            .iter()
            .map(|row| if row.extent() > 1 { row.line.text } else { row.first() })
            .partition(|field| number(field).is_some());
        let is_odd = |field: &&str| {
            let digits = field.trim_start_matches(['-', '+']).as_bytes();
            matches!(digits, [b'0', b'0'..=b'9', ..] | [b'.', ..] | [.., b'.'])
        };
        let is_title = |field: &&str| field.is_empty() || has_word(field) || is_fence(field);
        let strays = others.into_iter().filter(|field| !is_title(field)).count();
        let is_odd = numbers.iter().any(is_odd) && !(is_csv && is_ragged(&lines));

        let long = Vec::from_iter(numbers.iter().filter(|field| field.len() > 1));
        let is_marked = !long.iter().any(|field| field.bytes().all(|byte| byte.is_ascii_digit()));
        let alphabet = HashSet::<char>::from_iter(long.iter().flat_map(|field| field.chars()));
        let is_sure = alphabet.iter().any(|&c| !c.is_ascii_digit() && c != '.')
            || (alphabet.len() > 2 && numbers.len() > 1);
        let is_column =
            if is_csv { numbers.len() > strays } else { strays == 0 && is_marked && is_sure };
        (is_column && !is_odd).then_some(Self { splitter, is_numeric: true, width: 1 })
    }

    pub fn is_pixel(&self, field: &str) -> bool {
        if self.is_numeric { number(field).is_some() } else { character(field).is_some() }
    }

    /// Whether a line has nothing but separators.
    pub fn is_spacer(&self, text: &str) -> bool {
        let is_empty = |field: &str| {
            matches!(if self.is_numeric { field.trim() } else { field }, "" | r#""""#)
        };
        text.split(self.splitter.separator).all(is_empty)
    }

    /// Whether a line is no row. Among numbers, separators alone are a row of missing ones.
    pub fn is_blank(&self, line: &Line<'_>) -> bool {
        let has_tabs = || self.splitter.separator == '\t' && line.text.contains('\t');
        (line.is_blank() && !has_tabs()) || (!self.is_numeric && self.is_spacer(line.text))
    }

    /// Whether a line is a comment, a title or names, and not a row with a slip in it.
    pub fn is_caption(&self, text: &'a str) -> bool {
        let row = self.splitter.split(Line { number: 0, text });
        let filled = row.filled().count();
        let pixels = row.filled().filter(|field| self.is_pixel(field)).count();
        let is_comment = self.is_numeric && text.starts_with("# ");
        if is_fence(text) || (is_comment && (filled != self.width || self.width == 1)) {
            return true;
        }
        let has_letters = text.contains(|c: char| c.is_alphabetic() || c == '\u{fffd}');
        match (filled, pixels) {
            // `#DIV/0!` and `about 10` are slips in a column.
            (1, 0) if self.width == 1 => {
                has_word(text) && !text.contains(|c: char| c.is_numeric() || c == '#')
            }
            (1, 0) => has_letters || (self.is_numeric && !text.contains(char::is_numeric)),
            (_, 0) if filled != self.width && has_word(text) => true,
            (_, 0) => has_letters && row.filled().collect::<HashSet<_>>().len() == filled,
            _ => {
                let is_mostly_words = !self.is_pixel(row.first()) && 2 * pixels <= filled;
                has_word(text) && is_mostly_words && row.extent() != self.width
            }
        }
    }
}
