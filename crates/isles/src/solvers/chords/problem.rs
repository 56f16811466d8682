//! What chords cost and save, with the board's geometry taken out.
//!
//! Against clicking every unit of the 3BV, a set of chords changes the count of clicks by:
//!
//! - 1 for each chord;
//! - the weight of each *term* that any of them is beside: 1 for a mine, which must be flagged,
//!   and -1 for a lone number, which is opened;
//! - the change in the number of groups. A *hub* is a group that exists without any chord, as an
//!   opening does, and a chord joins the hubs and the chords that it touches.

use super::board::{Board, Square};
use super::few::Few;
use crate::Result;
use crate::solvers::memory::{filled, list, push};

/// A number that may be chorded.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub cell: usize,
    pub terms: Few,
    /// The candidates that it touches, apart from those with which it shares a hub.
    pub links: Few,
    pub hubs: Few,
}

#[derive(Clone, Copy)]
pub struct Term {
    pub weight: i8,
    /// The candidates on or beside it, in ascending order.
    pub members: Few,
}

/// Candidates, terms and hubs go by their index.
pub struct Problem {
    pub candidates: Vec<Candidate>,
    pub terms: Vec<Term>,
    pub hubs: usize,
}

impl Problem {
    /// The choice among `cells`, which are numbers in ascending order. Only the mines and lone
    /// numbers that `counts` accepts are terms, and `hub` says to which hub a cell belongs.
    pub fn new(
        board: &Board,
        cells: &[usize],
        counts: impl Fn(usize) -> bool,
        hub: impl Fn(usize) -> Option<u32>,
    ) -> Result<Self> {
        let nearby = || cells.iter().flat_map(|&cell| board.around(cell));
        let is_term = |&cell: &usize| matches!(board.squares[cell], Square::Mine | Square::Lone);
        let mut term_cells = distinct(nearby().filter(is_term))?;
        term_cells.retain(|&cell| counts(cell));
        let hubs = distinct(nearby().filter_map(&hub))?;

        let weight = |cell: usize| if board.squares[cell] == Square::Mine { 1 } else { -1 };
        let term = |&cell| Term { weight: weight(cell), members: Few::NONE };
        let (mut terms, mut candidates) = (list(term_cells.iter().map(term))?, Vec::new());
        for (index, &cell) in (0..).zip(cells) {
            let around = board.around(cell);
            let candidate = Candidate {
                cell,
                terms: indices(&term_cells, around.clone()),
                links: indices(cells, around.clone().filter(|&near| near != cell)),
                hubs: indices(&hubs, around.filter_map(&hub)),
            };
            candidate.terms.each().for_each(|term| terms[term as usize].members.insert(index));
            push(&mut candidates, candidate)?;
        }
        for index in 0..candidates.len() {
            let Candidate { links, hubs, .. } = candidates[index];
            let is_apart = |&other: &u32| !candidates[other as usize].hubs.meets(&hubs);
            candidates[index].links = links.each().filter(is_apart).collect();
        }
        Ok(Self { candidates, terms, hubs: hubs.len() })
    }

    pub fn candidate(&self, index: u32) -> &Candidate {
        &self.candidates[index as usize]
    }

    pub fn term(&self, index: u32) -> &Term {
        &self.terms[index as usize]
    }

    /// Whether two candidates are in one group whenever both are chorded.
    pub fn are_joined(&self, one: u32, other: u32) -> bool {
        let Candidate { links, hubs, .. } = self.candidate(one);
        links.has(other) || hubs.meets(&self.candidate(other).hubs)
    }

    /// The same problem with only the candidates in `order`, which are numbered afresh.
    pub fn with_only(mut self, order: &[u32]) -> Result<Self> {
        let mut places = filled(None, self.candidates.len())?;
        (0..).zip(order).for_each(|(place, &index)| places[index as usize] = Some(place));
        let renumber = |few: Few| {
            few.each().filter_map(|index| places[index as usize]).collect::<Few>().sorted()
        };
        self.candidates = list(order.iter().map(|&index| {
            let candidate = *self.candidate(index);
            Candidate { links: renumber(candidate.links), ..candidate }
        }))?;
        self.terms.iter_mut().for_each(|term| term.members = renumber(term.members));
        Ok(self)
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut items = list(items)?;
    items.sort_unstable();
    items.dedup();
    Ok(items)
}

/// Where those of `items` that are in `sorted` lie in it.
fn indices<T: Ord>(sorted: &[T], items: impl Iterator<Item = T>) -> Few {
    items.filter_map(|item| sorted.binary_search(&item).ok()).map(|index| index as u32).collect()
}
