//! Making one numbering of chunks that were labelled apart, for `isles.dask`.
//!
//! A *piece* is a region of one chunk. Its id holds the chunk's number in the high 32 bits and its
//! label in the low 32. The background has a label of 0.

use isles::internal::Size;
use isles_core::{Fault, Forest, collected, filled, reserve};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::{Output, with_integer_type};
use crate::error::{Result, detached};
use crate::regions::Regions;
use crate::steps::steps;

/// Pairs of pieces that are one, side by side. `joint` is the labelling of the cells round a cut,
/// and `pieces` has the id of each of those cells in row-major order.
#[pyfunction]
pub fn links<'py>(
    py: Python<'py>,
    joint: &Regions,
    pieces: PyReadonlyArray1<'py, u64>,
) -> Result<Bound<'py, PyArray1<u64>>> {
    let pieces = pieces.as_array();
    let links = detached(py, || {
        let mut previous = filled(None, joint.0.count() as usize + 1)?;
        let mut links = Vec::new();
        let cells = joint.0.to_vec::<u32>()?.into_iter().zip(pieces);
        for (label, &piece) in cells.filter(|&(label, _)| label != 0) {
            let other = previous[label as usize].replace(piece);
            if let Some(other) = other.filter(|&other| other != piece) {
                reserve(&mut links, 1)?;
                links.push([other, piece]);
            }
        }
        links.sort_unstable();
        links.dedup();
        Ok(links.into_flattened())
    })?;
    Ok(PyArray1::from_vec(py, links))
}

/// The final label of each piece, chunk after chunk, and the number of regions.
///
/// `counts` has the number of pieces in each chunk, and `firsts` the row-major index of each
/// piece's first cell in the whole array.
#[pyfunction]
pub fn unite<'py>(
    py: Python<'py>,
    counts: Vec<usize>,
    firsts: PyReadonlyArray1<'py, i64>,
    links: PyReadonlyArray1<'py, u64>,
) -> Result<(Bound<'py, PyArray1<i64>>, i64)> {
    let (firsts, links) =
        (firsts.as_slice().map_err(PyErr::from)?, links.as_slice().map_err(PyErr::from)?);
    let (labels, count) = detached(py, || {
        let mut forest = Forest::new(firsts.len())?;
        let nodes = ranks(firsts)?;
        let before: Vec<usize> = (counts.iter())
            .scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count)))
            .collect();
        let node = |id: u64| nodes[before[(id >> 32) as usize] + id as u32 as usize - 1];
        for &[one, other] in links.as_chunks().0 {
            forest.unite(node(one), node(other));
        }
        // A set's root is its least node, and so the piece with the region's first cell.
        let (mut labels, mut count) = (filled(0, nodes.len() + 1)?, 0);
        for node in 1..=nodes.len() {
            let root = forest.root(node as u32) as usize;
            count += i64::from(root == node);
            labels[node] = if root == node { count } else { labels[root] };
        }
        Ok((collected(nodes.iter().map(|&node| labels[node as usize]))?, count))
    })?;
    Ok((PyArray1::from_vec(py, labels), count))
}

/// Whether each region stays after the steps that these `keywords` ask for. Equal `values` are of one
/// class, and a region is on the border if its entry there is not 0.
#[pyfunction]
pub fn sift<'py>(
    keywords: &Bound<'py, PyDict>,
    areas: PyReadonlyArray1<'py, u64>,
    values: PyReadonlyArray1<'py, u64>,
    borders: PyReadonlyArray1<'py, u64>,
) -> Result<Bound<'py, PyArray1<bool>>> {
    let (py, steps) = (keywords.py(), steps(keywords, None)?);
    let (areas, values, borders) = (areas.as_array(), values.as_array(), borders.as_array());
    let stays = detached(py, || {
        let sizes = areas.iter().zip(values).zip(borders);
        let sizes = collected(sizes.map(|((&area, &value), &border)| Size {
            area,
            value,
            is_on_border: border != 0,
        }))?;
        Ok(isles::internal::sift(&steps, &sizes)?)
    })?;
    Ok(PyArray1::from_vec(py, stays))
}

/// The place of each key in ascending order, from 1. There are fewer than 2^32.
fn ranks(keys: &[i64]) -> std::result::Result<Vec<u32>, Fault> {
    let mut order = collected(0..keys.len() as u32)?;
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

/// Replaces each label by the item of `numbers` at that index.
#[pyfunction]
pub fn renumber(
    py: Python<'_>,
    mut labels: Output<'_>,
    numbers: PyReadonlyArray1<'_, i64>,
) -> Result<()> {
    let numbers = numbers.as_slice().map_err(PyErr::from)?;
    with_integer_type!(labels.array(), L => {
        let labels = labels.items::<L>()?;
        detached(py, || {
            labels.iter_mut().for_each(|label| *label = numbers[*label as usize] as L);
            Ok(())
        })
    })
}
