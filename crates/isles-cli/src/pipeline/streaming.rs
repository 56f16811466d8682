//! The passes over a grid that streams: from its slabs to its regions, and to their table.

use isles::internal::{Joining, SlabReader, StreamedRegions, table_suffices, tabulate};
use isles::{Columns, Input, Label, Labeller, Measuring, Order, Regions, Steps};
use isles_io::raster::Slab;

use super::doubts::Unfilled;
use super::greys::GreyReaders;
use super::keeping::Keeping;
use super::notes::Notes;
use super::open_grid::{open_greys, resize, transform};
use super::origin::Origin;
use super::rule::{Rule, Sample};
use super::settings::Settings;
use super::slab_totals::SlabTotals;
use super::slabs::SlabSource;
use crate::failure::{Failure, Outcome};

/// One job on a grid that is not held.
pub struct Streaming<'a, 'b> {
    pub origin: Origin<'a>,
    pub labeller: Labeller,
    pub settings: &'a Settings,
    /// Those of the settings, with the grid's own spacing.
    pub steps: Steps,
    pub source: &'b mut SlabSource<'a>,
    pub rule: Rule,
    pub notes: &'b mut Notes,
    /// Whether the notes have had a pass.
    pub is_seen: bool,
}

impl Streaming<'_, '_> {
    pub fn count(mut self) -> Outcome<u64> {
        if self.settings.cleans() || self.settings.joining() == Joining::ByLabel {
            return Ok(self.find()?.count());
        }
        let mut stream = self.labeller.count_stream();
        self.pass(&mut |slab| stream.push(slab))?;
        self.notes.see_count(stream.count());
        Ok(stream.count())
    }

    pub fn measure(mut self, measuring: &Measuring, mut greys: GreyReaders) -> Outcome<Columns> {
        let by_label = self.settings.joining() == Joining::ByLabel;
        if self.settings.cleans() || !(by_label || table_suffices(measuring)) {
            let mut regions = self.find()?;
            return self.table_of(&mut regions, measuring, greys);
        }
        let table = if by_label {
            let mut totals = SlabTotals::new(measuring, self.labeller);
            self.source.pass(|slab| {
                self.notes.see_slab(&self.rule.input(slab)?)?;
                totals.add_labels(slab, self.rule, &greys.under(slab)?)
            })?;
            let renumbers = self.settings.has_step("renumber");
            totals.finish()?.finish(&self.source.header().shape, renumbers)?
        } else {
            let mut stream = self.labeller.measure_stream();
            self.pass(&mut |slab| stream.push(slab))?;
            tabulate(stream.finish()?, measuring)?
        };
        self.notes.see_count(table.rows as u64);
        Ok(table)
    }

    /// As [`OpenGrid::label`](super::OpenGrid::label).
    pub fn label<L: Label + Sample>(
        mut self,
        mut write: impl FnMut(u64, &[L], Option<&[bool]>) -> Outcome,
    ) -> Outcome {
        let mut labels = Vec::new();
        if self.settings.cleans() {
            let mut regions = self.find()?;
            return self.source.pass(|slab| {
                resize(&mut labels, slab.shape.iter().product())?;
                let in_slab = regions.next_numbered(&self.rule.input(slab)?)?;
                in_slab.paint_ids(&mut labels, Order::RowMajor, L::default())?;
                write(regions.count(), &labels, slab.absent.as_deref())
            });
        }
        // With no steps, nothing need be kept for each region.
        let mut stream = self.labeller.label_stream();
        self.pass(&mut |slab| stream.push(slab))?;
        let mut painter = stream.finish()?;
        self.notes.see_count(painter.count());
        self.source.pass(|slab| {
            resize(&mut labels, slab.shape.iter().product())?;
            painter.paint(&self.rule.input(slab)?, &mut labels)?;
            write(painter.count(), &labels, slab.absent.as_deref())
        })
    }

    /// As [`OpenGrid::each_slab`](super::OpenGrid::each_slab).
    pub fn each_slab(mut self, visit: &mut dyn FnMut(&mut Slab, &Regions) -> Outcome) -> Outcome {
        let mut regions = self.find()?;
        self.source.pass(|slab| {
            let in_slab = regions.next(&self.rule.input(slab)?)?;
            visit(slab, &in_slab)
        })
    }

    /// Takes the grid through its steps.
    fn find(&mut self) -> Outcome<StreamedRegions> {
        let (shape, steps) = (self.source.shape_as_read(), self.steps.clone());
        let grid = (&shape[..], self.settings.joining());
        let regions = StreamedRegions::find(self.labeller, grid, &steps, self)?;
        self.notes.see_cleaned([regions.found, regions.count()], regions.dropped);
        Ok(regions)
    }

    fn table_of(
        &mut self,
        regions: &mut StreamedRegions,
        measuring: &Measuring,
        mut greys: GreyReaders,
    ) -> Outcome<Columns> {
        let mut totals = SlabTotals::new(measuring, self.labeller);
        self.source.pass(|slab| {
            let in_slab = regions.next_numbered(&self.rule.input(slab)?)?;
            totals.add_regions(&in_slab, regions.count(), &greys.under(slab)?)
        })?;
        Ok(regions.tabulate(totals.finish()?)?)
    }
}

impl SlabReader for Streaming<'_, '_> {
    type Error = Failure;

    fn pass(&mut self, push: &mut dyn FnMut(&Input<'_>) -> isles::Result<()>) -> Outcome {
        let (header, is_first) =
            (self.source.header(), !std::mem::replace(&mut self.is_seen, true));
        let may_be_unfilled = is_first && self.settings.fills_holes() && header.may_lack_cells();
        let mut unfilled =
            may_be_unfilled.then(|| Unfilled::new(header, self.labeller)).transpose()?;
        self.source.pass(|slab| {
            let input = self.rule.input(slab)?;
            if is_first {
                self.notes.see_slab(&input)?;
                unfilled.iter_mut().try_for_each(|unfilled| unfilled.see(slab))?;
            }
            Ok(push(&input)?)
        })?;
        let doubt = unfilled.map(|unfilled| unfilled.doubt(self.source.header())).transpose()?;
        doubt.flatten().into_iter().for_each(|doubt| self.notes.warn(doubt));
        Ok(())
    }

    fn tabulate(
        &mut self,
        regions: &mut StreamedRegions,
        measuring: Measuring,
    ) -> Outcome<Columns> {
        let greys = match self.settings.keeps_by_greys() {
            true => open_greys(
                &self.settings.greys,
                self.source,
                self.origin,
                self.settings,
                self.notes,
            )?,
            false => GreyReaders::default(),
        };
        let keeping = Keeping::new(self.settings, self.source.header());
        let measuring = measuring.transform(transform(self.source.header()));
        let table =
            keeping.table(measuring, |measuring| self.table_of(regions, measuring, greys))?;
        keeping.doubt().into_iter().for_each(|doubt| self.notes.warn(doubt));
        Ok(table)
    }
}
