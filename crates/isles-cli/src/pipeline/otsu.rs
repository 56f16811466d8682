//! Gathers the cells that Otsu's threshold is of: all that are present.

use isles::internal::{Bins, otsu_of_levels};
use isles_io::raster::{Number, SampleType, Samples, Slab};
use isles_io::with_samples;

use super::rule::Sample;
use super::slabs::SlabSource;
use crate::failure::Outcome;

/// Unsigned cells of up to 16 bits are counted at once. The bins of others depend on their range.
pub fn passes(sample: SampleType) -> usize {
    if matches!(sample, SampleType::U8 | SampleType::U16) { 1 } else { 2 }
}

/// The threshold of a grid whose cells are read as `sample`.
pub fn threshold(source: &mut SlabSource<'_>, sample: SampleType) -> Outcome<Number> {
    let threshold = match passes(sample) {
        1 => of_few_levels(source)?,
        _ => with_samples!(Samples::empty(sample), none => of_range(source, &none)?),
    };
    // With no cell at all, any threshold will do.
    Ok(threshold.unwrap_or(Number::Integer(0)))
}

fn of_few_levels(source: &mut SlabSource<'_>) -> Outcome<Option<Number>> {
    let mut counts = Vec::new();
    source.pass(|Slab { cells, absent, .. }| {
        match cells {
            Samples::U8(cells) => count(cells, absent.as_deref(), &mut counts),
            Samples::U16(cells) => count(cells, absent.as_deref(), &mut counts),
            _ => {}
        }
        Ok(())
    })?;
    Ok(otsu_of_levels(&counts)?.and_then(number))
}

fn of_range<T: Sample>(source: &mut SlabSource<'_>, _of_type: &[T]) -> Outcome<Option<Number>> {
    fn cells<T: Sample>(slab: &Slab) -> impl Iterator<Item = T> {
        let cells = with_samples!(&slab.cells, cells => bytemuck::cast_slice(cells));
        present(cells, slab.absent.as_deref())
    }
    let mut range = None;
    source.pass(|slab| {
        let ends = range.into_iter().flat_map(<[T; 2]>::from);
        range = Bins::range(ends.chain(cells(slab)));
        Ok(())
    })?;
    let Some(mut bins) = range.map(Bins::new).transpose()? else {
        return Ok(None);
    };
    source.pass(|slab| {
        bins.add(cells(slab))?;
        Ok(())
    })?;
    Ok(bins.otsu()?.and_then(number))
}

fn count<T: Copy + Into<usize>>(cells: &[T], absent: Option<&[bool]>, counts: &mut Vec<usize>) {
    counts.resize(1 << (8 * size_of::<T>()), 0);
    let counts = &mut counts[..1 << (8 * size_of::<T>())];
    present(cells, absent).for_each(|cell| counts[cell.into()] += 1);
}

fn number<T: Sample>(threshold: T) -> Option<Number> {
    // Going through text is exact for every type, and keeps an `f32` short for the summary.
    threshold.to_string().parse().ok()
}

fn present<T: Copy>(cells: &[T], absent: Option<&[bool]>) -> impl Iterator<Item = T> {
    let (unmarked, marked) = match absent {
        Some(_) => (&[][..], cells),
        None => (cells, &[][..]),
    };
    let marked = marked.iter().zip(absent.unwrap_or_default());
    let marked = marked.filter_map(|(&cell, &is_absent)| (!is_absent).then_some(cell));
    unmarked.iter().copied().chain(marked)
}
