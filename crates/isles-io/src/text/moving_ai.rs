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

use super::rows::{Alphabet, cut_off, length};
use super::{Diagnostic, Line, lines, quoted, sample};

const WALKABLE: &str = ".GS";
/// The terrain that cannot be walked on.
pub const BLOCKED: &str = "@OTW";

/// Whether a file that starts with `head` is a map.
pub fn is_map(head: &[u8]) -> bool {
    let text = sample(head);
    let keys = lines(&text).filter_map(|line| line.text.split_whitespace().next());
    let is_known = |key: &&str| {
        ["type", "height", "width"].iter().any(|known| key.eq_ignore_ascii_case(known))
    };
    keys.take(4).filter(is_known).count() >= 2
}

/// The tiles of a map.
#[derive(Debug)]
pub struct Map {
    /// The tiles, row by row.
    pub cells: Vec<u8>,
    /// The numbers of rows and of columns.
    pub shape: [usize; 2],
    /// How many lines come before the rows.
    pub header_lines: usize,
}

/// Reads a map, with 1 for the tiles that can be walked on and 0 for the others.
pub fn read(text: &str) -> Result<Map, Diagnostic> {
    read_as(text, BLOCKED.chars().map(|wall| (wall, 0)).collect(), 1)
}

/// Reads a map in which all terrain that is not `special` becomes `floor`.
pub fn read_as(text: &str, special: Vec<(char, u8)>, floor: u8) -> Result<Map, Diagnostic> {
    let mut rows = lines(text);
    let (shape, map_line) = header(&mut rows)?;
    let terrain = WALKABLE.chars().chain(BLOCKED.chars()).map(|letter| (letter, floor));
    let alphabet = Alphabet::new(special.into_iter().chain(terrain));
    let (cells, [found, _]) = alphabet.read_grid(rows.clone(), shape.map(Some))?;
    if found < shape[0] {
        let last = rows.filter(|line| !line.is_blank()).last();
        return Err(cut_off(last.unwrap_or(map_line), found, shape[0]));
    }
    Ok(Map { cells, shape, header_lines: map_line.number })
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
