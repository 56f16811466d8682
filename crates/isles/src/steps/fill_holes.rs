//! The stage that fills holes.

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work};
use crate::Opt;
use crate::Result;
use crate::input::Joining;

pub static FILL_HOLES: Stage = Stage {
    options: &[
        StepOption {
            option: Opt::FillHoles,
            value_name: "",
            help: "Fill the background that regions enclose; by value or by label, that one encloses",
            setter: Setter::Switch(|steps| steps.fill_holes = true),
            is_given: |steps| steps.fill_holes,
        },
        StepOption {
            option: Opt::MaxHole,
            value_name: "N",
            help: "Fill holes, but only those of up to N pixels, or to an area such as 5um2",
            setter: Setter::Area(|steps, pixels| steps.max_hole = Some(pixels)),
            is_given: |steps| steps.max_hole.is_some(),
        },
    ],
    sees: Sees::Holes,
    effect: Effect::Rewrites,
    bytes_per_pixel: 0,
    can_wrap: false,
    check: |_, _| Ok(()),
    run: fill_holes,
};

impl Steps {
    /// Fills the holes: the background regions that do not reach the grid's edge. By value or by
    /// label, a hole is filled if one region alone borders it. Pixels with no data are never filled.
    #[must_use]
    pub fn fill_holes(self, fill_holes: bool) -> Self {
        Self { fill_holes, ..self }
    }

    /// [Fills the holes](Self::fill_holes) of up to this many `pixels`, and no others.
    #[must_use]
    pub fn max_hole(self, pixels: u64) -> Self {
        Self { max_hole: Some(pixels), ..self }
    }
}

fn fill_holes(work: &mut Work<'_>) -> Result<()> {
    let (labeller, input, most) = (work.labeller, work.input, work.steps.max_hole);
    let filled = match input.joining {
        Joining::Mask => labeller.label_mask(labeller.filled(input, work.mask()?, most)?)?,
        Joining::ByValue | Joining::ByLabel => work.so_far()?.regions.filled(input, most)?,
    };
    work.replace(filled)
}
