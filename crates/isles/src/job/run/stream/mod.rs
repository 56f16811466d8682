//! The passes over a grid that is not held: from its slabs to its regions, and to their table.
//!
//! Work that looks beyond a slab is done on [windows] of layers, by the code for grids in memory. If it
//! changes pixels, it writes them to a [spool], which the later passes read in place of the file.

mod chunked;
mod comparing;
mod foreground;
mod redrawing;
mod slab_totals;
mod spool;
mod whole_regions;
mod windows;

pub use foreground::Chosen;
use foreground::{Foreground, Visit};
use slab_totals::SlabTotals;
pub use windows::budget;

use super::intensities::Intensities;
use super::plan::Task;
use super::rule::Rule;
use super::scale::transform;
use super::study::Study;
use crate::input::Joining;
use crate::job::source::Block;
use crate::steps::check_steps;
use crate::stream::{SlabReader, StreamedRegions};
use crate::{Columns, Dropped, Input, Measuring, Painter, Regions, Result, Steps};

/// One result in the making.
pub struct Stream<'s, 'a> {
    study: &'s mut Study<'a>,
    foreground: Foreground,
    is_surveyed: bool,
}

/// The regions after all steps, and where their slabs are found.
pub struct Streamed(StreamedRegions, Foreground);

impl<'s, 'a> Stream<'s, 'a> {
    pub fn new(study: &'s mut Study<'a>) -> Self {
        Self { foreground: study.foreground(), study, is_surveyed: false }
    }

    pub fn count(mut self) -> Result<u64> {
        if self.study.job.cleans() || self.study.rule.joining() == Joining::ByLabel {
            return self.with_regions(|_, regions| Ok(regions.count()));
        }
        let mut stream = self.study.labeller.count_stream();
        self.pass(&mut |slab| stream.push(slab))?;
        Ok(self.counted(stream.count()))
    }

    pub fn table(
        mut self,
        measuring: &Measuring,
        mut intensities: Intensities<'_>,
    ) -> Result<Columns> {
        let (rule, labeller) = (self.study.rule, self.study.labeller);
        let by_label = rule.joining() == Joining::ByLabel;
        let merges = measuring.measures().iter().all(|measure| measure.merges());
        if self.study.job.cleans() || !merges || !by_label && Task::of(measuring) != Task::Measure {
            return self
                .with_regions(|stream, regions| stream.table_of(regions, measuring, intensities));
        }
        let table = if by_label {
            let mut totals = SlabTotals::new(measuring, labeller);
            self.blocks(true, &mut |block, _| {
                totals.add_labels(block, rule, &intensities.under(block)?)
            })?;
            totals.finish()?.finish(&self.study.header().shape, self.study.steps.renumber)?
        } else {
            let mut stream = labeller.measure_stream();
            let areas = measuring.graticule.as_ref().map_or(&[][..], |map| map.areas());
            self.pass(&mut |slab| stream.push_weighted(slab, areas))?;
            let true_areas = stream.take_weights();
            stream.finish()?.tabulate(measuring, true_areas)?
        };
        self.counted(table.rows as u64);
        Ok(table)
    }

    /// What paints the labels of a job with no steps, for which nothing need be kept of each region.
    pub fn painter(mut self) -> Result<Painter> {
        let mut stream = self.study.labeller.label_stream();
        self.pass(&mut |slab| stream.push(slab))?;
        let painter = stream.finish()?;
        self.counted(painter.count());
        Ok(painter)
    }

    /// Shows `visit` each block of the file with its foreground, before any step.
    pub fn slabs(self, visit: &mut Visit<'_>) -> Result<()> {
        self.foreground.pass_with_pixels(&mut self.study.pixels, visit)
    }

    /// Takes the grid through its steps, unless that has been done.
    pub fn find(mut self) -> Result<()> {
        self.with_regions(|_, _| Ok(()))
    }

    /// See [`Found::walk`](super::Found::walk).
    pub fn walk(
        mut self,
        numbered: bool,
        visit: &mut dyn FnMut(Block<'_>, &Regions) -> Result<()>,
    ) -> Result<()> {
        self.with_regions(|stream, regions| {
            if numbered {
                return stream.numbered(regions, true, visit);
            }
            regions.rewind();
            stream.blocks(true, &mut |block, input| visit(block, &regions.next(input)?))
        })
    }

    /// Shows `visit` the foreground of each slab, and the [numbered](Self::numbered) regions that remain of it.
    #[cfg(feature = "draw")]
    pub fn walk_foreground(
        mut self,
        visit: &mut dyn FnMut(&Input<'_>, &Regions) -> Result<()>,
    ) -> Result<()> {
        self.with_regions(|stream, regions| {
            regions.rewind();
            stream.blocks(false, &mut |_, input| visit(input, &regions.next_numbered(input)?))
        })
    }

    /// Does `work` with the final regions, which are kept for any further result.
    fn with_regions<R>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut StreamedRegions) -> Result<R>,
    ) -> Result<R> {
        let mut regions = match self.study.streamed.take() {
            Some(streamed) => {
                (self.foreground, self.is_surveyed) = (streamed.1, true);
                streamed.0
            }
            None => self.final_regions()?,
        };
        self.study.report.count(regions.found, regions.count(), regions.dropped);
        let result = work(self, &mut regions)?;
        self.study.streamed = Some(Box::new(Streamed(regions, self.foreground.clone())));
        Ok(result)
    }

    fn final_regions(&mut self) -> Result<StreamedRegions> {
        let steps = self.study.steps.clone();
        check_steps(&steps, self.study.rule.joining())?;
        self.redraw(&steps)?;
        let mut regions = self.regions_after(&steps)?;
        if steps.grow.is_some() {
            self.grow(&mut regions, &steps)?;
        }
        Ok(regions)
    }

    fn regions_after(&mut self, steps: &Steps) -> Result<StreamedRegions> {
        let shape = self.study.pixels.shape_as_read();
        StreamedRegions::find(self.study.labeller, (&shape, self.study.rule.joining()), steps, self)
    }

    fn counted(&mut self, count: u64) -> u64 {
        self.study.report.count(count, count, Dropped::default());
        count
    }

    /// Shows `visit` each block and its foreground. The block may be a spool's, unless it is to have the
    /// file's `pixels`. The first pass also surveys the grid.
    fn blocks(&mut self, pixels: bool, visit: &mut Visit<'_>) -> Result<()> {
        let (study, foreground) = (&mut *self.study, &self.foreground);
        let is_first = !std::mem::replace(&mut self.is_surveyed, true);
        let mut survey = is_first.then(|| study.survey()).transpose()?;
        let pass = if pixels { Foreground::pass_with_pixels } else { Foreground::pass };
        pass(foreground, &mut study.pixels, &mut |block, input| {
            if let Some(survey) = &mut survey {
                survey.see(block, input)?;
            }
            visit(block, input)
        })?;
        let Some(survey) = survey else { return Ok(()) };
        study.conclude(survey, |study| {
            let mut stream = study.labeller.measure_stream();
            foreground.pass(&mut study.pixels, &mut |_, input| stream.push(input))?;
            stream.finish()
        })
    }

    /// The same with the regions in each block, whose ids are their labels in the whole grid.
    fn numbered(
        &mut self,
        regions: &mut StreamedRegions,
        pixels: bool,
        visit: &mut dyn FnMut(Block<'_>, &Regions) -> Result<()>,
    ) -> Result<()> {
        regions.rewind();
        self.blocks(pixels, &mut |block, input| visit(block, &regions.next_numbered(input)?))
    }

    fn table_of(
        &mut self,
        regions: &mut StreamedRegions,
        measuring: &Measuring,
        mut intensities: Intensities<'_>,
    ) -> Result<Columns> {
        if let Some(measure) = measuring.measures().iter().find(|measure| !measure.merges()) {
            return self.table_by_windows(regions, (measuring, measure), intensities);
        }
        let (mut totals, count) =
            (SlabTotals::new(measuring, self.study.labeller), regions.count());
        self.numbered(regions, intensities.are_own, &mut |block, in_slab| {
            totals.add_regions(in_slab, count, &intensities.under(block)?)
        })?;
        regions.tabulate(totals.finish()?)
    }
}

impl SlabReader for Stream<'_, '_> {
    fn pass(&mut self, push: &mut dyn FnMut(&Input<'_>) -> Result<()>) -> Result<()> {
        self.blocks(false, &mut |_, input| push(input))
    }

    fn tabulate(&mut self, regions: &mut StreamedRegions, measuring: Measuring) -> Result<Columns> {
        let intensities = self.study.tested_intensities()?;
        let measuring = measuring.transform(transform(self.study.header()));
        let table = self.table_of(
            regions,
            &measuring.skip_missing(self.study.job.skip_missing),
            intensities,
        )?;
        self.study.for_tests(table)
    }
}
