//! Union-find in which the smallest node of a set is its root.
//!
//! A parent is therefore never after its child, and one pass numbers the sets in the order of
//! their first nodes.

use crate::buffer::Buffer;
use crate::{Fault, Result};

/// Entries after the last node, so that a vector of labels can be loaded from any node.
pub(crate) const SLACK: usize = 65;

/// Disjoint sets of the nodes 1 to N. Node 0 stands for the background and stays alone.
#[derive(Debug)]
pub struct Forest {
    parents: Buffer<u32>,
}

impl Forest {
    /// A forest in which each of `nodes` is alone.
    pub fn new(nodes: usize) -> Result<Self> {
        let mut forest = Self::with_room(nodes)?;
        forest.grow_to(u32::try_from(nodes).map_err(|_| Fault::TooLarge)?);
        Ok(forest)
    }

    /// A forest of node 0 alone, with room for more.
    #[inline(always)]
    pub(crate) fn with_room(nodes: usize) -> Result<Self> {
        let mut parents = Buffer::with_capacity(nodes.saturating_add(1 + SLACK))?;
        parents.push(0);
        Ok(Self { parents })
    }

    #[inline(always)]
    pub(crate) fn grow_to(&mut self, last: u32) {
        let next = self.parents.len();
        self.parents
            .extend((next..last as usize + 1).map(|node| node as u32));
    }

    /// The smallest node in this one's set.
    #[inline(always)]
    pub fn root(&mut self, node: u32) -> u32 {
        root(&mut self.parents, node)
    }

    /// Makes one set of two.
    #[inline(always)]
    pub fn unite(&mut self, one: u32, other: u32) {
        unite(&mut self.parents, one, other);
    }

    /// Unites each of `ours` with the earlier node at the same place in `theirs`. Both lists are
    /// used as working space.
    ///
    /// Most runs are still alone when they meet their first neighbour and can simply take its
    /// parent. Which ones cannot is beyond a branch predictor, so the first loop has no branch and
    /// sets those aside for the second.
    #[inline(always)]
    pub(crate) fn unite_all(&mut self, ours: &mut [u32], theirs: &mut [u32]) {
        let parents = &mut self.parents[..];
        let theirs = &mut theirs[..ours.len()];
        let mut left = 0;
        for at in 0..ours.len() {
            let node = ours[at];
            let (our_parent, their_parent) = (parents[node as usize], parents[theirs[at] as usize]);
            let their_parent = parents[their_parent as usize];
            parents[node as usize] = our_parent.min(their_parent);
            (ours[left], theirs[left]) = (our_parent, their_parent);
            left += usize::from((our_parent != node) & (our_parent != their_parent));
        }
        for (&one, &other) in ours[..left].iter().zip(&theirs[..left]) {
            unite(parents, one, other);
        }
    }

    /// The number of each node's set, counting from 1 and followed by [`SLACK`] zeros, and the
    /// number of sets.
    #[inline(always)]
    pub(crate) fn into_labels(self) -> (Buffer<u32>, u32) {
        let mut labels = self.parents;
        let nodes = &mut labels[..];
        let mut count = 0;
        for node in 1..nodes.len() {
            let parent = nodes[node] as usize;
            let is_root = parent == node;
            count += u32::from(is_root);
            nodes[node] = std::hint::select_unpredictable(is_root, count, nodes[parent]);
        }
        labels.extend_from_slice(&[0; SLACK]);
        (labels, count)
    }
}

#[inline(always)]
fn root(parents: &mut [u32], node: u32) -> u32 {
    // Two steps nearly always arrive, and taking them blindly spares a mispredicted branch.
    let mut node = parents[parents[node as usize] as usize];
    while parents[node as usize] != node {
        let grandparent = parents[parents[node as usize] as usize];
        parents[node as usize] = grandparent;
        node = grandparent;
    }
    node
}

#[inline(always)]
fn unite(parents: &mut [u32], one: u32, other: u32) {
    let (one_root, other_root) = (root(parents, one), root(parents, other));
    let root = one_root.min(other_root);
    parents[one_root.max(other_root) as usize] = root;
    parents[one as usize] = root;
    parents[other as usize] = root;
}
