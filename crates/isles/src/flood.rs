//! The one region that holds a given cell.
//!
//! A window round the seed is labelled, and grown on each side that the seed's region reaches until
//! it reaches none. The windows grow geometrically, so the cost follows the region's box and not
//! the grid.

use std::fmt;

use isles_core::{Cell, Mask, Tally};

use crate::error::OrError;
use crate::shape::Shape;
use crate::{Input, Labeller, Order, Result};

/// How far the first window reaches from the seed along each axis of a picture and of a volume.
const FIRST_REACH: [Cell; 2] = [[0, 31, 31], [7, 7, 31]];
/// How many times its own length a window gains on a side that is too near.
const GROWTH: usize = 2;
/// A window with more than one in this many of the grid's cells gives way to the whole grid.
const WHOLE_FROM: usize = 16;

/// The region that [`Labeller::flood`] found.
pub struct Flood {
    shape: Shape,
    origin: Cell,
    /// The region within a window that starts at `origin`.
    cells: Mask,
}

impl Labeller {
    /// Finds the region that holds `seed`. It is empty if the seed is in the background.
    ///
    /// ```
    /// use isles::{Grid, Labeller, Order};
    ///
    /// let grid = Grid::new(&[250_u8, 255, 3, 250], &[1, 4])?;
    /// let flood = Labeller::new().flood(&grid.near(250, 10.0)?, &[0, 0])?;
    ///
    /// let mut filled = [false; 4];
    /// flood.mark(&mut filled, Order::RowMajor)?;
    /// assert_eq!(filled, [true, true, false, false]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn flood(&self, input: &Input<'_>, seed: &[usize]) -> Result<Flood> {
        let shape = input.sides();
        let seed = shape.require_cell(seed)?;
        let reach = FIRST_REACH[usize::from(shape.volume)];
        let mut window =
            Window { start: seed, stop: seed.map(|at| at + 1) }.widened(reach, reach, &shape);
        loop {
            let selection = input.selection.window(window.start, window.sides());
            let regions = self.label(&input.connected(selection))?;
            let label = regions.labelling.label_at(relative(seed, window.start)).unwrap_or(0);
            let wider = match label {
                _ if label == 0 || window.sides() == shape.sides => window,
                _ => window
                    .around(&regions.labelling.tallies().or_error()?[label as usize - 1], &shape),
            };
            if wider == window {
                let cells = regions.mask(|other| other == label)?;
                return Ok(Flood { shape, origin: window.start, cells });
            }
            window = wider;
        }
    }
}

impl Flood {
    /// The number of cells in the region.
    pub fn area(&self) -> u64 {
        self.cells.area()
    }

    /// Whether a cell is in the region.
    pub fn contains(&self, cell: &[usize]) -> bool {
        self.shape.cell(cell).is_some_and(|cell| self.cells.contains(relative(cell, self.origin)))
    }

    /// Sets the region's cells to true in `out`, which needs one item for each cell of the grid.
    /// The others are left as they are, and those far from the region are not even read.
    pub fn mark(&self, out: &mut [bool], order: Order) -> Result<()> {
        self.cells.mark(self.shape.canvas(out, order)?.starting_at(self.origin));
        Ok(())
    }
}

impl fmt::Debug for Flood {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Flood").field("area", &self.area()).finish_non_exhaustive()
    }
}

/// A cell's position from `origin`. One before the origin wraps round, far outside any window.
fn relative(cell: Cell, origin: Cell) -> Cell {
    std::array::from_fn(|axis| cell[axis].wrapping_sub(origin[axis]))
}

#[derive(Clone, Copy, PartialEq)]
struct Window {
    start: Cell,
    stop: Cell,
}

impl Window {
    fn sides(&self) -> Cell {
        relative(self.stop, self.start)
    }

    /// This window, grown on each side that a region within it touches.
    fn around(self, region: &Tally, grid: &Shape) -> Self {
        let sides = self.sides();
        let gain = |axis: usize, touches: bool| if touches { GROWTH * sides[axis] } else { 0 };
        let before = std::array::from_fn(|axis| gain(axis, region.start[axis] == 0));
        let after =
            std::array::from_fn(|axis| gain(axis, region.stop[axis] as usize == sides[axis]));
        self.widened(before, after, grid)
    }

    fn widened(self, before: Cell, after: Cell, grid: &Shape) -> Self {
        let start = std::array::from_fn(|axis| self.start[axis].saturating_sub(before[axis]));
        let stop = std::array::from_fn(|axis| {
            self.stop[axis].saturating_add(after[axis]).min(grid.sides[axis])
        });
        let cells = Shape { sides: relative(stop, start), ..*grid }.cells();
        if cells > grid.cells() / WHOLE_FROM {
            Self { start: [0; 3], stop: grid.sides }
        } else {
            Self { start, stop }
        }
    }
}
