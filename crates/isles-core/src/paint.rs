//! Paints a label image from the bits and each run's label. No cell is written from a branch.

use std::ops::Range;

use bytemuck::Pod;

use crate::Result;
use crate::allocation::filled;
use crate::buffer::Buffer;
use crate::canvas::Canvas;
use crate::interrupt::{CELLS_PER_CHECKPOINT, Pace};
use crate::isa::{Isa, SimdLevel, dispatch, window};
use crate::layout::BitLayout;
use crate::part::Part;
use crate::plan::Plan;
use crate::runs::Runs;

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
ink!(u8 => look_up_cells, u16 => look_up_cells, u32 => look_up_runs, u64 => look_up_cells);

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
        parts.iter().map(|part| canvas.split_off(part.layers.len() * layout.layer_cells()));
    plan.map(shares.enumerate(), |(nth, mut share)| {
        paint(nth, &mut share, parts[nth].layers.start)
    })?;
    Ok(())
}

/// 32-bit labels go through the table once for each run, and straight to the canvas.
fn look_up_runs(job: PartPainting<'_, '_, u32>) -> Result<()> {
    let PartPainting { level, part, table, canvas, layers } = job;
    let mut renamed = Buffer::default();
    if let Some(table) = table {
        renamed = Buffer::with_capacity(part.labels.len())?;
        let mut pace = Pace::default();
        for locals in part.labels.chunks(CELLS_PER_CHECKPOINT) {
            renamed.extend(locals.iter().map(|&local| table[local as usize]));
            pace.advance(locals.len());
        }
    }
    let labels = if table.is_some() { &renamed[..] } else { &part.labels[..] };
    dispatch!(level, isa => {
        canvas.fill(&part.runs.layout, layers, part.own_bits().start, #[inline(always)] |position, out| {
            paint_row(isa, &part.runs, labels, position, out);
        })
    })
}

/// Other widths are painted as local labels first, and go through the table once for each cell.
fn look_up_cells<T: Ink>(job: PartPainting<'_, '_, T>) -> Result<()> {
    let PartPainting { level, part, table, canvas, layers } = job;
    let mut locals = filled(0, part.runs.layout.cols())?;
    dispatch!(level, isa => {
        canvas.fill(&part.runs.layout, layers, part.own_bits().start, #[inline(always)] |position, out| {
            paint_row(isa, &part.runs, &part.labels, position, &mut locals);
            let cells = out.iter_mut().zip(&locals);
            match table {
                Some(table) => cells.for_each(|(out, &local)| *out = table[local as usize]),
                None => cells.for_each(|(out, &local)| *out = T::from_label(local.into())),
            }
        })
    })
}

#[inline(always)]
fn paint_row(isa: impl Isa, runs: &Runs, labels: &[u32], position: usize, out: &mut [u32]) {
    let mut run = runs.count_before(position);
    let (words, tail) = out.as_chunks_mut::<64>();
    let count = words.len();
    if count > 0 {
        let bits = runs.cells.words_at(position, count).zip(runs.starts.words_at(position, count));
        for (word, (cells, starts)) in words.iter_mut().zip(bits) {
            isa.paint(cells, starts, window(labels, run), word);
            run += starts.count_ones() as usize;
        }
    }
    let position = position + 64 * count;
    let (cells, starts) = (runs.cells.word_at(position), runs.starts.word_at(position));
    if tail.len().is_multiple_of(16) {
        isa.paint(cells, starts, window(labels, run), tail);
    } else {
        let mut word = [0; 64];
        isa.paint(cells, starts, window(labels, run), &mut word);
        tail.copy_from_slice(&word[..tail.len()]);
    }
}
