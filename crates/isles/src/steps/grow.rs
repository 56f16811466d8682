//! The stage that grows the surviving regions into the background.

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work};
use crate::lists::{collect, filled};
use crate::measures::touches_border;
use crate::spacing::require_distance;
use crate::{Opt, Order, Result};

pub static GROW: Stage = Stage {
    options: &[StepOption {
        option: Opt::Grow,
        value_name: "D",
        help: "Give each region the background within D that is nearest to it",
        setter: Setter::Length(|steps, distance| steps.grow = Some(distance)),
        is_given: |steps| steps.grow.is_some(),
    }],
    sees: Sees::Grid,
    effect: Effect::MakesTouch,
    bytes_per_cell: 10,
    can_wrap: false,
    check: |steps, _| require_distance(steps.grow.unwrap_or(0.0), Opt::Grow),
    run: grow,
};

impl Steps {
    /// Last of all, gives each region the background cells within `distance` that are nearest to it.
    /// A tie goes to the lower label, and cells with no data stay out. Regions that were dropped for
    /// touching the edge still claim their share, which stays background.
    #[must_use]
    pub fn grow(self, distance: f64) -> Self {
        Self { grow: Some(distance), ..self }
    }
}

fn grow(work: &mut Work<'_>) -> Result<()> {
    let (steps, input, labeller) = (work.steps, work.input, work.labeller);
    let cleaned = work.so_far()?;
    let (found, kept) = (&cleaned.found, &cleaned.regions);

    // The final label of each region that was found, or 0. Dropping keeps their order.
    let label_of = |first| kept.labelling.label_at(kept.shape.cell_at(first)).unwrap_or(0) as u32;
    let finals = collect(found.first_cells()?.into_iter().map(label_of))?;
    let tallies = found.labelling.tallies()?;
    let claims = |label: u64| {
        let index = label as usize - 1;
        finals[index] != 0
            || steps.drop_border && touches_border(&tallies[index], &found.shape, found.wrap)
    };
    let mut labels = filled(0_u32, found.shape.cells())?;
    let canvas = found.shape.label_canvas(&mut labels, Order::RowMajor, found.count())?;
    found.labelling.paint_as(canvas, |label| if claims(label) { label } else { 0 })?;

    let (distance, spacing) = (steps.grow.unwrap_or(0.0), steps.spacing.unwrap_or_default());
    labeller.grow(&mut labels, found.shape(), distance, &spacing)?;
    labels
        .iter_mut()
        .filter(|label| **label != 0)
        .for_each(|label| *label = finals[*label as usize - 1]);
    let grown = kept.redrawn(&labels, input)?;
    work.redraw(grown)
}
