//! Solves a problem exactly, within a limit on work.

use super::board::Board;
use super::order::arrange;
use super::problem::Problem;
use super::sweep::{Work, sweep};
use crate::Result;

/// The least change in the count of clicks, and the cells whose chords give it.
pub fn solve(
    problem: Problem,
    board: &Board,
    work: &mut Work,
) -> Result<Option<(i32, Vec<usize>)>> {
    work.spend(problem.candidates.len() * Work::PER_CANDIDATE);
    let Some(problem) = arrange(problem, board)? else { return Ok(None) };
    sweep(&problem, work)
}
