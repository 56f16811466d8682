//! A grey picture that is gone through a band of layers at a time. One in memory is a single band.

use std::ops::Range;

use isles_core::Plan;

use super::filters::{Depth, Filters};
use crate::sample::sealed::Sample as _;
use crate::sample_type::{AnyGrid, with_typed};
use crate::shape::Shape;
use crate::{Grid, Result, Sample};

/// Some layers of a picture, with their halo.
pub(crate) struct Band<'a> {
    pub grid: AnyGrid<'a>,
    /// Empty, or true for each pixel that has no data.
    pub missing: &'a [bool],
    /// The picture's layer with which the grid begins.
    pub first: usize,
    /// The picture's layers that are no halo.
    pub own: Range<usize>,
}

/// What a pass asks of its bands.
#[derive(Clone, Copy)]
pub(crate) struct Halo {
    /// The layers on either side of a band's own, as far as the picture goes.
    pub layers: usize,
    /// A band's own layers begin at a multiple of this.
    pub step: usize,
    /// Whether the pass only makes the mask, and finds out nothing more.
    pub is_last: bool,
}

impl Halo {
    pub const NONE: Self = Self::of(0);

    pub const fn of(layers: usize) -> Self {
        Self { layers, step: 1, is_last: false }
    }

    pub const fn last(self) -> Self {
        Self { is_last: true, ..self }
    }
}

pub(crate) trait Bands {
    /// Shows `visit` the bands in order, for as long as it gives true.
    fn pass(&mut self, halo: Halo, visit: &mut dyn FnMut(&Band<'_>) -> Result<bool>) -> Result<()>;
}

impl Bands for Band<'_> {
    fn pass(&mut self, _: Halo, visit: &mut dyn FnMut(&Band<'_>) -> Result<bool>) -> Result<()> {
        visit(self).map(drop)
    }
}

impl<'a> Band<'a> {
    pub fn whole<T: Sample>(grid: Grid<'a, T>, missing: &'a [bool]) -> Self {
        Self { grid: T::erase_grid(grid), missing, first: 0, own: 0..grid.shape()[0] }
    }

    pub fn shape(&self) -> Shape {
        with_typed!(AnyGrid, &self.grid, grid => grid.shape)
    }

    /// The picture's index of the grid's first pixel.
    pub fn start(&self) -> usize {
        self.first * self.layer_pixels()
    }

    /// The grid's indices of the pixels that are no halo.
    pub fn own_pixels(&self) -> Range<usize> {
        let index = |layer: usize| (layer - self.first) * self.layer_pixels();
        index(self.own.start)..index(self.own.end)
    }

    fn layer_pixels(&self) -> usize {
        self.shape().as_slice()[1..].iter().product()
    }

    /// Writes the row that starts at an index as floats, with NaN where a pixel is missing.
    pub(super) fn read<D: Depth>(&self, plan: &Plan, first: usize, out: &mut [D]) {
        with_typed!(AnyGrid, &self.grid, grid => convert(plan, grid, first, out, D::from_sample));
        for (out, &missing) in out.iter_mut().zip(self.missing.get(first..).unwrap_or_default()) {
            *out = if missing { D::from_float(f64::NAN) } else { *out };
        }
    }

    /// The same as ranks, which differ from integers of up to 16 bits by a constant.
    pub(super) fn read_ranks<D: Depth>(&self, plan: &Plan, first: usize, out: &mut [D]) {
        with_typed!(AnyGrid, &self.grid, grid => {
            convert(plan, grid, first, out, |it| D::from_raw(it.rank()));
        });
    }
}

/// Writes the pixels from an index on, which lie along the last axis that is longer than 1.
#[inline(always)]
fn convert<T: Sample, D>(
    plan: &Plan,
    grid: &Grid<'_, T>,
    first: usize,
    out: &mut [D],
    convert: impl Fn(T) -> D,
) {
    let Some(pixels) = grid.as_slice() else {
        let axis = grid.shape.sides.iter().rposition(|&side| side > 1).unwrap_or(2);
        let line = grid.line(grid.shape.pixel_at(first), axis, out.len());
        return out.iter_mut().zip(line).for_each(|(out, pixel)| *out = convert(pixel));
    };
    plan.level.run(
        #[inline(always)]
        || {
            for (out, &pixel) in out.iter_mut().zip(&pixels[first..]) {
                *out = convert(pixel);
            }
        },
    );
}

/// Bands with their filtered pixels. A picture of one band is filtered only once.
pub(super) struct Filtered<'a, D> {
    pub plan: Plan,
    pub filters: Filters,
    pub bands: &'a mut dyn Bands,
    pub layers: usize,
    pub read: fn(&Band<'_>, &Plan, usize, &mut [D]),
    pub whole: Option<Vec<D>>,
}

impl<D: Depth> Filtered<'_, D> {
    /// The pixels are those of the whole band, but right only within `halo` of its own layers.
    pub fn pass(
        &mut self,
        halo: Halo,
        visit: &mut dyn FnMut(&Band<'_>, &[D]) -> Result<()>,
    ) -> Result<()> {
        let layers = halo.layers.saturating_add(self.filters.reach().max(1));
        self.bands.pass(Halo { layers, ..halo }, &mut |band| {
            let read = |first, out: &mut [D]| (self.read)(band, &self.plan, first, out);
            let pixels = match self.whole.take() {
                Some(pixels) if band.own.len() == self.layers => pixels,
                _ => self.filters.apply(&self.plan, band.shape(), &read)?,
            };
            visit(band, &pixels)?;
            self.whole = (band.own.len() == self.layers).then_some(pixels);
            Ok(true)
        })
    }
}
