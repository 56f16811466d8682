//! The steps that give pixels to other regions. Each writes the grid afresh, into a spool.

use isles_core::Mask;

use super::foreground::Foreground;
use super::windows::{Span, block_of};
use super::{Rule, Stream};
use crate::choosing::bands::Halo;
use crate::job::messages::Asker;
use crate::job::source::Block;
use crate::lists::{collect, filled, resize};
use crate::sample_type::{SampleType, with_typed};
use crate::shape::Shape;
use crate::steps::{opened_and_closed, sieved_values, split_regions};
use crate::stream::StreamedRegions;
use crate::{Error, Opt, Order, Regions, Result, Sample, Steps};

/// Bytes for each pixel of a window.
const OPENING: u64 = 9;
const SPLITTING: u64 = 12;
const SPLITTING_BY_INTENSITY: u64 = 24;
const GROWING: u64 = 16;

impl Stream<'_, '_> {
    /// Takes the foreground through the steps that come before any region is dropped. Those after
    /// which holes are yet to be filled leave that to [`StreamedRegions`].
    pub(super) fn redraw(&mut self, steps: &Steps) -> Result<()> {
        if let Some(least) = steps.sieve {
            self.sieve(least)?;
        }
        if steps.open.or(steps.close).is_some() {
            self.open_and_close(steps)?;
        }
        steps.splitting().map_or(Ok(()), |option| self.split(steps, option))
    }

    fn sieve(&mut self, least: u64) -> Result<()> {
        let mut regions = self.regions_after(&Steps::new())?;
        let areas = collect([0].into_iter().chain(regions.sizes().iter().map(|it| it.area)))?;
        let has_small = |pair: [u32; 2]| pair.iter().any(|&label| areas[label as usize] < least);
        let pairs = self.pairs(&mut regions, Asker::Option(Opt::Sieve), &has_small)?;
        let pairs = collect(pairs.into_iter().map(|((one, other), _)| [one, other]))?;
        let values = collect([0].into_iter().chain(regions.sizes().iter().map(|it| it.value)))?;
        let values = sieved_values(areas, values, pairs, least)?;

        let mut spool = self.study.spool(self.study.pixels.sample_type()?)?;
        self.labels(&mut regions, false, &mut |block, labels| {
            let missing = missing(block)?;
            with_typed!(AnyGrid, block.grid, grid => {
                spool.push(&revalued(grid.iter().zip(labels), &values)?, &missing)
            })
        })?;
        self.foreground = Foreground::spooled(spool, self.foreground.rule);
        Ok(())
    }

    fn open_and_close(&mut self, steps: &Steps) -> Result<()> {
        let option = if steps.open.is_some() { Opt::Open } else { Opt::Close };
        let reach = |radius: Option<f64>| radius.map_or(0.0, |radius| 2.0 * (radius + 1.0).floor());
        let halo = Halo::of((reach(steps.open) + reach(steps.close)) as usize);
        let room = self.study.room(Asker::Option(option), OPENING)?;
        let (shape, labeller, mut windows) =
            (room.shape, self.study.labeller, room.with_halo(halo)?);
        let mut spool = self.study.spool(SampleType::Bool)?;
        self.blocks(false, &mut |block, input| {
            let (mask, gaps) = (marked(&input.mask(input.frame()?)?)?, missing(block)?);
            windows.push(&[block_of(&mask, &gaps, block.shape())?], &mut |blocks, span| {
                let mask = opened_and_closed(&labeller, &Rule::NonZero.input(blocks[0])?, steps)?;
                spool.push(&marked(&mask)?[span.own_pixels(shape)], &own_missing(blocks[0], span)?)
            })
        })?;
        self.foreground = Foreground::spooled(spool, Rule::NonZero);
        Ok(())
    }

    /// Fills the holes, and then gives each piece its number within its region.
    fn split(&mut self, steps: &Steps, option: Opt) -> Result<()> {
        let filling =
            Steps { fill_holes: steps.fill_holes, max_hole: steps.max_hole, ..Steps::new() };
        let (mut regions, mut whole) =
            (self.regions_after(&filling)?, self.study.spool(SampleType::Bool)?);
        let stops = self.stops(&mut regions, &mut |block, regions| {
            whole.push(&marked(&regions.mask(|_| true)?)?, &missing(block)?)
        })?;
        drop(regions);

        let brightness = self.study.chosen.as_ref().and_then(|chosen| chosen.brightness.clone());
        let bytes = if brightness.is_some() { SPLITTING_BY_INTENSITY } else { SPLITTING };
        let room = self.study.room(Asker::Option(option), bytes)?;
        let (shape, labeller) = (room.shape, self.study.labeller);
        let (mut windows, mut spool) =
            (room.round_regions(&stops)?, self.study.spool(SampleType::U8)?);
        let mut split = |blocks: &[Block<'_>], span: &Span| {
            let regions = labeller.label(&Rule::NonZero.input(blocks[0])?)?;
            let brightness = blocks.get(1).map(Block::typed::<f32>).transpose()?;
            let brightness = brightness.and_then(|grid| grid.as_slice()).unwrap_or_default();
            let pieces = split_regions(&regions, steps, brightness, span.all.start)?;
            let (numbers, gaps) =
                (numbers_within(&regions, &pieces)?, own_missing(blocks[0], span)?);
            if numbers.iter().all(|&number| number < 256) {
                return spool
                    .push(&painted::<u8>(&pieces, &numbers)?[span.own_pixels(shape)], &gaps);
            }
            spool.sample = SampleType::U32;
            spool.push(&painted::<u32>(&pieces, &numbers)?[span.own_pixels(shape)], &gaps)
        };
        match brightness {
            None => whole.pass(&mut |block| windows.push(&[block], &mut split))?,
            Some(brightness) => {
                let mut masks = whole.reader();
                brightness.pass(self.study, &mut |layers, pixels| {
                    let mask = masks.next(layers)?;
                    windows.push(&[mask, block_of(pixels, &[], mask.shape())?], &mut split)
                })?;
            }
        }
        self.foreground = Foreground::spooled(spool, Rule::PIECES);
        Ok(())
    }

    /// The foreground becomes the image of the final labels.
    pub(super) fn grow(&mut self, regions: &mut StreamedRegions, steps: &Steps) -> Result<()> {
        let (distance, spacing) = (steps.grow.unwrap_or(0.0), steps.spacing.unwrap_or_default());
        let room = self.study.room(Asker::Option(Opt::Grow), GROWING)?;
        let (shape, labeller) = (room.shape, self.study.labeller);
        let halo = distance / spacing.sides(&shape)?[shape.first_axis()] + 1.0;
        let (mut windows, finals) = (room.with_halo(Halo::of(halo as usize))?, regions.claim()?);
        let mut spool = self.study.spool(SampleType::U32)?;
        self.labels(regions, false, &mut |block, labels| {
            let gaps = missing(block)?;
            windows.push(&[block_of(labels, &gaps, block.shape())?], &mut |blocks, span| {
                let labels = blocks[0].typed::<u32>()?.as_slice().ok_or(Error::Strides)?;
                let mut labels = collect(labels.iter().copied())?;
                labeller.grow(&mut labels, blocks[0].shape(), distance, &spacing)?;
                let own = &mut labels[span.own_pixels(shape)];
                own.iter_mut().for_each(|label| *label = finals[*label as usize]);
                spool.push(own, &own_missing(blocks[0], span)?)
            })
        })?;
        regions.expect_labels();
        self.foreground = Foreground::spooled(spool, Rule::IDS);
        Ok(())
    }
}

/// Empty, or true for each pixel that has no data.
fn missing(block: Block<'_>) -> Result<Vec<bool>> {
    Ok(block.missing(Order::RowMajor)?.unwrap_or_default())
}

fn own_missing(window: Block<'_>, span: &Span) -> Result<Vec<bool>> {
    let (mut gaps, own) = (missing(window)?, span.own_pixels(Shape::new(window.shape())?));
    gaps.truncate(own.end);
    gaps.drain(..own.start.min(gaps.len()));
    Ok(gaps)
}

fn marked(mask: &Mask) -> Result<Vec<bool>> {
    let shape = Shape::of(&mask.frame());
    let mut pixels = filled(false, shape.pixels())?;
    mask.mark(shape.canvas(&mut pixels, Order::RowMajor)?);
    Ok(pixels)
}

/// Gives the pixels of each label its value, and leaves the background as it is.
fn revalued<'l, T: Sample>(
    pixels: impl Iterator<Item = (T, &'l u32)>,
    values: &[u64],
) -> Result<Vec<T>> {
    collect(
        pixels.map(
            |(own, &label)| if label == 0 { own } else { T::from_raw(values[label as usize]) },
        ),
    )
}

/// Numbers the pieces of each region from 1. A region's numbers are then the same in every window.
fn numbers_within(regions: &Regions, pieces: &Regions) -> Result<Vec<u64>> {
    let mut counts = filled(0, regions.count() as usize + 1)?;
    collect(pieces.first_pixels()?.into_iter().map(|first| {
        let region = regions.labelling.label_at(regions.shape.pixel_at(first)).unwrap_or(0);
        counts[region as usize] += 1;
        counts[region as usize]
    }))
}

fn painted<L: Sample + isles_core::Ink>(pieces: &Regions, numbers: &[u64]) -> Result<Vec<L>> {
    let mut pixels = Vec::new();
    resize(&mut pixels, pieces.shape.pixels())?;
    let canvas = pieces.shape.canvas(&mut pixels, Order::RowMajor)?;
    pieces.labelling.paint_as(canvas.of_zeros(), |label| numbers[label as usize - 1])?;
    Ok(pixels)
}
