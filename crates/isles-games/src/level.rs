//! Game levels: any text, in which every character that is not a wall is floor.
//!
//! Nothing is stripped, since a space is a cell like any other. Cells past the end of a short row
//! are walls.

use isles_io::text::rows::{Alphabet, is_numbers};
use isles_io::text::{Diagnostic, counted, decode, lines, quoted};
use unicode_width::UnicodeWidthChar;

use super::case::{Case, Excerpt};
use super::cell::{EMPTY, START, WALL};
use super::game::{Rules, Start};

/// One long row among many short ones makes a huge grid of a small file. Padding may bring a level
/// up to this many cells, or to [`MAX_PADDING`] times the length of its text.
const ALWAYS_ALLOWED: usize = 1 << 26;
const MAX_PADDING: usize = 8;

/// The walls of a level whose reader names no others.
const USUAL_WALLS: &str = "#";

/// Hands the level to `visit`, and warns of what its author hardly meant to be read literally.
pub(super) fn read<E: From<Diagnostic>>(
    bytes: &[u8],
    rules: &Rules,
    visit: impl FnOnce(&Case<'_>) -> Result<(), E>,
) -> Result<Vec<Diagnostic>, E> {
    let text = decode(bytes)?;
    visit(&parse(&text, rules)?)?;
    let warnings = [no_walls(&text, rules), header(&text), double_spacing(&text), invisible(&text)];
    Ok(warnings.into_iter().flatten().collect())
}

fn parse<'a>(text: &'a str, rules: &Rules) -> Result<Case<'a>, Diagnostic> {
    let [rows, cols] = shape(text)?;
    let special = Alphabet::new(special_characters(rules, USUAL_WALLS));
    let mut cells = Vec::new();
    cells.try_reserve_exact(rows * cols).map_err(std::io::Error::from)?;
    for line in lines(text) {
        cells.extend(line.text.chars().map(|character| special.cell(character).unwrap_or(EMPTY)));
        cells.resize(line.number * cols, WALL);
    }
    let excerpt = Excerpt { bytes: text.as_bytes(), first_line: 1, is_literal: true };
    let mut case = Case::new(cells, [rows, cols]).written_in(excerpt);
    case.place(&rules.start)?;
    Ok(case)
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

fn shape(text: &str) -> Result<[usize; 2], Diagnostic> {
    let rows = lines(text).count();
    let widest =
        lines(text).map(|line| (line.text.chars().count(), line)).max_by_key(|&(cols, _)| cols);
    match widest {
        None | Some((0, _)) => Err(Diagnostic::new("expected a level, but the file is empty")),
        Some((cols, line))
            if rows.saturating_mul(cols)
                > ALWAYS_ALLOWED.max(text.len().saturating_mul(MAX_PADDING)) =>
        {
            let size = format!("{} of {}", counted(rows, "row"), counted(cols, "cell"));
            Err(line.error(
                0,
                format!("this row is far longer than the others, and would make the level {size}"),
            ))
        }
        Some((cols, _)) => Ok([rows, cols]),
    }
}

fn no_walls(text: &str, rules: &Rules) -> Option<Diagnostic> {
    let walls = rules.walls.as_deref().unwrap_or(USUAL_WALLS);
    (!walls.is_empty() && !walls.chars().any(|wall| text.contains(wall))).then(|| {
        Diagnostic::new(format!("the level has no wall: {} appears nowhere", quoted(walls)))
    })
}

fn header(text: &str) -> Option<Diagnostic> {
    let first = lines(text).next()?;
    (is_numbers(first.text) && first.text.split_whitespace().count() == 2)
        .then(|| first.error(0, "a level has no header, so this line was read as a row of cells"))
}

fn double_spacing(text: &str) -> Option<Diagnostic> {
    let mut gaps = lines(text).skip(1).step_by(2);
    let first = gaps.clone().next()?;
    (lines(text).skip(2).any(|line| !line.text.is_empty()) && gaps.all(|line| line.text.is_empty()))
        .then(|| first.error(0, "every second line is empty, and each was read as a row of walls"))
}

fn invisible(text: &str) -> Option<Diagnostic> {
    let mut suspects = lines(text).filter(|line| !line.text.is_ascii());
    suspects.find_map(|line| {
        let (index, character) =
            line.text.chars().enumerate().find(|(_, c)| c.width() == Some(0))?;
        let name = quoted(character.escape_unicode());
        Some(line.error(index, format!("{name} has no width, but was read as a cell of its own")))
    })
}
