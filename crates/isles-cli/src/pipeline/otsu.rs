//! Gathers the cells that Otsu's threshold is of: all that are present.

use std::iter::repeat_n;

use isles_io::raster::{Number, Samples, Slab};
use isles_io::with_samples;

use super::rule::Sample;
use super::slabs::SlabSource;
use crate::failure::Outcome;

/// Takes one pass. Grey values of up to 16 bits are counted slab by slab; for wider ones the plan
/// makes the grid one slab.
pub fn threshold(source: &mut SlabSource<'_>) -> Outcome<Number> {
    let (mut counts, mut of_wide_cells) = (Vec::new(), None);
    source.pass(|Slab { cells, absent, .. }| {
        let absent = absent.as_deref();
        match cells {
            Samples::U8(cells) => count(cells, absent, &mut counts),
            Samples::U16(cells) => count(cells, absent, &mut counts),
            _ => of_wide_cells = with_samples!(cells, cells => otsu(present(cells, absent))),
        }
        Ok(())
    })?;
    let levels = (0..=u16::MAX).zip(&counts);
    let counted = levels.flat_map(|(level, &count)| repeat_n(level, count));
    // With no cell at all, any threshold will do.
    Ok(of_wide_cells.or_else(|| otsu(counted)).unwrap_or(Number::Integer(0)))
}

fn count<T: Copy + Into<usize>>(cells: &[T], absent: Option<&[bool]>, counts: &mut Vec<usize>) {
    counts.resize(1 << (8 * size_of::<T>()), 0);
    let counts = &mut counts[..1 << (8 * size_of::<T>())];
    present(cells, absent).for_each(|cell| counts[cell.into()] += 1);
}

fn otsu<T: Sample>(cells: impl Iterator<Item = T> + Clone) -> Option<Number> {
    // Going through text is exact for every type, and keeps an `f32` short for the summary.
    isles::otsu(cells)?.to_string().parse().ok()
}

fn present<T: Copy>(cells: &[T], absent: Option<&[bool]>) -> impl Iterator<Item = T> + Clone {
    let (unmarked, marked) = match absent {
        Some(_) => (&[][..], cells),
        None => (cells, &[][..]),
    };
    let marked = marked.iter().zip(absent.unwrap_or_default());
    let marked = marked.filter_map(|(&cell, &is_absent)| (!is_absent).then_some(cell));
    unmarked.iter().copied().chain(marked)
}
