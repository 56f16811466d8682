//! Matches regions one to one: as many as can be, and among those with the greatest sum of `iou`.
//!
//! This is an assignment problem, solved by shortest augmenting paths over only the pairs that overlap.
//! Each found region in turn looks for the cheapest chain of swaps that ends in a true region which is
//! still free. It also has a free stand-in of its own, which costs more than all of the `iou` together
//! and means that it stays unmatched. Prices on the true regions keep each step's cost from being
//! negative, so Dijkstra's search serves, and stops near where it starts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use isles_core::{Pace, sort_by_key};

use crate::lists::{collect, filled, push};
use crate::{Error, Result};

/// Two regions that may match, by their labels.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub labels: [u32; 2],
    pub iou: f64,
}

/// Costs are whole numbers, so that their sums are exact. This is an `iou` of 1.
const WHOLE: f64 = (1_u64 << 60) as f64;
const UNMATCHED: i128 = 1 << 96;

/// The `iou` of each match. `true_count` is the highest label of a true region.
pub fn best_matches(mut candidates: Vec<Candidate>, true_count: usize) -> Result<Vec<f64>> {
    // Above a half, no region has two candidates.
    if candidates.iter().all(|pair| pair.iou > 0.5) {
        return collect(candidates.iter().map(|pair| pair.iou));
    }
    // In the order of their labels, the regions would push any shortage before them across the grid,
    // and each search would go over all that came before. So they are shuffled.
    sort_by_key(&mut candidates, |pair| (shuffled(pair.labels[0]), pair.labels[1]));
    let found = collect(candidates.chunk_by(|one, other| one.labels[0] == other.labels[0]))?;
    let mut matching = Matching {
        slots: filled(Slot::default(), true_count + 1 + found.len())?,
        places: filled(0, found.len())?,
        found: &found,
        first_stand_in: true_count + 1,
        queue: BinaryHeap::new(),
        settled: Vec::new(),
        pace: Pace::default(),
    };
    (0..found.len()).try_for_each(|region| matching.add(region))?;
    let matches = (0..found.len()).filter_map(|region| matching.pair_of(region));
    collect(matches.map(|pair| pair.iou))
}

/// A one-to-one scrambling.
fn shuffled(label: u32) -> u32 {
    let mix = |bits: u32| (bits ^ bits >> 16).wrapping_mul(0x9E37_79B1);
    mix(mix(mix(label)))
}

/// A true region, or a stand-in.
#[derive(Clone, Copy, Default)]
struct Slot {
    owner: Option<usize>,
    price: i128,
    /// The last search that reached it, from 1: at what cost, and from which found region.
    search: usize,
    cost: i128,
    from: usize,
}

struct Matching<'a> {
    /// The candidates of each found region, and the slot that it has.
    found: &'a [&'a [Candidate]],
    places: Vec<usize>,
    slots: Vec<Slot>,
    first_stand_in: usize,
    /// Costs and their slots. Among equal costs, a free slot comes first and then the fewest swaps.
    queue: BinaryHeap<Reverse<(i128, bool, u32, usize)>>,
    settled: Vec<usize>,
    pace: Pace,
}

impl Matching<'_> {
    fn add(&mut self, newcomer: usize) -> Result<()> {
        self.queue.clear();
        self.settled.clear();
        self.reach_from(newcomer, 0, 0, newcomer + 1)?;
        // The newcomer's stand-in is free, so the queue cannot run out before the search ends.
        while let Some(Reverse((cost, _, swaps, at))) = self.queue.pop() {
            let slot = self.slots[at];
            if cost > slot.cost {
                continue;
            }
            let Some(owner) = slot.owner else {
                self.swap_into(at, newcomer);
                break;
            };
            push(&mut self.settled, at)?;
            let paid = self.pair_of(owner).map_or(UNMATCHED, cost_of) + slot.price;
            self.reach_from(owner, cost - paid, swaps + 1, newcomer + 1)?;
        }
        Ok(())
    }

    /// Offers each slot of a found region, at its own cost on top of `base`.
    fn reach_from(&mut self, region: usize, base: i128, swaps: u32, search: usize) -> Result<()> {
        let pairs = self.found[region];
        let room = isles_core::refusable(|| self.queue.try_reserve(pairs.len() + 1));
        room.map_err(|_| Error::OutOfMemory)?;
        self.pace.steps(pairs.len());
        let offers = pairs.iter().map(|pair| (pair.labels[1] as usize, cost_of(pair)));
        for (at, own) in offers.chain([(self.first_stand_in + region, UNMATCHED)]) {
            let slot = &mut self.slots[at];
            let cost = base + own + slot.price;
            if slot.search != search || cost < slot.cost {
                (slot.search, slot.cost, slot.from) = (search, cost, region);
                self.queue.push(Reverse((cost, slot.owner.is_some(), swaps, at)));
            }
        }
        Ok(())
    }

    /// Raises the prices of the slots that were cheaper to reach than the free one, and makes the swaps.
    fn swap_into(&mut self, mut at: usize, newcomer: usize) {
        let total = self.slots[at].cost;
        for &settled in &self.settled {
            self.slots[settled].price += total - self.slots[settled].cost;
        }
        loop {
            let region = self.slots[at].from;
            self.slots[at].owner = Some(region);
            at = std::mem::replace(&mut self.places[region], at);
            if region == newcomer {
                return;
            }
        }
    }

    /// The match of a found region, unless it has its stand-in.
    fn pair_of(&self, region: usize) -> Option<&Candidate> {
        let pairs = self.found[region];
        let place =
            pairs.binary_search_by_key(&self.places[region], |pair| pair.labels[1] as usize);
        place.ok().map(|place| &pairs[place])
    }
}

fn cost_of(pair: &Candidate) -> i128 {
    -i128::from((pair.iou * WHOLE) as i64)
}
