//! The order in which the sweep decides the candidates.
//!
//! The number of states grows exponentially with the *width* of the frontier: the terms with both
//! decided and undecided members, and the undecided candidates that touch decided ones. Clusters
//! that share nothing but hubs are taken one by one. Each is swept in several directions, by a
//! front that runs ahead wherever that narrows it, and the narrowest of these sweeps is kept.

use isles_core::Forest;

use super::board::Board;
use super::problem::Problem;
use crate::Result;
use crate::solvers::memory::{filled, list};

/// What it counts to widen the frontier by one. It is divisible by most numbers of members.
const WIDER: i32 = 240;
/// What it counts to lie one row or one column further on, for each direction: half of [`WIDER`]
/// for each cell along it.
const DIRECTIONS: [[i32; 2]; 8] =
    [[1, 120], [1, -120], [120, 1], [-120, 1], [72, 96], [-72, 96], [72, -96], [-72, -96]];
/// How many candidates are considered for each place.
const LOOKAHEAD: usize = 48;
/// A sweep whose frontier grows wider than this would only use up its work.
const WIDEST: usize = 72;
/// An order with less work than this for each candidate is swept sooner than a better one is found.
const EASY: f64 = 200.0;
/// The factor by which the work of a step is taken to grow with each unit of width.
const GROWTH: f64 = 1.35;

/// The problem with its candidates in a good order, unless every order is too wide.
pub fn arrange(problem: Problem, board: &Board) -> Result<Option<Problem>> {
    let mut front = Front::new(&problem)?;
    let mut order = clusters(&problem, board)?;
    for cluster in order.chunk_by_mut(|one, other| one.0 == other.0) {
        let (mut trial, mut least) =
            (list(cluster.iter().map(|&(_, index)| (0, index)))?, f64::INFINITY);
        for [down, right] in DIRECTIONS {
            for (distance, index) in &mut trial {
                let [row, col] = board.at(problem.candidate(*index).cell);
                *distance = row as i32 * down + col as i32 * right;
            }
            trial.sort_unstable();
            let effort = front.sweep(&mut trial);
            if effort < least {
                least = effort;
                cluster.iter_mut().zip(&trial).for_each(|(place, tried)| place.1 = tried.1);
            }
            if least < EASY * cluster.len() as f64 {
                break;
            }
        }
        if least == f64::INFINITY {
            return Ok(None);
        }
    }
    let order = list(order.into_iter().map(|(_, index)| index))?;
    problem.with_only(&order).map(Some)
}

/// Each candidate after a key of its cluster, in ascending order. Clusters follow the longer side
/// of the board, so that few hubs wait for later ones.
fn clusters(problem: &Problem, board: &Board) -> Result<Vec<([usize; 2], u32)>> {
    let mut forest = Forest::new(problem.candidates.len())?;
    for (index, candidate) in (0..).zip(&problem.candidates) {
        let firsts = candidate.terms.each().map(|term| problem.term(term).members[0]);
        firsts.chain(candidate.links.each()).for_each(|other| forest.unite(index + 1, other + 1));
    }
    let mut keyed = list((0..problem.candidates.len() as u32).map(|index| {
        let [row, col] = board.at(problem.candidate(forest.root(index + 1) - 1).cell);
        (if board.shape[0] > board.shape[1] { [row, col] } else { [col, row] }, index)
    }))?;
    keyed.sort_unstable();
    Ok(keyed)
}

/// A sweep through one cluster.
struct Front<'a> {
    problem: &'a Problem,
    /// For each candidate, by how much deciding it next would widen the frontier.
    widening: Vec<i32>,
    /// For each candidate, whether it is decided or touches one that is.
    is_met: Vec<bool>,
    /// For each term, its undecided members.
    left: Vec<usize>,
    width: usize,
}

impl<'a> Front<'a> {
    fn new(problem: &'a Problem) -> Result<Self> {
        let count = problem.candidates.len();
        let (widening, is_met) = (filled(0, count)?, filled(false, count)?);
        Ok(Self { problem, widening, is_met, left: filled(0, problem.terms.len())?, width: 0 })
    }

    /// Reorders candidates that are sorted by their distance along the sweep. Gives an estimate
    /// of the work in that order, which is infinite if it is too wide.
    fn sweep(&mut self, order: &mut [(i32, u32)]) -> f64 {
        order.iter().for_each(|&(_, index)| self.reset(index));
        self.width = 0;
        let mut work = 0.0;
        for place in 0..order.len() {
            let rest = &mut order[place..];
            let scores = (0..LOOKAHEAD).zip(&*rest).map(|(nth, &(distance, index))| {
                (i64::from(distance + self.widening[index as usize]) << 8) + nth as i64
            });
            let best = scores.min().map_or(0, |score| usize::from(score as u8));
            rest[..=best].rotate_right(1);
            self.decide(rest[0].1);
            let Some(step) = POWERS.get(self.width) else { return f64::INFINITY };
            work += step;
        }
        work
    }

    fn reset(&mut self, index: u32) {
        let candidate = self.problem.candidate(index);
        let mut widening = WIDER * candidate.links.len() as i32;
        for term in candidate.terms.each() {
            let members = self.problem.term(term).members.len();
            self.left[term as usize] = members;
            widening += share(members, members);
        }
        (self.widening[index as usize], self.is_met[index as usize]) = (widening, false);
    }

    fn decide(&mut self, index: u32) {
        let problem = self.problem;
        self.width -= usize::from(!self.meet(index));
        for link in problem.candidate(index).links.each() {
            self.width += usize::from(self.meet(link));
        }
        for term in problem.candidate(index).terms.each() {
            let (members, left) = (&problem.term(term).members, self.left[term as usize]);
            self.left[term as usize] -= 1;
            self.width = self.width + usize::from(left == members.len()) - usize::from(left == 1);
            let change = share(left - 1, members.len()) - share(left, members.len());
            members.each().for_each(|member| self.widening[member as usize] += change);
        }
    }

    /// Notes that the sweep has come to a candidate. Says whether that is news.
    fn meet(&mut self, index: u32) -> bool {
        let is_new = !std::mem::replace(&mut self.is_met[index as usize], true);
        if is_new {
            let links = self.problem.candidate(index).links.each();
            links.chain([index]).for_each(|near| self.widening[near as usize] -= WIDER);
        }
        is_new
    }
}

/// What a term counts for its next member: in full for the one that brings it onto the frontier,
/// and for any other its share of taking it off again.
fn share(left: usize, members: usize) -> i32 {
    match left {
        _ if members == 1 => 0,
        _ if left == members => WIDER,
        _ => -WIDER.checked_div(left as i32).unwrap_or(0),
    }
}

/// The powers of [`GROWTH`], by multiplication, which rounds alike on every processor.
static POWERS: [f64; WIDEST + 1] = {
    let (mut powers, mut width) = ([1.0; WIDEST + 1], 1);
    while width < powers.len() {
        powers[width] = powers[width - 1] * GROWTH;
        width += 1;
    }
    powers
};
