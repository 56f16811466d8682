//! The stage that joins regions across the grid's edges.

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work};
use crate::input::Joining;
use crate::{Opt, Regions, Result, Wrap};

pub static WRAP: Stage = Stage {
    options: &[StepOption {
        option: Opt::Wrap,
        value_name: "AXES",
        help: "Make opposite edges neighbours: row, col or plane, with commas, or all",
        setter: Setter::Axes(|steps, axes| steps.wrap = Some(axes)),
        is_given: |steps| steps.wrap.is_some(),
    }],
    sees: Sees::Grid,
    effect: Effect::Drops,
    bytes_per_pixel: 0,
    can_wrap: true,
    check: |_, _| Ok(()),
    run: wrap,
};

impl Steps {
    /// Makes the opposite edges of these axes neighbours, and no border.
    ///
    /// A region's box covers its pixels as they lie. Its centroid is that of the region unrolled,
    /// brought back into the grid, and is NaN along an axis that it winds round. A step or a measure
    /// that does not take account of wrapped edges gives [`Error::Conflict`](crate::Error::Conflict).
    #[must_use]
    pub fn wrap(self, axes: Wrap) -> Self {
        Self { wrap: Some(axes), ..self }
    }
}

fn wrap(work: &mut Work<'_>) -> Result<()> {
    let wrap = work.steps.wrap.map_or(Ok([false; 3]), |wrap| wrap.axes(&work.input.sides()))?;
    let regions = work.labeller.label(work.input)?;
    work.replace(match work.input.joining {
        Joining::ByLabel => Regions { wrap, ..regions },
        Joining::Mask | Joining::ByValue => regions.united_across(wrap)?,
    })
}
