//! The intensities that lie under regions.

use isles_core::{Frame, Mask, Pixel, Run};

use crate::sample::sealed::Sample as _;
use crate::sample_type::{AnyGrid, SampleType, with_typed};
use crate::shape::Shape;
use crate::{Grid, Input, Result, Sample};

/// One channel of intensities to measure under regions, in their grid's shape.
#[derive(Clone, Debug)]
pub struct GreyValues<'a> {
    pub(crate) grid: AnyGrid<'a>,
    missing: Option<Input<'a>>,
    /// What the names of its columns end in, if anything.
    pub(crate) ending: String,
}

impl<'a> GreyValues<'a> {
    /// The samples of a grid. NaN stands for a missing value.
    pub fn new<T: Sample>(grid: &Grid<'a, T>) -> Self {
        Self { grid: T::erase_grid(*grid), missing: None, ending: String::new() }
    }

    /// Takes the pixels that `missing` selects for missing values too.
    pub fn no_data(self, missing: Input<'a>) -> Result<Self> {
        self.shape().require_same(&missing.sides())?;
        Ok(Self { missing: Some(missing), ..self })
    }

    /// Ends the names of this channel's columns with its number, as in `mean_0`.
    #[must_use]
    pub fn channel(self, number: usize) -> Self {
        self.named(&number.to_string())
    }

    /// Ends them with a name, as in `mean_dna`.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { ending: name.into(), ..self }
    }

    pub(crate) fn shape(&self) -> Shape {
        with_typed!(AnyGrid, &self.grid, grid => grid.shape)
    }

    pub(crate) fn sample_type(&self) -> SampleType {
        type_of(&self.grid)
    }

    /// Makes the values ready for the runs of a labelling in this frame.
    pub(crate) fn for_frame(&self, frame: Frame) -> Result<Greys<'a>> {
        Shape::of(&frame).require_same(&self.shape())?;
        let missing = self.missing.as_ref().map(|missing| missing.mask(frame)).transpose()?;
        Ok(Greys { grid: self.grid, missing: missing.filter(|mask| mask.area() > 0), frame })
    }
}

fn type_of(grid: &AnyGrid<'_>) -> SampleType {
    fn of<T: Sample>(_: &Grid<'_, T>) -> SampleType {
        T::TYPE
    }
    with_typed!(AnyGrid, grid, grid => of(grid))
}

/// Intensities that are read a run at a time.
pub(crate) struct Greys<'a> {
    pub grid: AnyGrid<'a>,
    missing: Option<Mask>,
    frame: Frame,
}

/// The samples that are copied or converted at once.
const BATCH: usize = 256;

impl<'a> Greys<'a> {
    pub fn sample_type(&self) -> SampleType {
        type_of(&self.grid)
    }

    /// For a kernel of its own: all the memory of `grid`, which is this one's, and the index in it of
    /// a pixel in scan order. This needs runs that lie in one piece there, with no pixel marked missing.
    #[inline(always)]
    pub fn memory<T: Sample>(
        &self,
        grid: &Grid<'a, T>,
    ) -> Option<(&'a [T], impl Fn(Pixel) -> usize)> {
        let (samples, offset, strides) = grid.memory();
        let [plane, row, col] = self.frame.turn(strides).map(|stride| stride as usize);
        let index = move |pixel: Pixel| {
            let line = pixel[0].wrapping_mul(plane).wrapping_add(pixel[1].wrapping_mul(row));
            offset.wrapping_add(line).wrapping_add(pixel[2])
        };
        (col == 1 && self.missing.is_none()).then_some((samples, index))
    }

    /// Gives `visit` the samples that runs have in `grid`, which is this one's, in stretches with no
    /// missing value. Each comes as a run of its own.
    pub fn stretches<T: Sample>(
        &self,
        grid: &Grid<'a, T>,
        runs: &mut dyn Iterator<Item = Run>,
        visit: &mut dyn FnMut(Run, &[T]),
    ) {
        let (memory, mut batch) = (self.memory(grid), [T::default(); BATCH]);
        let has_nan =
            |samples: &[T]| samples.iter().fold(false, |any, at| any | at.to_float().is_nan());
        for run in runs {
            match memory.as_ref().map(|(samples, index)| &samples[index(run.start)..][..run.len]) {
                Some(samples) if !has_nan(samples) => visit(run, samples),
                _ => self.copy_stretches(grid, run, &mut batch, visit),
            }
        }
    }

    /// The slow way, for samples that lie apart or have missing ones among them.
    fn copy_stretches<T: Sample>(
        &self,
        grid: &Grid<'_, T>,
        run: Run,
        batch: &mut [T; BATCH],
        visit: &mut dyn FnMut(Run, &[T]),
    ) {
        let ([plane, row, first], mut len) = (run.start, 0);
        let samples = grid.line(self.frame.turn(run.start), self.frame.run_axis(), run.len);
        for (col, sample) in (first..).zip(samples) {
            let is_marked = |mask: &Mask| mask.contains(self.frame.turn([plane, row, col]));
            let is_present =
                !sample.to_float().is_nan() && !self.missing.as_ref().is_some_and(is_marked);
            batch[len] = sample;
            len += usize::from(is_present);
            if len > 0 && (!is_present || len == BATCH || col + 1 == first + run.len) {
                let start = [plane, row, col + usize::from(is_present) - len];
                visit(Run { start, len, ..run }, &batch[..std::mem::take(&mut len)]);
            }
        }
    }

    /// As [`stretches`](Self::stretches), with the values as floats.
    pub fn floats(&self, runs: &mut dyn Iterator<Item = Run>, visit: &mut dyn FnMut(Run, &[f64])) {
        let mut floats = [0.0; BATCH];
        with_typed!(AnyGrid, &self.grid, grid => self.stretches(grid, runs, &mut |mut run, samples| {
            for batch in samples.chunks(BATCH) {
                floats.iter_mut().zip(batch).for_each(|(float, sample)| *float = sample.to_float());
                visit(Run { len: batch.len(), ..run }, &floats[..batch.len()]);
                run.start[2] += BATCH;
            }
        }));
    }
}
