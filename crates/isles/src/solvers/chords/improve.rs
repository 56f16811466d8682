//! Good moves for a board that is too large to prove.
//!
//! The chords of one tile at a time are chosen afresh, and exactly, while all others stay. Each
//! pass lays the tiles differently, so that no seam lasts.

use std::collections::HashMap;

use isles_core::Forest;

use super::board::{Board, Move};
use super::exact::solve;
use super::problem::Problem;
use super::reduce::reduce;
use super::sweep::Work;
use super::tiling::Tile;
use crate::Result;
use crate::solvers::memory::{filled, list};

/// The work after which no further pass starts, and the most for one tile.
const WORK: i64 = 1 << 29;
const TILE_WORK: i64 = 1 << 24;
/// The sides of the tiles, by pass. Small ones succeed on any board, and large ones see farther.
const SIDES: [usize; 4] = [10, 16, 20, 16];
/// How many passes in a row may fail to save a click.
const PATIENCE: usize = 8;
/// How far round a tile the groups outside it are followed. Two that meet only farther away are
/// taken for separate, which can cost a click but never gives a wrong move.
const MARGIN: usize = 16;

/// The shortest list of moves that was found. No list is shorter than `floor`.
pub fn best_moves(board: &Board, floor: u64) -> Result<Vec<Move>> {
    let mut chorded = filled(false, board.squares.len())?;
    let (mut best, mut spent, mut idle) = (board.play(&chorded)?, 0, 0);
    for (pass, &side) in SIDES.iter().cycle().enumerate() {
        if spent > WORK || idle == PATIENCE || best.len() as u64 == floor {
            break;
        }
        for tile in Tile::cover(board.shape, [side; 2], [7 * pass, 11 * pass]) {
            let mut work = Work(TILE_WORK);
            work.spend(tile.area() * Work::PER_CANDIDATE);
            choose_afresh(board, &tile, &mut chorded, &mut work)?;
            spent += TILE_WORK - work.0;
        }
        let moves = board.play(&chorded)?;
        idle += 1;
        if moves.len() < best.len() {
            (best, idle) = (moves, 0);
        }
    }
    Ok(best)
}

fn choose_afresh(board: &Board, tile: &Tile, chorded: &mut [bool], work: &mut Work) -> Result<()> {
    let stays = |cell: usize| chorded[cell] && !tile.contains(board.at(cell));
    let area = tile.grown(MARGIN, board);
    let groups = Groups::within(area, board, |cell| stays(cell) || board.opening(cell).is_some())?;
    let numbers = list(tile.cells(board).filter(|&cell| board.is_number(cell)))?;
    let is_unsettled = |cell: usize| !board.around(cell).any(stays);
    let problem = Problem::new(board, &numbers, is_unsettled, |cell| groups.at(board.at(cell)))?;
    if let Some((_, chords)) = solve(reduce(problem)?, board, work)? {
        tile.cells(board).for_each(|cell| chorded[cell] = false);
        chords.into_iter().for_each(|cell| chorded[cell] = true);
    }
    Ok(())
}

/// The groups that openings and chords form in a part of the board.
struct Groups {
    area: Tile,
    /// The group of each cell of the area, or 0.
    groups: Vec<u32>,
}

impl Groups {
    fn within(area: Tile, board: &Board, is_member: impl Fn(usize) -> bool) -> Result<Self> {
        let (mut forest, mut openings) = (Forest::new(area.area())?, HashMap::new());
        let mut found = Self { groups: filled(0, area.area())?, area };
        for (node, cell) in (1..).zip(found.area.cells(board)).filter(|&(_, cell)| is_member(cell))
        {
            let earlier = board.around(cell).filter_map(|near| found.at(board.at(near)));
            let twin = board.opening(cell).map(|label| *openings.entry(label).or_insert(node));
            earlier.chain(twin).for_each(|other| forest.unite(node, other));
            found.groups[node as usize - 1] = node;
        }
        found.groups.iter_mut().for_each(|node| *node = forest.root(*node));
        Ok(found)
    }

    fn at(&self, [row, col]: [usize; 2]) -> Option<u32> {
        let Tile { rows, cols } = &self.area;
        let group = || self.groups[(row - rows.start) * cols.len() + col - cols.start];
        self.area.contains([row, col]).then(group).filter(|&group| group != 0)
    }
}
