//! Doors, and which of them keeps a walker from a cell.

use std::collections::VecDeque;

use super::links::Pairs;
use crate::solvers::memory::filled;
use crate::{Error, Result};

/// Cells that are walls until one of some other cells has been reached. See
/// [`reach_with_doors`](crate::reach_with_doors).
#[derive(Clone, Debug)]
pub struct Door {
    pub(super) cells: Vec<[usize; 2]>,
    pub(super) keys: Vec<[usize; 2]>,
}

impl Door {
    /// A door in all of `cells`, which any of `keys` opens. Each is a `[row, col]`.
    pub fn new(cells: Vec<[usize; 2]>, mut keys: Vec<[usize; 2]>) -> Self {
        keys.sort_unstable();
        keys.dedup();
        Self { cells, keys }
    }
}

/// Where a door bars the way. See [`Reach::doors_in_the_way`](crate::Reach::doors_in_the_way).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LockedDoor {
    /// The door's index in the list that was given.
    pub door: usize,
    /// Its `[row, col]`.
    pub cell: [usize; 2],
}

/// What a cell is to a walker who may force doors.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    Wall,
    Floor,
    Locked,
}

/// For each cell, the first locked cell on a way from `start` through the fewest locked cells.
/// Cells go by their row-major index. One that needs no such way, or has none, gets `start`.
pub fn first_locks(
    mut grounds: Vec<Ground>,
    cols: usize,
    start: usize,
    links: &Pairs,
    has_diagonals: bool,
) -> Result<Vec<usize>> {
    let (mut locks, rows) = (filled(start, grounds.len())?, grounds.len() / cols);
    // Floor goes to the front and locks to the back, so each lock is forced as late as possible.
    let mut queue = VecDeque::from([start]);
    grounds[start] = Ground::Wall;
    while let Some(cell) = queue.pop_front() {
        let (row, col) = (cell / cols, cell % cols);
        let span = |middle: usize, side: usize| middle.saturating_sub(1)..side.min(middle + 2);
        let around = span(row, rows).flat_map(|near_row| {
            let is_step = move |&near: &usize| has_diagonals || near == col || near_row == row;
            span(col, cols).filter(is_step).map(move |near_col| near_row * cols + near_col)
        });
        for near in around.chain(links.of(cell)) {
            queue.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
            let ground = std::mem::replace(&mut grounds[near], Ground::Wall);
            match ground {
                Ground::Wall => continue,
                Ground::Floor => queue.push_front(near),
                Ground::Locked => queue.push_back(near),
            }
            let is_first = ground == Ground::Locked && locks[cell] == start;
            locks[near] = if is_first { near } else { locks[cell] };
        }
    }
    Ok(locks)
}
