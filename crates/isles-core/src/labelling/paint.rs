//! Paints a label image from the bits and each run's label.

use std::ops::Range;

use bytemuck::Pod;

use crate::Result;
use crate::bits::runs::Runs;
use crate::grid::canvas::{Canvas, Stores};
use crate::grid::layout::BitLayout;
use crate::isa::{Isa, SimdLevel, dispatch, window};
use crate::join::forest::SLACK;
use crate::join::part::Part;
use crate::memory::allocation::filled;
use crate::memory::buffer::Buffer;
use crate::work::interrupt::PIXELS_PER_CHECKPOINT;
use crate::work::plan::Plan;
use crate::work::workers::OnDrop;

/// So many labels stay in the nearest cache.
const CACHED_PIXELS: usize = 2048;
/// The labels of the runs in so many pixels stay in the second cache.
const RENAMED_PIXELS: usize = 1 << 16;

/// An unsigned type in which labels are painted.
pub trait Ink: Pod + Default + Send + Sync {
    /// The low bits of a label.
    fn from_label(label: u64) -> Self;

    #[doc(hidden)]
    fn paint(job: PartPainting<'_, '_, Self>) -> Result<()>;
}

macro_rules! ink {
    ($($ink:ty => $paint:ident),*) => {$(
        impl Ink for $ink {
            #[inline(always)]
            fn from_label(label: u64) -> Self {
                label as $ink
            }

            fn paint(job: PartPainting<'_, '_, Self>) -> Result<()> {
                $paint(job)
            }
        }
    )*};
}
ink!(u8 => look_up_pixels, u16 => look_up_pixels, u32 => look_up_runs, u64 => look_up_pixels);

/// A request to paint one part.
pub struct PartPainting<'a, 'b, T> {
    level: SimdLevel,
    part: &'a Part,
    /// What each local label is painted as, unless that is the label itself.
    table: Option<&'a [T]>,
    canvas: &'a mut Canvas<'b, T>,
    /// The part's layers, counted from where the canvas begins.
    layers: Range<usize>,
}

/// Paints consecutive parts on a canvas that begins where they do and is in scan order.
///
/// `table` gives what the nth part's local labels are painted as, or `None` if they are final.
pub(crate) fn paint_parts<T: Ink>(
    plan: &Plan,
    parts: &[Part],
    layout: &BitLayout,
    mut canvas: Canvas<'_, T>,
    table: impl Fn(usize) -> Result<Option<Vec<T>>> + Sync,
) -> Result<()> {
    let paint = |nth: usize, canvas: &mut Canvas<'_, T>, origin: usize| {
        let (part, table) = (&parts[nth], table(nth)?);
        T::paint(PartPainting {
            level: plan.level,
            part,
            table: table.as_deref(),
            canvas,
            layers: part.layers.start - origin..part.layers.end - origin,
        })
    };
    if parts.len() < 2 || !canvas.is_layered(layout) {
        return (0..parts.len()).try_for_each(|nth| paint(nth, &mut canvas, parts[0].layers.start));
    }
    let shares =
        parts.iter().map(|part| canvas.split_off(part.layers.len() * layout.layer_pixels()));
    plan.map(shares.enumerate(), |(nth, mut share)| {
        paint(nth, &mut share, parts[nth].layers.start)
    })?;
    Ok(())
}

/// 32-bit labels go through the table once for each run, and straight to the canvas.
fn look_up_runs(job: PartPainting<'_, '_, u32>) -> Result<()> {
    let PartPainting { level, part, table, canvas, layers } = job;
    let (runs, layout, stores) = (&part.runs, &part.runs.layout, canvas.stores());
    let (mut renamed, mut most_pixels) = (Buffer::default(), PIXELS_PER_CHECKPOINT);
    if table.is_some() {
        most_pixels = RENAMED_PIXELS;
        renamed = Buffer::with_capacity(most_pixels.max(layout.cols()).min(runs.count()) + SLACK)?;
    }
    dispatch!(level, isa => {
        let _fence = (stores == Stores::Bypassing).then(|| OnDrop(move || isa.fence()));
        canvas.fill(layout, layers, part.own_bits().start, most_pixels, #[inline(always)] |position, out| {
            let mut labels = &part.labels[runs.count_before(position)..];
            if let Some(table) = table {
                let end = position + out.len() / layout.cols() * layout.row_bits();
                let locals = &labels[..runs.count_before(end) - runs.count_before(position) + SLACK];
                renamed.clear();
                renamed.extend(locals.iter().map(|&local| table[local as usize]));
                labels = &renamed;
            }
            paint_rows(isa, runs, labels, position, out, stores);
        })
    })
}

/// Other widths are painted as local labels first, and go through the table once for each pixel.
fn look_up_pixels<T: Ink>(job: PartPainting<'_, '_, T>) -> Result<()> {
    let PartPainting { level, part, table, canvas, layers } = job;
    let layout = &part.runs.layout;
    let mut locals = filled(0, layout.cols().max(CACHED_PIXELS.min(layout.bits())))?;
    dispatch!(level, isa => {
        canvas.fill(layout, layers, part.own_bits().start, CACHED_PIXELS, #[inline(always)] |position, out| {
            let labels = &part.labels[part.runs.count_before(position)..];
            paint_rows(isa, &part.runs, labels, position, &mut locals[..out.len()], Stores::Cached);
            let pixels = out.iter_mut().zip(&locals);
            match table {
                Some(table) => pixels.for_each(|(out, &local)| *out = table[local as usize]),
                None => pixels.for_each(|(out, &local)| *out = T::from_label(local.into())),
            }
        })
    })
}

/// Paints whole rows that follow one another, both in the bits from `position` on and in `out`.
/// `labels` begins with that of the last run before them.
#[inline(always)]
fn paint_rows(
    isa: impl Isa,
    runs: &Runs,
    labels: &[u32],
    position: usize,
    out: &mut [u32],
    stores: Stores,
) {
    let mut reader = Reader { runs, position, left: runs.layout.cols() };
    let mut brush = Brush { isa, labels, run: 0, stores };
    // Stores are fastest where they fill whole cache lines.
    let unaligned = if out.len() < CACHED_PIXELS { 0 } else { out.as_ptr().align_offset(64) % 16 };
    let (head, rest) = out.split_at_mut(unaligned);
    let (mut words, tail) = rest.as_chunks_mut::<64>();
    brush.paint_few(&mut reader, head);
    while !words.is_empty() {
        let in_row = (reader.left / 64).min(words.len());
        let (now, later) = words.split_at_mut(in_row.max(1));
        if in_row == 0 {
            brush.paint_word(reader.take(64), &mut now[0]);
        } else {
            for (out, bits) in now.iter_mut().zip(reader.words(in_row)) {
                brush.paint_word(bits, out);
            }
        }
        words = later;
    }
    brush.paint_few(&mut reader, tail);
}

/// Reads the pixels and the starts of consecutive rows, and leaves out the gaps between the rows.
struct Reader<'a> {
    runs: &'a Runs,
    position: usize,
    /// The pixels from there to the end of the row.
    left: usize,
}

impl<'a> Reader<'a> {
    /// The next `count` words, which lie within the row.
    #[inline(always)]
    fn words(&mut self, count: usize) -> impl Iterator<Item = (u64, u64)> + use<'a> {
        let (runs, position) = (self.runs, self.position);
        (self.position, self.left) = (position + 64 * count, self.left - 64 * count);
        runs.pixels.words_at(position, count).zip(runs.starts.words_at(position, count))
    }

    /// The next `count` pixels, up to 64.
    #[inline(always)]
    fn take(&mut self, count: usize) -> (u64, u64) {
        let (mut pixels, mut starts, mut taken) = (0, 0, 0);
        while taken < count {
            if self.left == 0 {
                (self.position, self.left) = (self.position + 1, self.runs.layout.cols());
            }
            let len = self.left.min(count - taken);
            let wanted = u64::MAX >> (64 - len);
            pixels |= (self.runs.pixels.word_at(self.position) & wanted) << taken;
            starts |= (self.runs.starts.word_at(self.position) & wanted) << taken;
            (self.position, self.left, taken) = (self.position + len, self.left - len, taken + len);
        }
        (pixels, starts)
    }
}

/// Paints one stretch of pixels after another.
struct Brush<'a, I> {
    isa: I,
    labels: &'a [u32],
    /// The number of runs that have started.
    run: usize,
    stores: Stores,
}

impl<I: Isa> Brush<'_, I> {
    #[inline(always)]
    fn paint_word(&mut self, (pixels, starts): (u64, u64), out: &mut [u32; 64]) {
        match self.stores {
            Stores::Sparing if pixels == 0 => {}
            Stores::Bypassing if pixels == 0 => self.isa.bypass(&[0; 64], out),
            Stores::Bypassing => {
                let mut word = [0; 64];
                self.paint(pixels, starts, &mut word);
                self.isa.bypass(&word, out);
            }
            _ => self.paint(pixels, starts, out),
        }
    }

    /// Paints fewer pixels than a word has.
    #[inline(always)]
    fn paint_few(&mut self, reader: &mut Reader<'_>, out: &mut [u32]) {
        if !out.is_empty() {
            let ((pixels, starts), mut word) = (reader.take(out.len()), [0; 64]);
            self.paint(pixels, starts, &mut word);
            out.copy_from_slice(&word[..out.len()]);
        }
    }

    #[inline(always)]
    fn paint(&mut self, pixels: u64, starts: u64, out: &mut [u32; 64]) {
        self.isa.paint(pixels, starts, window(self.labels, self.run), out);
        self.run += starts.count_ones() as usize;
    }
}
