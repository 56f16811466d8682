//! AVF, the replays of Minesweeper Arbiter. Only the board at their start is read.
//!
//! The byte at offset 5 names the level. A custom level goes on with its width less one, its height
//! less one and a big-endian count of mines. Each mine follows as a 1-based (row, column) pair.

use isles_io::text::Diagnostic;

use super::fields::cut_header;
use super::mine_list::{mine_pairs, with_mines};
use crate::case::Case;

const LEVEL_OFFSET: usize = 5;

pub fn read(bytes: &[u8]) -> Result<Case<'static>, Diagnostic> {
    let (shape, count, rest) = match *bytes.get(LEVEL_OFFSET..).unwrap_or_default() {
        [3, ref rest @ ..] => ([8, 8], 10, rest),
        [4, ref rest @ ..] => ([16, 16], 40, rest),
        [5, ref rest @ ..] => ([16, 30], 99, rest),
        [6, width, height, high, low, ref rest @ ..] => {
            let shape = [height, width].map(|less_one| usize::from(less_one) + 1);
            (shape, u16::from_be_bytes([high, low]), rest)
        }
        [] | [6, ..] => return Err(cut_header()),
        [level, ..] => {
            let message = format!(
                "this is not an AVF replay: expected a level from 3 to 6 at offset {LEVEL_OFFSET}, found {level}"
            );
            return Err(Diagnostic::new(message));
        }
    };
    let mines = mine_pairs(rest, count.into())?;
    with_mines(shape, mines.iter().map(|pair| pair.map(|from_one| i16::from(from_one) - 1)))
}
