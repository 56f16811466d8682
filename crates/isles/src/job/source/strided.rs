//! A view of samples with more axes than a grid has: pages, and channels.

use crate::sample_type::{AnyGrid, Typed, with_typed};
use crate::{Error, Grid, Result, Sample};

/// Pages, planes, rows, columns and channels.
const MOST_AXES: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Strided<'a> {
    /// Any view of the memory, which gives its type.
    memory: AnyGrid<'a>,
    axes: usize,
    shape: [usize; MOST_AXES],
    strides: [isize; MOST_AXES],
    offset: usize,
}

impl<'a> Strided<'a> {
    /// Whether every sample lies in `samples` is checked when a grid is taken.
    pub fn new<T: Sample>(
        samples: &'a [T],
        shape: &[usize],
        strides: &[isize],
        offset: usize,
    ) -> Result<Self> {
        let axes = shape.len();
        if !(2..=MOST_AXES).contains(&axes) {
            return Err(Error::Rank { found: axes });
        }
        if strides.len() != axes {
            return Err(Error::Strides);
        }
        let memory = T::erase_grid(Grid::strided(samples, &[0, 0], &[0, 0], 0)?);
        let mut view = Self { memory, axes, shape: [1; _], strides: [0; _], offset };
        view.shape[..axes].copy_from_slice(shape);
        view.strides[..axes].copy_from_slice(strides);
        Ok(view)
    }

    pub fn of_grid<T: Sample>(grid: Grid<'a, T>) -> Self {
        let ((_, offset, steps), axes) = (grid.memory(), grid.shape().len());
        let memory = T::erase_grid(grid);
        let mut view = Self { memory, axes, shape: [1; _], strides: [0; _], offset };
        view.shape[..axes].copy_from_slice(grid.shape());
        view.strides[..axes].copy_from_slice(&steps[3 - axes..]);
        view
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape[..self.axes]
    }

    /// The samples at one place along an axis, which then is gone.
    pub fn at(mut self, axis: usize, index: usize) -> Self {
        self.offset = self.offset.wrapping_add(index.wrapping_mul(self.strides[axis] as usize));
        self.shape.copy_within(axis + 1.., axis);
        self.strides.copy_within(axis + 1.., axis);
        Self { axes: self.axes - 1, ..self }
    }

    /// So many layers along the first axis.
    pub fn layers(mut self, first: usize, count: usize) -> Self {
        self.offset = self.offset.wrapping_add(first.wrapping_mul(self.strides[0] as usize));
        self.shape[0] = count;
        self
    }

    /// The view as a grid, which it is if 2 or 3 axes are left.
    pub fn grid(&self) -> Result<AnyGrid<'a>> {
        let strides = &self.strides[..self.axes];
        with_typed!(AnyGrid, self.memory, memory => {
            Ok(Typed::erase_grid(Grid::strided(memory.memory().0, self.shape(), strides, self.offset)?))
        })
    }

    /// The same for flags, which are booleans or bytes.
    pub fn flags(&self) -> Result<Grid<'a, u8>> {
        let bytes = match self.memory {
            AnyGrid::Bool(flags) => bytemuck::must_cast_slice(flags.memory().0),
            AnyGrid::U8(flags) => flags.memory().0,
            _ => {
                return Err(Error::Value {
                    name: "a mask of no data",
                    expected: "booleans or bytes",
                });
            }
        };
        Grid::strided(bytes, self.shape(), &self.strides[..self.axes], self.offset)
    }
}
