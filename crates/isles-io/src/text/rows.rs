//! Rows of cells in a fixed alphabet, in which white space means nothing.

use unicode_width::UnicodeWidthChar;

use super::{Diagnostic, Line, counted, quoted};

/// The characters that a format allows, and the cell for which each one stands.
pub struct Alphabet {
    letters: Vec<(char, u8)>,
    /// The cell for each ASCII character. It spares large grids a search per cell.
    ascii: [Option<u8>; 128],
    /// The cell for any other character that can be seen.
    otherwise: Option<u8>,
}

impl Alphabet {
    /// A character that is listed twice keeps its first meaning.
    pub fn new(listed: impl IntoIterator<Item = (char, u8)>) -> Self {
        let mut alphabet = Self { letters: Vec::new(), ascii: [None; 128], otherwise: None };
        for (letter, cell) in listed {
            if alphabet.cell(letter).is_none() {
                alphabet = alphabet.with_alias(letter, cell);
                alphabet.letters.push((letter, cell));
            }
        }
        alphabet
    }

    /// Also accepts an ASCII character that messages do not mention.
    pub fn with_alias(mut self, alias: char, cell: u8) -> Self {
        if let Some(entry) = self.ascii.get_mut(alias as usize) {
            *entry = Some(cell);
        }
        self
    }

    /// Also accepts every other character that can be seen, as `cell`.
    pub fn or_else(self, cell: u8) -> Self {
        Self { otherwise: Some(cell), ..self }
    }

    /// The cell for which `character` stands.
    #[inline]
    pub fn cell(&self, character: char) -> Option<u8> {
        let listed = match self.ascii.get(character as usize) {
            Some(&cell) => cell,
            None => {
                self.letters.iter().find(|(letter, _)| *letter == character).map(|&(_, cell)| cell)
            }
        };
        let is_seen =
            |_: &u8| character.width() > Some(0) && character != char::REPLACEMENT_CHARACTER;
        listed.or_else(|| self.otherwise.filter(is_seen))
    }

    /// The letters in words, as in "`.`, `#` or `@`".
    pub fn describe(&self) -> String {
        if self.otherwise.is_some() {
            return "a cell".into();
        }
        let mut names: Vec<_> = self.letters.iter().map(|(letter, _)| quoted(letter)).collect();
        let last = names.pop().unwrap_or_default();
        format!("{} or {last}", names.join(", "))
    }

    /// Appends the cells on `line`.
    pub fn read_row(&self, line: Line<'_>, cells: &mut Vec<u8>) -> Result<(), Diagnostic> {
        cells.try_reserve(line.text.len()).map_err(std::io::Error::from)?;
        for (index, character) in line.text.chars().enumerate() {
            match self.cell(character) {
                _ if character.is_whitespace() => {}
                Some(cell) => cells.push(cell),
                None => {
                    let message =
                        format!("expected {}, found {}", self.describe(), quoted(character));
                    return Err(line.error(index, message));
                }
            }
        }
        Ok(())
    }

    /// Reads the lines that are not blank as rows, and returns the cells and the shape. A size
    /// that is not given comes from the rows.
    ///
    /// Too many rows are a fault here. Too few are left to the caller, who knows what followed them.
    pub fn read_grid<'a>(
        &self,
        lines: impl Iterator<Item = Line<'a>>,
        [rows, mut cols]: [Option<usize>; 2],
    ) -> Result<(Vec<u8>, [usize; 2]), Diagnostic> {
        let (mut cells, mut found) = (Vec::new(), 0);
        for line in lines.filter(|line| !line.is_blank()) {
            let before = cells.len();
            self.read_row(line, &mut cells)?;
            if rows == Some(found) {
                let message =
                    format!("the header announces {}, but here is another", counted(found, "row"));
                return Err(line.error_at(line.text.trim_start(), message));
            }
            let length = cells.len() - before;
            let wanted = *cols.get_or_insert(length);
            if length != wanted {
                return Err(wrong_length(line, wanted, length));
            }
            found += 1;
        }
        Ok((cells, [found, cols.unwrap_or(0)]))
    }
}

/// Points at the first cell too many, or at the end of a short row.
fn wrong_length(line: Line<'_>, wanted: usize, length: usize) -> Diagnostic {
    let text = line.text.trim_end();
    let mut cells = text.char_indices().filter(|(_, character)| !character.is_whitespace());
    let offset = cells.nth(wanted).map_or(text.len(), |(offset, _)| offset);
    line.error_at(
        &text[offset..],
        format!("expected a row of {}, found {length}", counted(wanted, "cell")),
    )
}

/// The fault of a grid that has only `found` of its `rows` when the text stops after `last`.
pub fn cut_off(last: Line<'_>, found: usize, rows: usize) -> Diagnostic {
    let message = format!("the grid is cut off: expected {}, found {found}", counted(rows, "row"));
    last.error(last.text.trim_end().chars().count(), message)
}

/// Whether `line` holds whole numbers and nothing else, as every header does.
pub fn is_numbers(line: &str) -> bool {
    let line = line.trim();
    !line.is_empty()
        && line.chars().all(|character| character.is_ascii_digit() || character.is_whitespace())
}

/// Reads `word`, a part of `line`, as a number. Messages call it `what`.
pub fn number(line: Line<'_>, word: &str, what: &str) -> Result<usize, Diagnostic> {
    word.parse().map_err(|_| {
        let message = match word {
            "" => format!("expected {what}"),
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => {
                format!("{} is too large for {what}", quoted(word))
            }
            _ => format!("expected {what} as a whole number, found {}", quoted(word)),
        };
        line.error_at(word, message)
    })
}

/// As [`number`], for a width or a height.
pub fn length(line: Line<'_>, word: &str, what: &str) -> Result<usize, Diagnostic> {
    match number(line, word, what)? {
        0 => Err(line.error_at(word, format!("expected {what} to be at least 1"))),
        length => Ok(length),
    }
}

/// Whether three different letters stand in one word, or two of which one is not ASCII.
pub fn has_word(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| {
        let (least, most) = (word.chars().min(), word.chars().max());
        least != most
            && (!word.is_ascii() || word.chars().any(|c| least < Some(c) && Some(c) < most))
    })
}

/// Whether a line opens or closes a block of code in Markdown.
pub fn is_fence(text: &str) -> bool {
    text.trim().strip_prefix("```").is_some_and(|rest| rest.chars().all(char::is_alphabetic))
}
