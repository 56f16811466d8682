//! The grey values that lie under regions.

use isles_core::{Cell, Frame, Mask};

use crate::sample_type::{AnyGrid, SampleType, with_typed};
use crate::shape::Shape;
use crate::{Grid, Input, Result, Sample};

/// One channel of grey values to measure under regions, in their grid's shape.
#[derive(Clone, Debug)]
pub struct GreyValues<'a> {
    pub(crate) grid: AnyGrid<'a>,
    missing: Option<Input<'a>>,
    pub(crate) channel: Option<usize>,
}

impl<'a> GreyValues<'a> {
    /// The samples of a grid. NaN stands for a missing value.
    pub fn new<T: Sample>(grid: &Grid<'a, T>) -> Self {
        Self { grid: T::erase_grid(*grid), missing: None, channel: None }
    }

    /// Takes the cells that `missing` selects for missing values too.
    pub fn no_data(self, missing: Input<'a>) -> Result<Self> {
        self.shape().require_same(&missing.sides())?;
        Ok(Self { missing: Some(missing), ..self })
    }

    /// Ends the names of this channel's columns with its number, as in `mean_0`.
    #[must_use]
    pub fn channel(self, number: usize) -> Self {
        Self { channel: Some(number), ..self }
    }

    pub(crate) fn shape(&self) -> Shape {
        with_typed!(AnyGrid, &self.grid, grid => grid.shape)
    }

    pub(crate) fn sample_type(&self) -> SampleType {
        fn of<T: Sample>(_: &Grid<'_, T>) -> SampleType {
            T::TYPE
        }
        with_typed!(AnyGrid, &self.grid, grid => of(grid))
    }

    /// Makes the values ready for the runs of a labelling in this frame.
    pub(crate) fn for_frame(&self, frame: Frame) -> Result<Greys<'a>> {
        Shape::of(&frame).require_same(&self.shape())?;
        let missing = self.missing.as_ref().map(|missing| missing.mask(frame)).transpose()?;
        Ok(Greys { grid: self.grid, missing: missing.filter(|mask| mask.area() > 0), frame })
    }
}

/// Grey values that are read a run at a time.
pub(crate) struct Greys<'a> {
    pub grid: AnyGrid<'a>,
    missing: Option<Mask>,
    frame: Frame,
}

/// The samples of consecutive cells along the runs, none of them missing.
pub(crate) struct Stretch<'a, T> {
    /// The first cell, in scan order.
    pub start: Cell,
    pub len: usize,
    /// The samples, and after them any others, so that a kernel can read whole vectors.
    pub padded: &'a [T],
}

impl<T> Stretch<'_, T> {
    #[inline(always)]
    pub fn samples(&self) -> &[T] {
        &self.padded[..self.len]
    }
}

/// The samples that are copied or converted at once.
const BATCH: usize = 64;

impl Greys<'_> {
    /// Gives `visit` the samples that a run has in `grid`, which is this one's.
    #[inline(always)]
    pub fn stretches<T: Sample>(
        &self,
        grid: &Grid<'_, T>,
        (start, len): (Cell, usize),
        mut visit: impl FnMut(Stretch<'_, T>),
    ) {
        let (first, axis) = (self.frame.turn(start), self.frame.run_axis());
        let is_nan = |sample: &T| sample.to_float().is_nan();
        match grid.contiguous_from(first, axis) {
            Some(padded)
                if self.missing.is_none()
                    && !padded[..len].iter().fold(false, |any, sample| any | is_nan(sample)) =>
            {
                visit(Stretch { start, len, padded });
            }
            _ => self.copy_stretches(grid, (start, len), &mut visit),
        }
    }

    /// The slow way, for samples that lie apart or have missing ones among them.
    fn copy_stretches<T: Sample>(
        &self,
        grid: &Grid<'_, T>,
        ([plane, row, first], len): (Cell, usize),
        visit: &mut dyn FnMut(Stretch<'_, T>),
    ) {
        let (mut batch, mut filled) = ([T::default(); BATCH], 0);
        let samples = grid.line(self.frame.turn([plane, row, first]), self.frame.run_axis(), len);
        for (col, sample) in (first..).zip(samples) {
            let is_marked = |mask: &Mask| mask.contains(self.frame.turn([plane, row, col]));
            let is_present =
                !sample.to_float().is_nan() && !self.missing.as_ref().is_some_and(is_marked);
            batch[filled] = sample;
            filled += usize::from(is_present);
            if filled > 0 && (!is_present || filled == BATCH || col + 1 == first + len) {
                let start = [plane, row, col + usize::from(is_present) - filled];
                visit(Stretch { start, len: std::mem::take(&mut filled), padded: &batch });
            }
        }
    }

    /// Gives `visit` the values of a run as floats, in stretches, each with its first cell.
    pub fn floats(&self, run: (Cell, usize), visit: &mut dyn FnMut(Cell, &[f64])) {
        fn convert<T: Sample>(stretch: Stretch<'_, T>, visit: &mut dyn FnMut(Cell, &[f64])) {
            let ([plane, row, col], mut floats) = (stretch.start, [0.0; BATCH]);
            for (nth, batch) in stretch.samples().chunks(BATCH).enumerate() {
                floats.iter_mut().zip(batch).for_each(|(float, sample)| *float = sample.to_float());
                visit([plane, row, col + nth * BATCH], &floats[..batch.len()]);
            }
        }
        with_typed!(AnyGrid, &self.grid, grid => {
            self.stretches(grid, run, |stretch| convert(stretch, visit))
        })
    }
}
