//! Where a slab lies in its grid.

use isles_core::{Frame, Run};

use crate::shape::Shape;
use crate::{Error, Input, Result};

pub(super) struct Place {
    /// The slab's own frame, which is row-major.
    pub frame: Frame,
    grid: Shape,
    borders: [bool; 3],
    /// The layers before the slab.
    first: usize,
}

impl Place {
    /// The place of a slab that comes after so many `layers` of a grid, which it adds its own to.
    pub fn next(grid: Shape, layers: &mut usize, slab: &Input<'_>) -> Result<Self> {
        let (axis, own, mut fitting) = (grid.first_axis(), slab.shape()[0], grid);
        fitting.sides[axis] = own;
        fitting.require_same(&slab.sides())?;
        if own > grid.sides[axis] - *layers {
            return Err(Error::Changed);
        }
        let frame = slab.selection.row_major_frame()?;
        Ok(Self {
            frame,
            grid,
            borders: grid.borders(),
            first: std::mem::replace(layers, *layers + own),
        })
    }

    /// Whether a run of the slab has a pixel on the grid's edge.
    #[inline]
    pub fn is_on_border(&self, run: &Run) -> bool {
        let ([planes, rows, cols], mut pixel) = (self.grid.sides, run.start);
        pixel[self.grid.first_axis()] += self.first;
        let [plane, row, col] = pixel;
        (self.borders[0] & ((plane == 0) | (plane + 1 == planes)))
            | (self.borders[1] & ((row == 0) | (row + 1 == rows)))
            | (self.borders[2] & ((col == 0) | (col + run.len == cols)))
    }
}
