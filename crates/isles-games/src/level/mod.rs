//! Game levels in text, in which every character that is not a wall is floor.
//!
//! A title or a stray space would be floor too, and might lead round a wall. So the [`captions`]
//! and the [`layout`] are taken off first, and what could be either is an error.

mod captions;
mod layout;
mod row;

use isles_io::text::rows::Alphabet;
use isles_io::text::{Diagnostic, Line, counted, decode_lossy, expect_text, lines};
pub(super) use row::Row;

use super::case::{Case, Excerpt};
use super::cell::{EMPTY, START, WALL};
use super::game::{Rules, Start};

/// One long row among many short ones makes a huge grid of a small file. Padding may bring a level
/// up to this many cells, or to [`MAX_PADDING`] times the length of its text.
const ALWAYS_ALLOWED: usize = 1 << 26;
const MAX_PADDING: usize = 8;

/// The walls of a level whose reader names no others.
pub(super) const USUAL_WALLS: &str = "#";

/// Hands the level to `visit`, and returns a warning for each caption. If the level `is_literal`,
/// every line is a row and every character a cell.
pub(super) fn read<E: From<Diagnostic>>(
    bytes: &[u8],
    rules: &Rules,
    is_literal: bool,
    visit: impl FnOnce(&Case<'_>) -> Result<(), E>,
) -> Result<Vec<Diagnostic>, E> {
    let text = decode_lossy(expect_text(bytes)?);
    // DOS ends a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a');
    let (all, signs) = (gather(lines(text).map(Ok))?, Signs::of(rules));
    let (body, warnings) =
        if is_literal { (&all[..], Vec::new()) } else { captions::trim(&all, &signs)? };
    let mut rows = gather(body.iter().copied().map(Row::new))?;
    if !is_literal {
        layout::remove(&mut rows, &signs)?;
    }
    let (cells, shape) = cells(&rows, rules, text.len())?;
    let is_room =
        || rows.iter().all(|row| row.cells.chars().all(|c| c == '.' || signs.is_start(c)));
    if rules.walls.is_none()
        && !rows.iter().any(|row| row.cells.contains(USUAL_WALLS))
        && !is_room()
    {
        let message = format!("the level has no `{USUAL_WALLS}`: {}", rules.advice.on_walls);
        return Err(Diagnostic::new(message).into());
    }
    let mut case = Case::new(cells, shape).written_in(Excerpt::Rows(&rows));
    case.place(&rules.start)?;
    visit(&case)?;
    Ok(warnings)
}

fn gather<T>(items: impl Iterator<Item = Result<T, Diagnostic>>) -> Result<Vec<T>, Diagnostic> {
    let mut all = Vec::new();
    for item in items {
        all.try_reserve(1).map_err(std::io::Error::from)?;
        all.push(item?);
    }
    Ok(all)
}

/// The cells and their shape. Those past the end of a short row are walls.
fn cells(
    rows: &[Row<'_>],
    rules: &Rules,
    bytes: usize,
) -> Result<(Vec<u8>, [usize; 2]), Diagnostic> {
    let Some(widest) = rows.iter().max_by_key(|row| row.len()).filter(|row| row.len() > 0) else {
        return Err(Diagnostic::new("expected a level, but the file is empty"));
    };
    let cols = widest.len();
    if rows.len().saturating_mul(cols) > ALWAYS_ALLOWED.max(bytes.saturating_mul(MAX_PADDING)) {
        let size = format!("{} of {}", counted(rows.len(), "row"), counted(cols, "cell"));
        let message =
            format!("this row is far longer than the others, and would make the level {size}");
        return Err(widest.line.error(0, message));
    }
    let special = Alphabet::new(special_characters(rules, USUAL_WALLS));
    let mut cells = Vec::new();
    cells.try_reserve_exact(rows.len() * cols).map_err(std::io::Error::from)?;
    for (count, row) in (1..).zip(rows) {
        cells.extend(row.cells.chars().map(|character| special.cell(character).unwrap_or(EMPTY)));
        cells.resize(count * cols, WALL);
    }
    Ok((cells, [rows.len(), cols]))
}

/// The walls and then the start, so that a character named as both is a wall.
pub(super) fn special_characters(rules: &Rules, usual_walls: &str) -> Vec<(char, u8)> {
    let walls = rules.walls.as_deref().unwrap_or(usual_walls);
    let mut special: Vec<_> = walls.chars().map(|wall| (wall, WALL)).collect();
    if let Start::Mark(mark) = rules.start {
        special.push((mark, START));
    }
    special
}

/// The characters whose meaning the rules give.
struct Signs<'a> {
    rules: &'a Rules,
    walls: &'a str,
}

impl<'a> Signs<'a> {
    fn of(rules: &'a Rules) -> Self {
        Self { rules, walls: rules.walls.as_deref().unwrap_or(USUAL_WALLS) }
    }

    fn is_wall(&self, character: char) -> bool {
        self.walls.contains(character)
    }

    fn is_start(&self, character: char) -> bool {
        match self.rules.start {
            Start::Mark(mark) => character == mark,
            _ => character == char::from(START),
        }
    }

    /// Whether it is the start, a goal, a door or a key.
    fn is_mark(&self, character: char) -> bool {
        self.is_start(character) || self.rules.marks.contains(character)
    }

    fn has(&self, character: char) -> bool {
        self.is_wall(character) || self.is_mark(character)
    }

    /// The fault of something that may be cells, or may be layout.
    fn doubt(&self, line: Line<'_>, cause: &str) -> Diagnostic {
        line.error(0, format!("{cause}: remove it, or {}", self.rules.advice.on_layout))
    }
}
