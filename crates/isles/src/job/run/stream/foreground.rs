//! Where a stream's regions are found: in the file, or in a spool that an earlier pass has made of it.

use std::ops::Range;
use std::sync::Arc;

use super::spool::Spool;
use super::windows::{Room, Windows};
use crate::choosing::bands::{Band, Bands, Halo};
use crate::choosing::brightness::Brightness;
use crate::choosing::picture::Picture;
use crate::job::messages::Asker;
use crate::job::run::rule::Rule;
use crate::job::run::study::Study;
use crate::job::source::{Block, Pixels};
use crate::sample_type::{SampleType, with_type};
use crate::shape::Shape;
use crate::{Choosing, Error, Input, Opt, Order, Result};

/// Is shown a block, and the foreground in it.
pub type Visit<'a> = dyn FnMut(Block<'_>, &Input<'_>) -> Result<()> + 'a;

#[derive(Clone)]
pub struct Foreground {
    pub spool: Option<Arc<Spool>>,
    pub rule: Rule,
}

impl Foreground {
    pub fn spooled(spool: Spool, rule: Rule) -> Self {
        Self { spool: Some(Arc::new(spool)), rule }
    }

    /// A pass in which the blocks are the spool's, if there is one.
    pub fn pass(&self, pixels: &mut Pixels<'_>, visit: &mut Visit<'_>) -> Result<()> {
        let mut visit = |block: Block<'_>| visit(block, &self.rule.input(block)?);
        match &self.spool {
            Some(spool) => spool.pass(&mut visit),
            None => pixels.pass(&mut visit),
        }
    }

    /// One in which they are the file's. It is cut at the same places.
    pub fn pass_with_pixels(&self, pixels: &mut Pixels<'_>, visit: &mut Visit<'_>) -> Result<()> {
        let Some(spool) = &self.spool else { return self.pass(pixels, visit) };
        let mut windows = Windows::slabs(pixels.header.shape[0], spool.height)?;
        let mut reader = spool.reader();
        pixels.pass(&mut |block| {
            windows.push(&[block], &mut |blocks, span| {
                visit(blocks[0], &self.rule.input(reader.next(span.own.len())?)?)
            })
        })
    }
}

/// The mask that a threshold and its filters have made of a stream.
pub struct Chosen {
    pub mask: Foreground,
    pub brightness: Option<Arc<Brightness>>,
}

impl Study<'_> {
    pub fn foreground(&self) -> Foreground {
        let own = Foreground { spool: None, rule: self.rule };
        self.chosen.as_ref().map_or(own, |chosen| chosen.mask.clone())
    }

    pub(super) fn room(&self, asker: Asker, bytes_per_pixel: u64) -> Result<Room> {
        let (shape, limit) = (Shape::new(&self.header().shape)?, self.job.reading.memory_limit);
        Ok(Room { shape, limit, bytes_per_pixel, asker })
    }

    pub(super) fn spool(&self, sample: SampleType) -> Result<Spool> {
        Ok(Spool::new(Shape::new(&self.header().shape)?, sample, self.job.reading.memory_limit))
    }

    /// Makes the mask of a stream. It gives the threshold, and whether there is only noise.
    pub fn choose(&mut self, choosing: &Choosing) -> Result<(Option<f64>, bool)> {
        choosing.check()?;
        let (shape, mut spool) = (Shape::new(&self.header().shape)?, self.spool(SampleType::Bool)?);
        let (plan, sample) = (self.labeller.plan(shape.volume)?, self.pixels.sample_type()?);
        let choice =
            Picture::new(plan, shape, sample, choosing).choose(self, &mut |band, mask| {
                spool.push(&mask, band.missing.get(band.own_pixels()).unwrap_or_default())
            })?;
        let mask = Foreground::spooled(spool, Rule::NonZero);
        self.chosen = Some(Chosen { mask, brightness: choice.brightness.map(Arc::new) });
        Ok((choice.threshold, choice.is_noise))
    }
}

impl Bands for Study<'_> {
    fn pass(&mut self, halo: Halo, visit: &mut dyn FnMut(&Band<'_>) -> Result<bool>) -> Result<()> {
        if let Ok(block) = self.pixels.whole()
            && block.shape() == self.header().shape
        {
            return show(block, 0, 0..block.shape()[0], visit).map(drop);
        }
        let asker = Asker::Option(self.job.select.filtering().unwrap_or(Opt::SplitBy));
        let room = self.room(asker, filtering_bytes(self.pixels.sample_type()?))?;
        pass_in_bands(room.with_halo(halo)?, visit, &mut |push| self.pixels.pass(push))
    }
}

/// Bytes for each pixel of a band: its own, the filtered one, the mask and the gaps.
pub(super) fn filtering_bytes(sample: SampleType) -> u64 {
    let size = with_type!(sample, T => size_of::<T>() as u64);
    size + if size > 2 { 8 } else { 4 } + 3
}

/// Takes the next block.
type Push<'a> = dyn FnMut(Block<'_>) -> Result<()> + 'a;

/// Shows `visit` the windows of the blocks that `pass` pushes, for as long as it gives true.
pub(super) fn pass_in_bands(
    mut windows: Windows,
    visit: &mut dyn FnMut(&Band<'_>) -> Result<bool>,
    pass: &mut dyn FnMut(&mut Push<'_>) -> Result<()>,
) -> Result<()> {
    let mut goes_on = true;
    let passed = pass(&mut |block| {
        windows.push(&[block], &mut |blocks, span| {
            goes_on = show(blocks[0], span.all.start, span.own.clone(), visit)?;
            // Only an error ends a pass early.
            if goes_on { Ok(()) } else { Err(Error::Changed) }
        })
    });
    if goes_on { passed } else { Ok(()) }
}

fn show(
    block: Block<'_>,
    first: usize,
    own: Range<usize>,
    visit: &mut dyn FnMut(&Band<'_>) -> Result<bool>,
) -> Result<bool> {
    let missing = block.missing(Order::RowMajor)?.unwrap_or_default();
    visit(&Band { grid: block.grid, missing: &missing, first, own })
}
