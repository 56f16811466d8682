//! Union-find in which the smallest node of a set is its root.
//!
//! A parent is therefore never after its child, and one pass numbers the sets in the order of
//! their first nodes.

use std::hint::select_unpredictable;

use crate::isa::{Isa, set_bits, window};
use crate::join::contacts::Pairs;
use crate::memory::buffer::Buffer;
use crate::work::interrupt::{PIXELS_PER_CHECKPOINT, checkpoint_every};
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
        u32::try_from(nodes).map_err(|_| Fault::TooLarge)?;
        let mut forest = Self::with_room(nodes)?;
        forest.grow_to(nodes);
        Ok(forest)
    }

    /// A forest with room for `nodes`, none of which exists yet.
    #[inline(always)]
    pub(crate) fn with_room(nodes: usize) -> Result<Self> {
        Ok(Self { parents: Buffer::with_capacity(nodes.saturating_add(2 * SLACK))? })
    }

    /// Makes the nodes up to `last` exist, and perhaps some more, since they come in whole vectors.
    #[inline(always)]
    pub(crate) fn grow_to(&mut self, last: usize) {
        while self.parents.len() <= last {
            let next = self.parents.len() as u32;
            let nodes: [u32; 64] = std::array::from_fn(|nth| next.wrapping_add(nth as u32));
            self.parents.extend_from_slice(&nodes);
        }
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

    /// Each node's parent, for [`Isa::adopt`].
    #[inline(always)]
    pub(crate) fn parents(&mut self) -> &mut [u32] {
        &mut self.parents
    }

    /// Unites each of `ours` with the earlier node at the same place in `theirs`, for the first
    /// `len` pairs, if `alike` accepts the two. Both lists are used as working space.
    ///
    /// Most pairs need no search for roots, but which do is beyond a branch predictor. So a first
    /// loop, with no branch, gives our node the lesser of the two parents, and replaces the pair:
    ///
    /// | Our node | The pair becomes |
    /// | --- | --- |
    /// | Is not alike | Our parent twice |
    /// | Was a root, and now has their parent | Their parent twice |
    /// | Had a parent | The two parents |
    ///
    /// A second loop unites the few pairs that still differ.
    #[inline(always)]
    pub(crate) fn unite_all(
        &mut self,
        isa: impl Isa,
        pairs: &mut Pairs,
        alike: impl Fn(usize, usize) -> bool,
    ) {
        let Pairs { ref mut ours, ref mut theirs, len } = *pairs;
        let parents = &mut self.parents[..];
        for (our, their) in ours[..len].iter_mut().zip(&mut theirs[..len]) {
            let (node, other) = (*our as usize, *their as usize);
            debug_assert!(other < node);
            let our_parent = parents[node];
            *their = select_unpredictable(alike(node, other), parents[other], our_parent);
            parents[node] = our_parent.min(*their);
            *our = select_unpredictable(our_parent as usize == node, *their, our_parent);
        }
        for first in (0..len).step_by(64) {
            let (ours, theirs) = (window::<_, 64>(ours, first), window::<_, 64>(theirs, first));
            let apart = isa.test::<u32>(|at| ours[at] != theirs[at])
                & u64::MAX >> (first + 64).saturating_sub(len);
            for at in set_bits(apart) {
                unite(parents, ours[at], theirs[at]);
            }
        }
    }

    /// Numbers the sets of the nodes up to `nodes` from 1. It gives the label of each node,
    /// followed by [`SLACK`] zeros, and the number of sets.
    #[inline(always)]
    pub(crate) fn into_labels(mut self, isa: impl Isa, nodes: usize) -> (Buffer<u32>, u32) {
        // The spare nodes that fill the last vector are all alone, and so easily taken off again.
        let padded = nodes.next_multiple_of(16);
        self.grow_to(padded + 32);
        let mut labels = self.parents;
        let all = &mut labels[..];
        let mut count = 0;
        for first in (1..padded).step_by(16) {
            checkpoint_every(PIXELS_PER_CHECKPOINT / 16, first / 16);
            count = isa.number(all, first, count);
        }
        labels.truncate(nodes + 1);
        labels.extend_from_slice(&[0; SLACK]);
        (labels, count - (padded - nodes) as u32)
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
