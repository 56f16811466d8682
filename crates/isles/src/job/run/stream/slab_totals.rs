//! The measures of regions that come a slab at a time.

use super::Rule;
use crate::job::source::Block;
use crate::lists::resize;
use crate::measures::{Chunk, Subtotals};
use crate::sample_type::{Values, with_typed};
use crate::{Error, GreyValues, Grid, Labeller, Measuring, Order, Regions, Result, Sample};

pub struct SlabTotals<'a> {
    measuring: &'a Measuring,
    labeller: Labeller,
    /// The rows or planes so far, and their totals.
    layers: usize,
    totals: Option<Subtotals>,
    /// If the measures need a halo, the latest slab after the last layer of the one before it.
    padded: Option<Values>,
    padded_absent: Vec<u8>,
}

impl<'a> SlabTotals<'a> {
    pub fn new(measuring: &'a Measuring, labeller: Labeller) -> Self {
        Self {
            measuring,
            labeller,
            layers: 0,
            totals: None,
            padded: None,
            padded_absent: Vec::new(),
        }
    }

    /// Adds the next slab of a label image.
    pub fn add_labels(
        &mut self,
        labels: Block<'_>,
        rule: Rule,
        intensities: &[GreyValues<'_>],
    ) -> Result<()> {
        if !Subtotals::needs_halo(self.measuring) {
            return self.add_chunk(labels, rule, labels.shape()[0], intensities);
        }
        let (shape, halo) = self.padded_shape(labels.shape());
        let mut absent = std::mem::take(&mut self.padded_absent);
        if labels.absent.is_some() || !absent.is_empty() {
            if absent.is_empty() {
                resize(&mut absent, halo)?;
            }
            let flags = slide(&mut absent, halo, labels.len())?;
            match labels.absent.and_then(|absent| absent.as_slice()) {
                Some(own) => flags.copy_from_slice(own),
                None => flags.fill(0),
            }
        }
        with_typed!(AnyGrid, labels.grid, grid => {
            let fill = |next: &mut [_]| {
                next.copy_from_slice(grid.as_slice().ok_or(Error::Strides)?);
                Ok(())
            };
            let flags = (!absent.is_empty()).then(|| Grid::new(&absent, &shape)).transpose()?;
            self.add_padded(labels.shape(), fill, flags, rule, intensities)?;
        });
        self.padded_absent = absent;
        Ok(())
    }

    /// Adds the regions of the next slab, whose ids are their labels among `count` in the grid.
    pub fn add_regions(
        &mut self,
        regions: &Regions,
        count: u64,
        intensities: &[GreyValues<'_>],
    ) -> Result<()> {
        let shape = regions.shape();
        if !Subtotals::needs_halo(self.measuring) {
            let origin = self.advance(shape.len(), shape[0]);
            return self.absorb(&Subtotals::of_pieces(
                self.measuring,
                regions,
                &origin,
                intensities,
            )?);
        }
        if u32::try_from(count).is_ok() {
            let fill = |next: &mut [u32]| regions.paint_ids(next, Order::RowMajor, 0);
            return self.add_padded(shape, fill, None, Rule::IDS, intensities);
        }
        let fill = |next: &mut [i64]| regions.paint_ids(next, Order::RowMajor, 0);
        self.add_padded(shape, fill, None, Rule::IDS, intensities)
    }

    pub fn finish(self) -> Result<Subtotals> {
        self.totals.ok_or(Error::Changed)
    }

    /// Adds a slab of this shape, which `fill` writes after the last layer of the one before it.
    fn add_padded<T: Sample>(
        &mut self,
        shape: &[usize],
        fill: impl FnOnce(&mut [T]) -> Result<()>,
        absent: Option<Grid<'_, u8>>,
        rule: Rule,
        intensities: &[GreyValues<'_>],
    ) -> Result<()> {
        let (padded_shape, halo) = self.padded_shape(shape);
        let mut padded = self.padded.take().and_then(T::into_list).unwrap_or_default();
        fill(slide(&mut padded, halo, shape.iter().product())?)?;
        let grid = T::erase_grid(Grid::new(&padded, &padded_shape)?);
        self.add_chunk(Block { grid, absent }, rule, shape[0], intensities)?;
        self.padded = Some(T::erase_list(padded));
        Ok(())
    }

    fn add_chunk(
        &mut self,
        labels: Block<'_>,
        rule: Rule,
        layers: usize,
        intensities: &[GreyValues<'_>],
    ) -> Result<()> {
        let origin = self.advance(labels.shape().len(), layers);
        let chunk = Chunk { labels: rule.input(labels)?, origin: &origin, greys: intensities };
        let totals = Subtotals::of_chunk(self.measuring, &self.labeller, chunk)?;
        self.absorb(&totals)
    }

    /// The shape of the next slab with a halo, which the first has not, and the pixels in that halo.
    fn padded_shape(&self, next: &[usize]) -> (Vec<usize>, usize) {
        let (mut shape, layers) = (next.to_vec(), usize::from(self.layers > 0));
        shape[0] += layers;
        (shape, layers * next[1..].iter().product::<usize>())
    }

    /// Gives the first pixel of the next slab, which has so many layers.
    fn advance(&mut self, axes: usize, layers: usize) -> Vec<usize> {
        let mut origin = vec![0; axes];
        origin[0] = self.layers;
        self.layers += layers;
        origin
    }

    fn absorb(&mut self, slab: &Subtotals) -> Result<()> {
        self.totals.get_or_insert_with(|| slab.emptied()).absorb(slab)
    }
}

/// Keeps the last `halo` pixels, and gives room for `len` after them.
fn slide<T: Copy + Default>(pixels: &mut Vec<T>, halo: usize, len: usize) -> Result<&mut [T]> {
    pixels.drain(..pixels.len() - halo);
    resize(pixels, halo + len)?;
    Ok(&mut pixels[halo..])
}
