//! For a grid that is worked on in chunks, such as those of a Dask array, by tasks that share no memory.
//!
//! Each chunk is labelled alone. A *piece* is a region of one chunk: its id holds the chunk's number in
//! the high 32 bits and its label in the low 32.
//!
//! | To | Use |
//! | --- | --- |
//! | Find the pieces that meet across a cut | [`links`] |
//! | Give them the labels of the whole grid | [`unite`] |
//! | Measure them | [`Subtotals`] |
//! | Drop regions by their sizes | [`sift`] |

use isles_core::Forest;

pub use crate::choosing::Settled;
use crate::lists::{collect, filled, push};
pub use crate::measures::{Chunk, Subtotals};
pub use crate::steps::{Size, sift};
use crate::{Error, Regions, Result};

/// Pairs of pieces that are one. `joint` is the labelling of the pixels round a cut, and `pieces` has
/// the id of each of those pixels in row-major order.
pub fn links(joint: &Regions, pieces: impl IntoIterator<Item = u64>) -> Result<Vec<[u64; 2]>> {
    let (mut previous, mut links) = (filled(None, joint.count() as usize + 1)?, Vec::new());
    let pixels = joint.to_vec::<u32>()?.into_iter().zip(pieces);
    for (label, piece) in pixels.filter(|&(label, _)| label != 0) {
        if let Some(other) = previous[label as usize].replace(piece).filter(|&other| other != piece)
        {
            push(&mut links, [other, piece])?;
        }
    }
    links.sort_unstable();
    links.dedup();
    Ok(links)
}

/// The final label of each piece, chunk after chunk, and the number of regions.
///
/// `counts` has the number of pieces in each chunk, and `firsts` the row-major index of each piece's
/// first pixel in the whole grid. There must be fewer than 2<sup>32</sup> pieces.
pub fn unite(counts: &[usize], firsts: &[i64], links: &[[u64; 2]]) -> Result<(Vec<i64>, i64)> {
    if u32::try_from(firsts.len()).is_err() {
        return Err(Error::Limit { what: "regions in all chunks", most: u32::MAX.into() });
    }
    let (mut forest, nodes) = (Forest::new(firsts.len())?, ranks(firsts)?);
    let before = collect(
        counts
            .iter()
            .scan(0_usize, |sum, &count| Some(std::mem::replace(sum, sum.saturating_add(count)))),
    )?;
    let node = |id: u64| {
        let index = before.get((id >> 32) as usize)?.checked_add(id as u32 as usize)?;
        nodes.get(index.checked_sub(1)?).copied()
    };
    for &[one, other] in links {
        let unknown = Error::Value { name: "a link", expected: "between two of the pieces" };
        let (one, other) = node(one).zip(node(other)).ok_or(unknown)?;
        forest.unite(one, other);
    }
    // A set's root is its least node, and so the piece with the region's first pixel.
    let (mut labels, mut count) = (filled(0, nodes.len() + 1)?, 0);
    for node in 1..=nodes.len() {
        let root = forest.root(node as u32) as usize;
        count += i64::from(root == node);
        labels[node] = if root == node { count } else { labels[root] };
    }
    Ok((collect(nodes.iter().map(|&node| labels[node as usize]))?, count))
}

/// The place of each key in ascending order, from 1.
fn ranks(keys: &[i64]) -> Result<Vec<u32>> {
    let mut order = collect(0..keys.len() as u32)?;
    // Each chunk's keys ascend already, which a merge sort makes use of. It cannot report that it
    // lacks memory, so that is asked for first.
    drop(std::hint::black_box(filled(0_u32, keys.len())?));
    order.sort_by_key(|&at| keys[at as usize]);
    let mut ranks = filled(0, keys.len())?;
    for (rank, at) in (1..=u32::MAX).zip(order) {
        ranks[at as usize] = rank;
    }
    Ok(ranks)
}
