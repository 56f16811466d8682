//! Grids in which each character is a pixel.
//!
//! White space around the grid is layout. Inside it, spaces are pixels, unless they stand between
//! all other characters. A rectangle that is one only with its spaces is taken as it stands.

use unicode_width::UnicodeWidthChar;

use super::captions::Passage;
use super::names::Said;
use super::rectangle::{Parsed, no_rows, rows_of, wrong_length};
use crate::raster::memory::Limit;
use crate::raster::{Error, Header, Meaning, Remedy, Result, Samples};
use crate::text::{Line, expect_decoded, quoted};

pub fn parse(text: Passage<'_>, said: Said, limit: Limit) -> Result<Parsed> {
    let is_literal = is_padded_rectangle(text);
    let is_blank = move |line: &Line<'_>| {
        if is_literal { line.text.is_empty() } else { line.is_blank() }
    };
    if said.header.is_none()
        && let [first, others @ ..] = &text.sample()[..]
        && is_numbering(first.text.trim())
        && !others.is_empty()
        && !others.iter().any(|row| row.text.contains(char::is_numeric))
    {
        let cause = format!("line {} has the only digits, and may be a header", first.number);
        return Err(Error::unsettled(cause, Remedy::Header));
    }
    let [top, left] = [said.header, said.index].map(|skips| usize::from(skips == Some(true)));
    let rows = rows_of(text.lines(), is_blank)?.skip(top);
    let layout = CharacterSpacing::of(rows.clone(), is_literal);
    let width = layout.width(rows.clone())?;
    if width <= left {
        return Err(no_rows());
    }
    let shape = [rows.clone().count(), width - left];
    let pixels = rows.clone().map(|row| layout.cells(row).skip(left));
    let mut parsed = grid(pixels, shape, text.text.is_ascii(), limit)?;
    let warnings = &mut parsed.header.warnings;
    if layout.is_spaced {
        warnings.push("the spaces between its characters are taken for separators".into());
    }
    if let Some(short) = rows.filter(|_| layout.may_pad).find(|&row| layout.length(row) < width) {
        warnings.push(format!("short rows, such as line {}, are padded with spaces", short.number));
    }
    Ok(parsed)
}

/// Whether a line is a size such as `3 4`, or a ruler such as `01234`.
fn is_numbering(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' '))
        && (text.contains(' ') || text.starts_with("012") || text.starts_with("123"))
}

/// Whether a character is seen by itself. An accent, a skin tone or half of a flag is not.
pub fn is_pixel(character: char) -> bool {
    let is_part = matches!(character, '\u{1f1e6}'..='\u{1f1ff}' | '\u{1f3fb}'..='\u{1f3ff}');
    matches!(character, ' '..='~')
        || (character.width() > Some(0) && !is_part && character != char::REPLACEMENT_CHARACTER)
}

/// A grid of these rows. Short ones are padded with spaces.
pub fn grid(
    rows: impl Iterator<Item: Iterator<Item = char>>,
    shape: [usize; 2],
    is_ascii: bool,
    limit: Limit,
) -> Result<Parsed> {
    let cells = if is_ascii {
        Samples::U8(codes(rows, shape, |cell| cell as u8, limit)?)
    } else {
        Samples::U32(codes(rows, shape, u32::from, limit)?)
    };
    let mut header = Header::new(&shape, cells.sample_type())?;
    header.meaning = Meaning::Characters;
    Ok(Parsed { header, cells })
}

fn codes<T: bytemuck::Pod>(
    rows: impl Iterator<Item: Iterator<Item = char>>,
    [height, width]: [usize; 2],
    code: impl Fn(char) -> T,
    limit: Limit,
) -> Result<Vec<T>> {
    let mut cells = limit.zeroed(height.saturating_mul(width))?;
    for (row, cells) in rows.zip(cells.chunks_exact_mut(width)) {
        cells.fill(code(' '));
        (cells.iter_mut().zip(row)).for_each(|(cell, character)| *cell = code(character));
    }
    Ok(cells)
}

/// Whether the lines are equally long, though they differ in the spaces at their ends.
fn is_padded_rectangle(text: Passage<'_>) -> bool {
    let rows = text.lines().map(|line| line.text).filter(|row| !row.is_empty());
    let margins =
        |row: &str| (row.len() - row.trim_start().len(), row.len() - row.trim_end().len());
    let first = rows.clone().next().unwrap_or_default();
    let width = first.chars().count();
    rows.clone().any(|row| margins(row) != margins(first))
        && rows.into_iter().all(|row| row.chars().count() == width)
}

#[derive(Default)]
struct CharacterSpacing {
    /// Whether every character is a pixel, white space included.
    is_literal: bool,
    /// How many characters of white space all rows begin with.
    indent: usize,
    /// Whether a space stands between all pixels.
    is_spaced: bool,
    /// Whether spaces are pixels, which editors strip from the end of a row.
    may_pad: bool,
}

impl CharacterSpacing {
    fn of<'a>(rows: impl Iterator<Item = Line<'a>> + Clone, is_literal: bool) -> Self {
        let mut layout = Self { is_literal, ..Self::default() };
        if is_literal {
            return layout;
        }
        let indent_of = |row: Line<'_>| row.text.chars().take_while(|c| c.is_whitespace()).count();
        layout.indent = rows.clone().map(indent_of).min().unwrap_or(0);
        let alternates = |row| {
            let mut cells = layout.inside(row).chars().enumerate();
            cells.all(|(index, cell)| (cell == ' ') == (index % 2 == 1))
        };
        layout.is_spaced =
            rows.clone().all(alternates) && rows.clone().any(|row| layout.length(row) > 2);
        // Spaces in one row alone are more likely a title or a slip than pixels.
        let with_spaces = rows.filter(|&row| layout.inside(row).contains(' '));
        layout.may_pad = !layout.is_spaced && with_spaces.count() > 1;
        layout
    }

    /// A row without the white space that is layout.
    fn inside<'a>(&self, row: Line<'a>) -> &'a str {
        if self.is_literal {
            return row.text;
        }
        let mut characters = row.text.trim_end().chars();
        characters.by_ref().take(self.indent).for_each(drop);
        characters.as_str()
    }

    /// How many characters there are from one pixel to the next.
    fn step(&self) -> usize {
        1 + usize::from(self.is_spaced)
    }

    fn cells<'a>(&self, row: Line<'a>) -> impl Iterator<Item = char> + use<'a> {
        self.inside(row).chars().step_by(self.step())
    }

    fn length(&self, row: Line<'_>) -> usize {
        self.inside(row).chars().count().div_ceil(self.step())
    }

    fn width<'a>(&self, rows: impl Iterator<Item = Line<'a>>) -> Result<usize> {
        let mut model: Option<(usize, usize)> = None;
        for row in rows {
            if let Some(stray) = self.inside(row).matches(|c| !is_pixel(c)).next() {
                expect_decoded(row)?;
                let found =
                    if stray.is_ascii() { quoted(stray) } else { quoted(stray.escape_unicode()) };
                let fault = format!("expected a character that stands by itself, found {found}");
                return Err(row.error_at(stray, fault).into());
            }
            let found = self.length(row);
            match model {
                Some((line, width)) if found != width && !self.may_pad => {
                    return Err(wrong_length(row, found, line, width).into());
                }
                Some((_, width)) if found <= width => {}
                _ => model = Some((row.number, found)),
            }
        }
        Ok(model.map_or(0, |(_, width)| width))
    }
}
