//! The stage that drops regions by the columns of their table.

use super::Steps;
use super::stage::{Effect, Sees, Setter, Stage, StepOption, Work};
use crate::input::Joining;
use crate::lists::filled;
use crate::{Columns, Condition, Error, Measuring, Need, Opt, Result};

pub static KEEP: Stage = Stage {
    options: &[StepOption {
        option: Opt::Keep,
        value_name: "TEST",
        help: "Keep the regions that pass a test on any column, such as 'solidity>0.9'; repeat it for more",
        setter: Setter::Condition(|steps, condition| steps.keep.push(condition)),
        is_given: |steps| !steps.keep.is_empty(),
    }],
    sees: Sees::Table,
    effect: Effect::Drops,
    bytes_per_pixel: 0,
    can_wrap: true,
    check,
    run: keep,
};

impl Steps {
    /// Keeps the regions that pass this test and all earlier ones. It sees the table as it is after
    /// the area limits. A column of intensities, or `within`, needs [`Labeller::find_with`](crate::Labeller::find_with).
    ///
    /// ```
    /// use isles::{Grid, Labeller, Steps};
    ///
    /// let pores = Grid::new(&[
    ///     1, 0, 1, 1,
    ///     1, 0, 0, 0,
    /// ], &[2, 4])?.nonzero();
    /// let spanning = Labeller::new().find(&pores, &Steps::new().keep("spans_row==1".parse()?))?;
    /// assert_eq!(spanning.regions.to_vec::<u8>()?, [
    ///     1, 0, 0, 0,
    ///     1, 0, 0, 0,
    /// ]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    #[must_use]
    pub fn keep(mut self, condition: Condition) -> Self {
        self.keep.push(condition);
        self
    }
}

/// The tests of [`Steps::keep`].
pub fn conditions(steps: &Steps) -> &[Condition] {
    &steps.keep
}

/// What those tests need measured.
pub fn measuring_to_keep(steps: &Steps) -> Measuring {
    let mut measuring = Measuring::new();
    if let Some(spacing) = steps.spacing {
        measuring = measuring.spacing(spacing);
        measuring.graticule.clone_from(&steps.graticule);
    } else if let Some(sides) = steps.pixel_shape {
        measuring = measuring.pixel_shape(sides);
    }
    steps.keep.iter().filter_map(Condition::measure).fold(measuring, Measuring::with)
}

/// Whether each row of such a table passes them all.
pub fn passing(steps: &Steps, table: &Columns) -> Result<Vec<bool>> {
    let mut passing = filled(true, table.rows)?;
    steps.keep.iter().try_for_each(|condition| condition.apply(table, Opt::Keep, &mut passing))?;
    Ok(passing)
}

fn check(steps: &Steps, joining: Joining) -> Result<()> {
    steps.keep.iter().try_for_each(|condition| match condition.measure() {
        None if condition.column() == "value" && joining != Joining::ByValue => {
            Err(condition.refusal(Need::Option(Opt::ByValue)))
        }
        Some(measure) if steps.wrap.is_some() && !measure.can_wrap() => {
            Err(condition.refusal(Need::NoWrap))
        }
        _ => Ok(()),
    })
}

/// Words the refusal of a measure as that of a test: the user named a column, and may not know its
/// measure.
pub fn of_column(steps: &Steps, error: Error) -> Error {
    match error {
        Error::MeasureNeeds { measure, needs } => (steps.keep.iter())
            .find(|condition| condition.measure().is_some_and(|own| own.name() == measure))
            .map_or(error, |condition| condition.refusal(needs)),
        _ => error,
    }
}

fn keep(work: &mut Work<'_>) -> Result<()> {
    let (steps, tabulate) = (work.steps, work.tabulate);
    let regions = &work.so_far()?.regions;
    let table =
        tabulate(regions, measuring_to_keep(steps)).map_err(|error| of_column(steps, error))?;
    if table.rows as u64 != regions.count() {
        return Err(Error::Value { name: "the table", expected: "one row for each region" });
    }
    work.so_far()?.dropped.not_passing = work.retain(&passing(steps, &table)?)?;
    Ok(())
}
