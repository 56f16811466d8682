//! Solves a problem exactly, within a limit on work.

use super::board::Board;
use super::order::arrange;
use super::problem::Problem;
use super::sweep::{Work, sweep};
use crate::Result;

/// A sweep whose frontier grows wider than this would only use up its work.
const WIDEST: usize = 72;

/// The least change in the count of clicks, and the cells whose chords give it.
pub fn solve(
    problem: Problem,
    board: &Board,
    work: &mut Work,
) -> Result<Option<(i32, Vec<usize>)>> {
    work.spend(problem.candidates.len() * Work::PER_CANDIDATE);
    let (problem, width) = arrange(problem, board)?;
    if width > WIDEST { Ok(None) } else { sweep(&problem, work) }
}
