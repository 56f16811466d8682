//! The passes over a grid that is not held: from its slabs to its regions, and to their table.

use super::intensities::Intensities;
use super::plan::Task;
use super::scale::transform;
use super::slab_totals::SlabTotals;
use super::study::Study;
use crate::input::Joining;
use crate::job::source::Block;
use crate::stream::{SlabReader, StreamedRegions};
use crate::{Columns, Dropped, Input, Measuring, Painter, Result};

/// One result in the making.
pub struct Stream<'s, 'a> {
    study: &'s mut Study<'a>,
    is_surveyed: bool,
}

impl<'s, 'a> Stream<'s, 'a> {
    pub fn new(study: &'s mut Study<'a>) -> Self {
        Self { study, is_surveyed: false }
    }

    pub fn count(mut self) -> Result<u64> {
        if self.study.job.cleans() || self.study.rule.joining() == Joining::ByLabel {
            return Ok(self.find()?.count());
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
        if self.study.job.cleans() || !by_label && Task::of(measuring) != Task::Measure {
            let mut regions = self.find()?;
            return self.table_of(&mut regions, measuring, intensities);
        }
        let table = if by_label {
            let mut totals = SlabTotals::new(measuring, labeller);
            self.blocks(&mut |block, _| {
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

    /// Takes the grid through its steps.
    pub fn find(&mut self) -> Result<StreamedRegions> {
        let (shape, steps) = (self.study.pixels.shape_as_read(), self.study.steps.clone());
        let grid = (&shape[..], self.study.rule.joining());
        let regions = StreamedRegions::find(self.study.labeller, grid, &steps, self)?;
        self.study.report.count(regions.found, regions.count(), regions.dropped);
        Ok(regions)
    }

    fn counted(&mut self, count: u64) -> u64 {
        self.study.report.count(count, count, Dropped::default());
        count
    }

    /// Shows `visit` each block and its foreground. The first pass also surveys the grid.
    fn blocks(&mut self, visit: &mut dyn FnMut(Block<'_>, &Input<'_>) -> Result<()>) -> Result<()> {
        let (study, is_first) = (&mut *self.study, !std::mem::replace(&mut self.is_surveyed, true));
        let (rule, mut survey) = (study.rule, is_first.then(|| study.survey()).transpose()?);
        study.pixels.pass(&mut |block| {
            let input = rule.input(block)?;
            if let Some(survey) = &mut survey {
                survey.see(block, &input)?;
            }
            visit(block, &input)
        })?;
        let Some(survey) = survey else { return Ok(()) };
        study.conclude(survey, |study| {
            let mut stream = study.labeller.measure_stream();
            study.pixels.pass(&mut |block| stream.push(&rule.input(block)?))?;
            stream.finish()
        })
    }

    fn table_of(
        &mut self,
        regions: &mut StreamedRegions,
        measuring: &Measuring,
        mut intensities: Intensities<'_>,
    ) -> Result<Columns> {
        let mut totals = SlabTotals::new(measuring, self.study.labeller);
        self.blocks(&mut |block, input| {
            let in_slab = regions.next_numbered(input)?;
            totals.add_regions(&in_slab, regions.count(), &intensities.under(block)?)
        })?;
        regions.tabulate(totals.finish()?)
    }
}

impl SlabReader for Stream<'_, '_> {
    fn pass(&mut self, push: &mut dyn FnMut(&Input<'_>) -> Result<()>) -> Result<()> {
        self.blocks(&mut |_, input| push(input))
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
