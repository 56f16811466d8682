//! The fewest clicks that clear a Minesweeper board when flags and chords are allowed.
//!
//! Once the numbers to chord are chosen, the moves follow ([`board`]), so the task is that choice
//! ([`problem`]). The numbers that cannot help are dropped ([`reduce`]), and the rest are put in
//! an [`order`] and decided by a dynamic programme ([`sweep`]). A board that is too much for that
//! is solved in pieces: for good moves ([`improve`]), and for a lower [`bound`].

mod board;
mod bound;
mod exact;
mod few;
mod groups;
mod improve;
mod order;
mod problem;
mod reduce;
mod schedule;
mod sweep;
#[cfg(test)]
mod tests;
mod tiling;

pub use board::Move;
pub(super) use board::{Board, Square};
use bound::Relaxation;
use problem::Problem;
use sweep::Work;

use super::memory::{filled, list};
use crate::Result;

/// The most cells in a board.
pub(super) const MOST_CELLS: usize = 1 << 20;
/// The work that a proof may take.
const WORK: i64 = 1 << 30;

/// The fewest clicks with flags and chords. See [`Mines::chords`](crate::Mines::chords).
#[derive(Clone, Debug)]
pub struct Chords {
    moves: Vec<Move>,
    lower_bound: u64,
}

impl Chords {
    pub(super) fn of(board: &Board) -> Result<Self> {
        Self::within(WORK, board)
    }

    fn within(work: i64, board: &Board) -> Result<Self> {
        let numbers = list((0..board.squares.len()).filter(|&cell| board.is_number(cell)))?;
        let problem = Problem::new(board, &numbers, |_| true, |cell| board.opening(cell))?;
        let problem = reduce::reduce(problem)?;
        let relaxation = Relaxation::new(board, &problem)?;
        let Some((_, chords)) = exact::solve(problem, board, &mut Work(work))? else {
            let lower_bound = relaxation.lower_bound()?;
            return Ok(Self { moves: improve::best_moves(board, lower_bound)?, lower_bound });
        };
        let mut chorded = filled(false, board.squares.len())?;
        chords.into_iter().for_each(|cell| chorded[cell] = true);
        let moves = board.play(&chorded)?;
        Ok(Self { lower_bound: moves.len() as u64, moves })
    }

    /// The number of [`moves`](Self::moves).
    pub fn clicks(&self) -> u64 {
        self.moves.len() as u64
    }

    /// Whether it is proved that no fewer clicks clear the board.
    pub fn proved(&self) -> bool {
        self.lower_bound == self.clicks()
    }

    /// What is known of the fewest clicks, in words, unless they are [proved](Self::proved).
    pub fn doubt(&self) -> Option<String> {
        let (least, most) = (self.lower_bound, self.clicks());
        (least < most).then(|| {
            format!("the search reached its limit, so the fewest clicks are only known to be from {least} to {most}")
        })
    }

    /// A count that no way of clearing the board can beat.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// The moves, in an order in which they can be played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }
}
