//! What stands among a level's cells only for the eye or for a spreadsheet: separators, margins
//! and double spacing.

use isles_io::text::rows::has_word;
use isles_io::text::{Diagnostic, quoted};

use super::{Row, Signs};

pub(super) const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Leaves only the cells in `rows`.
pub(super) fn remove(rows: &mut Vec<Row<'_>>, signs: &Signs<'_>) -> Result<(), Diagnostic> {
    if filled(rows).next().is_none() {
        rows.clear();
        return Ok(());
    }
    let firsts =
        filled(rows).take(3).filter_map(|row| row.cells.chars().find(|&c| c != '"' && c != ' '));
    if counts_up(firsts, signs) {
        return Err(signs.doubt(rows[0].line, "the first column may be cells, or number the rows"));
    }
    if !split(rows, signs)? {
        unquote(rows, signs);
        close_up(rows, signs)?;
    }
    if let Some(row) = rows.iter().find(|row| has_remark(row, signs)) {
        return Err(signs.doubt(row.line, "the words that end this row may be cells, or a remark"));
    }
    let spaces = Spaces::of(rows, signs);
    spaces.remove_blank_rows(rows)?;
    spaces.remove_margins(rows)?;
    match rows.iter().find(|row| !signs.is_wall('\t') && row.cells.contains('\t')) {
        Some(row) => {
            Err(signs.doubt(row.line, "this row has a tab, which may stand for several cells"))
        }
        None => Ok(()),
    }
}

/// Whether the letters and digits among `characters` begin as `0 1 2` or `A B C` do.
pub(super) fn counts_up(characters: impl Iterator<Item = char>, signs: &Signs<'_>) -> bool {
    let start: Vec<char> = characters.filter(char::is_ascii_alphanumeric).take(3).collect();
    ["012", "123", "ABC", "abc"].iter().any(|run| run.chars().eq(start.iter().copied()))
        && !start.into_iter().any(|character| signs.has(character))
}

fn filled<'r, 'a>(rows: &'r [Row<'a>]) -> impl Iterator<Item = &'r Row<'a>> + Clone {
    rows.iter().filter(|row| !row.is_blank())
}

fn are_equal(mut numbers: impl Iterator<Item = usize>) -> bool {
    let first = numbers.next();
    numbers.all(|number| Some(number) == first)
}

/// Takes out the separators of a level that a spreadsheet saved, and says whether it is one.
fn split(rows: &mut [Row<'_>], signs: &Signs<'_>) -> Result<bool, Diagnostic> {
    for separator in SEPARATORS.into_iter().filter(|&separator| !signs.has(separator)) {
        let count = |row: &Row<'_>| row.cells.trim().matches(separator).count();
        let (all, is_table) = (filled(rows).count(), are_equal(filled(rows).map(count)));
        if 2 * filled(rows).filter(|row| count(row) > 0).count() <= all {
            continue;
        }
        if let Some(odd) = filled(rows).find(|row| fields(row, separator, signs).is_none()) {
            let sound = filled(rows)
                .filter(|row| count(row) > 0 && fields(row, separator, signs).is_some())
                .count();
            if 2 * sound > all || (is_table && all > 1 && count(odd) > 1 && separator != '|') {
                let cause = format!(
                    "a {} seems to part the cells, but one here has several characters",
                    quoted(separator)
                );
                return Err(signs.doubt(odd.line, &cause));
            }
        } else if is_table || !are_equal(filled(rows).map(Row::len)) {
            for row in rows.iter_mut().filter(|row| !row.line.is_blank()) {
                *row = row.with(fields(row, separator, signs).unwrap_or_default());
            }
            return Ok(true);
        }
    }
    Ok(false)
}

/// The one character in each field, or a space, unless a field has several.
fn fields(row: &Row<'_>, separator: char, signs: &Signs<'_>) -> Option<Vec<(usize, char)>> {
    let (mut cells, mut cell, mut is_quoted) = (Vec::new(), None, false);
    for (index, character) in row.spots() {
        if character == '"' && !signs.has('"') {
            is_quoted = !is_quoted;
        } else if character == separator && !is_quoted {
            cells.push(cell.take().unwrap_or((index, ' ')));
        } else if !character.is_whitespace() && cell.replace((index, character)).is_some() {
            return None;
        }
    }
    cells.push(cell.unwrap_or((row.line.text.chars().count(), ' ')));
    Some(cells)
}

/// Takes off the quotes of rows that were copied from a program.
fn unquote(rows: &mut [Row<'_>], signs: &Signs<'_>) {
    for quote in ['"', '\''].into_iter().filter(|&quote| !signs.has(quote)) {
        let inside = |row: &Row<'_>| {
            let cells =
                row.cells.trim().trim_end_matches(',').strip_prefix(quote)?.strip_suffix(quote)?;
            Some(cells.chars().count())
        };
        if filled(rows).all(|row| inside(row).is_some()) {
            for row in rows.iter_mut() {
                let (start, length) = (row.indent() + 1, inside(row).unwrap_or(0));
                row.crop(start, start + length);
            }
        }
    }
}

/// Whether words follow a space after the row's last wall.
fn has_remark(row: &Row<'_>, signs: &Signs<'_>) -> bool {
    let tail = row.cells.trim().rsplit(|c| signs.is_wall(c)).next().unwrap_or_default();
    let words = tail.split_once(' ').map_or("", |(_, words)| words);
    has_word(words) && words.contains(|c: char| c.is_alphabetic() && !signs.has(c))
}

/// Takes out the spaces that stand between all columns.
fn close_up(rows: &mut [Row<'_>], signs: &Signs<'_>) -> Result<(), Diagnostic> {
    let indent = filled(rows).map(Row::indent).min().unwrap_or(0);
    let columns = rows.iter().flat_map(|row| row.cells.chars().skip(indent).enumerate());
    let mut columns = columns.filter(|(col, c)| *col > 0 && !c.is_whitespace()).map(|(col, _)| col);
    let Some(pitch) = [3, 2].into_iter().find(|pitch| columns.clone().all(|col| col % pitch == 0))
    else {
        return Ok(());
    };
    if signs.has(' ') || columns.next().is_none() || filled(rows).count() == 1 {
        return Ok(());
    }
    if !has_floor(rows, signs) {
        return Err(signs
            .doubt(rows[0].line, "the space between the columns may be floor, or part the cells"));
    }
    for row in rows {
        *row = row.with(row.spots().skip(indent).step_by(pitch));
    }
    Ok(())
}

/// Whether the level has a character for floor, other than the space.
fn has_floor(rows: &[Row<'_>], signs: &Signs<'_>) -> bool {
    rows.iter().any(|row| row.cells.contains(|c: char| !c.is_whitespace() && !signs.has(c)))
}

/// What white space means in a level.
struct Spaces<'a> {
    signs: &'a Signs<'a>,
    /// Whether spaces stand among the other cells, or nothing else could be the floor.
    are_cells: bool,
}

impl<'a> Spaces<'a> {
    fn of(rows: &[Row<'_>], signs: &'a Signs<'a>) -> Self {
        let is_inside = rows.iter().any(|row| row.cells.trim().contains(char::is_whitespace));
        Self { signs, are_cells: is_inside || signs.has(' ') || !has_floor(rows, signs) }
    }

    /// Whether spaces beside these cells might be floor that can be walked on.
    fn may_lead_past(&self, mut cells: impl Iterator<Item = char>) -> bool {
        self.are_cells && !self.signs.is_wall(' ') && cells.any(|cell| !self.signs.is_wall(cell))
    }

    fn remove_blank_rows(&self, rows: &mut Vec<Row<'_>>) -> Result<(), Diagnostic> {
        let width = filled(rows).map(Row::len).max().unwrap_or(0);
        let is_row = |row: &Row<'_>| !row.is_blank() || (self.are_cells && row.len() == width);
        let first = rows.iter().position(|row| !row.is_blank()).unwrap_or(0);
        let last = rows.iter().rposition(|row| !row.is_blank()).unwrap_or(0);
        for (edge, beyond) in [(first, first.wrapping_sub(1)), (last, last + 1)] {
            if let Some(blank) = rows.get(beyond).filter(|row| is_row(row))
                && self.may_lead_past(rows[edge].cells.trim().chars())
            {
                return Err(self
                    .signs
                    .doubt(blank.line, "this line of spaces may be floor, or a margin"));
            }
        }
        rows.truncate(last + 1);
        rows.drain(..first);
        let numbers = rows.iter().filter(|row| is_row(row)).map(|row| row.line.number);
        let steps = numbers.clone().zip(numbers.skip(1)).map(|(one, next)| next - one);
        if let Some(gap) = rows.iter().find(|row| !is_row(row))
            && !are_equal(steps)
        {
            return Err(self
                .signs
                .doubt(gap.line, "a file holds one level, but this line is blank"));
        }
        rows.retain(is_row);
        Ok(())
    }

    fn remove_margins(&self, rows: &mut [Row<'_>]) -> Result<(), Diagnostic> {
        let start = filled(rows).map(Row::indent).min().unwrap_or(0);
        let end = filled(rows).map(Row::end).max().unwrap_or(0);
        let is_padded = are_equal(rows.iter().map(Row::len));
        for (col, has_margin) in
            [(start, start > 0), (end.max(1) - 1, is_padded && rows[0].len() > end)]
        {
            let cells = rows
                .iter()
                .filter_map(|row| row.cells.chars().nth(col))
                .filter(|&cell| cell != ' ');
            if has_margin && rows.len() > 1 && self.may_lead_past(cells) {
                return Err(self
                    .signs
                    .doubt(rows[0].line, "the space beside the rows may be floor, or a margin"));
            }
        }
        if let Some(shifted) = rows.iter().find(|row| row.indent() > start)
            && !self.are_cells
            && are_equal(rows.iter().map(|row| row.end() - row.indent()))
        {
            return Err(self
                .signs
                .doubt(shifted.line, "the space before this row may be floor, or a slip"));
        }
        if is_padded && rows.len() > 1 && has_floor(rows, self.signs) && !self.signs.has(' ') {
            let mut is_used = vec![false; end];
            for row in &*rows {
                is_used
                    .iter_mut()
                    .zip(row.cells.chars())
                    .for_each(|(is_used, cell)| *is_used |= cell != ' ');
            }
            if is_used[start..].contains(&false) {
                return Err(self.signs.doubt(
                    rows[0].line,
                    "a column of spaces may be floor, or part the level from other text",
                ));
            }
        }
        for row in rows {
            row.crop(start, if self.are_cells { end } else { row.end() });
        }
        Ok(())
    }
}
