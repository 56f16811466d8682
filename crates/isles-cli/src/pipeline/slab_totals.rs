//! The measures of a label image that comes a slab at a time.

use isles::internal::{Block, Subtotals};
use isles::{Columns, GreyValues, Labeller, Measuring};
use isles_io::raster::{Samples, Slab};
use isles_io::with_samples;

use super::greys::grey_values;
use super::open_grid::resize;
use super::rule::{Rule, Sample};
use crate::failure::{Failure, Outcome};

pub struct SlabTotals<'a> {
    measuring: &'a Measuring,
    labeller: Labeller,
    /// The rows or planes so far, and their totals.
    layers: usize,
    totals: Option<Subtotals>,
    /// If the measures need a halo, the latest slab after the last layer of the one before it.
    padded: Slab,
}

impl<'a> SlabTotals<'a> {
    pub fn new(measuring: &'a Measuring, labeller: Labeller) -> Self {
        Self { measuring, labeller, layers: 0, totals: None, padded: Slab::default() }
    }

    /// Adds the next slab of `labels`. If those number the regions of a grid by value, `values` is
    /// that grid's slab.
    pub fn add(
        &mut self,
        labels: &Slab,
        rule: Rule,
        greys: &[GreyValues<'_>],
        values: Option<&Slab>,
    ) -> Outcome {
        let mut origin = vec![0; labels.shape.len()];
        origin[0] = self.layers;
        self.layers += labels.shape[0];
        let padded = match Subtotals::needs_halo(self.measuring) {
            true => follow(&mut self.padded, labels)?,
            false => labels,
        };
        let values = values.map(grey_values).transpose()?;
        let block = Block { labels: rule.input(padded)?, origin: &origin, greys, values };
        let slab = Subtotals::of_block(self.measuring, &self.labeller, block)?;
        Ok(self.totals.get_or_insert_with(|| slab.emptied()).absorb(&slab)?)
    }

    pub fn finish(self, shape: &[usize], renumber: bool) -> Outcome<Columns> {
        let totals = self.totals.ok_or_else(|| Failure::input("it has no cell"))?;
        Ok(totals.finish(shape, renumber)?)
    }
}

/// Makes `padded` its own last layer, if it has one, followed by `next`.
fn follow<'a>(padded: &'a mut Slab, next: &Slab) -> Outcome<&'a Slab> {
    fn slide<T: Copy + Default>(cells: &mut Vec<T>, halo: usize, len: usize) -> Outcome<&mut [T]> {
        cells.drain(..cells.len() - halo);
        resize(cells, halo + len)?;
        Ok(&mut cells[halo..])
    }
    fn copy<T: Sample>(cells: &mut Vec<T>, halo: usize, next: &Samples, len: usize) -> Outcome {
        let next: &[u8] = with_samples!(next, next => bytemuck::cast_slice(next));
        bytemuck::cast_slice_mut(slide(cells, halo, len)?).copy_from_slice(next);
        Ok(())
    }
    let (len, before) = (next.shape.iter().product(), padded.shape.iter().product());
    let has_halo = !padded.shape.is_empty();
    if !has_halo {
        padded.cells = Samples::empty(next.cells.sample_type());
    }
    let halo = if has_halo { len / next.shape[0] } else { 0 };
    with_samples!(&mut padded.cells, cells => copy(cells, halo, &next.cells, len))?;
    if padded.absent.is_some() || next.absent.is_some() {
        let absent = padded.absent.get_or_insert_default();
        resize(absent, before)?;
        let absent = slide(absent, halo, len)?;
        match &next.absent {
            Some(flags) => absent.copy_from_slice(flags),
            None => absent.fill(false),
        }
    }
    padded.shape.clone_from(&next.shape);
    padded.shape[0] += usize::from(has_halo);
    Ok(padded)
}
