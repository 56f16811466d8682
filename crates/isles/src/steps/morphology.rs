//! The stage that opens and closes a mask by a disc or a ball.
//!
//! An erosion keeps the pixels that are farther than the radius from the background, and a dilation is
//! the erosion of the background. Both come from the distance map, so the radius costs nothing.

use isles_core::{Mask, Plan};

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work};
use crate::input::Joining;
use crate::lists::filled;
use crate::spacing::require_distance;
use crate::{Error, Grid, Input, Labeller, Opt, Result};

pub static OPEN_AND_CLOSE: Stage = Stage {
    options: &[
        StepOption {
            option: Opt::Open,
            value_name: "R",
            help: "Take from a mask what a disc or ball of radius R pixels does not fit into",
            setter: Setter::Length(|steps, radius| steps.open = Some(radius)),
            is_given: |steps| steps.open.is_some(),
        },
        StepOption {
            option: Opt::Close,
            value_name: "R",
            help: "Add to a mask the gaps that a disc or ball of radius R pixels does not fit into",
            setter: Setter::Length(|steps, radius| steps.close = Some(radius)),
            is_given: |steps| steps.close.is_some(),
        },
    ],
    sees: Sees::Window,
    effect: Effect::Rewrites,
    bytes_per_pixel: 6,
    can_wrap: false,
    check: |steps, joining| {
        if joining != Joining::Mask {
            let option = if steps.open.is_some() { Opt::Open } else { Opt::Close };
            return Err(Error::Conflict { option, other: joining.option() });
        }
        require_distance(steps.open.unwrap_or(0.0), Opt::Open)?;
        require_distance(steps.close.unwrap_or(0.0), Opt::Close)
    },
    run: open_and_close,
};

impl Steps {
    /// First of all, takes from a mask what a disc or ball of this radius, in pixels, does not fit
    /// into. What lies beyond the grid's edge takes nothing away.
    ///
    /// ```
    /// use isles::{Grid, Labeller, Steps};
    ///
    /// let pixels = b"\
    ///     .X.....\
    ///     XXXXXX.\
    ///     .X.....";
    /// let with_tail = Grid::new(pixels, &[3, 7])?.equal(b'X');
    /// let opened = Labeller::new().find(&with_tail, &Steps::new().open(1.0))?.regions;
    /// assert_eq!(opened.to_vec::<u8>()?, [
    ///     0, 1, 0, 0, 0, 0, 0,
    ///     1, 1, 1, 0, 0, 0, 0,
    ///     0, 1, 0, 0, 0, 0, 0,
    /// ]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    #[must_use]
    pub fn open(self, radius: f64) -> Self {
        Self { open: Some(radius), ..self }
    }

    /// After [opening](Self::open) and before holes are filled, adds to a mask the gaps that a disc or
    /// ball of this radius does not fit into. Pixels with no data stay out.
    #[must_use]
    pub fn close(self, radius: f64) -> Self {
        Self { close: Some(radius), ..self }
    }
}

fn open_and_close(work: &mut Work<'_>) -> Result<()> {
    let mask = opened_and_closed(work.labeller, work.input, work.steps)?;
    work.replace(work.labeller.label_mask(mask)?)
}

pub fn opened_and_closed(labeller: &Labeller, input: &Input<'_>, steps: &Steps) -> Result<Mask> {
    let frame = input.selection.row_major_frame()?;
    let mut mask = input.mask(frame)?;
    if mask.area() == 0 {
        return Ok(mask);
    }
    let plan = labeller.plan(frame.is_volume())?;
    let mut distances = filled(0.0, input.sides().pixels())?;
    let mut beyond_reach = |mask: &Mask, radius| eroded(&plan, mask, radius, &mut distances);
    let other_side = |mask: Mask| Mask::full(frame).map(|full| full.minus(&mask));
    if let Some(radius) = steps.open {
        let outside_core = other_side(beyond_reach(&mask, radius)?)?;
        mask = other_side(beyond_reach(&outside_core, radius)?)?;
    }
    if let Some(radius) = steps.close {
        let dilated = other_side(beyond_reach(&other_side(mask.try_clone()?)?, radius)?)?;
        mask = input.with_known_pixels_of(mask, beyond_reach(&dilated, radius)?)?;
    }
    Ok(mask)
}

fn eroded(plan: &Plan, mask: &Mask, radius: f64, distances: &mut [f32]) -> Result<Mask> {
    mask.distance(plan, [1.0; 3], distances)?;
    let shape = crate::shape::Shape::of(&mask.frame());
    // With no background the distance is infinite, and beyond every radius.
    let radius = (radius as f32).min(f32::MAX);
    Grid::new(distances, shape.as_slice())?.above(radius).mask(mask.frame())
}
