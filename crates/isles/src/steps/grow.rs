//! The stage that grows the surviving regions into the background.

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work};
use crate::lists::collect;
use crate::measures::touches_border;
use crate::spacing::require_distance;
use crate::{Opt, Result};

pub static GROW: Stage = Stage {
    options: &[StepOption {
        option: Opt::Grow,
        value_name: "D",
        help: "Give each region the background within D that is nearest to it",
        setter: Setter::Length(|steps, distance| steps.grow = Some(distance)),
        is_given: |steps| steps.grow.is_some(),
    }],
    sees: Sees::Window,
    effect: Effect::MakesTouch,
    bytes_per_pixel: 10,
    can_wrap: false,
    check: |steps, _| require_distance(steps.grow.unwrap_or(0.0), Opt::Grow),
    run: grow,
};

impl Steps {
    /// Last of all, gives each region the background pixels within `distance` that are nearest to it.
    /// A tie goes to the lower label, and pixels with no data stay out. Regions that were dropped for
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

    let is_kept = |first| kept.labelling.label_at(kept.shape.pixel_at(first)) != Some(0);
    let mut stays = collect(found.first_pixels()?.into_iter().map(is_kept))?;
    let mut claims = collect(stays.iter().copied())?;
    if steps.drop_border {
        for (claims, tally) in claims.iter_mut().zip(found.labelling.tallies()?) {
            *claims |= touches_border(&tally, &found.shape, found.wrap);
        }
    }
    let mut claimants = found.try_clone()?;
    claimants.try_retain(|label| claims[label as usize - 1])?;
    let mut claims = claims.into_iter();
    stays.retain(|_| claims.next() == Some(true));

    let mut labels = claimants.to_vec::<u32>()?;
    let (distance, spacing) = (steps.grow.unwrap_or(0.0), steps.spacing.unwrap_or_default());
    labeller.grow(&mut labels, found.shape(), distance, &spacing)?;
    let mut grown = claimants.redrawn(&labels, input)?;
    if stays.contains(&false) {
        grown.remember_cropped(|label| !stays[label as usize - 1])?;
        grown.try_retain(|label| stays[label as usize - 1])?;
    }
    work.redraw(grown)
}
