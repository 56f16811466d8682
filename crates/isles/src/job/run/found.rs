//! The regions of one grid, which are found when the first result is asked for.

use std::fmt;
use std::sync::Arc;

use isles_io::raster::{self, Header, Number, View};

use super::crew::{Crew, Share};
use super::intensities::Intensities;
use super::origin::Origin;
use super::otsu;
use super::overlays::Relatives;
use super::plan::{Plan, Task};
use super::report::Report;
use super::rule::Rule;
use super::scale::transform;
use super::stream::Stream;
use super::study::Study;
use crate::input::Joining;
use crate::job::messages::Warning;
use crate::job::source::Block;
use crate::sample_type::with_typed;
use crate::steps::{conditions, stages_of};
use crate::{
    Chosen, Cleaned, Columns, Dropped, Error, GreyValues, Input, Measuring, Regions, Result,
    Select, Threshold,
};

/// What a [`Job`](crate::Job) finds in one grid.
///
/// No pixel is read until a result is asked for. A file is then streamed if the job allows that and
/// gains by it, and else held in memory, where it stays for any further result.
pub struct Found<'a> {
    pub(in crate::job) study: Study<'a>,
    crew: Option<&'a Crew>,
    share: Option<Share<'a>>,
    watcher: Option<Arc<dyn Fn(f64) + Send + Sync + 'a>>,
    /// What `auto` stands for.
    settled: Option<Select>,
    has_threshold: bool,
    pub(in crate::job) is_held: bool,
    /// The rest is of a grid that is held: the mask that filters gave, the regions, and those of second grids.
    chosen: Option<Chosen>,
    cleaned: Option<Cleaned>,
    relatives: Relatives,
}

impl<'a> Found<'a> {
    pub(super) fn new(study: Study<'a>, crew: Option<&'a Crew>) -> Self {
        let (has_threshold, is_held) = (false, false);
        Self {
            study,
            crew,
            share: None,
            watcher: None,
            settled: None,
            has_threshold,
            is_held,
            chosen: None,
            cleaned: None,
            relatives: Relatives::default(),
        }
    }

    /// Which grid of the input this is.
    pub fn origin(&self) -> Origin {
        self.study.origin
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.study.header().shape
    }

    /// What the file says about the grid.
    #[doc(hidden)]
    pub fn header(&self) -> &Header {
        self.study.header()
    }

    /// What has been seen so far: the threshold, what the steps dropped, and the warnings.
    pub fn report(&self) -> &Report {
        &self.study.report
    }

    /// The warnings about the results so far.
    pub fn warnings(&self) -> &[Warning] {
        &self.study.report.warnings
    }

    /// Fills in the parts of the [`Report`] that only a person needs. `advance` is told of each further
    /// part of the work on a result that is done, as a share of 1. The hint about the ground, which may cost a pass, is given only if
    /// `hints` are wanted.
    pub fn watch(&mut self, hints: bool, advance: impl Fn(f64) + Send + Sync + 'a) {
        self.study.hints = hints;
        self.watcher = Some(Arc::new(advance));
    }

    /// The number of regions.
    pub fn count(&mut self) -> Result<u64> {
        if !self.prepare(Task::Count)? {
            return self.stream().count();
        }
        if self.cleaned.is_some() || self.has_steps() {
            return Ok(self.cleaned()?.regions.count());
        }
        let count = self.study.labeller.count(&self.input()?)?;
        self.study.report.count(count, count, Dropped::default());
        Ok(count)
    }

    /// The regions themselves, for which the grid is held in memory.
    pub fn regions(&mut self) -> Result<&Regions> {
        Ok(&self.held(Task::Regions("regions"))?.regions)
    }

    /// Plans for a task, and says whether the grid is held.
    pub(in crate::job) fn prepare(&mut self, task: Task) -> Result<bool> {
        if self.is_held {
            return Ok(true);
        }
        let (job, pixels) = (self.study.job, &mut self.study.pixels);
        // A column-major file streams as its transpose, but only a bare count is the same for both.
        if task != Task::Count
            || job.cleans()
            || job.select.filtering().is_some()
            || job.seconds().next().is_some()
        {
            pixels.make_row_major()?;
        }
        let plan = Plan::new(job, pixels, task)?;
        self.share = None;
        self.share = self
            .crew
            .filter(|_| plan.bytes > 0)
            .map(|crew| crew.take(plan.bytes, job.memory_limit()));
        pixels.keeps_slabs = plan.keeps_slabs;
        if let Some(advance) = self.watcher.clone() {
            let all = (plan.passes * pixels.header.pixels()).max(1) as f64;
            pixels.progress = Some(Box::new(move |done| advance(done as f64 / all)));
        }
        if plan.is_held {
            pixels.hold()?;
            // By label, the grid may yet turn out to be a mask, and so is confined when it is examined.
            if self.study.rule.joining() != Joining::ByLabel {
                self.study.confine()?;
            }
        }
        if plan.is_held {
            self.study.streamed = None;
            self.has_threshold &= self.study.chosen.take().is_none();
        }
        if !std::mem::replace(&mut self.has_threshold, true) {
            self.find_threshold(plan.is_held).inspect_err(|_| self.has_threshold = false)?;
        }
        if plan.is_held {
            self.examine()?;
        } else {
            self.study.infer_kind()?;
        }
        self.is_held = plan.is_held;
        Ok(plan.is_held)
    }

    fn find_threshold(&mut self, is_held: bool) -> Result<()> {
        let (given, study) = (&self.study.job.select, &mut self.study);
        if given.auto && self.settled.is_none() {
            self.settled = Some(study.settle()?);
        }
        let (select, by_intensity) =
            (self.settled.as_ref().unwrap_or(given), study.steps.splitting_by_intensity());
        let is_noise = match (select.choosing(), given.filtering().or(by_intensity)) {
            (Some(mut choosing), Some(_)) => {
                choosing.keeps_brightness = by_intensity.is_some();
                let (threshold, is_noise) = if is_held {
                    let block = study.pixels.whole()?;
                    let absent = block.absent.map(|absent| absent.nonzero());
                    let chosen = self.chosen.insert(with_typed!(AnyGrid, &block.grid, grid => {
                        study.labeller.choose(grid, absent.as_ref(), &choosing)?
                    }));
                    (chosen.threshold(), chosen.is_noise())
                } else {
                    study.choose(&choosing)?
                };
                study.report.threshold = study.report.threshold.or(threshold.map(Number::Float));
                is_noise
            }
            _ if select.threshold == Some(Threshold::Otsu) => {
                study.report.threshold = otsu::threshold(
                    &study.labeller.threads_plan(),
                    &mut study.pixels,
                    select.dark,
                )?;
                study.rule =
                    study.report.threshold.map_or(Rule::Nothing, |it| Rule::side(it, select.dark));
                study.report.threshold.is_none()
            }
            _ => false,
        };
        if is_noise {
            study.report.warn(Warning::Noise);
        }
        Ok(())
    }

    /// Looks over a grid that has just been put in memory.
    fn examine(&mut self) -> Result<()> {
        let study = &mut self.study;
        let block = study.pixels.unveiled()?;
        let is_unchecked = study.pixels.is_lent() && matches!(study.pixels.view, View::Mask { .. });
        if is_unchecked && study.header().max_value != Some(1) && !block.is_two_valued() {
            return Err(raster::Error::Ambiguous.into());
        }
        study.infer_kind()?;
        study.confine()?;
        let mut survey = study.survey()?;
        if survey.is_needed() {
            survey.see(self.block()?, &self.input()?)?;
            let chosen = &self.chosen;
            self.study.conclude(survey, |study| {
                study.labeller.label(&input(study, chosen)?)?.measure()
            })?;
        }
        self.relatives = self.study.relatives()?;
        Ok(())
    }

    pub(in crate::job) fn has_steps(&self) -> bool {
        stages_of(&self.study.steps).next().is_some() || self.study.job.minus.is_some()
    }

    /// The pixels of a grid that is held.
    pub(in crate::job) fn block(&self) -> Result<Block<'_>> {
        self.study.pixels.unveiled()
    }

    /// Its foreground, before any step.
    pub(in crate::job) fn input(&self) -> Result<Input<'_>> {
        input(&self.study, &self.chosen)
    }

    /// Holds the grid for a task that cannot stream, and takes it through the steps.
    pub(in crate::job) fn held(&mut self, task: Task) -> Result<&Cleaned> {
        self.prepare(task)?;
        self.cleaned()
    }

    fn cleaned(&mut self) -> Result<&Cleaned> {
        let cleaned = match self.cleaned.take() {
            Some(cleaned) => cleaned,
            None => self.find()?,
        };
        self.study.report.count(cleaned.found.count(), cleaned.regions.count(), cleaned.dropped);
        Ok(self.cleaned.insert(cleaned))
    }

    /// The regions of a grid that is [held](Self::held).
    pub(in crate::job) fn found(&self) -> Result<&Cleaned> {
        self.cleaned.as_ref().ok_or(Error::Changed)
    }

    fn find(&mut self) -> Result<Cleaned> {
        let mut intensities = self.study.tested_intensities()?;
        let (study, intensities) = (&self.study, intensities.under(self.block()?)?);
        let is_tested = |name: &str| conditions(&study.steps).iter().any(|it| it.column() == name);
        let cleaned =
            study.labeller.find_with(&self.input()?, &study.steps, |regions, measuring| {
                let measuring = measuring
                    .transform(transform(study.header()))
                    .skip_missing(study.job.skip_missing);
                let mut table = tabulate(regions, &measuring, &intensities, None)?;
                table.columns.extend(self.relatives.columns(regions, &measuring, &is_tested)?);
                study.for_tests(table)
            })?;
        self.study.subtract(cleaned)
    }

    /// The table of these measures, which are those of this grid already. If the grid is held and the
    /// table is long, its first columns may be put in `block`.
    pub(in crate::job) fn columns(
        &mut self,
        measuring: &Measuring,
        block: Option<&mut Vec<u64>>,
    ) -> Result<Columns> {
        let intensities = self.study.intensities_for(measuring)?;
        self.columns_with(measuring, intensities, block)
    }

    /// The same for these intensities.
    pub(in crate::job) fn columns_with(
        &mut self,
        measuring: &Measuring,
        mut intensities: Intensities<'_>,
        block: Option<&mut Vec<u64>>,
    ) -> Result<Columns> {
        measuring.check(self.shape(), self.study.rule.joining() == Joining::Mask)?;
        if !self.prepare(Task::of(measuring))? {
            let table = self.stream().table(measuring, intensities)?;
            return Ok(self.study.scale.convert_areas(table));
        }
        let is_bare = self.cleaned.is_none() && !self.has_steps() && self.relatives.is_empty();
        if is_bare && measuring.needs_no_labelling(&self.input()?) {
            let intensities = intensities.under(self.block()?)?;
            let table =
                self.study.labeller.tabulate_given(&self.input()?, measuring, &intensities)?;
            self.study.report.count(table.rows as u64, table.rows as u64, Dropped::default());
            return Ok(self.study.scale.convert_areas(table));
        }
        self.cleaned()?;
        let intensities = intensities.under(self.block()?)?;
        let (scale, regions) = (&self.study.scale, &self.found()?.regions);
        let block = block.filter(|_| scale.other_area_size().is_none());
        let mut table = tabulate(regions, measuring, &intensities, block)?;
        table.columns.extend(self.relatives.columns(regions, measuring, &|_| true)?);
        Ok(scale.convert_areas(table))
    }

    /// Finds the regions for a task that goes through them [block by block](Self::walk), and says
    /// whether the grid is held.
    pub(in crate::job) fn start_walk(&mut self, task: Task) -> Result<bool> {
        if self.prepare(task)? {
            return self.cleaned().map(|_| true);
        }
        self.stream().find().map(|()| false)
    }

    /// Shows `visit` each block with the regions in it, which have the values, ids or labels that they
    /// have in the whole grid. Those by value have their labels instead if they are to be `numbered`.
    pub(in crate::job) fn walk(
        &mut self,
        numbered: bool,
        visit: &mut dyn FnMut(Block<'_>, &Regions) -> Result<()>,
    ) -> Result<()> {
        if self.is_held {
            return visit(self.block()?, &self.found()?.regions);
        }
        self.stream().walk(numbered, visit)
    }

    /// The passes over a grid that has been [prepared](Self::prepare), and is not held.
    pub(in crate::job) fn stream(&mut self) -> Stream<'_, 'a> {
        Stream::new(&mut self.study)
    }
}

fn input<'b>(study: &'b Study<'_>, chosen: &'b Option<Chosen>) -> Result<Input<'b>> {
    match chosen {
        Some(chosen) => chosen.input(),
        None => study.rule.input(study.pixels.whole()?),
    }
}

/// A shorter table gains nothing from huge pages.
const FEWEST_IN_A_BLOCK: u64 = 1 << 13;

/// The table of regions that are held.
fn tabulate(
    regions: &Regions,
    measuring: &Measuring,
    intensities: &[GreyValues<'_>],
    block: Option<&mut Vec<u64>>,
) -> Result<Columns> {
    let mut block = block.filter(|_| regions.count() >= FEWEST_IN_A_BLOCK);
    if let Some(block) = &mut block {
        **block = isles_core::zeros((2 + 3 * regions.shape().len()) * regions.count() as usize)?;
    }
    regions.tabulate_in(measuring, intensities, block.map(|block| &mut block[..]))
}

impl fmt::Debug for Found<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Found").field("shape", &self.shape()).finish_non_exhaustive()
    }
}
