//! A part of a plane, at some scale.

use crate::{Error, Result};

/// The most samples in a window.
const MOST_SAMPLES: usize = 1 << 23;

/// Squares of pixels side by side, each of which is sampled at its middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The plane of a volume, and else 0.
    pub plane: usize,
    /// The row and the column of the first pixel.
    pub corner: [usize; 2],
    /// The number of squares down and across.
    pub shape: [usize; 2],
    /// The side of a square, in pixels.
    pub step: usize,
}

impl Window {
    /// All pixels of a plane of a grid with these planes, rows and columns.
    pub(in crate::job) fn of_plane(plane: usize, [_, rows, cols]: [usize; 3]) -> Self {
        Self { plane, corner: [0, 0], shape: [rows, cols], step: 1 }
    }

    /// Refuses a window that is empty, too large, or has a square outside the grid.
    pub(super) fn check(&self, sides: [usize; 3]) -> Result<()> {
        let is_inside = |axis: usize| {
            let before = self.shape[axis].checked_sub(1).and_then(|it| it.checked_mul(self.step));
            before.is_some_and(|it| it.saturating_add(self.corner[axis]) < sides[axis + 1])
        };
        let is_small = self.shape[0].saturating_mul(self.shape[1]) <= MOST_SAMPLES;
        if self.step > 0 && self.plane < sides[0] && is_inside(0) && is_inside(1) && is_small {
            return Ok(());
        }
        Err(Error::Value { name: "a window", expected: "a small part of the grid" })
    }

    /// The rows that are sampled for axis 0, and the columns for 1. The edge may cut the last square.
    pub(super) fn samples(
        self,
        axis: usize,
        sides: [usize; 3],
    ) -> impl ExactSizeIterator<Item = usize> {
        (0..self.shape[axis]).map(move |nth| {
            let first = self.corner[axis] + nth * self.step;
            first.saturating_add(self.step / 2).min(sides[axis + 1] - 1)
        })
    }
}

/// The planes, rows and columns of a picture or a volume.
pub(super) fn sides_of(shape: &[usize]) -> [usize; 3] {
    let mut sides = [1; 3];
    sides[3 - shape.len()..].copy_from_slice(shape);
    sides
}
