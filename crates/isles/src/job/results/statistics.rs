//! The columns that `of`, `weight` and `share` add to a summary.

use isles_core::sort_by_key;

use crate::input::Joining;
use crate::job::messages::{Asker, Refusal, Warning};
use crate::job::run::Found;
use crate::job::settings::Job;
use crate::lists::{collect, filled};
use crate::measures::{ColumnName, Place};
use crate::sample::sealed::Sample as _;
use crate::sample_type::with_typed;
use crate::{Column, Columns, Condition, Error, Measuring, Opt, Result, Values};

const PERCENTS: [f64; 3] = [10.0, 50.0, 90.0];
const ENDINGS: [&str; 5] = ["mean", "std", "p10", "p50", "p90"];
/// Weights that reach a share exactly may miss it by this part once they are rounded.
const ROUNDING: f64 = 1e-12;

/// What a [summary](Found::summary_with) says of the regions beside their number and their sizes.
///
/// ```
/// use isles::job::Statistics;
/// use isles::{Grid, Job, Select};
///
/// let grains = Grid::new(&[1, 0, 1, 0, 1, 1, 1], &[1, 7])?;
/// let by_area = Statistics::new().of("area")?.weight("area")?.share("area>1")?;
/// let job = Job::new(Select::mask());
/// let summary = job.run(&grains)?.summary_with(&by_area)?;
/// assert_eq!(summary.get("area_p50").unwrap().to_floats()?, [3.0]);
/// assert_eq!(summary.get("share").unwrap().to_floats()?, [1.0 / 3.0]);
/// # Ok::<(), isles::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statistics {
    of: Vec<ColumnName>,
    weight: Option<ColumnName>,
    share: Vec<Condition>,
}

impl Statistics {
    /// Nothing further.
    pub fn new() -> Self {
        Self::default()
    }

    /// All three options at once, as a front end has them.
    pub fn parse(of: &[String], weight: Option<&str>, share: &[String]) -> Result<Self> {
        let mut all = Self { weight: weight.map(str::parse).transpose()?, ..Self::new() };
        for column in of {
            all = all.of(column)?;
        }
        share.iter().try_fold(all, |all, test| all.share(test))
    }

    /// Adds `COLUMN_mean`, `_std`, `_p10`, `_p50` and `_p90` for a column of the regions' table.
    pub fn of(mut self, column: &str) -> Result<Self> {
        let column = column.parse()?;
        if !self.of.contains(&column) {
            self.of.push(column);
        }
        Ok(self)
    }

    /// Weights those by a column. A percentile is then the least value at which the weights reach it.
    pub fn weight(self, column: &str) -> Result<Self> {
        Ok(Self { weight: Some(column.parse()?), ..self })
    }

    /// Adds `share`: the part of the regions that pass this [test](Condition) and all earlier ones.
    pub fn share(mut self, test: &str) -> Result<Self> {
        self.share.push(Condition::parse(test, Opt::Share)?);
        Ok(self)
    }

    /// Each column that it needs, with the option that names it.
    fn columns(&self) -> impl Iterator<Item = (Opt, &ColumnName)> {
        let of = self.of.iter().map(|column| (Opt::Of, column));
        let tested = self.share.iter().map(|test| (Opt::Share, &test.column));
        of.chain(self.weight.iter().map(|column| (Opt::Weight, column))).chain(tested)
    }

    fn measuring(&self) -> Measuring {
        self.columns()
            .filter_map(|(_, column)| column.measure)
            .fold(Measuring::new(), Measuring::with)
    }

    /// Words an error about a measure as one about the column that the user named.
    fn reword(&self, mut error: Error) -> Error {
        let named =
            |name| self.columns().find(|it| it.1.measure.is_some_and(|it| it.name() == name));
        match &mut error {
            Error::MeasureNeeds { measure, needs }
                if let Some((option, column)) = named(*measure) =>
            {
                return column.refusal(option, *needs);
            }
            Error::Refused(refusal) => {
                if let Refusal::UnevenPixels { asker, .. } | Refusal::Memory { asker, .. } =
                    &mut **refusal
                    && let Asker::Measure(measure) = *asker
                    && let Some((option, column)) = named(measure)
                {
                    *asker = Asker::Column(option, column.name.clone());
                }
            }
            _ => {}
        }
        error
    }

    /// The columns, with an entry for each of the `classes` of the table's rows.
    fn of_classes(
        &self,
        table: &Columns,
        classes: &[&[usize]],
        skips_nan: bool,
    ) -> Result<Vec<Column>> {
        let weights = self.weight.as_ref().map(|it| it.find(table, Opt::Weight)?.to_floats());
        let weights = weights.transpose()?;
        if weights.iter().flatten().any(|&weight| weight < 0.0 || weight.is_infinite()) {
            let expected = "a column whose entries are finite, and not negative";
            return Err(Error::OptionValue { option: Opt::Weight, expected });
        }
        let mut columns = Vec::new();
        for name in &self.of {
            let values = name.find(table, Opt::Of)?.to_floats()?;
            let mut rows = filled([f64::NAN; 5], classes.len())?;
            for (row, class) in rows.iter_mut().zip(classes) {
                let weighted =
                    |&at: &usize| (values[at], weights.as_ref().map_or(1.0, |it| it[at]));
                let mut entries = collect(class.iter().map(weighted))?;
                let is_nan = |&(value, weight): &(f64, f64)| value.is_nan() || weight.is_nan();
                if skips_nan || !entries.iter().any(is_nan) {
                    entries.retain(|entry| !is_nan(entry) && entry.1 > 0.0);
                    *row = describe(&mut entries, weights.is_some());
                }
            }
            for (nth, ending) in ENDINGS.into_iter().enumerate() {
                let entries = Values::F64(collect(rows.iter().map(|row| row[nth]))?);
                columns.push(Column::new(format!("{}_{ending}", name.name), entries));
            }
        }
        if !self.share.is_empty() {
            let mut passing = filled(true, table.rows)?;
            self.share.iter().try_for_each(|test| test.apply(table, Opt::Share, &mut passing))?;
            let share = |class: &&[usize]| {
                class.iter().filter(|&&row| passing[row]).count() as f64 / class.len() as f64
            };
            columns.push(Column::new("share", Values::F64(collect(classes.iter().map(share))?)));
        }
        Ok(columns)
    }
}

/// The mean, the standard deviation and the percentiles of values with positive weights.
fn describe(entries: &mut [(f64, f64)], is_weighted: bool) -> [f64; 5] {
    sort_by_key(entries, |entry| entry.0.rank());
    let total: f64 = entries.iter().map(|entry| entry.1).sum();
    let mean_of = |term: &dyn Fn(f64) -> f64| {
        entries.iter().map(|&(value, weight)| term(value) * weight).sum::<f64>() / total
    };
    let mean = mean_of(&|value| value);
    let [low, middle, high] = PERCENTS.map(|percent| {
        if !is_weighted {
            let place = Place::of(percent, entries.len());
            return place.map_or(f64::NAN, |place| place.value(|at| entries[at].0));
        }
        let (wanted, mut so_far) = (total * percent / 100.0 * (1.0 - ROUNDING), 0.0);
        let reaching = entries.iter().find(|entry| {
            so_far += entry.1;
            so_far >= wanted
        });
        reaching.map_or(f64::NAN, |entry| entry.0)
    });
    [mean, mean_of(&|value| (value - mean).powi(2)).sqrt(), low, middle, high]
}

impl Job<'_> {
    /// Refuses before any work the statistics that no grid of this job could have.
    pub fn check_statistics(&self, statistics: &Statistics) -> Result<()> {
        if statistics.weight.is_some() && statistics.of.is_empty() {
            return Err(Error::OptionNeeds { option: Opt::Weight, needs: Opt::Of });
        }
        statistics.columns().try_for_each(|(option, column)| self.check_column(option, column))?;
        let is_mask = self.joining() == Joining::Mask;
        statistics.measuring().check_joining(is_mask).map_err(|error| statistics.reword(error))
    }
}

impl Found<'_> {
    /// The table of the regions that the statistics need, if they need one.
    pub(super) fn table_for(&mut self, statistics: &Statistics) -> Result<Option<Columns>> {
        let (study, columns) = (&mut self.study, Vec::from_iter(statistics.columns()));
        study.job.check_statistics(statistics)?;
        if columns.is_empty() {
            return Ok(None);
        }
        study.scale.require_lengths(|| {
            let (option, length) = columns.iter().find(|(_, column)| column.is_length())?;
            Some(Asker::Column(*option, length.name.clone()))
        })?;
        let intensities = study.intensities_of(columns.iter().map(|&(_, column)| column))?;
        let measuring = statistics.measuring().skip_missing(study.job.skip_missing);
        let measuring = study.scale.measuring(measuring, study.header());
        let table =
            measuring.and_then(|measuring| self.columns_with(&measuring, intensities, None));
        table.map(Some).map_err(|error| statistics.reword(error))
    }

    /// The statistics of that table: one row, or by value one for each value in ascending order.
    pub(super) fn statistics(
        &mut self,
        statistics: &Statistics,
        table: Columns,
    ) -> Result<Vec<Column>> {
        let ranks = match table.get("value") {
            Some(column) => with_typed!(Values, &column.values, values => {
                collect(values.iter().map(|value| value.rank()))?
            }),
            None => filled(0, table.rows)?,
        };
        let mut rows = collect(0..table.rows)?;
        sort_by_key(&mut rows, |&row| (ranks[row], row));
        let mut classes = collect(rows.chunk_by(|&one, &other| ranks[one] == ranks[other]))?;
        if classes.is_empty() {
            classes.push(&[]);
        }
        let table = self.study.testable(table, Opt::Share, &statistics.share)?;
        if table.over_missing > 0 {
            self.study.report.warn(Warning::OverMissing(table.over_missing));
        }
        statistics.of_classes(&table, &classes, self.study.job.skip_missing)
    }
}
