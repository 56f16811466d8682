//! Grids in which each character is a cell.
//!
//! White space around the grid is layout. Inside it, spaces are cells, unless they stand between
//! all other characters.

use super::{Parsed, lines, rows_of, wrong_length};
use crate::raster::memory::Limit;
use crate::raster::{Header, Meaning, Result, Samples};
use crate::text::{Line, quoted};

pub fn parse(text: &str, limit: Limit) -> Result<Parsed> {
    let rows = rows_of(lines(text), Line::is_blank)?;
    let layout = Layout::of(rows.clone());
    let width = layout.width(rows.clone())?;
    let shape = [rows.clone().count(), width];
    let cells = if text.is_ascii() {
        Samples::U8(layout.cells(rows.clone(), shape, |cell| cell as u8, limit)?)
    } else {
        Samples::U32(layout.cells(rows.clone(), shape, u32::from, limit)?)
    };
    let mut header = Header::new(&shape, cells.sample_type())?;
    header.meaning = Meaning::Characters;
    if layout.separator == Some(' ') {
        header
            .warnings
            .push("the spaces between its characters are taken for separators, not cells".into());
    }
    if let Some(short) = rows
        .into_iter()
        .find(|&row| layout.row(row).count() < width)
    {
        let number = short.number;
        header.warnings.push(format!(
            "rows shorter than the longest, such as line {number}, are padded with spaces"
        ));
    }
    Ok(Parsed { header, cells })
}

struct Layout {
    /// How many characters of white space all rows begin with.
    indent: usize,
    /// The character that stands between all cells, if there is one.
    separator: Option<char>,
    /// Whether spaces are cells, which editors strip from the end of a row.
    has_space_cells: bool,
}

impl Layout {
    fn of<'a>(rows: impl Iterator<Item = Line<'a>> + Clone) -> Self {
        let indent_of = |row: Line<'_>| row.text.chars().take_while(|c| c.is_whitespace()).count();
        let mut layout = Self {
            indent: rows.clone().map(indent_of).min().unwrap_or(0),
            separator: None,
            has_space_cells: false,
        };
        let separates = |separator: &char| {
            let alternates = |row| {
                let mut cells = layout.row(row).enumerate();
                cells.all(|(index, cell)| (cell == *separator) == (index % 2 == 1))
            };
            rows.clone().all(alternates) && rows.clone().any(|row| layout.row(row).nth(2).is_some())
        };
        layout.separator = [' ', '\t', ',', ';'].into_iter().find(separates);
        // Spaces in one row alone are more likely a title or a slip than cells.
        let with_spaces = rows.filter(|&row| layout.row(row).any(|cell| cell == ' '));
        layout.has_space_cells = with_spaces.count() > 1;
        layout
    }

    fn row<'a>(&self, row: Line<'a>) -> impl Iterator<Item = char> + use<'a> {
        let step = if self.separator.is_some() { 2 } else { 1 };
        row.text.trim_end().chars().skip(self.indent).step_by(step)
    }

    fn width<'a>(&self, rows: impl Iterator<Item = Line<'a>>) -> Result<usize> {
        let mut model: Option<(usize, usize)> = None;
        for row in rows {
            if let Some((index, cell)) = self
                .row(row)
                .enumerate()
                .find(|(_, cell)| cell.is_control())
            {
                let fault = format!("expected a cell, found {}", quoted(cell));
                return Err(row.error(self.indent + index, fault).into());
            }
            let found = self.row(row).count();
            match model {
                Some((line, width)) if found != width && !self.has_space_cells => {
                    return Err(wrong_length(row, found, line, width).into());
                }
                Some((_, width)) if found <= width => {}
                _ => model = Some((row.number, found)),
            }
        }
        Ok(model.map_or(0, |(_, width)| width))
    }

    fn cells<'a, T: bytemuck::Pod>(
        &self,
        rows: impl Iterator<Item = Line<'a>>,
        [height, width]: [usize; 2],
        code: impl Fn(char) -> T,
        limit: Limit,
    ) -> Result<Vec<T>> {
        let mut cells = limit.zeroed(height.saturating_mul(width))?;
        for (row, cells) in rows.zip(cells.chunks_exact_mut(width)) {
            let padded = self.row(row).chain(std::iter::repeat(' '));
            (cells.iter_mut().zip(padded)).for_each(|(cell, character)| *cell = code(character));
        }
        Ok(cells)
    }
}
