//! Comparing two grids, either of which may be a stream.

use super::Rule;
use crate::job::run::study::{self, Study};
use crate::job::run::{Found, Task};
use crate::job::source::Block;
use crate::lists::resize;
use crate::measures::{Contingency, SlabPairs};
use crate::regions::Naming;
use crate::sample::sealed::Sample as _;
use crate::sample_type::{SampleType, with_typed};
use crate::{Error, Opt, Order, Regions, Result};

impl Found<'_> {
    /// The grid to compare this one with, laid on it.
    pub(in crate::job) fn other(&mut self, task: Task) -> Result<Self> {
        let (study, needs) = (&self.study, Opt::Against);
        let second =
            study.job.against.as_ref().ok_or(Error::OptionNeeds { option: Opt::Iou, needs })?;
        let open = || {
            let stack = study.stack_of(second)?;
            let section = study.section_of(&stack)?;
            let (mut pixels, mut rule) = study::open(study.job, stack, section)?;
            study.lay(&mut pixels)?;
            // A mask that had to be turned is no longer lent, and its reader takes the dark side.
            if matches!(rule, Rule::Zero) && !pixels.is_lent() {
                rule = Rule::NonZero;
            }
            let place = (study.path.clone(), study.origin);
            let mut other = Self::new(
                Study::new(study.job, place, study.labeller, (pixels, rule), study.header())?,
                None,
            );
            let is_held = other.prepare(task)?;
            // A float that is no id shows only in labelling, and the error must name this grid.
            if !is_held || other.header().sample.kind() == 'f' && !other.is_mask() {
                other.start_walk(task)?;
            }
            Ok(other)
        };
        open().map_err(|error: Error| error.about(study.subject(second)))
    }

    /// The pixels that the regions of two grids share, and what tells the regions of each apart.
    pub(in crate::job) fn contingency(
        &mut self,
        other: &mut Self,
    ) -> Result<(Contingency, [Naming; 2])> {
        self.start_walk(Task::Runs)?;
        other.start_walk(Task::Runs)?;
        let mut pairs = SlabPairs::new([self.report().kept, other.report().kept])?;
        let (mut spool, mut pixels) = (other.study.spool(SampleType::U32)?, Vec::new());
        let their_naming = other.labelled(&mut |block, regions| {
            resize(&mut pixels, block.len())?;
            regions.paint_ids::<u32>(&mut pixels, Order::RowMajor, 0)?;
            spool.push(&pixels, &[])
        })?;
        drop(pixels);
        let (labeller, mut theirs) = (self.study.labeller, spool.reader());
        let our_naming = self.labelled(&mut |block, regions| {
            pairs.add(regions, &labeller.label(&Rule::IDS.input(theirs.next(block.shape()[0])?)?)?)
        })?;
        Ok((pairs.finish()?, [our_naming, their_naming]))
    }

    /// Shows `visit` regions whose ids, if they have any, are their labels.
    fn labelled(
        &mut self,
        visit: &mut dyn FnMut(Block<'_>, &Regions) -> Result<()>,
    ) -> Result<Naming> {
        if let Ok(held) = self.found() {
            visit(
                self.block()?,
                &Regions { naming: Naming::Numbers, ..held.regions.try_clone()? },
            )?;
            return Ok(held.regions.naming.clone());
        }
        self.stream().with_regions(|stream, regions| {
            stream.numbered(regions, false, visit)?;
            Ok(regions.owners()?.1)
        })
    }
}

impl Study<'_> {
    /// Takes a grid that may be a label image for a mask, if it has at most one value beside 0.
    pub fn infer_kind(&mut self) -> Result<()> {
        let is_ground_zero = self.rule.background().map(|it| it.to_f64()) == Some(0.0);
        if !self.job.infers_kind() || !is_ground_zero || self.steps.renumber || self.job.per_class {
            return Ok(());
        }
        let (mut value, mut has_two) = (None, true);
        let mut see = |block: Block<'_>| {
            let own = with_typed!(AnyGrid, &block.grid, grid => {
                let own = grid.only_nonzero(block.absent.as_ref());
                own.map(|own| own.map(|it| it.rank()))
            });
            has_two = own.is_ok_and(|own| own.is_none_or(|own| own == *value.get_or_insert(own)));
            // Only an error ends a pass early.
            if has_two { Ok(()) } else { Err(Error::Changed) }
        };
        let passed = self.pixels.pass(&mut see);
        if has_two {
            passed?;
            self.rule = Rule::NonZero;
        }
        Ok(())
    }
}
