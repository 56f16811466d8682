//! Flooding a relief from markers.
//!
//! No flood leaves its region of the mask. So each region is flooded alone, which keeps the work
//! in the cache, and one whose markers all have the same label is simply filled.

use std::ops::Range;

use isles_core::{Ink, Labelling, Plan, filled, reserve, widen};

use super::front::{Front, Relief};
use super::neighbours::Neighbours;
use crate::{Error, Grid, Input, Label, Labeller, Result, Sample};

impl Labeller {
    /// Floods a relief from markers, lowest pixels first.
    ///
    /// `labels` is a row-major image of the markers, with 0 elsewhere. Each pixel gets the label of
    /// the flood that reaches it first: on a plateau, in the fewest steps. Floods keep within the
    /// `mask`, and all outside it becomes 0. NaN within it is an error.
    ///
    /// ```
    /// let relief = isles::Grid::new(&[1, 2, 9, 5, 4, 3, 0], &[1, 7])?;
    /// let mut labels = [1, 0, 0, 0, 0, 2, 0];
    /// isles::Labeller::new().watershed(&relief, Some(&relief.nonzero()), &mut labels)?;
    /// assert_eq!(labels, [1, 1, 1, 2, 2, 2, 0]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn watershed<T: Sample, L: Label>(
        &self,
        relief: &Grid<'_, T>,
        mask: Option<&Input<'_>>,
        labels: &mut [L],
    ) -> Result<()> {
        relief.shape.require_length(labels.len())?;
        self.with_land(relief, mask, &mut |land, relief| land.flood(relief, L::ink(labels)))
    }

    /// Checks a relief and its mask. No code here depends on the type of the labels, and none in
    /// `flood` on that of the heights, so neither is compiled for every pair of them.
    #[inline(never)]
    fn with_land<T: Sample>(
        &self,
        relief: &Grid<'_, T>,
        mask: Option<&Input<'_>>,
        flood: &mut dyn FnMut(&Land, Relief<'_>) -> Result<()>,
    ) -> Result<()> {
        let plan = self.plan(relief.shape.volume)?;
        let neighbours = Neighbours::new(relief.shape, plan.neighbourhood)?;
        let everything =
            Grid::strided(&[true], relief.shape(), &[0; 3][..relief.shape().len()], 0)?;
        let everything = everything.nonzero();
        let mask = mask.unwrap_or(&everything);
        relief.shape.require_same(&mask.sides())?;
        if mask.values.is_some() {
            return Err(Error::Value {
                name: "a watershed's mask",
                expected: "a mask, not by value",
            });
        }
        let mut copy = Vec::new();
        if relief.as_slice().is_none() {
            reserve(&mut copy, relief.shape.pixels())?;
            relief.iter().for_each(|height| copy.push(height));
        }
        let heights = relief.as_slice().unwrap_or(&copy);
        let frame = mask.selection.row_major_frame()?;
        let regions = Labelling::new(&plan, &mask.selection, frame)?;
        let land = Land { plan, neighbours, regions };

        let mut has_nan = false;
        if T::default().to_integer().is_none() {
            land.for_each_run(|_, pixels| {
                has_nan |=
                    heights[pixels].iter().fold(false, |nan, at| nan | at.to_float().is_nan());
            })?;
        }
        if has_nan {
            return Err(Error::Value {
                name: "each pixel of a relief",
                expected: "a number, not NaN",
            });
        }
        let memory = (heights.as_ptr().cast(), size_of::<T>());
        flood(&land, Relief { rank: &|pixel| heights[pixel].rank(), memory })
    }
}

struct Land {
    plan: Plan,
    neighbours: Neighbours,
    regions: Labelling,
}

impl Land {
    /// Gives `visit` each run's region, counted from 0, and its pixels.
    fn for_each_run(&self, mut visit: impl FnMut(usize, Range<usize>)) -> Result<()> {
        let each = self.regions.for_each_run(|run| {
            let first = self.neighbours.index(run.start);
            visit(run.label - 1, first..first + run.len);
        });
        Ok(each?)
    }

    #[inline(never)]
    fn flood<I: Ink>(&self, relief: Relief<'_>, labels: &mut [I]) -> Result<()> {
        // For each region, one of its markers' labels, and whether there is another.
        let mut owners = filled((I::default(), false), self.regions.count() as usize)?;
        self.for_each_run(|region, pixels| {
            let (owner, contested) = &mut owners[region];
            for &label in labels[pixels].iter().filter(|&&label| widen(label) != 0) {
                *contested |= widen(*owner) != 0 && widen(*owner) != widen(label);
                *owner = label;
            }
        })?;

        let mut front = Front::new(&self.neighbours, relief)?;
        let (mut markers, mut done, mut room) = (Vec::new(), 0, Ok(()));
        self.for_each_run(|region, pixels| {
            labels[done..pixels.start].fill(I::default());
            done = pixels.end;
            let (owner, contested) = owners[region];
            if !contested {
                return labels[pixels].fill(owner);
            }
            front.admit(pixels.start, &labels[pixels.clone()]);
            // Markers are listed by the first pixel of each stretch of them.
            let mut after_marker = false;
            for pixel in pixels {
                let is_marker = widen(labels[pixel]) != 0;
                if is_marker && !after_marker && room.is_ok() {
                    room = reserve(&mut markers, 1)
                        .map(|()| markers.push([region as u32, pixel as u32, 0]));
                }
                if let (true, Some([.., len])) = (is_marker, markers.last_mut()) {
                    *len += 1;
                }
                after_marker = is_marker;
            }
        })?;
        room?;
        labels[done..].fill(I::default());
        markers.sort_unstable();

        for markers in markers.chunk_by(|one, other| one[0] == other[0]) {
            let pixels = markers.iter().flat_map(|&[_, first, len]| first..first + len);
            self.plan.level.run(
                #[inline(always)]
                || front.spread(pixels, labels),
            )?;
        }
        Ok(())
    }
}
