//! What the frontier holds at each step of the sweep, which is the same for all states.
//!
//! A *column* stands for a set of undecided candidates, and holds the weight that falls due if any
//! of them is chorded. Terms with the same undecided members share a column, where a mine and a
//! lone number cancel. A *slot* is a bit that stands for an undecided candidate that touches a
//! decided one, or for all the undecided candidates round a hub.

use super::few::Few;
use super::problem::Problem;
use crate::Result;
use crate::solvers::bits::bits;
use crate::solvers::memory::filled;

pub const COLUMNS: usize = 64;
pub const SLOTS: usize = 64;

/// The decision on one candidate. Sets of columns and of slots are bit masks.
pub struct Step {
    /// The cost of a chord here as a group of its own, with the terms that have no column yet.
    pub price: i32,
    /// The columns that a chord here settles.
    pub settled: u64,
    /// Columns that are then emptied: into another one, or for good.
    pub emptied: Vec<(usize, Option<usize>)>,
    /// Weights that go into columns if there is no chord here.
    pub deferred: Vec<(usize, i8)>,
    /// The columns in use after the step.
    pub columns: u64,
    /// The hubs that come onto the frontier here.
    pub new_hubs: u64,
    /// The slots through which a group touches this candidate.
    pub contacts: u64,
    /// The slots of the undecided candidates that this one touches.
    pub reach: u64,
    /// The slots in use after the step, and those of them that are hubs.
    pub slots: u64,
    pub hubs: u64,
    /// For each slot, itself and the candidates that are in one group with it if they are chorded.
    pub joined: [u64; SLOTS],
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Candidate(u32),
    Hub(u32),
}

/// Hands out the steps of a problem whose candidates are in the order of the sweep.
pub struct Schedule<'a> {
    problem: &'a Problem,
    /// The last candidate round each hub.
    hub_ends: Vec<u32>,
    /// The undecided candidates of each column in use, in ascending order.
    columns: [Few; COLUMNS],
    /// What each slot in use stands for.
    slots: [Slot; SLOTS],
    step: Step,
}

impl<'a> Schedule<'a> {
    pub fn new(problem: &'a Problem) -> Result<Self> {
        let mut hub_ends = filled(0, problem.hubs)?;
        for (index, candidate) in (0..).zip(&problem.candidates) {
            candidate.hubs.each().for_each(|hub| hub_ends[hub as usize] = index);
        }
        let step = Step {
            price: 0,
            settled: 0,
            emptied: Vec::new(),
            deferred: Vec::new(),
            columns: 0,
            new_hubs: 0,
            contacts: 0,
            reach: 0,
            slots: 0,
            hubs: 0,
            joined: [0; SLOTS],
        };
        Ok(Self { problem, hub_ends, columns: [Few::NONE; _], slots: [Slot::Hub(0); _], step })
    }

    /// The step for the next candidate, unless the frontier runs out of columns or slots.
    pub fn step(&mut self, index: u32) -> Option<&Step> {
        self.shrink_columns(index);
        self.add_terms(index)?;
        self.advance_slots(index)?;
        Some(&self.step)
    }

    fn shrink_columns(&mut self, index: u32) {
        self.step.settled = 0;
        self.step.emptied.clear();
        for column in bits(self.step.columns) {
            if self.columns[column][0] == index {
                self.step.settled |= 1 << column;
                let rest = self.columns[column].without(index);
                let twin = self.column_of(&rest);
                self.columns[column] = rest;
                if rest.is_empty() || twin.is_some() {
                    self.step.emptied.push((column, twin));
                    self.step.columns &= !(1 << column);
                }
            }
        }
    }

    fn add_terms(&mut self, index: u32) -> Option<()> {
        self.step.price = 2;
        self.step.deferred.clear();
        let terms = self.problem.candidate(index).terms.each().map(|term| self.problem.term(term));
        for term in terms.filter(|term| term.members[0] == index) {
            self.step.price += i32::from(term.weight);
            let rest = term.members.without(index);
            if !rest.is_empty() {
                let column = self.column_of(&rest).or(bits(!self.step.columns).next())?;
                self.columns[column] = rest;
                self.step.columns |= 1 << column;
                self.step.deferred.push((column, term.weight));
            }
        }
        Some(())
    }

    fn column_of(&self, members: &Few) -> Option<usize> {
        bits(self.step.columns).find(|&column| self.columns[column] == *members)
    }

    fn advance_slots(&mut self, index: u32) -> Option<()> {
        let (candidate, old_slots) = (self.problem.candidate(index), self.step.slots);
        let mut spent = self.bit(Slot::Candidate(index));
        (self.step.contacts, self.step.reach) = (spent, 0);
        for hub in candidate.hubs.each() {
            let bit = self.claim(Slot::Hub(hub))?;
            self.step.contacts |= bit;
            self.step.hubs |= bit;
            spent |= if self.hub_ends[hub as usize] == index { bit } else { 0 };
        }
        self.step.new_hubs = self.step.slots & !old_slots;
        for link in candidate.links.each().filter(|&link| link > index) {
            self.step.reach |= self.claim(Slot::Candidate(link))?;
        }
        let live = self.step.slots & !spent;
        (self.step.slots, self.step.hubs) = (live, self.step.hubs & live);

        for one in bits(live) {
            // Only pairs with a new slot need a look.
            let fresh = if old_slots >> one & 1 == 1 { live & !old_slots } else { live };
            let kept = self.step.joined[one] & live & !fresh;
            let found = bits(fresh).filter(|&other| self.are_joined(one, other));
            self.step.joined[one] = found.fold(kept, |set, other| set | 1 << other);
        }
        Some(())
    }

    fn are_joined(&self, one: usize, other: usize) -> bool {
        match (self.slots[one], self.slots[other]) {
            _ if one == other => true,
            (_, Slot::Hub(_)) => false,
            (Slot::Candidate(one), Slot::Candidate(other)) => self.problem.are_joined(one, other),
            (Slot::Hub(hub), Slot::Candidate(other)) => self.problem.candidate(other).hubs.has(hub),
        }
    }

    /// The bit of a slot, or 0 if it has none.
    fn bit(&self, slot: Slot) -> u64 {
        bits(self.step.slots).find(|&at| self.slots[at] == slot).map_or(0, |at| 1 << at)
    }

    fn claim(&mut self, slot: Slot) -> Option<u64> {
        if self.bit(slot) == 0 {
            let at = bits(!self.step.slots).next()?;
            self.slots[at] = slot;
            self.step.slots |= 1 << at;
        }
        Some(self.bit(slot))
    }
}
