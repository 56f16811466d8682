//! Regions whose pixels a step has changed, and writing them back into their grid.

use isles_core::{Frame, Labelling, Mask, Segments};

use crate::lists::collect;
use crate::regions::Naming;
use crate::sample_type::SampleType;
use crate::shape::Shape;
use crate::{Error, Grid, Input, Labeller, Order, Regions, Result, Sample};

impl Labeller {
    /// The regions of a grid that is known by its `segments`, in the order of the values that their
    /// labels have.
    pub(crate) fn label_segments(
        &self,
        segments: &Segments,
        values: &[Option<u64>],
        grid: Shape,
    ) -> Result<Regions> {
        let (plan, frame) = (self.plan(grid.volume)?, Frame::new(grid.sides, grid.volume, false)?);
        let labelling = Labelling::new(&plan, &segments.with_values(values), frame)?;
        let mut regions = Regions::new(labelling, Some(SampleType::U64));
        regions.unite_equal_values(SampleType::U64)?;
        Ok(regions)
    }
}

impl Regions {
    /// The same regions, as ones that may touch each other although they came from a mask.
    pub(crate) fn touching(self) -> Self {
        Self { values: self.values.or(Some(SampleType::U32)), ..self }
    }

    /// The same regions, with their ids or values, in the pixels that a row-major image of their
    /// labels gives them. The pixels that `input` has no data for are left out. No region may vanish.
    pub(crate) fn redrawn(&self, labels: &[u32], input: &Input<'_>) -> Result<Self> {
        let mut pixels = Grid::new(labels, self.shape())?.by_label(Some(0));
        let mut missing = Vec::new();
        if let Some(known) = input.selection.known() {
            let frame = input.frame()?;
            let known = Mask::of(&known, frame)?;
            missing = crate::lists::filled(false, labels.len())?;
            Mask::full(frame)?
                .minus(&known)
                .mark(self.shape.canvas(&mut missing, Order::RowMajor)?);
        }
        if !missing.is_empty() {
            pixels = pixels.no_data(Grid::new(&missing, self.shape())?.nonzero())?;
        }
        let mut labelling = self.labeller().label(&pixels)?.labelling;
        debug_assert_eq!(labelling.count(), self.count());
        labelling.set_values(&self.labelling.values()?)?;
        Ok(Self { labelling, naming: self.naming.clone(), cropped: None, ..*self }.touching())
    }

    /// The connected pieces of the regions, each with the index of its region as its value.
    pub(crate) fn connected_pieces(&self) -> Result<Labelling> {
        let owners = collect((0..=self.count()).map(|label| label.checked_sub(1)))?;
        let (plan, frame) = (self.labelling.plan(), self.labelling.frame());
        Ok(Labelling::new(plan, &self.segments()?.with_values(&owners), frame)?)
    }

    /// The value of each label, after `None` for the background.
    pub(crate) fn values_by_label(&self) -> Result<Vec<Option<u64>>> {
        let values = self.labelling.values()?;
        collect([None].into_iter().chain(values.into_iter().map(Some)))
    }

    /// The regions that are found, as these were by value or by label, in a grid whose `segments`
    /// have these values.
    pub(crate) fn revalued(&self, segments: &Segments, values: &[Option<u64>]) -> Result<Self> {
        let (plan, frame) = (self.labelling.plan(), self.labelling.frame());
        let labelling = Labelling::new(plan, &segments.with_values(values), frame)?;
        let mut regions = Self::new(labelling, self.values);
        if let Naming::Ids(_, sample) = self.naming {
            regions.unite_equal_values(sample)?;
        }
        Ok(regions)
    }

    /// Writes each region's value, or else its id or its label, into its pixels, and leaves the other
    /// pixels as they are.
    pub(crate) fn stamp<T: Sample>(&self, pixels: &mut [T], order: Order) -> Result<()> {
        self.shape.require_length(pixels.len())?;
        let values = match self.naming {
            Naming::Values if self.values != Some(T::TYPE) => return Err(Error::NoValues),
            Naming::Values => self.labelling.values()?,
            _ => Vec::new(),
        };
        let mut stamps = crate::lists::with_capacity(self.count() as usize)?;
        for index in 0..self.count() as usize {
            let id = self.ids().map_or(index as i128 + 1, |ids| ids[index]);
            let stamp = values.get(index).map_or(T::from_integer(id), |&raw| T::from_raw(raw));
            if values.is_empty() && stamp.to_integer().unwrap_or(stamp.to_float() as i128) != id {
                return Err(Error::IdOverflow { id });
            }
            stamps.push(stamp);
        }
        let [planes, rows, cols] = self.shape.sides;
        let strides = self.labelling.frame().turn(match order {
            Order::RowMajor => [rows * cols, cols, 1],
            Order::ColumnMajor => [1, planes, planes * rows],
        });
        let write = |run: isles_core::Run| {
            let first: usize = (0..3).map(|axis| run.start[axis] * strides[axis]).sum();
            let (pixels, stamp) = (&mut pixels[first..], stamps[run.label - 1]);
            match strides[2] {
                1 => pixels[..run.len].fill(stamp),
                step => {
                    pixels.iter_mut().step_by(step).take(run.len).for_each(|pixel| *pixel = stamp)
                }
            }
        };
        Ok(self.labelling.for_each_run(write)?)
    }
}
