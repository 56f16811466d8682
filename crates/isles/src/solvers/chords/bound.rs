//! A count that no way of clearing a board can beat.
//!
//! The board is cut into strips, and each is solved with all that lies outside it for free: the
//! flags there, the lone numbers that a chord there could open, and the groups that reach there.
//! No click is then counted twice, so the sum is a lower bound.

use super::board::{Board, Square};
use super::exact::solve;
use super::problem::Problem;
use super::reduce::reduce;
use super::sweep::Work;
use super::tiling::Tile;
use crate::Result;
use crate::solvers::memory::{filled, list};

/// The most columns in a strip.
const STRIP_COLS: usize = 128;
/// The work for each cell of a strip. One that needs more is cut in two.
const WORK_PER_CELL: usize = 1 << 15;
/// The one hub that stands for everything outside a strip. Openings count from 1.
const OUTSIDE: u32 = 0;

pub struct Relaxation<'a> {
    board: &'a Board,
    /// The numbers that the best set of chords may be taken from.
    is_candidate: Vec<bool>,
    /// The number of cells in each opening, by its label.
    opening_areas: Vec<u32>,
}

impl<'a> Relaxation<'a> {
    pub fn new(board: &'a Board, problem: &Problem) -> Result<Self> {
        let cells = board.squares.len();
        let labels = (0..cells).filter_map(|cell| board.opening(cell));
        let openings = labels.clone().max().unwrap_or(0) as usize;
        let (mut is_candidate, mut opening_areas) =
            (filled(false, cells)?, filled(0, openings + 1)?);
        problem.candidates.iter().for_each(|candidate| is_candidate[candidate.cell] = true);
        labels.for_each(|label| opening_areas[label as usize] += 1);
        Ok(Self { board, is_candidate, opening_areas })
    }

    pub fn lower_bound(&self) -> Result<u64> {
        let shape = self.board.shape;
        // Higher strips give a closer bound, but the work for each cell grows exponentially.
        let rows = match shape[0] * shape[1] {
            ..=20_000 => 20,
            20_001..=300_000 => 10,
            _ => 6,
        };
        let even = |side: usize, most: usize| side.div_ceil(side.div_ceil(most));
        let sides = [even(shape[0], rows), even(shape[1], STRIP_COLS)];
        Tile::cover(shape, sides, [0, 0]).map(|strip| self.of_strip(&strip)).sum()
    }

    fn of_strip(&self, strip: &Tile) -> Result<u64> {
        let board = self.board;
        let is_inside = |cell: usize| strip.contains(board.at(cell));
        let is_foreign = |cell: usize| self.is_candidate[cell] && !is_inside(cell);
        let is_own = |cell: usize| is_inside(cell) && !board.around(cell).any(is_foreign);

        let labels =
            strip.cells(board).filter_map(|cell| board.opening(cell).filter(|_| is_own(cell)));
        let mut labels = list(labels)?;
        labels.sort_unstable();
        let whole = |cells: &&[u32]| cells.len() == self.opening_areas[cells[0] as usize] as usize;
        let own_openings = list(labels.chunk_by(u32::eq).filter(whole).map(|cells| cells[0]))?;
        let hub = |cell: usize| match board.opening(cell) {
            Some(label) if own_openings.binary_search(&label).is_ok() => Some(label),
            Some(_) => Some(OUTSIDE),
            None => is_foreign(cell).then_some(OUTSIDE),
        };
        let is_own_lone = |cell: usize| board.squares[cell] == Square::Lone && is_own(cell);
        let counts =
            |cell| is_own_lone(cell) || board.squares[cell] == Square::Mine && is_inside(cell);

        let candidates = list(strip.cells(board).filter(|&cell| self.is_candidate[cell]))?;
        let problem = reduce(Problem::new(board, &candidates, counts, hub)?)?;
        let mut work = Work((strip.area() * WORK_PER_CELL) as i64);
        let Some((change, _)) = solve(problem, board, &mut work)? else {
            return strip.halves().iter().flatten().map(|half| self.of_strip(half)).sum();
        };
        let units =
            own_openings.len() + strip.cells(board).filter(|&cell| is_own_lone(cell)).count();
        Ok((units as u64).saturating_add_signed(change.into()))
    }
}
