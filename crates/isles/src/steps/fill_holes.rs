//! The stage that fills holes.

use super::stage::{Effect, Sees, Setter, Stage, StepOption};
use crate::Error;
use crate::input::Joining;

pub static FILL_HOLES: Stage = Stage {
    options: &[StepOption {
        name: "fill_holes",
        value_name: "",
        help: "Fill the background that regions enclose",
        setter: Setter::Switch(|steps| steps.cleaning.fill_holes = true),
        is_given: |steps| steps.cleaning.fill_holes,
    }],
    sees: Sees::Grid,
    effect: Effect::Rewrites,
    bytes_per_cell: 0,
    check: |_, joining| if joining == Joining::Mask { Ok(()) } else { Err(Error::NeedsMask) },
    run: |work| {
        work.replace(work.labeller.label_mask(work.labeller.filled(work.input)?)?);
        Ok(())
    },
};
