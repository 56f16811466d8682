//! The holes of a grid: the regions of its background that do not reach the grid's edge.

use std::hint::select_unpredictable;

use isles_core::{Labelling, Mask, Segments};

use crate::lists::{filled, reserve};
use crate::shape::Shape;
use crate::{Error, Input, Labeller, Order, Regions, Result};

impl Labeller {
    /// The `foreground` of a mask with its holes filled, or those of at `most` so many pixels.
    pub(crate) fn filled(
        &self,
        input: &Input<'_>,
        foreground: Mask,
        most: Option<u64>,
    ) -> Result<Mask> {
        input.require_mask()?;
        let mut holes = self.holes(&foreground)?;
        if let Some(most) = most {
            let each = self.label_holes(holes)?;
            let areas = Segments::of(&each)?.areas(each.count() as usize)?;
            holes = each.mask(|hole| areas[hole as usize] <= most)?;
        }
        input.with_known_pixels_of(foreground, holes)
    }

    /// The pixels in the holes of a mask that has this labeller's connectivity.
    pub(crate) fn holes(&self, foreground: &Mask) -> Result<Mask> {
        let frame = foreground.frame();
        let mut plan = self.complement(frame.is_volume())?.plan(frame.is_volume())?;
        if frame.shape()[usize::from(!frame.is_volume())..].contains(&1) {
            // The outside enters only along the axes that some step moves along.
            plan.neighbourhood = plan.neighbourhood.along(Shape::of(&frame).borders());
        }
        let background = Mask::full(frame)?.minus(foreground);
        let outside = background.reached_from_outside(&plan)?;
        Ok(background.minus(&outside))
    }

    /// Numbers the holes, whose axes are then in the order of the scan.
    fn label_holes(&self, holes: Mask) -> Result<Labelling> {
        let labeller = self.complement(holes.frame().is_volume())?;
        Ok(labeller.label_mask(holes.in_scan_order())?.labelling)
    }

    /// Sets the pixels of a mask and of its holes in `out`, which starts as all false. This numbers
    /// no region, and so is quicker than [`Steps::fill_holes`](crate::Steps::fill_holes).
    pub fn mark_filled(&self, input: &Input<'_>, out: &mut [bool], order: Order) -> Result<()> {
        let canvas = input.sides().canvas(out, order)?;
        self.filled(input, input.mask(input.frame()?)?, None)?.mark(canvas);
        Ok(())
    }
}

impl Input<'_> {
    /// This mask's `foreground`, and those pixels of its `holes` that have data.
    pub(crate) fn with_known_pixels_of(&self, foreground: Mask, mut holes: Mask) -> Result<Mask> {
        if let Some(known) = self.selection.known() {
            holes = holes.and(&Mask::of(&known, foreground.frame())?);
        }
        Ok(foreground.or(&holes))
    }
}

/// In place of the one region that borders a hole.
const SEVERAL: u32 = u32::MAX;

impl Regions {
    /// These regions of `input`, by value or by label, each with the holes that it alone borders, or
    /// with those of at `most` so many pixels.
    pub(crate) fn filled(&self, input: &Input<'_>, most: Option<u64>) -> Result<Self> {
        let labeller = self.labeller();
        let holes = labeller.label_holes(labeller.holes(&self.mask(|_| true)?)?)?;
        if holes.count() == 0 {
            return self.try_clone();
        }
        let segments = self.segments_with(&holes)?;
        let (last, all) = (self.count() as u32, (self.count() + holes.count()) as u32);
        drop(holes);

        // The region that borders each hole, after a spare entry for the touches of two regions.
        let mut borders = filled(0, (all - last) as usize + 1)?;
        let reach = self.connectivity().complement()?.reach()?;
        let found = segments.for_touches(reach, &mut |touches, _| {
            for [one, other] in touches.iter().map(|touch| touch.labels) {
                let (region, hole) = (one.min(other), one.max(other).saturating_sub(last));
                let border = &mut borders[hole as usize];
                *border =
                    select_unpredictable((*border == 0) | (*border == region), region, SEVERAL);
            }
            Ok(())
        });
        found?;

        let areas = most.map(|_| segments.areas(all as usize)).transpose()?;
        let mut values = self.values_by_label()?;
        reserve(&mut values, borders.len())?;
        for &border in &borders[1..] {
            let is_small = areas.as_ref().map(|areas| areas[values.len()]) <= most;
            values.push(if is_small && border != SEVERAL { values[border as usize] } else { None });
        }
        self.revalued(&self.with_data(segments, input)?, &values)
    }

    /// The segments of these regions and of some `holes`, which are labelled on from the last region.
    pub(crate) fn segments_with(&self, holes: &Labelling) -> Result<Segments> {
        u32::try_from(self.count() + holes.count()).map_err(|_| Error::TooLarge)?;
        let last = self.count() as u32;
        let either = |region, hole| if hole == 0 { region } else { last + hole };
        Ok(self.segments()?.mixed(&Segments::of(holes)?, either)?)
    }

    /// Some `segments` of the grid of these regions, with 0 in the pixels that `input` has no data for.
    pub(crate) fn with_data(&self, segments: Segments, input: &Input<'_>) -> Result<Segments> {
        let Some(known) = input.selection.known() else {
            return Ok(segments);
        };
        let known = Mask::of(&known, self.labelling.frame())?.in_scan_order();
        let known = self.labeller().label_mask(known)?.segments()?;
        Ok(segments.mixed(&known, |label, known| if known == 0 { 0 } else { label })?)
    }
}
