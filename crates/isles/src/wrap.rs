//! Grids whose opposite edges are neighbours.
//!
//! The grid is labelled as it lies, and the regions that meet across a wrapped edge are then united.

use std::str::FromStr;

use isles_core::{Forest, Labelling, Pixel, checkpoint};

use crate::shape::Shape;
use crate::{Error, Opt, Regions, Result};

/// The axes along which a grid's opposite edges are neighbours, corners included.
///
/// It is parsed from `row`, `col` and `plane` with commas between them, or from `all`.
///
/// ```
/// use isles::{Grid, Labeller, Steps};
///
/// let ends = Grid::new(&[1, 1, 0, 0, 1], &[1, 5])?.nonzero();
/// let regions = Labeller::new().find(&ends, &Steps::new().wrap("col".parse()?))?.regions;
/// assert_eq!(regions.to_vec::<u8>()?, [1, 1, 0, 0, 1]);
/// assert_eq!(regions.measure()?.get(1).unwrap().centroid_col(), 0.0);
/// # Ok::<(), isles::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wrap {
    /// The axes that were named, or `None` for all that a grid has.
    named: Option<[bool; 3]>,
}

impl FromStr for Wrap {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self> {
        if names.trim() == "all" {
            return Ok(Self { named: None });
        }
        let mut named = [false; 3];
        for name in names.split(',') {
            let axis = ["plane", "row", "col"].iter().position(|&axis| axis == name.trim());
            let expected = "row, col or plane, with commas between them, or all";
            named[axis.ok_or(Error::OptionValue { option: Opt::Wrap, expected })?] = true;
        }
        Ok(Self { named: Some(named) })
    }
}

impl Wrap {
    /// Whether each of the engine's three axes wraps.
    pub(crate) fn axes(self, grid: &Shape) -> Result<[bool; 3]> {
        match self.named {
            Some([true, ..]) if !grid.volume => Err(Error::OptionValue {
                option: Opt::Wrap,
                expected: "row, col or all for a 2-D grid",
            }),
            named => Ok(named.unwrap_or([grid.volume, true, true])),
        }
    }
}

/// A step from a pixel of one region over a wrapped edge, to a pixel of the same or of another.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub labels: [u32; 2],
    /// How often the step goes round the grid along each axis: -1, 0 or 1.
    pub laps: [i64; 3],
    /// The axis of the step, if the two pixels share a face.
    pub face: Option<usize>,
}

/// The pixels of an edge that are taken between two checkpoints.
const STRIDE: usize = 1 << 16;

impl Regions {
    /// The same regions of a mask or by value, united across the edges of these axes.
    pub(crate) fn united_across(mut self, wrap: [bool; 3]) -> Result<Self> {
        self.wrap = wrap;
        if !self.wraps() {
            return Ok(self);
        }
        let count = self.count() as usize;
        let (values, mut forest) = (self.labelling.values()?, Forest::new(count)?);
        self.for_each_crossing(
            &self.labelling,
            &mut |Crossing { labels: [one, other], .. }| {
                if values[one as usize - 1] == values[other as usize - 1] {
                    forest.unite(one, other);
                }
                Ok(())
            },
        )?;
        self.unite(forest)?;
        Ok(self)
    }

    pub(crate) fn wraps(&self) -> bool {
        self.wrap.contains(&true)
    }

    /// Gives `visit` the crossings of some labelling of this grid, which has under 2^32 regions. One
    /// through a face comes once, and one through a corner may come again.
    pub(crate) fn for_each_crossing(
        &self,
        labelling: &Labelling,
        visit: &mut dyn FnMut(Crossing) -> Result<()>,
    ) -> Result<()> {
        let (reach, sides) = (self.connectivity().reach()?, self.shape.sides);
        let label_at = |pixel| labelling.label_at(pixel).unwrap_or(0) as u32;
        for axis in (0..3).filter(|&axis| self.wrap[axis] && labelling.count() > 0) {
            let moves = |step: &[i64; 3]| step.iter().filter(|&&along| along != 0).count();
            let steps: Vec<_> = (0..27)
                .map(|nth| [nth / 9 - 1, nth / 3 % 3 - 1, nth % 3 - 1])
                .filter(|step| step[axis] == 1 && moves(step) <= reach)
                .collect();
            let mut edge = self.shape;
            edge.sides[axis] = 1;
            for index in 0..edge.pixels() {
                let mut pixel = edge.pixel_at(index);
                pixel[axis] = sides[axis] - 1;
                let ours = label_at(pixel);
                for step in steps.iter().take_while(|_| ours != 0) {
                    let Some((other, laps)) = self.step_from(pixel, step) else { continue };
                    let (theirs, face) = (label_at(other), (moves(step) == 1).then_some(axis));
                    if theirs != 0 {
                        visit(Crossing { labels: [ours, theirs], laps, face })?;
                    }
                }
                if index % STRIDE == STRIDE - 1 {
                    checkpoint();
                }
            }
        }
        Ok(())
    }

    /// Where a step leads, and its laps, unless it leaves the grid.
    #[inline]
    fn step_from(&self, mut pixel: Pixel, step: &[i64; 3]) -> Option<(Pixel, [i64; 3])> {
        let mut laps = [0; 3];
        for axis in 0..3 {
            let (to, side) = (pixel[axis] as i64 + step[axis], self.shape.sides[axis] as i64);
            laps[axis] = i64::from(to >= side) - i64::from(to < 0);
            pixel[axis] = (to - laps[axis] * side) as usize;
        }
        (0..3).all(|axis| self.wrap[axis] || laps[axis] == 0).then_some((pixel, laps))
    }
}
