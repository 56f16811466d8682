//! The one region that holds a given pixel.

use std::fmt;

use isles_core::{Labelling, Mask, Patch};

use crate::shape::Shape;
use crate::{Input, Labeller, Order, Result};

/// The region that [`Labeller::flood`] found.
pub struct Flood {
    shape: Shape,
    pixels: Pixels,
}

enum Pixels {
    Flooded(Patch),
    /// A region that winds too much to be followed is picked from a labelling of the whole grid.
    Picked(Mask),
}

impl Labeller {
    /// Finds the region that holds `seed`. It is empty if the seed is in the background. The cost
    /// follows the size of the region, and not that of the grid.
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
        let seed = shape.require_pixel(seed)?;
        let (plan, mask) = (self.plan(shape.volume)?, input.selection.joinable_with(seed));
        let pixels = match Patch::flood(&plan, &mask, seed)? {
            Some(patch) => Pixels::Flooded(patch),
            None => {
                let regions = Labelling::new(&plan, &mask, input.frame()?)?;
                let label = regions.label_at(seed).unwrap_or(0);
                Pixels::Picked(regions.mask(|other| other == label)?)
            }
        };
        Ok(Flood { shape, pixels })
    }
}

impl Flood {
    /// The number of pixels in the region.
    pub fn area(&self) -> u64 {
        match &self.pixels {
            Pixels::Flooded(patch) => patch.area(),
            Pixels::Picked(mask) => mask.area(),
        }
    }

    /// Whether a pixel is in the region.
    pub fn contains(&self, pixel: &[usize]) -> bool {
        self.shape.pixel(pixel).is_some_and(|pixel| match &self.pixels {
            Pixels::Flooded(patch) => patch.contains(pixel),
            Pixels::Picked(mask) => mask.contains(pixel),
        })
    }

    /// Sets the region's pixels to true in `out`, which needs one item for each pixel of the grid.
    /// The others are left as they are, and those far from the region are not even read.
    pub fn mark(&self, out: &mut [bool], order: Order) -> Result<()> {
        let canvas = self.shape.canvas(out, order)?;
        match &self.pixels {
            Pixels::Flooded(patch) => patch.mark(canvas),
            Pixels::Picked(mask) => mask.mark(canvas),
        }
        Ok(())
    }

    /// A bound on the number of stretches of memory that [`mark`](Self::mark) writes to.
    pub fn stretches(&self) -> usize {
        match &self.pixels {
            Pixels::Flooded(patch) => patch.stretches(),
            Pixels::Picked(_) => self.shape.pixels(),
        }
    }
}

impl fmt::Debug for Flood {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Flood").field("area", &self.area()).finish_non_exhaustive()
    }
}
