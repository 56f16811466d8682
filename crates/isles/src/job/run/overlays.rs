//! The second grids that hold regions: those of `inside`, `minus`, `within` and `children`.

use isles_core::Mask;
use isles_io::raster::Meaning;

use super::rule::{self, Rule};
use super::seconds::of_one_channel;
use super::study::Study;
use crate::input::Joining;
use crate::job::messages::{Refusal, Warning};
use crate::job::settings::{Second, Select};
use crate::job::source::{Block, Pixels};
use crate::regions::Naming;
use crate::{Cleaned, Column, Error, Measuring, Opt, Regions, Result};

/// The regions of the second grids that add columns to a table.
#[derive(Default)]
pub struct Relatives {
    within: Option<Regions>,
    children: Vec<(String, Regions)>,
}

impl Relatives {
    /// Whether they add no column.
    pub fn is_empty(&self) -> bool {
        self.within.is_none() && self.children.is_empty()
    }

    /// Their columns for these regions. Those of a grid are left out unless one of them `is_wanted`.
    pub fn columns(
        &self,
        regions: &Regions,
        measuring: &Measuring,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Column>> {
        let mut columns = Vec::new();
        if let Some(within) = self.within.as_ref().filter(|_| is_wanted(Opt::Within.name())) {
            columns.push(regions.within(within)?);
        }
        for (name, children) in &self.children {
            if crate::measures::OF_CHILDREN.iter().any(|stem| is_wanted(&format!("{stem}_{name}")))
            {
                columns.extend(regions.children_in(name, children, measuring)?);
            }
        }
        Ok(columns)
    }
}

impl<'a> Study<'a> {
    pub fn relatives(&mut self) -> Result<Relatives> {
        let (job, labeller, mut found) = (self.job, self.labeller, Relatives::default());
        if let Some(second) = &job.within {
            let label = |_: &Self, block: Block<'_>| labeller.label(&Rule::IDS.input(block)?);
            found.within = Some(self.with_overlay(second, label)?);
        }
        for second in &job.children {
            let regions = self.with_overlay(second, |_, block| {
                let rule = if block.is_two_valued() { Rule::NonZero } else { Rule::IDS };
                labeller.label(&rule.input(block)?)
            })?;
            found.children.push((second.name.clone().unwrap_or_default(), regions));
        }
        Ok(found)
    }

    /// Hides the pixels of a held grid that `inside` leaves out, unless that has been done.
    pub fn confine(&mut self) -> Result<()> {
        let Some(second) = self.job.inside.as_ref().filter(|_| self.pixels.shown().is_none())
        else {
            return Ok(());
        };
        let shown = self.with_overlay(second, |study, block| -> Result<Mask> {
            let own = study.rule.input(study.pixels.whole()?)?;
            let frame = own.frame()?;
            // Ids that are only compared are confined as a mask is.
            let is_by_label = study.job.select.joining() == Joining::ByLabel;
            let inside = Rule::NonZero.input(block)?.mask(frame)?;
            Ok(if is_by_label { inside.or(&own.mask(frame)?) } else { inside })
        })?;
        self.pixels.show_only(shown)
    }

    /// Takes away the pixels of `minus`.
    pub fn subtract(&mut self, mut cleaned: Cleaned) -> Result<Cleaned> {
        let Some(second) = &self.job.minus else { return Ok(cleaned) };
        let mut rest = self
            .with_overlay(second, |_, block| cleaned.regions.minus(&Rule::NonZero.input(block)?))?;
        if self.steps.renumber {
            rest.naming = Naming::Numbers;
        }
        cleaned.dropped.emptied = cleaned.regions.count() - rest.count();
        Ok(Cleaned { regions: rest, ..cleaned })
    }

    /// Holds a second grid for as long as `work` takes. Its pixels are ids, in which 0 is none.
    fn with_overlay<T>(
        &mut self,
        second: &Second<'a>,
        work: impl FnOnce(&Self, Block<'_>) -> Result<T>,
    ) -> Result<T> {
        let done = self
            .overlay(second)
            .and_then(|pixels| Ok((work(self, pixels.whole()?)?, pixels.header.warnings.clone())));
        let (result, warnings) = done.map_err(|error: Error| error.about(self.subject(second)))?;
        self.heed(second, warnings.into_iter().map(Warning::File));
        Ok(result)
    }

    fn overlay(&self, second: &Second<'a>) -> Result<Pixels<'a>> {
        static IDS: std::sync::LazyLock<Select> = std::sync::LazyLock::new(Select::by_label);
        let stack = self.stack_of(second)?;
        let section = self.section_of(&stack)?;
        let mut pixels = Pixels::open(stack, section).map_err(of_one_channel)?;
        // A scan of one bit may store white as 0. As a mask, it is what it would be as an input.
        let is_scan = pixels.header.max_value == Some(1) && pixels.header.meaning == Meaning::Grey;
        if is_scan && second.option != Opt::Within {
            pixels = Pixels::open(pixels.stack.with(|options| options.as_ids = false), section)?;
        }
        if pixels.header.is_lossy {
            return Err(Refusal::Lossy { is_second: true }.into());
        }
        pixels.see_as(rule::view(&IDS, Joining::ByLabel, &pixels.header)?);
        self.lay(&mut pixels)?;
        pixels.hold()?;
        Ok(pixels)
    }
}
