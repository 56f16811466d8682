//! The grids that are made of a grid's regions, in memory or in a file: labels, the input without its
//! unwanted regions, and distances.

use std::path::Path;

use isles_io::raster::{self, Content, Meaning, Number, SampleType, Samples};
use isles_io::with_samples;

use super::output::Output;
use super::target::{File, Memory, Target, paint};
use crate::input::Joining;
use crate::job::messages::{Asker, Refusal, Warning};
use crate::job::run::{Found, Task, exactly};
use crate::job::settings::Job;
use crate::lists::filled;
use crate::steps::{Effect, stages_of};
use crate::{Error, Grid, Label, Opt, Order, Result, Sample};

/// A grid that is made of regions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Product {
    /// Each pixel's label, or by label its id.
    Labels,
    /// The mask of the regions that remain. By value or by label, the input with the background in
    /// place of those that were dropped.
    Clean,
    /// Each pixel's distance to the nearest one outside its region.
    Distance {
        /// Whether the pixels beyond the edge count as outside.
        border: bool,
    },
}

impl Job<'_> {
    /// Refuses before any work a product that no grid of this job could give.
    pub fn check_product(&self, product: Product) -> Result<()> {
        self.check()?;
        match (product, self.step_that(Effect::MakesTouch)) {
            (Product::Clean, Some(option)) if self.joining() == Joining::Mask => {
                Err(Refusal::MaskOfTouching { option })?
            }
            (Product::Distance { .. }, _) if self.steps.wrap.is_some() => {
                Err(Refusal::DistanceOfWrapped)?
            }
            _ => Ok(()),
        }
    }
}

impl Found<'_> {
    /// Writes the labels in the format that the extension of `path` names.
    pub fn write_labels(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.write(Product::Labels, path)
    }

    /// Writes any product in that way, with the input's geometry. It never replaces a file that is read.
    pub fn write(&mut self, product: Product, path: impl AsRef<Path>) -> Result<()> {
        let input = self.study.path.clone();
        let seconds = self.study.job.seconds().filter_map(|second| second.path(input.as_deref()));
        let read = Vec::from_iter(seconds.chain(input.as_deref().map(Into::into)));
        if self.origin().grids > 1 {
            let option = if self.origin().pages > 1 { Opt::Pages } else { Opt::Frame };
            return Err(Refusal::SeveralGrids { option }.into());
        }
        let losses: Vec<Warning> =
            Output::create(path.as_ref(), &read, |output| self.write_to(product, output))?;
        losses.into_iter().for_each(|loss| self.study.report.warn(loss));
        Ok(())
    }

    /// Writes a product as the next plane of an output.
    pub fn write_to(&mut self, product: Product, output: &mut Output<'_>) -> Result<()> {
        fn file<'f, 'o, T>(output: &'f mut Output<'o>, _: &[T]) -> File<'f, 'o, T> {
            File { output, pixels: Vec::new() }
        }
        self.study.job.check_product(product)?;
        self.study.pixels.make_row_major()?;
        let (header, joining) = (self.header(), self.study.rule.joining());
        // Ids are plain integers, unless they make sense only with the file's no-data value.
        let is_as_stored = match (product, joining) {
            (_, Joining::ByLabel)
                if self.study.steps.renumber || header.meaning == Meaning::Characters =>
            {
                false
            }
            (Product::Labels, Joining::ByLabel) => {
                header.no_data.is_some() && self.study.rule.background().is_none()
            }
            _ => product == Product::Clean,
        };
        match (product, joining) {
            (Product::Distance { border }, _) => {
                output.expect(self, Content::Ids(SampleType::F32))?;
                self.distances(border, &mut file(output, &[]))
            }
            (Product::Clean, Joining::Mask) => {
                output.expect(self, Content::Mask { dark: self.study.job.select.dark })?;
                self.mask(&mut file(output, &[]))
            }
            _ if is_as_stored => {
                output.expect(self, Content::Values { background: self.ground() })?;
                with_samples!(Samples::empty(self.value_type()?), none => self.values(&mut file(output, &none)))
            }
            (_, Joining::ByLabel) => {
                let sample = match output.content() {
                    Some(Content::Ids(sample)) => sample,
                    _ => self.id_type()?,
                };
                output.expect(self, Content::Ids(sample))?;
                macro_rules! ids {
                    ($($variant:ident)*) => {
                        match Samples::empty(sample) {
                            $(Samples::$variant(none) => self.ids(&mut file(output, &none)),)*
                            _ => Err(Error::Changed),
                        }
                    };
                }
                ids!(U8 U16 U32 U64 I8 I16 I32 I64)
            }
            _ => {
                output.expect(self, Content::Labels { count: 0 })?;
                match output.header().map(raster::Header::label_type) {
                    Some(SampleType::I32) => self.labels::<i32>(&mut file(output, &[])),
                    _ => self.labels::<i64>(&mut file(output, &[])),
                }
            }
        }
    }

    /// Paints the labels, or by label the ids, and gives the number of regions. A type that is too
    /// narrow for them is an error. A file must be painted in row-major order.
    pub fn paint_labels<L: Label + Sample>(&mut self, out: &mut [L], order: Order) -> Result<u64> {
        let target = &mut self.memory(Product::Labels, out, None, order)?;
        if self.study.rule.joining() == Joining::ByLabel {
            self.ids(target)?;
        } else {
            self.labels(target)?;
        }
        Ok(self.report().kept)
    }

    /// Paints the [clean](Product::Clean) mask, in an `out` that is all false.
    pub fn paint_mask(&mut self, out: &mut [bool], order: Order) -> Result<()> {
        let target = &mut self.memory(Product::Clean, out, None, order)?;
        self.mask(target)
    }

    /// Paints the [clean](Product::Clean) grid by value or by label, in the [type](Self::value_type) of
    /// its values. `missing`, if it is given, is all false and becomes true where there is no data.
    pub fn paint_values<T: Sample>(
        &mut self,
        out: &mut [T],
        missing: Option<&mut [bool]>,
        order: Order,
    ) -> Result<()> {
        let target = &mut self.memory(Product::Clean, out, missing, order)?;
        self.values(target)
    }

    /// Paints the [distances](Product::Distance), in row-major order.
    pub fn paint_distances(&mut self, out: &mut [f32], border: bool) -> Result<()> {
        let target = &mut self.memory(Product::Distance { border }, out, None, Order::RowMajor)?;
        self.distances(border, target)
    }

    /// Whether the regions are those of a mask, and so have no values or ids.
    pub fn is_mask(&self) -> bool {
        self.study.rule.joining() == Joining::Mask
    }

    /// By value or by label, the type of the grid's values.
    pub fn value_type(&self) -> Result<SampleType> {
        Ok(self.study.pixels.view.sample_type(self.header())?)
    }

    fn memory<'m, T>(
        &self,
        product: Product,
        pixels: &'m mut [T],
        missing: Option<&'m mut [bool]>,
        order: Order,
    ) -> Result<Memory<'m, T>> {
        self.study.job.check_product(product)?;
        let shape = crate::shape::Shape::new(self.shape())?;
        shape.require_length(pixels.len())?;
        shape.require_length(missing.as_ref().map_or(pixels.len(), |missing| missing.len()))?;
        if order != Order::RowMajor && !self.study.pixels.is_in_memory() {
            return Err(Error::Value { name: "the order for a file", expected: "row-major" });
        }
        Ok(Memory { pixels, missing, order, range: 0..0 })
    }

    /// The type in which ids are written.
    fn id_type(&self) -> Result<SampleType> {
        match self.value_type()? {
            SampleType::F32 | SampleType::F64 if self.study.steps.renumber => {
                Ok(self.header().label_type())
            }
            SampleType::F32 | SampleType::F64 => {
                self.study.pixels.stack.id_type(self.origin().frame.is_some())
            }
            own => Ok(own),
        }
    }

    fn labels<L: Label + Sample>(&mut self, target: &mut dyn Target<L>) -> Result<()> {
        if self.prepare(Task::Label)? || self.study.job.cleans() {
            let is_held = self.start_walk(Task::Label)?;
            // Regions that `minus` has emptied leave gaps among the labels.
            let last = self.found().ok().and_then(|found| found.regions.ids()?.last());
            target.count(last.map_or(self.report().kept, |&id| id as u64));
            let is_dense = is_held && last.is_none();
            return self.walk(true, &mut |block, regions| {
                paint(target, block, |out, order| {
                    if is_dense {
                        regions.paint(out, order)
                    } else {
                        regions.paint_ids(out, order, L::default())
                    }
                })
            });
        }
        let mut painter = self.stream().painter()?;
        target.count(painter.count());
        self.stream()
            .slabs(&mut |block, input| paint(target, block, |out, _| painter.paint(input, out)))
    }

    fn ids<L: Label + Sample>(&mut self, target: &mut dyn Target<L>) -> Result<()> {
        self.start_walk(Task::Label)?;
        let ground = self.ground().and_then(exactly::<L>);
        let (mut has_zero, mut has_gap) = (false, false);
        self.walk(false, &mut |block, regions| {
            if ground.is_none() {
                has_zero |= regions.ids().is_some_and(|ids| ids.binary_search(&0).is_ok());
                has_gap = has_gap || regions.mask(|_| true)?.area() < block.len() as u64;
            }
            if has_zero && has_gap {
                return Err(Refusal::ZeroIsAnId.into());
            }
            paint(target, block, |out, order| {
                regions.paint_ids(out, order, ground.unwrap_or_default())
            })
        })
    }

    /// By value or by label, what the pixels of no region are given.
    fn ground(&self) -> Option<Number> {
        if self.study.steps.renumber {
            Some(Number::Integer(0))
        } else {
            self.study.rule.background()
        }
    }

    fn mask(&mut self, target: &mut dyn Target<bool>) -> Result<()> {
        let (is_held, steps) = (self.prepare(Task::Clean)?, &self.study.steps);
        let only_fills = stages_of(steps).count() == 1
            && steps.fill_holes
            && steps.max_hole.is_none()
            && self.study.job.minus.is_none();
        // Unless somebody is to be told their number, these need no region to be numbered.
        if is_held && self.study.pixels.progress.is_none() && (only_fills || !self.has_steps()) {
            let (input, labeller) = (self.input()?, self.study.labeller);
            return paint(target, self.block()?, |out, order| {
                if only_fills {
                    return labeller.mark_filled(&input, out, order);
                }
                input.mask(input.frame()?)?.mark(input.sides().canvas(out, order)?);
                Ok(())
            });
        }
        let is_reused = !self.start_walk(Task::Clean)?;
        self.walk(false, &mut |block, regions| {
            paint(target, block, |out, order| {
                if is_reused {
                    out.fill(false);
                }
                regions.mark(out, order)
            })
        })
    }

    fn values<T: Sample>(&mut self, target: &mut dyn Target<T>) -> Result<()> {
        let ground = self.ground();
        let filler = ground.or(self.header().no_data_value()).and_then(exactly::<T>);
        let is_nan_filler = ground.or(self.header().no_data).is_some_and(|it| it.to_f64().is_nan());
        let filler = filler.or(is_nan_filler.then(|| T::from_float(f64::NAN)));
        // With no background, dropped pixels have no data, and GDAL heeds only the marks of a file that has both.
        let masks_dropped = ground.is_none() && self.header().has_transparency();
        let rewrites = self.study.job.step_that(Effect::Rewrites).is_some();
        self.start_walk(Task::Clean)?;
        self.walk(false, &mut |block, regions| {
            let (grid, (out, order)) = (block.typed::<T>()?, target.room(block.len())?);
            let mut absent = block.missing(order)?;
            let mut stays = filled(false, out.len())?;
            regions.mark(&mut stays, order)?;
            grid.copy_to(out, order);
            for (stays, &is_absent) in stays.iter_mut().zip(absent.iter().flatten()) {
                *stays |= is_absent && !masks_dropped;
            }
            match filler {
                Some(filler) => {
                    out.iter_mut()
                        .zip(&stays)
                        .for_each(|(pixel, &stays)| *pixel = if stays { *pixel } else { filler });
                }
                None if masks_dropped || !stays.contains(&false) => {}
                None => return Err(Refusal::NoFiller.into()),
            }
            if rewrites {
                regions.stamp(out, order)?;
            }
            if masks_dropped {
                stays.iter_mut().for_each(|flag| *flag = !*flag);
                absent = Some(stays);
            }
            target.take(absent.as_deref())
        })
    }

    fn distances(&mut self, border: bool, target: &mut dyn Target<f32>) -> Result<()> {
        self.study.scale.require_lengths(|| Some(Asker::Command("distance")))?;
        self.study.scale.require_even(|| Some(Asker::Command("distance")))?;
        let (labeller, spacing) =
            (self.study.labeller, self.study.scale.spacing.unwrap_or_default());
        self.prepare(Task::Regions("distance"))?;
        let is_mask = self.study.rule.joining() == Joining::Mask;
        let is_plain = self.study.pixels.progress.is_none()
            && !self.has_steps()
            && (is_mask || !self.header().may_lack_pixels() && self.study.job.inside.is_none());
        let (labels, mut mask): (Vec<u32>, _);
        let input = if is_plain {
            self.input()?
        } else if is_mask && self.study.job.step_that(Effect::MakesTouch).is_none() {
            mask = filled(false, self.header().pixels())?;
            self.regions()?.mark(&mut mask, Order::RowMajor)?;
            Grid::new(&mask, self.shape())?.nonzero()
        } else {
            labels = self.regions()?.to_vec()?;
            Grid::new(&labels, self.shape())?.by_value(Some(0))
        };
        paint(target, self.block()?, |out, _| labeller.distance(&input, &spacing, border, out))
    }
}

impl<T: Sample> Grid<'_, T> {
    /// Copies the samples into one item for each.
    fn copy_to(&self, out: &mut [T], order: Order) {
        let grid = if order == Order::RowMajor { *self } else { self.transposed() };
        match grid.as_slice() {
            Some(samples) => out.copy_from_slice(samples),
            None => {
                let mut out = out.iter_mut();
                grid.iter().for_each(|sample| out.next().into_iter().for_each(|to| *to = sample));
            }
        }
    }
}
