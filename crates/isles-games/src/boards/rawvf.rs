//! RAWVF, a replay in text. Only its board is read.
//!
//! ```text
//! Width: 3
//! Height: 2
//! Mines: 1
//! Board:
//! 0*0
//! 000
//! Events:
//! ```

use isles_io::text::rows::{Alphabet, cut_off, length, number};
use isles_io::text::{Diagnostic, Line, decode_lossy, lines};

use super::mine_list::expect_count;
use crate::case::Case;
use crate::cell::{EMPTY, MINE};

/// Whether `text` has one of the fields with which replays start.
pub fn is_replay(text: &str) -> bool {
    lines(text)
        .filter_map(field)
        .any(|(key, _)| matches!(key.as_str(), "rawvf_version" | "width" | "board"))
}

/// The key, in lower case, and the value of a line `Key: value`.
fn field(line: Line<'_>) -> Option<(String, &str)> {
    let (key, value) = line.text.split_once(':')?;
    Some((key.trim().to_ascii_lowercase(), value.trim()))
}

/// Players' names come in any encoding, so the text is not required to decode.
pub fn read(bytes: &[u8]) -> Result<Case<'static>, Diagnostic> {
    let text = decode_lossy(bytes);
    let mut rest = lines(&text);
    let header = Header::read(&mut rest)?;
    let rows = rest.filter(|line| !line.is_blank()).take_while(|line| !ends_board(line.text));
    let alphabet = Alphabet::new([('*', MINE), ('0', EMPTY)]);
    let case = Case::read(&alphabet, rows.clone(), header.shape)?;

    let wanted_rows = header.shape[0].unwrap_or(1);
    if case.shape[0] < wanted_rows {
        return Err(cut_off(rows.last().unwrap_or(header.board), case.shape[0], wanted_rows));
    }
    let found = case.cells.iter().filter(|&&cell| cell == MINE).count();
    if let Some((announced, line)) = header.mines {
        expect_count(announced, found).map_err(|fault| line.error(0, fault.message()))?;
    }
    Ok(case)
}

/// The line `Events:` may be missing, so the name of an event ends the board too. Letters in the
/// midst of cells do not: they are strays.
fn ends_board(line: &str) -> bool {
    let mut starts = line.split_whitespace().filter_map(|word| word.as_bytes().get(..2));
    starts.any(|start| start.iter().all(u8::is_ascii_alphabetic))
}

struct Header<'a> {
    shape: [Option<usize>; 2],
    mines: Option<(usize, Line<'a>)>,
    /// The line `Board:`, with which the header ends.
    board: Line<'a>,
}

impl<'a> Header<'a> {
    fn read(lines: impl Iterator<Item = Line<'a>>) -> Result<Self, Diagnostic> {
        let (mut shape, mut mines) = ([None, None], None);
        for line in lines {
            let Some((key, value)) = field(line) else {
                continue;
            };
            match key.as_str() {
                "height" => shape[0] = Some(length(line, value, "the height")?),
                "width" => shape[1] = Some(length(line, value, "the width")?),
                "mines" => mines = Some((number(line, value, "the number of mines")?, line)),
                "board" => {
                    return Ok(Self { shape, mines, board: line });
                }
                _ => {}
            }
        }
        Err(Diagnostic::new("the replay is cut off: expected a line `Board:` and then the rows"))
    }
}
