//! What the first pass over a grid shows about its ground: whether that was taken for the foreground,
//! and whether some of it has no data and so cannot be filled.

use isles_io::raster::{Format, Order as Stored, Slab, Transparency, View};

use super::rule::Rule;
use super::study::Study;
use crate::input::Joining;
use crate::job::messages::{Refusal, Warning};
use crate::job::source::Block;
use crate::sample::sealed::Sample as _;
use crate::sample_type::with_typed;
use crate::{Connectivity, Grid, Input, MeasureStream, Order, Result, Table};

/// A white region that takes more of a picture than this percentage is paper.
const PAPER: u64 = 80;
/// One that takes more than this is worth a hint.
const SUSPECT: u64 = 65;

/// Looks at the blocks of a first pass. Looking costs time, so it ends once nothing more is in sight.
pub struct Survey {
    total: u64,
    seen: u64,
    foreground: u64,
    /// The percentage above which the foreground may be the ground, while it can still be.
    suspect: Option<u64>,
    may_be_full: bool,
    /// The regions of the pixels without data.
    gaps: Option<MeasureStream>,
}

impl Survey {
    pub fn is_needed(&self) -> bool {
        self.suspect.is_some() || self.may_be_full || self.gaps.is_some()
    }

    pub fn see(&mut self, block: Block<'_>, input: &Input<'_>) -> Result<()> {
        if self.seen == 0 && self.suspect.is_some() && block.len() > 0 {
            let has_top = input.window([0; 3], [1, 1, input.sides().sides[2]]).area()? > 0;
            self.suspect = self.suspect.filter(|_| has_top);
        }
        if self.suspect.is_some() || self.may_be_full {
            self.seen += block.len() as u64;
            self.foreground += input.area()?;
            self.may_be_full &= self.foreground == self.seen;
            let at_most = percent(self.total - (self.seen - self.foreground), self.total);
            self.suspect = self.suspect.filter(|&least| at_most > least as f64);
        }
        if let Some(gaps) = &mut self.gaps {
            let (missing, shape) = (block.missing(Order::RowMajor)?, block.shape());
            let flags = match &missing {
                Some(missing) => Grid::new(missing, shape)?,
                None => Grid::strided(&[false], shape, &[0; 3][..shape.len()], 0)?,
            };
            gaps.push(&flags.nonzero())?;
        }
        Ok(())
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

impl Study<'_> {
    /// Whether nobody has said which of two values is the foreground.
    fn is_side_assumed(&self) -> bool {
        let is_inferred = self.job.infers_kind() && self.rule.joining() == Joining::Mask;
        is_inferred || self.pixels.view == View::Mask { dark: false }
    }

    pub fn survey(&self) -> Result<Survey> {
        let (header, is_watched) = (self.header(), self.pixels.progress.is_some());
        let is_picture = self.pixels.stack.format().is_some_and(Format::is_picture)
            && header.shape.len() == 2
            && header.order == Stored::RowMajor
            && !header.geometry.is_georeferenced()
            && !header.shows_high_as_dark();
        let suspect = match (self.hints && self.job.select.has_sides(), self.is_side_assumed()) {
            _ if !is_picture || self.rule.joining() != Joining::Mask => None,
            (true, _) => Some(SUSPECT),
            (_, true) => Some(PAPER),
            _ => None,
        };
        let faces = self.labeller.connectivity(Connectivity::new(2 * header.shape.len() as u32)?);
        let has_gaps = header.may_lack_pixels() && self.pixels.stack.format().is_some();
        let gaps = (self.job.fills_holes() && has_gaps).then(|| faces.measure_stream());
        let total = header.pixels() as u64;
        Ok(Survey { total, seen: 0, foreground: 0, suspect, may_be_full: is_watched, gaps })
    }

    /// Draws the conclusions. `measure` makes the table of the grid before any step.
    pub fn conclude(
        &mut self,
        survey: Survey,
        measure: impl FnOnce(&mut Self) -> Result<Table>,
    ) -> Result<()> {
        self.report.is_full = survey.may_be_full && survey.total > 0;
        if let Some(gaps) = survey.gaps
            && !gaps.finish()?.iter().all(|gap| gap.touches_border())
        {
            let header = self.header();
            let has_value =
                header.no_data.is_some() || matches!(header.transparency, Transparency::Key(_));
            self.report.warn(Warning::Unfilled { has_value });
        }
        let Some(least) = survey.suspect.filter(|_| survey.foreground < survey.total) else {
            return Ok(());
        };
        let (table, shape) = (measure(self)?, &self.pixels.header.shape);
        let spans = |tally: &&isles_core::Tally| {
            tally.start[1..] == [0, 0]
                && tally.stop[1..].iter().map(|&stop| stop as usize).eq(shape.clone())
        };
        let area = table.tallies.iter().filter(spans).map(|tally| tally.area).max().unwrap_or(0);
        let share = percent(area, survey.total);
        if share > PAPER as f64 && self.is_side_assumed() && self.has_black_on_white()? {
            return Err(Refusal::BlackOnWhite { percent: share as u64 }.into());
        }
        self.report.ground =
            (self.hints && share > least as f64).then_some((share as u64, self.job.select.dark));
        Ok(())
    }

    /// Whether a picture of two values shows both, and the one that is not black as white. A mask of 0
    /// and 1 in 8 bits does not.
    fn has_black_on_white(&self) -> Result<bool> {
        let (mut reader, mut slab) =
            (self.pixels.stack.reader(self.pixels.section)?, Slab::default());
        let half = self.header().max_value.filter(|_| !self.header().has_palette()).unwrap_or(255)
            as f64
            / 2.0;
        let (mut has_white, mut has_black) = (false, false);
        while !(has_white && has_black) && reader.read_next(View::Grey, &mut slab)? {
            let block = Block::of(&slab)?;
            has_white |= with_typed!(AnyGrid, block.grid, grid => grid.iter().any(|it| it.to_float() > half));
            has_black |= Rule::Zero.input(block)?.area()? > 0;
        }
        Ok(has_white && has_black)
    }
}
