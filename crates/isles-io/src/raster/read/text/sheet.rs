//! Grids of characters as a spreadsheet saves them: one to a field, perhaps padded or quoted.

use super::captions::Passage;
use super::characters;
use super::rectangle::{Parsed, SAMPLE_ROWS, common_width, is_ragged, rows_of};
use crate::raster::Result;
use crate::raster::memory::Limit;
use crate::text::{Line, quoted};

/// The way in which a file parts its characters.
#[derive(Clone, Copy)]
pub struct Dialect {
    separator: char,
}

impl Dialect {
    /// The dialect that the first rows have, if there is one. A comma can be a cell too, so a
    /// rectangle of characters is a sheet only if every row fits.
    pub fn of(text: Passage<'_>) -> Option<Self> {
        let dialects = ['\t', ',', ';'].map(|separator| Self { separator });
        dialects.into_iter().find(|dialect| {
            let rows = content(text).filter(|row| !dialect.is_blank(row));
            let fits = |&row: &Line<'_>| {
                dialect.fields(row).count() > 1
                    && dialect.fields(row).all(|field| cell(field).is_some())
            };
            let first = rows.clone().take(SAMPLE_ROWS);
            let fitting = first.clone().filter(fits).count();
            let is_most = fitting > 0 && 2 * fitting >= first.count();
            is_most && (is_ragged(rows.clone()) || rows.into_iter().all(|row| fits(&row)))
        })
    }

    fn is_blank(self, row: &Line<'_>) -> bool {
        row.is_blank() || row.text.chars().all(|c| c == self.separator)
    }

    /// The fields of a row, without the empty ones at its end.
    fn fields(self, row: Line<'_>) -> impl Iterator<Item = &str> {
        let (separator, mut is_quoted) = (self.separator, false);
        row.text.trim_end_matches(separator).split(move |c| {
            is_quoted ^= c == '"';
            c == separator && !is_quoted
        })
    }

    pub fn parse(self, text: Passage<'_>, limit: Limit) -> Result<Parsed> {
        let rows = rows_of(content(text), move |row| self.is_blank(row))?;
        let width = common_width(rows.clone(), |row| self.length(row))?;
        let shape = [rows.clone().count(), width];
        let rows = rows.map(|row| self.fields(row).filter_map(cell));
        characters::grid(rows, shape, text.text.is_ascii(), limit)
    }

    fn length(self, row: Line<'_>) -> Result<usize> {
        let Some(stray) = self.fields(row).find(|field| cell(field).is_none()) else {
            return Ok(self.fields(row).count());
        };
        let found = match stray {
            "" => "an empty cell".into(),
            _ => quoted(stray),
        };
        let fault = format!("expected one character, found {found}");
        Err(row.error_at(stray, fault).into())
    }
}

/// The lines but for Excel's `sep=`.
fn content(text: Passage<'_>) -> impl Iterator<Item = Line<'_>> + Clone {
    text.lines().skip_while(|line| line.text.starts_with("sep="))
}

/// The character in a field. A space that stands alone is one too.
fn cell(field: &str) -> Option<char> {
    let bare = field.trim();
    let cell = match bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(r#""""#) => Ok('"'),
        Some(inside) => inside.parse(),
        None => field.parse().or_else(|_| bare.parse()),
    };
    cell.ok().filter(|cell: &char| !cell.is_control())
}
