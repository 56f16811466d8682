//! The stage that makes the ids of a label image 1 to N.

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption};
use crate::Error;
use crate::Opt;
use crate::input::Joining;
use crate::regions::Naming;

pub static RENUMBER: Stage = Stage {
    options: &[StepOption {
        option: Opt::Renumber,
        value_name: "",
        help: "By label, make the ids 1 to N, in ascending order",
        setter: Setter::Switch(|steps| steps.renumber = true),
        is_given: |steps| steps.renumber,
    }],
    sees: Sees::Numbers,
    effect: Effect::Rewrites,
    bytes_per_pixel: 0,
    can_wrap: true,
    check: |_, joining| match joining {
        Joining::ByLabel => Ok(()),
        _ => Err(Error::OptionNeeds { option: Opt::Renumber, needs: Opt::ByLabel }),
    },
    run: |work| {
        work.so_far()?.regions.naming = Naming::Numbers;
        Ok(())
    },
};

impl Steps {
    /// Forgets the [ids](crate::Regions::ids) of a label image, so that its regions are 1 to N.
    #[must_use]
    pub fn renumber(self, renumber: bool) -> Self {
        Self { renumber, ..self }
    }
}
