//! Links, and what can be reached through them.
//!
//! A link leads one way, so a key may lie where no walk comes back to its door. The search runs on
//! a graph of the areas between the doors, and of the doors' cells. From each place it takes every
//! key from which it can return, and branches only at the keys from which it cannot.

use std::collections::{HashMap, HashSet};

use super::doors::Door;
use crate::solvers::memory::{filled, list, push};
use crate::{Error, Regions, Result};

/// The most branches of a search.
const MOST_BRANCHES: usize = 1 << 13;

/// A step that leads one way between any two cells. See
/// [`reach_with_links`](crate::reach_with_links).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// The `[row, col]` at which it starts.
    pub from: [usize; 2],
    /// The `[row, col]` to which it leads.
    pub to: [usize; 2],
}

/// Pairs of indices, looked up by the first.
#[derive(Default)]
pub struct Pairs(Vec<(usize, usize)>);

impl Pairs {
    pub fn new(pairs: impl IntoIterator<Item = (usize, usize)>) -> Result<Self> {
        let mut pairs = list(pairs)?;
        pairs.sort_unstable();
        pairs.dedup();
        Ok(Self(pairs))
    }

    /// The partners of `first`.
    pub fn of(&self, first: usize) -> impl Iterator<Item = usize> {
        let rest = &self.0[self.0.partition_point(|pair| pair.0 < first)..];
        rest.iter().take_while(move |pair| pair.0 == first).map(|pair| pair.1)
    }

    /// The nodes that these edges lead to from `start`, if only those that `may_enter` are entered
    /// and only those that `may_leave` are left.
    fn spread(
        &self,
        start: usize,
        may_enter: impl Fn(usize) -> bool,
        may_leave: impl Fn(usize) -> bool,
    ) -> Result<HashSet<usize>> {
        let (mut found, mut pending) = (HashSet::from([start]), vec![start]);
        while let Some(node) = pending.pop() {
            for next in self.of(node).filter(|&next| may_enter(next)) {
                found.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
                if found.insert(next) && may_leave(next) {
                    push(&mut pending, next)?;
                }
            }
        }
        Ok(found)
    }
}

/// The level as a graph. Its nodes are the cells of doors, and then the areas.
pub struct Graph<'a> {
    /// The floor without any door.
    areas: &'a Regions,
    /// In ascending order.
    door_cells: Vec<[usize; 2]>,
    forwards: Pairs,
    backwards: Pairs,
    /// The doors that each node is in, and those whose key it holds.
    needs: Pairs,
    gives: Pairs,
    doors: usize,
}

impl<'a> Graph<'a> {
    pub fn new(
        areas: &'a Regions,
        doors: &[Door],
        links: &[Link],
        has_diagonals: bool,
    ) -> Result<Self> {
        let mut door_cells = list(doors.iter().flat_map(|door| door.cells.iter().copied()))?;
        door_cells.sort_unstable();
        door_cells.dedup();
        let [forwards, backwards, needs, gives] = Default::default();
        let graph =
            Self { areas, door_cells, forwards, backwards, needs, gives, doors: doors.len() };

        let mut edges = Vec::new();
        let mut join = |from, to| match (graph.node(from), graph.node(to)) {
            (Some(from), Some(to)) => push(&mut edges, (from, to)),
            _ => Ok(()),
        };
        for link in links {
            join(link.from, link.to)?;
        }
        for &[row, col] in &graph.door_cells {
            for near_row in row.saturating_sub(1)..row + 2 {
                for near_col in col.saturating_sub(1)..col + 2 {
                    if has_diagonals || near_row == row || near_col == col {
                        join([row, col], [near_row, near_col])?;
                        join([near_row, near_col], [row, col])?;
                    }
                }
            }
        }
        let nodes_of = |cells: fn(&Door) -> &[[usize; 2]]| {
            let listed = doors.iter().enumerate();
            let listed =
                listed.flat_map(|(nth, door)| cells(door).iter().map(move |&at| (at, nth)));
            Pairs::new(listed.filter_map(|(cell, door)| Some((graph.node(cell)?, door))))
        };
        Ok(Self {
            needs: nodes_of(|door| &door.cells)?,
            gives: nodes_of(|door| &door.keys)?,
            backwards: Pairs::new(edges.iter().map(|&(from, to)| (to, from)))?,
            forwards: Pairs::new(edges)?,
            ..graph
        })
    }

    /// The node of a cell that is no wall.
    pub fn node(&self, cell: [usize; 2]) -> Option<usize> {
        let area = self.areas.label_at(&cell).filter(|&label| label != 0);
        let area = area.map(|label| self.door_cells.len() + label as usize - 1);
        area.or_else(|| self.door_cells.binary_search(&cell).ok())
    }

    /// For each node, whether some walk from `start` comes to it.
    pub fn explore(&self, start: usize) -> Result<Vec<bool>> {
        let mut is_reached = filled(false, self.door_cells.len() + self.areas.count() as usize)?;
        // The sets of keys with which a search has begun at each node.
        let mut begun: HashMap<usize, Vec<Vec<bool>>> = HashMap::new();
        let (mut pending, mut branches) = (vec![(start, filled(false, self.doors)?)], 0);
        while let Some((node, mut held)) = pending.pop() {
            self.gives.of(node).for_each(|door| held[door] = true);
            let earlier = begun.entry(node).or_default();
            if earlier
                .iter()
                .any(|keys| keys.iter().zip(&held).all(|(theirs, ours)| theirs >= ours))
            {
                continue;
            }
            push(earlier, held.clone())?;
            branches += 1;
            if branches > MOST_BRANCHES {
                let what = "ways to take keys from which no walk leads back";
                return Err(Error::Limit { what, most: MOST_BRANCHES as u64 });
            }
            for key in self.gather(node, &mut held, &mut is_reached)? {
                push(&mut pending, (key, held.clone()))?;
            }
        }
        Ok(is_reached)
    }

    /// Takes the keys from which a walk returns to `home`. Gives the nodes of the next other keys.
    fn gather(
        &self,
        home: usize,
        held: &mut [bool],
        is_reached: &mut [bool],
    ) -> Result<Vec<usize>> {
        loop {
            let is_open = |node| self.needs.of(node).all(|door| held[door]);
            let has_new_key = |node| self.gives.of(node).any(|door| !held[door]);
            let ahead = self.forwards.spread(home, is_open, |node| !has_new_key(node))?;
            let behind = self.backwards.spread(home, is_open, |_| true)?;
            ahead.iter().for_each(|&node| is_reached[node] = true);
            let mut keys = list(ahead.into_iter().filter(|&node| has_new_key(node)))?;
            if !keys.iter().any(|key| behind.contains(key)) {
                keys.sort_unstable();
                return Ok(keys);
            }
            for key in keys.into_iter().filter(|key| behind.contains(key)) {
                self.gives.of(key).for_each(|door| held[door] = true);
            }
        }
    }
}
