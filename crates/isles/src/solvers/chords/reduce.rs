//! Drops the candidates that some best set of chords does without: a good third of them.
//!
//! Each test shows that any set with the candidate has a rival without it that costs no more. A
//! drop can leave a mine to one candidate alone, so the candidates near it are tested again.

use super::problem::{Candidate, Problem};
use crate::Result;
use crate::solvers::bits::{bits, word};
use crate::solvers::memory::{filled, list};

pub fn reduce(mut problem: Problem) -> Result<Problem> {
    let mut kept = list(0..problem.candidates.len() as u32)?;
    let mut is_due = filled(true, kept.len())?;
    loop {
        let before = kept.len();
        kept.retain(|&index| {
            let is_needless = std::mem::take(&mut is_due[index as usize])
                && (never_pays(&problem, index) || has_stand_in(&problem, index));
            if is_needless {
                detach(&mut problem, index, &mut is_due);
            }
            !is_needless
        });
        if kept.len() == before {
            return problem.with_only(&kept);
        }
    }
}

fn detach(problem: &mut Problem, index: u32, is_due: &mut [bool]) {
    let Candidate { terms, links, .. } = *problem.candidate(index);
    for term in terms.each() {
        let members = &mut problem.terms[term as usize].members;
        *members = members.without(index);
        if let [last] = **members {
            is_due[last as usize] = true;
        }
    }
    for other in links.each() {
        let links = &mut problem.candidates[other as usize].links;
        *links = links.without(index);
        is_due[other as usize] = true;
    }
}

fn terms_of(problem: &Problem, index: u32, weight: i8) -> impl Iterator<Item = u32> {
    problem.candidate(index).terms.each().filter(move |&term| problem.term(term).weight == weight)
}

/// The mines that are flagged for this candidate or not at all.
fn own_mines(problem: &Problem, index: u32) -> usize {
    terms_of(problem, index, 1).filter(|&mine| problem.term(mine).members.len() == 1).count()
}

/// Whether a chord here saves no more than it costs, whatever else is chorded.
///
/// It costs a click, a new group and its own mines. It saves each group that it joins, and the
/// lone numbers that those have not opened.
fn never_pays(problem: &Problem, index: u32) -> bool {
    let Candidate { terms, links, hubs, .. } = problem.candidate(index);
    let lone = word(terms.each().map(|term| problem.term(term).weight < 0));
    let Some(allowance) = (2 + own_mines(problem, index)).checked_sub(hubs.len()) else {
        return false;
    };
    !Rivals { problem, index }.can_leave_more(word(links.iter().map(|_| true)), lone, allowance)
}

/// The chords that might stand beside a candidate. Sets of its links and terms are bit masks.
struct Rivals<'a> {
    problem: &'a Problem,
    index: u32,
}

impl Rivals<'_> {
    /// Whether some of the links in `open`, no two of them joined, are more than `allowance`
    /// together with the `lone` numbers that they leave covered.
    fn can_leave_more(&self, open: u64, lone: u64, allowance: usize) -> bool {
        let Candidate { terms, links, .. } = self.problem.candidate(self.index);
        if lone.count_ones() as usize > allowance {
            return true;
        }
        bits(open).any(|nth| {
            let opened = self.problem.candidate(links[nth]).terms;
            let covered = bits(lone).filter(|&term| !opened.has(terms[term]));
            let apart = bits(open & (!1 << nth))
                .filter(|&other| !self.problem.are_joined(links[nth], links[other]));
            let gather = |set: u64, at: usize| set | 1 << at;
            allowance == 0
                || self.can_leave_more(
                    apart.fold(0, gather),
                    covered.fold(0, gather),
                    allowance - 1,
                )
        })
    }
}

/// Whether another candidate joins all that this one does, and loses no more by its terms than
/// this one's own mines cost.
fn has_stand_in(problem: &Problem, index: u32) -> bool {
    let (ours, allowance) = (problem.candidate(index), own_mines(problem, index));
    let rivals = ours.terms.each().flat_map(|term| problem.term(term).members.each());
    rivals.filter(|&rival| rival != index).any(|rival| {
        let theirs = problem.candidate(rival);
        let lost = terms_of(problem, index, -1).filter(|&term| !theirs.terms.has(term));
        let added = terms_of(problem, rival, 1).filter(|&term| !ours.terms.has(term));
        ours.hubs.each().all(|hub| theirs.hubs.has(hub))
            && ours.links.each().all(|link| link == rival || problem.are_joined(rival, link))
            && lost.count() + added.count() <= allowance
    })
}
