//! Boards that are stored as a list of their mines.

use isles_io::text::{Diagnostic, counted};

use super::fields::Fields;
use crate::case::Case;
use crate::cell::{EMPTY, MINE};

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

/// The board at the start of `bytes`, and its number of mines. A byte each gives the width and the
/// height, two the number, and then a byte each the x and the y of every mine, counted from `first`.
pub fn pair_list(bytes: &[u8], first: i16) -> Result<(Case<'static>, usize), Diagnostic> {
    let mut fields = Fields(bytes);
    let ([cols, rows], count) = (fields.array()?.map(usize::from), fields.count()?);
    let mines = mine_pairs(fields.0, count)?.iter();
    let case =
        with_mines([rows, cols], mines.map(|&[x, y]| [y, x].map(|at| i16::from(at) - first)))?;
    Ok((case, count))
}

pub fn expect_count(announced: usize, found: usize) -> Result<(), Diagnostic> {
    if announced == found {
        return Ok(());
    }
    let announced = counted(announced, "mine");
    Err(Diagnostic::new(format!("the header announces {announced}, but the board has {found}")))
}
