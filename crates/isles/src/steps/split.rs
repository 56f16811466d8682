//! The stage that cuts touching objects apart.

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption};
use crate::Error;
use crate::Opt;
use crate::Spacing;
use crate::input::Joining;
use crate::spacing::require_distance;

pub static SPLIT: Stage = Stage {
    options: &[
        StepOption {
            option: Opt::Split,
            value_name: "",
            help: "Cut a mask's touching, roundish objects apart at their necks",
            setter: Setter::Switch(|steps| steps.split = true),
            is_given: |steps| steps.split,
        },
        StepOption {
            option: Opt::SplitDepth,
            value_name: "D",
            help: "Split, but only where a peak of the distance map rises D above its pass",
            setter: Setter::Length(|steps, depth| steps.split_depth = Some(depth)),
            is_given: |steps| steps.split_depth.is_some(),
        },
    ],
    sees: Sees::Grid,
    effect: Effect::MakesTouch,
    bytes_per_cell: 10,
    can_wrap: false,
    check: |steps, joining| match joining {
        Joining::Mask => require_distance(steps.split_depth.unwrap_or(0.0), Opt::SplitDepth),
        _ => {
            let option = if steps.split_depth.is_some() { Opt::SplitDepth } else { Opt::Split };
            Err(Error::Conflict { option, other: joining.option() })
        }
    },
    run: |work| {
        let Steps { split_depth: depth, spacing, pixel_shape, .. } = *work.steps;
        let spacing = spacing.or(pixel_shape.map(Spacing::proportions)).unwrap_or_default();
        let pieces = work.so_far()?.regions.split(depth, &spacing)?;
        work.replace(pieces.touching())
    },
};

impl Steps {
    /// Cuts a mask's objects apart, as [`Regions::split`](crate::Regions::split) does, after holes
    /// are filled and before any region is dropped.
    #[must_use]
    pub fn split(self, split: bool) -> Self {
        Self { split, ..self }
    }

    /// Splits with this depth.
    #[must_use]
    pub fn split_depth(self, depth: f64) -> Self {
        Self { split_depth: Some(depth), ..self }
    }
}
