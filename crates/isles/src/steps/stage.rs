//! What a stage declares, and the work that passes from one to the next.

use isles_core::{Mask, Tally};

use super::sizes::Sift;
use super::{Cleaned, Steps};
use crate::input::Joining;
use crate::{Columns, Condition, Error, Input, Labeller, Measuring, Opt, Regions, Result, Wrap};

/// One step of the way from a grid to its final regions.
pub struct Stage {
    /// The options that ask for it, or that tune it.
    pub options: &'static [StepOption],
    /// What it must see at once.
    pub sees: Sees,
    /// What it does to the regions' pixels.
    pub effect: Effect,
    /// The memory that it needs beside the grid and its regions.
    pub bytes_per_pixel: u64,
    /// Whether it takes account of wrapped edges.
    pub(super) can_wrap: bool,
    /// Refuses options that make no sense together, or for regions that are joined in this way.
    pub check: fn(&Steps, Joining) -> Result<()>,
    pub(super) run: fn(&mut Work<'_>) -> Result<()>,
}

/// What a stage must see at once, which decides whether a grid can stream through it.
#[derive(Clone, Copy)]
pub enum Sees {
    /// Only the regions' numbers. It needs no pass of its own.
    Numbers,
    /// Only the regions' sizes, by which this function drops some.
    Sizes(Sift),
    /// The columns that the regions are tested by. They stream if their measures do.
    Table,
    /// The background, which a stream follows in a pass of its own.
    Holes,
    /// The pixels near each pixel, or each region whole. A stream has passes of its own for it, before
    /// its regions are found or after they are final.
    Window,
    /// The whole grid.
    Grid,
}

/// What a stage does to the regions' pixels, which decides how the result can be written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The pixels that remain are as they were.
    Drops,
    /// A pixel may get another value than it had.
    Rewrites,
    /// So it may, and regions that were apart may touch, which a mask cannot show.
    MakesTouch,
}

/// A flag of the command, and a keyword in Python.
pub struct StepOption {
    /// Its name.
    pub option: Opt,
    /// What the help calls its value.
    pub value_name: &'static str,
    /// What it does, in a line.
    pub help: &'static str,
    /// Sets it.
    pub setter: Setter,
    /// Whether it has been set.
    pub is_given: fn(&Steps) -> bool,
}

/// The type of an option's value, and how to set it.
#[derive(Clone, Copy)]
pub enum Setter {
    /// On or off.
    Switch(fn(&mut Steps)),
    /// A whole number that is not negative.
    Count(fn(&mut Steps, u64)),
    /// A number of pixels, which a job also takes as an area in some unit.
    Area(fn(&mut Steps, u64)),
    /// A whole number for each axis, or one for all.
    Counts(fn(&mut Steps, Vec<u64>)),
    /// A distance, in the unit of the spacing.
    Length(fn(&mut Steps, f64)),
    /// Some of the grid's axes, by their names.
    Axes(fn(&mut Steps, Wrap)),
    /// One of a few words, which `value_name` lists.
    Word(fn(&mut Steps, &str) -> Result<()>),
    /// A test on a column. It may be given many times.
    Condition(fn(&mut Steps, Condition)),
}

/// The check of a stage that is for regions by value alone.
pub(super) fn require_by_value(option: Opt, joining: Joining) -> Result<()> {
    match joining {
        Joining::ByValue => Ok(()),
        Joining::ByLabel => Err(Error::Conflict { option, other: Opt::ByLabel }),
        Joining::Mask => Err(Error::OptionNeeds { option, needs: Opt::ByValue }),
    }
}

/// Makes the table that regions are tested by.
pub(super) type Tabulate<'a> = &'a dyn Fn(&Regions, Measuring) -> Result<Columns>;

/// The regions of one grid on their way through the stages.
pub(super) struct Work<'a> {
    pub labeller: &'a Labeller,
    pub input: &'a Input<'a>,
    pub steps: &'a Steps,
    pub tabulate: Tabulate<'a>,
    /// The input is labelled only when a stage asks, since a first stage may change the mask.
    so_far: Option<Cleaned>,
    /// The tallies of the regions so far, if a stage has needed them.
    tallies: Option<Vec<Tally>>,
}

impl<'a> Work<'a> {
    pub fn new(
        labeller: &'a Labeller,
        input: &'a Input<'a>,
        steps: &'a Steps,
        tabulate: Tabulate<'a>,
    ) -> Self {
        Self { labeller, input, steps, tabulate, so_far: None, tallies: None }
    }

    pub fn so_far(&mut self) -> Result<&mut Cleaned> {
        let cleaned = self.take()?;
        Ok(self.so_far.insert(cleaned))
    }

    /// Starts afresh from other regions. No stage that drops any may have run.
    pub fn replace(&mut self, regions: Regions) -> Result<()> {
        (self.so_far, self.tallies) = (Some(Cleaned::new(regions)?), None);
        Ok(())
    }

    /// Gives the regions so far other pixels.
    pub fn redraw(&mut self, regions: Regions) -> Result<()> {
        (self.so_far()?.regions, self.tallies) = (regions, None);
        Ok(())
    }

    pub fn tallies(&mut self) -> Result<&[Tally]> {
        let tallies = match self.tallies.take() {
            Some(tallies) => tallies,
            None => self.so_far()?.regions.labelling.tallies()?,
        };
        Ok(self.tallies.insert(tallies))
    }

    /// Drops the regions that are not `kept`, and gives their number.
    pub fn retain(&mut self, kept: &[bool]) -> Result<u64> {
        let regions = &mut self.so_far()?.regions;
        let before = regions.count();
        regions.try_retain(|label| kept[label as usize - 1])?;
        let (dropped, mut kept) = (before - regions.count(), kept.iter());
        if let Some(tallies) = &mut self.tallies {
            tallies.retain(|_| kept.next() == Some(&true));
        }
        Ok(dropped)
    }

    /// The mask that the stages so far have left, where the input is one.
    pub fn mask(&self) -> Result<Mask> {
        match &self.so_far {
            Some(cleaned) => cleaned.regions.mask(|_| true),
            None => self.input.mask(self.input.frame()?),
        }
    }

    /// The regions so far, as their only owner, for a stage that will [`replace`](Self::replace) them.
    pub fn take_regions(&mut self) -> Result<Regions> {
        Ok(self.take()?.regions)
    }

    pub fn finish(mut self) -> Result<Cleaned> {
        self.take()
    }

    fn take(&mut self) -> Result<Cleaned> {
        self.so_far.take().map_or_else(|| Cleaned::new(self.labeller.label(self.input)?), Ok)
    }
}
