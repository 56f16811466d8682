//! The steps between a grid and its final regions, as one list of stages.
//!
//! The command makes its flags from that list, and Python takes its keywords by it.

mod cleaned;
mod dropping;
mod fill_holes;
mod grow;
mod join;
mod keep;
mod morphology;
mod renumber;
mod settings;
mod sieve;
mod sizes;
mod split;
mod stage;
mod wrap;

pub use cleaned::{Cleaned, Dropped};
pub(crate) use keep::of_column;
pub use keep::{conditions, measuring_to_keep, passing};
pub(crate) use morphology::opened_and_closed;
pub use settings::Steps;
pub(crate) use sieve::sieved_values;
pub use sizes::{Size, TrueLimits, sift};
pub use split::SplitBy;
pub(crate) use split::split_regions;
pub use stage::{Effect, Sees, Setter, Stage, StepOption};

use crate::input::Joining;
use crate::{Columns, Error, Input, Labeller, Measuring, Opt, Regions, Result};
use stage::Work;

/// Every stage, in the order in which they run.
pub static STAGES: &[&Stage] = &[
    &wrap::WRAP,
    &sieve::SIEVE,
    &morphology::OPEN_AND_CLOSE,
    &fill_holes::FILL_HOLES,
    &split::SPLIT,
    &join::JOIN,
    &dropping::LIMITS,
    &keep::KEEP,
    &dropping::LARGEST_PER_VALUE,
    &dropping::LARGEST,
    &grow::GROW,
    &renumber::RENUMBER,
];

/// The stages that `steps` asks for, each with the first of its options that does so.
pub fn stages_of(steps: &Steps) -> impl Iterator<Item = (&'static Stage, &'static StepOption)> {
    STAGES.iter().filter_map(|&stage| {
        Some((stage, stage.options.iter().find(|option| (option.is_given)(steps))?))
    })
}

/// Refuses steps that make no sense together, or for regions that are joined in this way.
pub fn check_steps(steps: &Steps, joining: Joining) -> Result<()> {
    stages_of(steps).try_for_each(|(stage, option)| match steps.wrap {
        Some(_) if !stage.can_wrap => {
            Err(Error::Conflict { option: option.option, other: Opt::Wrap })
        }
        _ => (stage.check)(steps, joining),
    })
}

impl Labeller {
    /// Finds the regions, and takes them through all [`Steps`].
    ///
    /// ```
    /// use isles::{Grid, Labeller, Steps};
    ///
    /// let ring_and_speck = Grid::new(&[
    ///     1, 1, 1, 0, 1,
    ///     1, 0, 1, 0, 0,
    ///     1, 1, 1, 0, 0,
    /// ], &[3, 5])?.nonzero();
    /// let cleaned = Labeller::new().find(&ring_and_speck, &Steps::new().fill_holes(true).min_area(2))?;
    /// assert_eq!(cleaned.dropped.too_small, 1);
    /// assert_eq!(cleaned.regions.to_vec::<u8>()?, [
    ///     1, 1, 1, 0, 0,
    ///     1, 1, 1, 0, 0,
    ///     1, 1, 1, 0, 0,
    /// ]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn find(&self, input: &Input<'_>, steps: &Steps) -> Result<Cleaned> {
        self.find_with(input, steps, |regions, measuring| regions.tabulate(&measuring, &[]))
    }

    /// The same, where [`Steps::keep`] tests more than the regions' own shapes. `tabulate` is given
    /// the regions so far and the measures that the tests need, and makes their table.
    ///
    /// ```
    /// use isles::{GreyValues, Grid, Labeller, Steps};
    ///
    /// let stain = Grid::new(&[20, 30, 0, 90], &[1, 4])?;
    /// let bright = Steps::new().keep("mean>50".parse()?);
    /// let found = Labeller::new().find_with(&stain.nonzero(), &bright, |regions, measuring| {
    ///     regions.tabulate(&measuring, &[GreyValues::new(&stain)])
    /// })?;
    /// assert_eq!(found.regions.to_vec::<u8>()?, [0, 0, 0, 1]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn find_with(
        &self,
        input: &Input<'_>,
        steps: &Steps,
        tabulate: impl Fn(&Regions, Measuring) -> Result<Columns>,
    ) -> Result<Cleaned> {
        steps.spacing.unwrap_or_default().sides(&input.sides())?;
        check_steps(steps, input.joining)?;
        let mut work = Work::new(self, input, steps, &tabulate);
        stages_of(steps).try_for_each(|(stage, _)| (stage.run)(&mut work))?;
        work.finish()
    }
}
