//! RMV 1 and 2, the replays of Viennasweeper. Only the board is read.
//!
//! The header gives the size of each section. The board's is a time stamp and a list of mines.

use isles_io::text::Diagnostic;

use super::fields::Fields;
use super::mine_list::{expect_count, pair_list};
use crate::case::Case;

pub const SIGNATURE: &[u8] = b"*rmv";

/// The bytes of the board's section before its mines.
const BEFORE_MINES: usize = 8;

pub fn read(bytes: &[u8]) -> Result<Case<'static>, Diagnostic> {
    let mut fields = Fields(bytes);
    if fields.take(SIGNATURE.len())? != SIGNATURE {
        return Err(Diagnostic::new("this is not an RMV replay: it does not start with `*rmv`"));
    }
    // The size of the file is passed over, since version 2 misstates it.
    let (skipped, sections, header) = match fields.count()? {
        1 => (4, 3, 28),
        2 => (6, 2, 30),
        other => {
            let message =
                format!("expected an RMV replay of version 1 or 2, found version {other}");
            return Err(Diagnostic::new(message));
        }
    };
    fields.take(skipped)?;
    let before = (0..sections).map(|_| fields.count()).sum::<Result<usize, _>>()?;
    let section = fields.count()?;

    let mut fields = Fields(bytes);
    fields.take(header + before + 4)?;
    let (case, count) = pair_list(fields.0, 0)?;
    match section.checked_sub(BEFORE_MINES) {
        Some(length) => expect_count(length / 2, count).map(|()| case),
        None => Ok(case),
    }
}
