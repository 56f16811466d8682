//! A board cell by cell, and the moves that clear it once the numbers to chord are chosen.

use crate::Result;
use crate::solvers::memory::{list, push};

/// One click of a game, at `[row, col]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Opens a covered safe cell.
    Open([usize; 2]),
    /// Flags a mine.
    Flag([usize; 2]),
    /// Opens the neighbours of an open number whose mines are all flagged.
    Chord([usize; 2]),
}

impl Move {
    /// `open`, `flag` or `chord`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Open(_) => "open",
            Self::Flag(_) => "flag",
            Self::Chord(_) => "chord",
        }
    }

    /// The `[row, col]` that is clicked.
    pub fn cell(&self) -> [usize; 2] {
        let (Self::Open(cell) | Self::Flag(cell) | Self::Chord(cell)) = *self;
        cell
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Square {
    Mine,
    /// A cell of the opening with this label.
    Zero(u32),
    /// A number that an opening uncovers.
    Border,
    Lone,
}

/// Cells go by their row-major index.
pub struct Board {
    pub shape: [usize; 2],
    pub squares: Vec<Square>,
}

impl Board {
    pub fn at(&self, cell: usize) -> [usize; 2] {
        [cell / self.shape[1], cell % self.shape[1]]
    }

    /// A cell and its neighbours.
    pub fn around(&self, cell: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let ([row, col], [rows, cols]) = (self.at(cell), self.shape);
        let near = |middle: usize, side: usize| middle.saturating_sub(1)..side.min(middle + 2);
        near(row, rows).flat_map(move |row| near(col, cols).map(move |col| row * cols + col))
    }

    pub fn opening(&self, cell: usize) -> Option<u32> {
        match self.squares[cell] {
            Square::Zero(label) => Some(label),
            _ => None,
        }
    }

    pub fn is_number(&self, cell: usize) -> bool {
        matches!(self.squares[cell], Square::Border | Square::Lone)
    }

    /// The moves that clear the board with a chord on each number in `chorded`.
    ///
    /// A group takes one click to start, and is played to its end before the next. The numbers
    /// that are still covered then take a click each.
    pub fn play(&self, chorded: &[bool]) -> Result<Vec<Move>> {
        let cells = 0..self.squares.len();
        let is_zero = |cell: usize| self.opening(cell).is_some();
        let starts = (cells.clone().filter(|&cell| is_zero(cell)))
            .chain(cells.clone().filter(|&cell| chorded[cell]))
            .chain(cells.filter(|&cell| self.is_number(cell)));
        // Whether a safe cell is open, or a mine flagged.
        let mut is_done = list(self.squares.iter().map(|_| false))?;
        let (mut moves, mut spreading) = (Vec::new(), Vec::new());
        for start in starts {
            if std::mem::replace(&mut is_done[start], true) {
                continue;
            }
            push(&mut moves, Move::Open(self.at(start)))?;
            push(&mut spreading, start)?;
            while let Some(cell) = spreading.pop() {
                let is_mine = |near: usize| self.squares[near] == Square::Mine;
                let opens_any = || self.around(cell).any(|near| !is_done[near] && !is_mine(near));
                if !((chorded[cell] || is_zero(cell)) && opens_any()) {
                    continue;
                }
                for near in self.around(cell) {
                    match std::mem::replace(&mut is_done[near], true) {
                        true => {}
                        false if is_mine(near) => push(&mut moves, Move::Flag(self.at(near)))?,
                        false => push(&mut spreading, near)?,
                    }
                }
                if chorded[cell] {
                    push(&mut moves, Move::Chord(self.at(cell)))?;
                }
            }
        }
        Ok(moves)
    }
}
