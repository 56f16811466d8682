//! The runs of some layers, held as bits.
//!
//! ```text
//! pixels    .###..#.##
//! starts   .#....#.#.
//! rank     0111112233
//! ```
//!
//! Runs are numbered from 1 in scan order, so a pixel's run is the number of starts up to it: its
//! rank. A running count for each word makes that one look-up and one population count.

use std::ops::Range;

use crate::Result;
use crate::bits::bitmap::{Bitmap, GROUP, Group, all_or_none, low_bits};
use crate::bits::packable::{Packable, Packing, ValueRuns, Values};
use crate::grid::layout::{BitLayout, Frame};
use crate::isa::{Isa, SimdLevel, dispatch};
use crate::memory::buffer::Buffer;
use crate::work::interrupt::{PIXELS_PER_CHECKPOINT, checkpoint_every};

/// The words that a kernel takes at once: one bit of a word can then stand for each of them.
pub(crate) const BLOCK: usize = 64;

#[derive(Debug)]
pub(crate) struct Runs {
    pub layout: BitLayout,
    pub pixels: Bitmap,
    pub starts: Bitmap,
    /// The number of runs that start before each word, and then of all runs.
    pub before: Buffer<u32>,
    pub values: Option<Box<Values>>,
    /// Whether a gap follows every run.
    pub are_apart: bool,
}

impl Runs {
    /// The memory that the runs of any grid of this layout take: two bits and a half for each pixel.
    pub fn least_bytes(layout: &BitLayout) -> usize {
        layout.bits() / 64 * (2 * size_of::<u64>() + size_of::<u32>())
    }

    /// Finds the runs in some layers of `source`, after a copy of the last layer of `above`.
    pub fn find(
        level: SimdLevel,
        source: &dyn Packable,
        frame: &Frame,
        layers: Range<usize>,
        above: Option<&Self>,
        joins_sideways: bool,
    ) -> Result<Self> {
        let layout = frame.layout.with_layers(layers.len() + usize::from(above.is_some()));
        let mut pixels = Bitmap::clear(&layout)?;
        let mut values =
            source.by_value().then(|| ValueRuns::new(&layout, joins_sideways)).transpose()?;
        let at = above.map_or(0, |_| layout.layer_bits());
        if let Some(above) = above {
            let last = above.layout.bits() - at..above.layout.bits();
            if let Some(values) = &mut values {
                above.hand_on(last.clone(), values)?;
            }
            pixels.copy(0, &above.pixels, last);
        }
        source.pack(Packing {
            level,
            frame,
            layers,
            into: layout,
            at,
            pixels: &mut pixels,
            values: values.as_mut(),
        })?;
        match values {
            Some(ValueRuns { starts, mut values, .. }) => {
                // Equal samples count for nothing where either pixel is left out.
                dispatch!(level, _isa => values.repeats.update(#[inline(always)] |index, repeats| {
                    repeats & pixels.group(index) & pixels.behind(index, layout.row_bits())
                }));
                Self::ranked(level, layout, pixels, starts, Some(Box::new(values)), false)
            }
            None => Self::of_mask(level, layout, pixels, joins_sideways),
        }
    }

    /// Begins the next slab's runs of equal value with those of the `last` layer here.
    fn hand_on(&self, last: Range<usize>, next: &mut ValueRuns) -> Result<()> {
        let values = self.run_values().get(self.count_before(last.start) + 1..).unwrap_or_default();
        next.values.of_run.make_room(values.len())?;
        next.values.of_run.extend_from_slice(values);
        // The copied layer has no samples to compare. In a picture it is also the row above the
        // slab's first.
        next.values.compared_from = last.len() * if self.layout.volume { 1 } else { 2 };
        next.starts.copy(0, &self.starts, last);
        Ok(())
    }

    /// The runs of a mask that is packed already.
    #[inline(always)]
    pub fn of_mask(
        level: SimdLevel,
        layout: BitLayout,
        pixels: Bitmap,
        joins_sideways: bool,
    ) -> Result<Self> {
        let (mut starts, joins) =
            (Bitmap::stale(&layout)?, Group([all_or_none(joins_sideways); GROUP]));
        dispatch!(level, _isa => starts.update(#[inline(always)] |index, _| {
            pixels.group(index) & !(pixels.behind(index, 1) & joins)
        }));
        Self::ranked(level, layout, pixels, starts, None, joins_sideways)
    }

    #[inline(always)]
    fn ranked(
        level: SimdLevel,
        layout: BitLayout,
        pixels: Bitmap,
        starts: Bitmap,
        values: Option<Box<Values>>,
        are_apart: bool,
    ) -> Result<Self> {
        let mut before = Buffer::stale(pixels.body().len() + 1)?;
        before[0] = 0;
        dispatch!(level, _isa => {
            let mut total = 0;
            for (word, after) in starts.body().iter().zip(&mut before[1..]) {
                total += word.count_ones();
                *after = total;
            }
        });
        Ok(Self { layout, pixels, starts, before, values, are_apart })
    }

    /// Each run's value after a dummy for run 0, or nothing for a mask.
    #[inline(always)]
    pub fn run_values(&self) -> &[u64] {
        self.values.as_ref().map_or(&[], |values| &values.of_run)
    }

    /// The pixels of the group at word `index` that end a run.
    #[inline(always)]
    pub fn lasts(&self, index: usize) -> Group {
        self.pixels.group(index) & (self.starts.ahead(index, 1) | !self.pixels.ahead(index, 1))
    }

    #[inline(always)]
    pub fn words(&self) -> usize {
        self.before.len() - 1
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.before[self.words()] as usize
    }

    /// The number of runs that start before `position`.
    #[inline(always)]
    pub fn count_before(&self, position: usize) -> usize {
        let word = self.starts.word(position / 64);
        (self.before[position / 64] + (word & low_bits(position % 64)).count_ones()) as usize
    }

    /// The run that holds the pixel at `position`, or 0.
    #[inline(always)]
    pub fn at(&self, position: usize) -> usize {
        if self.pixels.get(position) { self.count_before(position + 1) } else { 0 }
    }

    /// The words of each block in which a run starts, goes on or stops, in order.
    #[inline(always)]
    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let words = self.words();
        let blocks = (0..words).step_by(BLOCK).map(move |first| first..words.min(first + BLOCK));
        blocks.filter(|block| {
            checkpoint_every(PIXELS_PER_CHECKPOINT / (64 * BLOCK), block.start / BLOCK);
            self.before[block.start] < self.before[block.end]
                || self.pixels.get((block.start * 64).saturating_sub(1))
        })
    }

    /// The pixels of the runs that are kept. `keep` gives a bit for each of the 64 runs from a number
    /// on.
    ///
    /// A bit that is added just after a kept start carries along the rest of its run and clears it,
    /// which tells that run's pixels from the others. The lowest bit is on the left:
    ///
    /// ```text
    /// pixels         .####..###.#.
    /// kept starts   .#.........#.
    /// inner         ..###...##...    pixels & !starts
    /// carried       .....#..##..#    inner + (kept starts << 1)
    /// kept          .####......#.    kept starts | inner & !carried
    /// ```
    #[inline(always)]
    pub fn select(&self, isa: impl Isa, keep: impl Fn(usize) -> u64) -> Result<Bitmap> {
        let mut chosen = Buffer::zeroed(self.count() / 64 + 3)?;
        for (index, word) in chosen[..=self.count() / 64].iter_mut().enumerate() {
            checkpoint_every(PIXELS_PER_CHECKPOINT / 64, index);
            *word = keep(index * 64);
        }
        let mut kept = Bitmap::clear(&self.layout)?;
        let words = self.pixels.body().iter().zip(self.starts.body()).zip(self.before.iter());
        for (out, ((&pixels, &starts), &before)) in kept.body_mut().iter_mut().zip(words) {
            let pair = &chosen[before as usize / 64..][..2];
            let choices = (u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (before % 64);
            let kept_starts = isa.deposit((choices >> 1) as u64, starts);
            // The lowest choice is for the run that may reach in from the word before.
            let inner = pixels & !starts;
            let carried = inner.wrapping_add(kept_starts << 1 | choices as u64 & 1);
            *out = kept_starts | inner & !carried;
            debug_assert!(*out & starts == kept_starts);
        }
        Ok(kept)
    }
}

/// One bit for each of the first `len` words that is not zero.
#[inline(always)]
pub(crate) fn busy_words(isa: impl Isa, words: &[u64; BLOCK], len: usize) -> u64 {
    isa.nonzero(words) & u64::MAX >> (BLOCK - len)
}
