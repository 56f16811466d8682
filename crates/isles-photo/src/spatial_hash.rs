//! Which dice lie near one another, so that thousands of them need not be compared in pairs.

use std::collections::HashMap;

use isles_core::{Fault, Result};

use crate::geometry::Point;
use crate::lists::push;

/// The side of a square, in pixels. It bears only on speed.
const SQUARE: f32 = 128.0;

/// For each square of the picture, the indices of the boxes that reach it.
#[derive(Default)]
pub(crate) struct SpatialHash(HashMap<[i32; 2], Vec<usize>>);

impl SpatialHash {
    pub fn add(&mut self, index: usize, corners: [Point; 2]) -> Result<()> {
        squares(corners).try_for_each(|square| {
            self.0.try_reserve(1).map_err(|_| Fault::OutOfMemory)?;
            push(self.0.entry(square).or_default(), index)
        })
    }

    /// Every box that meets this one, perhaps more than once, and some that do not.
    pub fn near(&self, corners: [Point; 2]) -> impl Iterator<Item = usize> {
        squares(corners).filter_map(|square| self.0.get(&square)).flatten().copied()
    }
}

fn squares(corners: [Point; 2]) -> impl Iterator<Item = [i32; 2]> {
    let [[top, left], [bottom, right]] =
        corners.map(|corner| [corner.row, corner.col].map(|at| (at / SQUARE).floor() as i32));
    (top..=bottom).flat_map(move |row| (left..=right).map(move |col| [row, col]))
}
