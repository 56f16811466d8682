//! Boxes of a board, for solving it piece by piece.

use std::ops::Range;

use super::board::Board;

#[derive(Clone)]
pub struct Tile {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Tile {
    /// The tiles of these sides that cover a board, with their grid moved back by `shift`.
    pub fn cover(
        [rows, cols]: [usize; 2],
        [height, width]: [usize; 2],
        [up, left]: [usize; 2],
    ) -> impl Iterator<Item = Self> {
        let cut = |length: usize, side: usize, shift: usize| {
            let starts = (0..length + shift % side).step_by(side);
            starts.map(move |start| {
                start.saturating_sub(shift % side)..length.min(start + side - shift % side)
            })
        };
        cut(rows, height, up).flat_map(move |rows| {
            cut(cols, width, left).map(move |cols| Self { rows: rows.clone(), cols })
        })
    }

    pub fn area(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    pub fn contains(&self, [row, col]: [usize; 2]) -> bool {
        self.rows.contains(&row) && self.cols.contains(&col)
    }

    /// Its cells, in ascending order.
    pub fn cells(&self, board: &Board) -> impl Iterator<Item = usize> + use<> {
        let (cols, width) = (self.cols.clone(), board.shape[1]);
        self.rows.clone().flat_map(move |row| cols.clone().map(move |col| row * width + col))
    }

    /// The cells of the board within `margin` of this tile.
    pub fn grown(&self, margin: usize, board: &Board) -> Self {
        let grow = |span: &Range<usize>, length: usize| {
            span.start.saturating_sub(margin)..length.min(span.end + margin)
        };
        Self { rows: grow(&self.rows, board.shape[0]), cols: grow(&self.cols, board.shape[1]) }
    }

    /// The two halves that a cut through the shorter side gives, if that can be cut.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let halve = |span: &Range<usize>| {
            let middle = span.start.midpoint(span.end);
            (span.len() > 1).then_some([span.start..middle, middle..span.end])
        };
        Some(if self.rows.len() <= self.cols.len() {
            halve(&self.rows)?.map(|rows| Self { rows, cols: self.cols.clone() })
        } else {
            halve(&self.cols)?.map(|cols| Self { rows: self.rows.clone(), cols })
        })
    }
}
