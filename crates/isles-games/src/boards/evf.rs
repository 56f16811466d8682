//! EVF 0 to 4, the replays of Metasweeper. Only the board is read.
//!
//! It follows a header that grows with the version, and has a bit for each cell: row by row, high
//! bit first.

use isles_io::text::Diagnostic;

use super::fields::Fields;
use super::mine_list::{expect_count, with_mines};
use crate::case::Case;

/// The flag of a replay that was converted from another format, which has two more strings.
const CONVERTED: u8 = 0x08;

pub fn read(bytes: &[u8]) -> Result<Case<'static>, Diagnostic> {
    let mut fields = Fields(bytes);
    let [version, flags] = fields.array()?;
    if version > 4 {
        let message = format!("expected an EVF replay of version 0 to 4, found version {version}");
        return Err(Diagnostic::new(message));
    }
    // Settings
    fields.take(usize::from(version >= 3))?;
    let [rows, cols] = fields.array()?.map(usize::from);
    let announced = fields.count()?;
    // The cell size, the mode and the 3BV; then the time, and in 4 the country and two dates
    fields.take(1 + 2 + 2 + if version == 4 { 4 + 2 + 8 + 8 } else { 3 })?;
    let strings = match version {
        0 | 1 => 7,
        2 | 3 => 8,
        _ if flags & CONVERTED == 0 => 4,
        _ => 6,
    };
    (0..strings).try_for_each(|_| fields.skip_string())?;
    if version == 4 {
        let device = fields.count()?;
        fields.take(device)?;
    }
    let bits = (fields.take((rows * cols).div_ceil(8)))
        .map_err(|_| Diagnostic::new("the file is cut off: it ends inside its board"))?;
    let mines = (0..rows * cols).filter(|cell| bits[cell / 8] << (cell % 8) & 0x80 != 0);
    let case =
        with_mines([rows, cols], mines.clone().map(|at| [at / cols, at % cols].map(|n| n as i16)))?;
    expect_count(announced, mines.count()).map(|()| case)
}
