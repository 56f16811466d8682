//! Holes, and regions within regions.
//!
//! Whatever is enclosed lies wholly after the first row of what encloses it. So the cell to the left
//! of a region's first cell is in the background round it, and the cell to the left of a hole's
//! first cell is in the region round it.

use crate::holes::Background;
use crate::{Error, Regions, Result};

/// Where a region stands among the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nesting {
    holes: u64,
    parent: u64,
}

impl Nesting {
    /// The number of holes that the region surrounds directly.
    pub fn holes(&self) -> u64 {
        self.holes
    }

    /// The label of the region whose hole this one lies in, or 0.
    pub fn parent(&self) -> u64 {
        self.parent
    }
}

impl Regions {
    /// The holes and the parent of each region of a mask.
    ///
    /// A hole is a background region that does not reach the grid's edge. The background has the
    /// complementary connectivity: 4 for 8, 8 for 4, 6 for 18 and 26, and 26 for 6.
    ///
    /// ```
    /// let dot_in_ring = isles::Grid::new(b"\
    ///     XXXXX\
    ///     X...X\
    ///     X.X.X\
    ///     X...X\
    ///     XXXXX", &[5, 5])?.equal(b'X');
    /// let nesting = isles::Labeller::new().label(&dot_in_ring)?.nesting()?;
    /// assert_eq!((nesting[0].holes(), nesting[0].parent()), (1, 0));
    /// assert_eq!((nesting[1].holes(), nesting[1].parent()), (0, 1));
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn nesting(&self) -> Result<Vec<Nesting>> {
        if self.values.is_some() {
            return Err(Error::NeedsMask);
        }
        let background = Background::around(&self.mask(|_| true)?, &self.labeller())?;
        let mut nesting = self.each(Nesting::default())?;
        let mut owners = vec![0];
        for (hole, first) in (1..).zip(background.regions.first_cells()?) {
            let owner = if background.is_hole(hole) { label_left_of(self, first) } else { 0 };
            if owner != 0 {
                nesting[owner as usize - 1].holes += 1;
            }
            owners.push(owner);
        }
        for (nesting, first) in nesting.iter_mut().zip(self.first_cells()?) {
            nesting.parent = owners[label_left_of(&background.regions, first) as usize];
        }
        Ok(nesting)
    }
}

/// The label to the left of the cell with this row-major index, or 0 at the edge.
fn label_left_of(regions: &Regions, index: usize) -> u64 {
    let [plane, row, col] = regions.shape.cell_at(index);
    regions.labelling.label_at([plane, row, col.wrapping_sub(1)]).unwrap_or(0)
}
