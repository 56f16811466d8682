//! Stitches each part to the one before it.
//!
//! A region gets an id when it is first seen, so ids are in scan order. When two ids turn out to be
//! one region, the larger is absorbed into the smaller. A final label is then the surviving id less
//! the number of absorbed ids below it. Only the regions in the last layer are remembered.

use crate::Result;
use crate::join::forest::Forest;
use crate::join::part::Part;
use crate::memory::allocation::{collected, reserve};

/// The ids of a part's local labels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ids {
    /// The ids of the lowest local labels: those that reach the halo.
    pub inherited: Vec<u64>,
    /// The number of ids given out before this part. Its other labels take the next ones.
    pub earlier: u64,
}

impl Ids {
    #[inline]
    pub fn of(&self, local: u32) -> u64 {
        match (local as usize).checked_sub(self.inherited.len() + 1) {
            Some(nth) => self.earlier + nth as u64 + 1,
            None => self.inherited[local as usize - 1],
        }
    }
}

/// Two ids that are one region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Merge {
    /// The greater, which is not used again.
    pub absorbed: u64,
    /// The lesser.
    pub into: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Seams {
    /// The id of each run in the last layer so far.
    open: Vec<u64>,
    ids: u64,
    absorbed: u64,
}

impl Seams {
    /// The number of regions so far.
    pub fn count(&self) -> u64 {
        self.ids - self.absorbed
    }

    /// The number of ids that have been given out.
    pub fn ids(&self) -> u64 {
        self.ids
    }

    /// The id of each run in the last layer so far.
    pub fn open(&self) -> &[u64] {
        &self.open
    }

    /// Adds the next part, and lists the earlier regions that it joins in `merges`.
    pub fn stitch(&mut self, part: &Part, merges: &mut Vec<Merge>) -> Result<Ids> {
        self.stitch_labels(part.halo(), part.count, part.last_layer(), merges)
    }

    /// The same for any `count` labels in scan order, given those of the runs at their two ends.
    pub fn stitch_labels(
        &mut self,
        halo: &[u32],
        count: u32,
        last_layer: &[u32],
        merges: &mut Vec<Merge>,
    ) -> Result<Ids> {
        let mut distinct = collected(self.open.iter().copied())?;
        // Runs side by side are often of one region, and dropping those first shortens the sort.
        distinct.dedup();
        distinct.sort_unstable();
        distinct.dedup();
        let mut forest = Forest::new(distinct.len())?;
        // Node n stands for `distinct[n - 1]`. Local labels appear in the halo in ascending order.
        let mut nodes: Vec<u32> = Vec::new();
        reserve(&mut nodes, halo.iter().max().map_or(0, |&most| most as usize))?;
        for (&local, id) in halo.iter().zip(&self.open) {
            let node = distinct.partition_point(|other| other <= id) as u32;
            match nodes.get(local as usize - 1) {
                Some(&other) => forest.unite(node, other),
                None => nodes.push(node),
            }
        }
        let mut survivor = |node: u32| distinct[forest.root(node) as usize - 1];
        reserve(merges, distinct.len())?;
        for (node, &id) in (1..).zip(&distinct) {
            let into = survivor(node);
            if into != id {
                merges.push(Merge { absorbed: id, into });
                self.absorbed += 1;
            }
        }
        let ids = Ids { inherited: collected(nodes.into_iter().map(survivor))?, earlier: self.ids };
        self.ids += u64::from(count) - ids.inherited.len() as u64;
        self.open = collected(last_layer.iter().map(|&local| ids.of(local)))?;
        Ok(ids)
    }
}

/// The final label of every id.
#[derive(Clone, Debug, Default)]
pub(crate) struct Numbering {
    /// The absorbed ids in ascending order, each with its final label in place of `into`.
    merges: Vec<Merge>,
}

impl Numbering {
    pub fn new(mut merges: Vec<Merge>) -> Self {
        merges.sort_unstable();
        for at in 0..merges.len() {
            merges[at].into = label(&merges[..at], merges[at].into);
        }
        Self { merges }
    }

    #[inline]
    pub fn label(&self, id: u64) -> u64 {
        label(&self.merges, id)
    }

    /// A table from the background and a part's `count` local labels to `convert` of their final
    /// labels.
    pub fn table<T>(&self, ids: &Ids, count: u32, convert: impl Fn(u64) -> T) -> Result<Vec<T>> {
        let mut table = Vec::new();
        reserve(&mut table, count as usize + 1)?;
        table.push(convert(0));
        table.extend(ids.inherited.iter().map(|&id| convert(self.label(id))));
        let last = ids.earlier + u64::from(count) - ids.inherited.len() as u64;
        let mut next = ids.earlier + 1;
        let mut gone = self.merges.partition_point(|merge| merge.absorbed < next) as u64;
        for merge in self.merges[gone as usize..].iter().take_while(|merge| merge.absorbed <= last)
        {
            table.extend((next - gone..merge.absorbed - gone).map(&convert));
            table.push(convert(merge.into));
            (next, gone) = (merge.absorbed + 1, gone + 1);
        }
        table.extend((next - gone..last + 1 - gone).map(&convert));
        Ok(table)
    }
}

#[inline]
fn label(merges: &[Merge], id: u64) -> u64 {
    match merges.binary_search_by_key(&id, |merge| merge.absorbed) {
        Ok(at) => merges[at].into,
        Err(gone) => id - gone as u64,
    }
}
