//! The dynamic programme: decides one candidate after another, and keeps only the states that may
//! still lead to a best set of chords.
//!
//! A state is what the decisions so far mean for the rest: the weight that is due in each column,
//! and the groups that can still be joined. One state *dominates* another if it is cheaper by as
//! much as its columns and groups could yet cost it against the other. Of the millions of states
//! that an expert board's frontier allows, that leaves some tens.

use isles_core::reserve;

use super::groups;
use super::problem::Problem;
use super::schedule::{COLUMNS, Schedule, Step};
use crate::Result;
use crate::solvers::bits::bits;
use crate::solvers::memory::{list, push};

/// What is left of a limit on work. The unit is one comparison of two states' columns.
pub struct Work(pub i64);

impl Work {
    const PER_STATE: usize = 96;
    const PER_GROUP_COMPARISON: usize = 32;
    pub const PER_CANDIDATE: usize = 2048;

    /// Says whether any is left afterwards.
    pub fn spend(&mut self, amount: usize) -> bool {
        self.0 -= amount as i64;
        self.0 > 0
    }
}

/// The byte for a weight of 0. A column holds at most the nine terms of one candidate.
const NOTHING_DUE: u8 = 128;

#[derive(Clone, Copy)]
struct State {
    due: [u8; COLUMNS],
    cost: i32,
    /// Where its groups lie in [`Layer::groups`].
    groups: [u32; 2],
    /// Twice the index of the state before it, plus 1 after a chord.
    origin: u32,
}

/// The states after some number of steps.
#[derive(Default)]
struct Layer {
    states: Vec<State>,
    groups: Vec<u64>,
}

/// The least change in the count of clicks, and the cells whose chords give it. Gives nothing if
/// the work runs out.
pub fn sweep(problem: &Problem, work: &mut Work) -> Result<Option<(i32, Vec<usize>)>> {
    let (mut schedule, mut layer, mut next) =
        (Schedule::new(problem)?, Layer::default(), Layer::default());
    layer.states.push(State { due: [NOTHING_DUE; _], cost: 0, groups: [0; 2], origin: 0 });
    // The origins of all layers' states, and where those of each layer start.
    let (mut origins, mut starts) = (Vec::new(), Vec::new());
    for index in 0..problem.candidates.len() as u32 {
        let Some(step) = schedule.step(index) else { return Ok(None) };
        layer.branch(step, &mut next)?;
        let prune = if step.columns >> 32 == 0 { Layer::prune::<32> } else { Layer::prune::<64> };
        if !prune(&next, step, work, &mut layer.states)? {
            return Ok(None);
        }
        std::mem::swap(&mut layer.groups, &mut next.groups);
        push(&mut starts, origins.len())?;
        layer.states.iter().try_for_each(|state| push(&mut origins, state.origin))?;
    }
    // Nothing is left on the frontier, so the cheapest state has dominated all others.
    let (mut state, mut chords) = (0, Vec::new());
    for (start, candidate) in starts.into_iter().zip(&problem.candidates).rev() {
        let origin = origins[start + state] as usize;
        if origin % 2 == 1 {
            push(&mut chords, candidate.cell)?;
        }
        state = origin / 2;
    }
    Ok(Some((layer.states[0].cost, chords)))
}

impl State {
    /// Updates the cost and the columns, but for what the chord earns by joining groups.
    fn decide(&mut self, step: &Step, is_chord: bool) {
        let mut take = |column: usize| {
            std::mem::replace(&mut self.due[column], NOTHING_DUE).wrapping_sub(NOTHING_DUE) as i8
        };
        if is_chord {
            self.cost += step.price + bits(step.settled).map(&mut take).map(i32::from).sum::<i32>();
            return;
        }
        for &(column, twin) in &step.emptied {
            let weight = std::mem::replace(&mut self.due[column], NOTHING_DUE);
            if let Some(twin) = twin {
                self.due[twin] = self.due[twin].wrapping_add(weight).wrapping_sub(NOTHING_DUE);
            }
        }
        for &(column, weight) in &step.deferred {
            self.due[column] = self.due[column].wrapping_add_signed(weight);
        }
    }
}

impl Layer {
    fn groups(&self, state: &State) -> &[u64] {
        &self.groups[state.groups[0] as usize..state.groups[1] as usize]
    }

    /// Makes `next` hold each state without the step's chord and with it.
    fn branch(&self, step: &Step, next: &mut Self) -> Result<()> {
        next.states.clear();
        next.groups.clear();
        for (index, state) in (0..).zip(&self.states) {
            let groups = self.groups(state);
            for is_chord in [false, true] {
                // A step brings a group for its chord, and one for each of up to eight hubs.
                reserve(&mut next.groups, groups.len() + 9)?;
                let (mut child, start) = (*state, next.groups.len() as u32);
                child.decide(step, is_chord);
                child.cost -= groups::advance(groups, step, is_chord, &mut next.groups);
                child.groups = [start, next.groups.len() as u32];
                child.origin = 2 * index + u32::from(is_chord);
                push(&mut next.states, child)?;
            }
        }
        Ok(())
    }

    /// Makes `kept` hold the states that no other dominates. Says whether the work sufficed.
    ///
    /// Columns cost A against B at most the sum of max(0, a - b), which is half of the sum of
    /// a - b + |a - b|. So with a *rank* of twice the cost plus all that is due, A makes up for
    /// its columns if its rank is lower by the sum of |a - b|, and processors have an instruction
    /// for that sum. Only the first `USED` columns are in use.
    fn prune<const USED: usize>(
        &self,
        step: &Step,
        work: &mut Work,
        kept: &mut Vec<State>,
    ) -> Result<bool> {
        let mut ranking = list(self.states.iter().zip(0_u32..).map(|(state, index)| {
            let rank = 2 * state.cost + distance(&state.due[..USED], &[0; USED]);
            let size: u32 = self.groups(state).iter().map(|group| group.count_ones() + 1).sum();
            // Of two states of one rank, only that with more in its groups can dominate.
            (i64::from(rank) << 16 | i64::from(!(size as u16)), index)
        }))?;
        ranking.sort_unstable();
        kept.clear();
        let mut rivals: Vec<Rival<USED>> = Vec::new();
        reserve(&mut rivals, ranking.len())?;
        for (key, index) in ranking {
            let state = &self.states[index as usize];
            let groups = self.groups(state);
            let ours = Rival {
                due: std::array::from_fn(|column| state.due[column]),
                rank: (key >> 16) as i32,
                slots: groups.iter().fold(0, |slots, group| slots | group),
            };
            let mut effort = Work::PER_STATE;
            let dominator = rivals.iter().enumerate().position(|(nth, rival)| {
                let lead = ours.rank - rival.rank - distance(&rival.due, &ours.due);
                lead >= 2 * i32::from(ours.slots & !rival.slots != 0) && {
                    effort += Work::PER_GROUP_COMPARISON;
                    let theirs = self.groups(&kept[nth]);
                    groups::fall_short_by_at_most(theirs, groups, step, lead as u32 / 2)
                }
            });
            if !work.spend(effort + dominator.unwrap_or(rivals.len()) * (USED / 32)) {
                return Ok(false);
            }
            if dominator.is_none() {
                push(kept, *state)?;
                rivals.push(ours);
            }
        }
        Ok(true)
    }
}

/// As much of a state as most comparisons need.
struct Rival<const USED: usize> {
    due: [u8; USED],
    rank: i32,
    /// The slots that any of its groups touches.
    slots: u64,
}

#[inline(always)]
fn distance(one: &[u8], other: &[u8]) -> i32 {
    one.iter().zip(other).map(|(&one, &other)| (i32::from(one) - i32::from(other)).abs()).sum()
}
