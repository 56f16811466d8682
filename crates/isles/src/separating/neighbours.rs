//! The neighbours of a pixel in a dense row-major buffer.

use isles_core::{Neighbourhood, Pixel};

use crate::shape::Shape;
use crate::{Error, Result};

/// Pixels are numbered by a `u32`, whose greatest value stands for none.
pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Neighbours {
    pub shape: Shape,
    /// The step to each neighbour, in row-major order. The second half mirrors the first.
    pub steps: Vec<[isize; 3]>,
    /// The same steps as differences of index.
    pub offsets: Vec<isize>,
}

impl Neighbours {
    pub fn new(shape: Shape, neighbourhood: Neighbourhood) -> Result<Self> {
        if shape.pixels() > NONE as usize {
            return Err(Error::Limit {
                what: "pixels in a grid to split or flood",
                most: NONE.into(),
            });
        }
        let is_possible =
            |step: &[isize; 3]| (0..3).all(|axis| shape.sides[axis] > step[axis].unsigned_abs());
        let steps: Vec<_> = neighbourhood.steps().filter(is_possible).collect();
        let mut neighbours = Self { shape, steps, offsets: Vec::new() };
        neighbours.offsets = neighbours.steps.iter().map(|&step| neighbours.offset(step)).collect();
        Ok(neighbours)
    }

    /// A step as a difference of index.
    pub fn offset(&self, step: [isize; 3]) -> isize {
        (0..3).fold(0_isize, |offset, axis| {
            offset.wrapping_mul(self.shape.sides[axis] as isize).wrapping_add(step[axis])
        })
    }

    /// Whether a step from a pixel stays in the grid.
    #[inline(always)]
    pub fn allows(&self, pixel: Pixel, step: [isize; 3]) -> bool {
        (0..3).all(|axis| pixel[axis].wrapping_add_signed(step[axis]) < self.shape.sides[axis])
    }

    /// The index of a pixel.
    #[inline(always)]
    pub fn index(&self, [plane, row, col]: Pixel) -> usize {
        (plane * self.shape.sides[1] + row) * self.shape.sides[2] + col
    }
}
