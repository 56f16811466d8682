//! The measures of regions that come a slab at a time.

use isles::internal::{Block, Subtotals};
use isles::{GreyValues, Labeller, Measuring, Order, Regions};
use isles_io::raster::{Number, Samples, Slab};
use isles_io::with_samples;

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

    /// Adds the next slab of a label image.
    pub fn add_labels(&mut self, labels: &Slab, rule: Rule, greys: &[GreyValues<'_>]) -> Outcome {
        let origin = self.advance(&labels.shape);
        let padded = match Subtotals::needs_halo(self.measuring) {
            true => follow(&mut self.padded, labels)?,
            false => labels,
        };
        let block = Block { labels: rule.input(padded)?, origin: &origin, greys };
        let slab = Subtotals::of_block(self.measuring, &self.labeller, block)?;
        self.absorb(&slab)
    }

    /// Adds the regions of the next slab, whose ids are their labels among `count` in the grid.
    pub fn add_regions(
        &mut self,
        regions: &Regions,
        count: u64,
        greys: &[GreyValues<'_>],
    ) -> Outcome {
        if !Subtotals::needs_halo(self.measuring) {
            let origin = self.advance(regions.shape());
            return self.absorb(&Subtotals::of_pieces(self.measuring, regions, &origin, greys)?);
        }
        let (origin, shape) = (self.advance(regions.shape()), regions.shape());
        if self.padded.shape.is_empty() {
            let is_narrow = u32::try_from(count).is_ok();
            self.padded.cells =
                if is_narrow { Samples::U32(Vec::new()) } else { Samples::I64(Vec::new()) };
        }
        let (halo, len) = (lengthen(&mut self.padded.shape, shape), shape.iter().product());
        match &mut self.padded.cells {
            Samples::U32(cells) => {
                regions.paint_ids(slide(cells, halo, len)?, Order::RowMajor, 0)?
            }
            Samples::I64(cells) => {
                regions.paint_ids(slide(cells, halo, len)?, Order::RowMajor, 0)?
            }
            _ => {}
        }
        let by_label = Rule::Values { background: Some(Number::Integer(0)), by_label: true };
        let block = Block { labels: by_label.input(&self.padded)?, origin: &origin, greys };
        let slab = Subtotals::of_block(self.measuring, &self.labeller, block)?;
        self.absorb(&slab)
    }

    pub fn finish(self) -> Outcome<Subtotals> {
        self.totals.ok_or_else(|| Failure::input("it has no cell"))
    }

    /// Gives the first cell of the next slab, which has this shape.
    fn advance(&mut self, shape: &[usize]) -> Vec<usize> {
        let mut origin = vec![0; shape.len()];
        origin[0] = self.layers;
        self.layers += shape[0];
        origin
    }

    fn absorb(&mut self, slab: &Subtotals) -> Outcome {
        Ok(self.totals.get_or_insert_with(|| slab.emptied()).absorb(slab)?)
    }
}

/// Makes `padded` the shape of the `next` slab with a halo, which the first has not. Gives the cells
/// in that halo.
fn lengthen(padded: &mut Vec<usize>, next: &[usize]) -> usize {
    let layers = usize::from(!padded.is_empty());
    next.clone_into(padded);
    padded[0] += layers;
    layers * next[1..].iter().product::<usize>()
}

/// Keeps the last `halo` cells, and gives room for `len` after them.
fn slide<T: Copy + Default>(cells: &mut Vec<T>, halo: usize, len: usize) -> Outcome<&mut [T]> {
    cells.drain(..cells.len() - halo);
    resize(cells, halo + len)?;
    Ok(&mut cells[halo..])
}

/// Makes `padded` its own last layer, if it has one, followed by `next`.
fn follow<'a>(padded: &'a mut Slab, next: &Slab) -> Outcome<&'a Slab> {
    fn copy<T: Sample>(cells: &mut Vec<T>, halo: usize, next: &Samples, len: usize) -> Outcome {
        let next: &[u8] = with_samples!(next, next => bytemuck::cast_slice(next));
        bytemuck::cast_slice_mut(slide(cells, halo, len)?).copy_from_slice(next);
        Ok(())
    }
    let (len, before) = (next.shape.iter().product(), padded.shape.iter().product());
    if padded.shape.is_empty() {
        padded.cells = Samples::empty(next.cells.sample_type());
    }
    let halo = lengthen(&mut padded.shape, &next.shape);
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
    Ok(padded)
}
