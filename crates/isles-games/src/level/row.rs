//! The cells on one line of a level, and the way back to their columns in the file.

use std::borrow::Cow;

use isles_io::text::{Diagnostic, Line, expect_decoded, quoted, unstyled};
use unicode_width::UnicodeWidthChar;

#[derive(Clone, Debug)]
pub struct Row<'a> {
    pub line: Line<'a>,
    /// One character for each cell.
    pub cells: Cow<'a, str>,
    /// The index in the line of each cell, or none if the cells follow each other from `first`.
    places: Vec<usize>,
    first: usize,
}

impl<'a> Row<'a> {
    /// Refuses characters that take no column of their own, since the rows would not line up.
    pub fn new(line: Line<'a>) -> Result<Self, Diagnostic> {
        expect_decoded(line)?;
        let mut row = Self { line, cells: line.text.into(), places: Vec::new(), first: 0 };
        if unstyled(line.text).len() < line.text.len() {
            let is_cell =
                |&(_, c): &(usize, char)| !unstyled(c.encode_utf8(&mut [0; 4])).is_empty();
            row = row.with(row.spots().filter(is_cell));
        }
        let is_skin_tone = |c: char| ('\u{1f3fb}'..='\u{1f3ff}').contains(&c);
        let is_stray =
            |c: char| !c.is_whitespace() && (c.width().unwrap_or(0) == 0 || is_skin_tone(c));
        if let Some((index, stray)) = row.spots().find(|&(_, character)| is_stray(character)) {
            let name = quoted(stray.escape_unicode());
            return Err(
                line.error(index, format!("expected a cell, found {name}, which has no width"))
            );
        }
        Ok(row)
    }

    /// The same line with other cells, each after its index in the line.
    pub fn with(&self, spots: impl IntoIterator<Item = (usize, char)>) -> Self {
        let (places, cells): (_, String) = spots.into_iter().unzip();
        Self { line: self.line, cells: cells.into(), places, first: 0 }
    }

    /// Each cell after its index in the line.
    pub fn spots(&self) -> impl Iterator<Item = (usize, char)> {
        let place = |col: usize| self.places.get(col).copied().unwrap_or(self.first + col);
        self.cells.chars().enumerate().map(move |(col, character)| (place(col), character))
    }

    pub fn len(&self) -> usize {
        self.cells.chars().count()
    }

    pub fn is_blank(&self) -> bool {
        self.cells.trim().is_empty()
    }

    /// How many cells of white space it starts with.
    pub fn indent(&self) -> usize {
        self.cells.chars().take_while(|character| character.is_whitespace()).count()
    }

    /// Its length without the white space at its end.
    pub fn end(&self) -> usize {
        self.cells.trim_end().chars().count()
    }

    /// Keeps the cells from `start` up to `end`.
    pub fn crop(&mut self, start: usize, end: usize) {
        let offset = |col| self.cells.char_indices().nth(col).map_or(self.cells.len(), |at| at.0);
        let kept = offset(start)..offset(end.max(start));
        self.cells = match self.cells {
            Cow::Borrowed(cells) => cells[kept].into(),
            Cow::Owned(ref cells) => cells[kept].to_owned().into(),
        };
        self.places.drain(..start.min(self.places.len()));
        self.first += start;
    }
}
