//! The fewest clicks that clear a Minesweeper board.

use isles_core::{Mask, filled, reserve};

use super::chords::{Board, Chords, MOST_CELLS, Square};
use super::memory::list;
use crate::{Error, Input, Labeller, Regions, Result};

/// Solves a Minesweeper board whose mines are the cells of the mask `mines`.
///
/// An *opening* is a region of cells with no mine on or beside them. One click reveals it and the
/// numbers round it. Every other safe cell needs a click of its own.
///
/// ```
/// let board = isles::Grid::new(b"\
///     ..*..\
///     ..*..\
///     .*..*\
///     .*...\
///     .*...", &[5, 5])?;
/// let solved = isles::mines(&board.equal(b'*'))?;
/// assert_eq!(solved.openings().count(), 3);
/// assert_eq!(solved.clicks(), 8);
/// # Ok::<(), isles::Error>(())
/// ```
pub fn mines(mines: &Input<'_>) -> Result<Mines> {
    mines.sides().require_picture("a Minesweeper board")?;
    mines.require_mask()?;
    let mines = mines.mask(mines.frame()?)?;
    let safe = Mask::full(mines.frame())?.minus(&mines);
    let zeros = safe.try_clone()?.away_from(&mines);
    let lone_numbers = safe.away_from(&zeros);
    Ok(Mines { openings: Labeller::new().label_mask(zeros)?, lone_numbers, mines })
}

/// A solved Minesweeper board. See [`mines`].
#[derive(Debug)]
pub struct Mines {
    mines: Mask,
    openings: Regions,
    /// The safe cells that no opening reveals.
    lone_numbers: Mask,
}

impl Mines {
    /// The fewest clicks that clear the board: its 3BV.
    pub fn clicks(&self) -> u64 {
        self.openings.count() + self.lone_numbers.area()
    }

    /// The openings, without the numbers round them.
    pub fn openings(&self) -> &Regions {
        &self.openings
    }

    /// The islands: the 8-connected regions of the numbers that border no opening.
    pub fn islands(&self) -> Result<Regions> {
        Labeller::new().label_mask(self.lone_numbers.try_clone()?)
    }

    /// A shortest list of clicks as `[row, col]`: the first cell of each opening, and then each
    /// number that borders none.
    pub fn click_list(&self) -> Result<Vec<[usize; 2]>> {
        let shape = self.openings.shape;
        let openings = self.openings.first_pixels()?.into_iter().map(|index| shape.pixel_at(index));
        let cells = (0..shape.pixels()).map(|index| shape.pixel_at(index));
        let numbers = cells.filter(|&cell| self.lone_numbers.contains(cell));
        let mut clicks = Vec::new();
        reserve(&mut clicks, self.clicks() as usize)?;
        clicks.extend(openings.chain(numbers).map(|[_, row, col]| [row, col]));
        Ok(clicks)
    }

    /// The fewest clicks when flags and chords are allowed too, for a player who knows the board.
    ///
    /// The search has a limit on its work, far above what an expert board takes. Past it, the
    /// result has the best moves that were found and a lower bound. The limit does not count
    /// time, so the result is the same on every machine. A board may have 2^20 cells.
    ///
    /// ```
    /// use isles::Move;
    ///
    /// let board = isles::Grid::new(b"\
    ///     ...\
    ///     .*.\
    ///     ...", &[3, 3])?;
    /// let solved = isles::mines(&board.equal(b'*'))?;
    /// let chords = solved.chords()?;
    /// assert_eq!((solved.clicks(), chords.clicks(), chords.proved()), (8, 5, true));
    /// assert!(chords.moves().contains(&Move::Flag([1, 1])));
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn chords(&self) -> Result<Chords> {
        Chords::of(&self.board()?)
    }

    pub(super) fn board(&self) -> Result<Board> {
        let shape = self.openings.shape;
        if shape.pixels() > MOST_CELLS {
            let what = "cells in a board that is solved with chords";
            return Err(Error::Limit { what, most: MOST_CELLS as u64 });
        }
        let labels = self.openings.to_vec::<u32>()?.into_iter().enumerate();
        let squares = list(labels.map(|(index, label)| match label {
            1.. => Square::Zero(label),
            _ if self.mines.contains(shape.pixel_at(index)) => Square::Mine,
            _ if self.lone_numbers.contains(shape.pixel_at(index)) => Square::Lone,
            _ => Square::Border,
        }))?;
        let [_, rows, cols] = shape.sides;
        Ok(Board { shape: [rows, cols], squares })
    }

    /// The number of mines beside each cell, in row-major order.
    pub fn numbers(&self) -> Result<Vec<u8>> {
        let shape = self.openings.shape;
        let [_, rows, cols] = shape.sides;
        let mut numbers = filled(0, shape.pixels())?;
        let cells = (0..shape.pixels()).map(|index| shape.pixel_at(index));
        for [_, row, col] in cells.filter(|&cell| self.mines.contains(cell)) {
            for near_row in row.saturating_sub(1)..rows.min(row + 2) {
                for near_col in col.saturating_sub(1)..cols.min(col + 2) {
                    numbers[near_row * cols + near_col] +=
                        u8::from([near_row, near_col] != [row, col]);
                }
            }
        }
        Ok(numbers)
    }
}
