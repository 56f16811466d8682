//! Holes, and regions within regions.
//!
//! Whatever is enclosed lies wholly after the first row of what encloses it. So the pixel to the left
//! of a region's first pixel is in the background round it, and the pixel to the left of a hole's
//! first pixel is in the region round it. The same holds with the axes in any other order.

use isles_core::{Pixel, Run, filled, reserve};

use crate::{Error, Need, Regions, Result};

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
        if self.wraps() {
            return Err(Error::MeasureNeeds { measure: "parent", needs: Need::NoWrap });
        }
        let complement = self.labeller().complement(self.shape.volume)?;
        if self.shape().iter().filter(|&&side| side > 1).count() < 2 {
            // On a line, no one region encloses anything.
            return self.each(Nesting::default());
        }
        let (frame, labeller) = (self.labelling.frame(), self.labeller());
        let holes = labeller.holes(&self.mask(|_| true)?)?.in_scan_order();
        // One thread's labels are final as they are. Those of several need a table of all holes.
        let holes = complement.threads(1).label_mask(holes)?;

        // A region's `parent` is at first the hole that it lies in.
        let mut nesting = self.each(Nesting::default())?;
        let mut is_occupied = filled(false, holes.count() as usize + 1)?;
        for (nesting, first) in nesting.iter_mut().zip(self.first_pixels()?) {
            let left = frame.turn(left_of(self.shape.pixel_at(first), self.shape.sides));
            nesting.parent = holes.labelling.label_at(left).unwrap_or(0);
            is_occupied[nesting.parent as usize] = true;
        }
        // Each hole that holds a region, in ascending order, with the region round it.
        let (mut owners, mut seen) = (Vec::new(), 0);
        reserve(&mut owners, nesting.len().min(holes.count() as usize))?;
        let visit = |run: Run| {
            if run.label > seen {
                seen = run.label;
                let left = left_of(run.start, frame.turn(self.shape.sides));
                let owner = self.labelling.label_at(frame.turn(left)).unwrap_or(0);
                if owner != 0 {
                    nesting[owner as usize - 1].holes += 1;
                }
                if is_occupied[run.label] {
                    owners.push((run.label as u64, owner));
                }
            }
        };
        holes.labelling.for_each_run(visit)?;
        for nesting in nesting.iter_mut().filter(|nesting| nesting.parent != 0) {
            nesting.parent = owners[owners.partition_point(|&(hole, _)| hole < nesting.parent)].1;
        }
        Ok(nesting)
    }
}

/// The pixel to the left, or above if there is one column. At the edge it wraps round, far outside
/// any grid.
fn left_of(mut pixel: Pixel, sides: Pixel) -> Pixel {
    let axis = if sides[2] > 1 { 2 } else { 1 };
    pixel[axis] = pixel[axis].wrapping_sub(1);
    pixel
}
