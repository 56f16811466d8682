//! The groups of a state that undecided candidates can still join. Each is the set of slots that
//! it touches.
//!
//! A group is paid for when it starts, and a chord earns one click back for each group that it
//! joins. So to have a group is never worse than to lack it, and two groups are never worse than
//! one that touches the slots of both.

use super::schedule::Step;
use crate::solvers::bits::bits;

/// Appends to `out` the groups after a step. Gives the number of groups that its chord joined.
pub fn advance(groups: &[u64], step: &Step, is_chord: bool, out: &mut Vec<u64>) -> i32 {
    let mut keep = |group: u64| {
        let round_hubs = bits(group & step.hubs).fold(0, |set, hub| set | step.joined[hub]);
        if group & step.slots != 0 {
            out.push(group & step.slots | round_hubs);
        }
    };
    let (mut merged, mut joined) = (step.reach, 0);
    for group in groups.iter().copied().chain(bits(step.new_hubs).map(|hub| 1 << hub)) {
        if is_chord && group & step.contacts != 0 {
            (merged, joined) = (merged | group, joined + 1);
        } else {
            keep(group);
        }
    }
    if is_chord {
        keep(merged);
    }
    joined
}

/// Whether `theirs` can earn at most `allowance` clicks more than `ours`, whatever is chorded next.
///
/// Each of their groups is rebuilt from ours. A group of ours serves once for nothing. Each further
/// use of it costs a click, and so does a new group whose slots are all joined to each other: any
/// one of those earns at most one.
pub fn fall_short_by_at_most(ours: &[u64], theirs: &[u64], step: &Step, allowance: u32) -> bool {
    // Groups beyond the width of these masks merely go unmatched.
    let mut unused = !u64::MAX.unbounded_shl(ours.len() as u32);
    let mut matched = 0_u64;
    for (nth, &wanted) in theirs.iter().enumerate().take(64) {
        if let Some(whole) = bits(unused).find(|&at| wanted & !ours[at] == 0) {
            unused &= !(1 << whole);
            matched |= 1 << nth;
        }
    }
    let mut shortfall = 0;
    for (nth, &wanted) in (0..).zip(theirs) {
        let mut rest = if matched.unbounded_shr(nth) & 1 == 1 { continue } else { wanted };
        for at in bits(unused) {
            if rest & ours[at] != 0 {
                rest &= !ours[at];
                unused &= !(1 << at);
            }
        }
        while rest != 0 {
            if shortfall == allowance {
                return false;
            }
            shortfall += 1;
            let options = ours.iter().copied().chain([clique(rest, step)]);
            rest = options
                .map(|group| rest & !group)
                .min_by_key(|rest| rest.count_ones())
                .unwrap_or(0);
        }
    }
    true
}

/// The first of `slots`, and others such that every two are joined.
fn clique(mut slots: u64, step: &Step) -> u64 {
    let mut clique = 0;
    while let Some(slot) = bits(slots).next() {
        clique |= 1 << slot;
        slots &= step.joined[slot] & !clique;
    }
    clique
}
