//! The `.map` files of the Moving AI path-finding benchmarks.
//!
//! ```text
//! type octile
//! height 2
//! width 4
//! map
//! .GS.        walkable
//! @OTW        not walkable
//! ```

use super::case::{Case, Excerpt};
use super::cell::{EMPTY, WALL};
use super::game::{Rules, Start};
use super::level::special_characters;
use super::rows::{Alphabet, cut_off, length};
use super::window::sample;
use crate::text::{Diagnostic, Line, decode_lossy, lines, quoted};

const WALKABLE: &str = ".GS";
const BLOCKED: &str = "@OTW";

/// Whether a file that starts with `head` is a map.
pub fn is_map(head: &[u8]) -> bool {
    let text = sample(head);
    let keys = lines(&text).filter_map(|line| line.text.split_whitespace().next());
    let is_known = |key: &&str| {
        ["type", "height", "width"].iter().any(|known| key.eq_ignore_ascii_case(known))
    };
    keys.take(4).filter(is_known).count() >= 2
}

/// Reads a decoded map as a grid of [`EMPTY`] and [`WALL`] cells.
pub fn read(text: &str) -> Result<Case<'_>, Diagnostic> {
    let walls = BLOCKED.chars().map(|wall| (wall, WALL));
    parse(text.as_bytes(), walls.collect())
}

/// Reads a map for a walk.
pub(super) fn with_start<'a>(bytes: &'a [u8], rules: &Rules) -> Result<Case<'a>, Diagnostic> {
    let mut case = parse(bytes, special_characters(rules, BLOCKED))?;
    if rules.start == Start::default() && rules.walls.is_none() {
        return Err(Diagnostic::new(
            "a Moving AI map marks no start (its `@` is a wall), so one must be given",
        ));
    }
    case.place(&rules.start)?;
    Ok(case)
}

/// The terrain that is not `special` is floor.
fn parse(bytes: &[u8], special: Vec<(char, u8)>) -> Result<Case<'_>, Diagnostic> {
    let text = decode_lossy(bytes);
    let mut rows = lines(&text);
    let (shape, map_line) = header(&mut rows)?;
    let terrain = WALKABLE.chars().chain(BLOCKED.chars()).map(|letter| (letter, EMPTY));
    let alphabet = Alphabet::new(special.into_iter().chain(terrain));
    let case = alphabet.read_grid(rows.clone(), shape.map(Some))?;
    if case.shape[0] < shape[0] {
        let last = rows.filter(|line| !line.is_blank()).last();
        return Err(cut_off(last.unwrap_or(map_line), case.shape[0], shape[0]));
    }
    Ok(case.written_in(Excerpt::after(bytes, map_line.number)))
}

/// Reads up to the line `map`. Returns the rows and columns, and that line.
fn header<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<([usize; 2], Line<'a>), Diagnostic> {
    let (mut height, mut width) = (None, None);
    for line in lines.filter(|line| !line.is_blank()) {
        let text = line.text.trim();
        let (key, value) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        match (key.to_ascii_lowercase().as_str(), height, width) {
            ("type", ..) => {}
            ("height", None, _) => height = Some(length(line, value.trim_start(), "the height")?),
            ("width", _, None) => width = Some(length(line, value.trim_start(), "the width")?),
            ("map", Some(rows), Some(cols)) if value.is_empty() => return Ok(([rows, cols], line)),
            _ => {
                let expected = match (height, width) {
                    (None, _) => "height H",
                    (_, None) => "width W",
                    _ => "map",
                };
                return Err(
                    line.error_at(text, format!("expected `{expected}`, found {}", quoted(text)))
                );
            }
        }
    }
    Err(Diagnostic::new(
        "the map is cut off: expected the lines `height H`, `width W` and `map`, then the rows",
    ))
}
