//! Boards that are stored as a list of their mines.

use crate::games::case::Case;
use crate::games::cell::{EMPTY, MINE};
use crate::text::{Diagnostic, counted};

/// The board with mines at these 0-based rows and columns. The formats that list their mines give
/// each side in one byte, so the board is small whatever the file claims.
pub fn with_mines(
    [rows, cols]: [usize; 2],
    mines: impl Iterator<Item = [i16; 2]>,
) -> Result<Case<'static>, Diagnostic> {
    let size = format!("{} and {}", counted(rows, "row"), counted(cols, "column"));
    if rows == 0 || cols == 0 {
        return Err(Diagnostic::new(format!("the board is empty: it has {size}")));
    }
    let mut cells = vec![EMPTY; rows * cols];
    for (index, [row, col]) in mines.enumerate() {
        let fault = |what: &str| {
            Diagnostic::new(format!(
                "mine {} (row {row}, column {col}, counted from 0) {what}",
                index + 1
            ))
        };
        let cell = match (usize::try_from(row), usize::try_from(col)) {
            (Ok(row), Ok(col)) if row < rows && col < cols => &mut cells[row * cols + col],
            _ => return Err(fault(&format!("is outside the board of {size}"))),
        };
        if std::mem::replace(cell, MINE) == MINE {
            return Err(fault("is repeated"));
        }
    }
    Ok(Case::new(cells, [rows, cols]))
}

/// The first `count` pairs of `bytes`, one for each mine.
pub fn mine_pairs(bytes: &[u8], count: usize) -> Result<&[[u8; 2]], Diagnostic> {
    let pairs = bytes.as_chunks().0;
    pairs.get(..count).ok_or_else(|| {
        let announced = counted(count, "mine");
        Diagnostic::new(format!(
            "the file is cut off: it announces {announced}, but holds {}",
            pairs.len()
        ))
    })
}

pub fn cut_header() -> Diagnostic {
    Diagnostic::new("the file is cut off: it ends inside its header")
}
