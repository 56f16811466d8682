//! From a grey picture in memory to a mask.

use isles_core::{Canvas, filled};

use super::Choosing;
use super::bands::Band;
use super::picture::Picture;
use crate::shape::Shape;
use crate::{Grid, Input, Labeller, Result, Sample};

/// The foreground that [`Labeller::choose`] found.
#[derive(Clone, Debug)]
pub struct Chosen {
    shape: Shape,
    mask: Vec<bool>,
    /// True where a pixel holds no data. It is empty if all do.
    missing: Vec<bool>,
    /// Empty, unless it was asked for.
    brightness: Vec<f32>,
    threshold: Option<f64>,
    is_noise: bool,
}

impl Chosen {
    /// The mask, to be labelled. It remembers which pixels hold no data.
    pub fn input(&self) -> Result<Input<'_>> {
        let mut input = Grid::new(&self.mask, self.shape.as_slice())?.nonzero();
        input.brightness = &self.brightness;
        if self.missing.is_empty() {
            Ok(input)
        } else {
            input.no_data(Grid::new(&self.missing, self.shape.as_slice())?.nonzero())
        }
    }

    /// The one number that the filtered picture was compared with, if there was one.
    pub fn threshold(&self) -> Option<f64> {
        self.threshold
    }

    /// Whether the picture holds only camera noise, so that an automatic threshold chose nothing.
    pub fn is_noise(&self) -> bool {
        self.is_noise
    }

    /// True in the foreground, in row-major order.
    pub fn into_vec(self) -> Vec<bool> {
        self.mask
    }
}

impl Labeller {
    /// Chooses the foreground of a grey picture.
    ///
    /// NaN and the pixels that `missing` selects are never chosen. Like infinities, they stay out of
    /// the filters and of the statistics. An automatic threshold chooses nothing in
    /// [noise alone](Chosen::is_noise). One that lies within the noise of a flat ground is moved
    /// beyond that noise, or is [`Error::Faint`](crate::Error::Faint) if no object is clear of it.
    ///
    /// ```
    /// use isles::{Choosing, Grid, Labeller, Threshold};
    ///
    /// let slope = Grid::new(&[10_u8, 50, 20, 30, 40, 90, 60, 60], &[1, 8])?;
    /// let chosen = Labeller::new().choose(&slope, None, &Choosing::new(Threshold::Otsu).flatten(3))?;
    /// assert_eq!(Labeller::new().label(&chosen.input()?)?.to_vec::<u8>()?, [0, 1, 0, 0, 0, 2, 0, 0]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn choose<T: Sample>(
        &self,
        grid: &Grid<'_, T>,
        missing: Option<&Input<'_>>,
        choosing: &Choosing,
    ) -> Result<Chosen> {
        choosing.check()?;
        let (shape, plan) = (grid.shape, self.plan(grid.shape.volume)?);
        let (missing, mut mask) = (missing_pixels(grid, missing)?, Vec::new());
        let picture = Picture::new(plan, shape, T::TYPE, choosing);
        let choice = picture.choose(&mut Band::whole(*grid, &missing), &mut |_, whole| {
            mask = whole;
            Ok(())
        })?;
        let brightness = choice.brightness.map(|it| it.whole).unwrap_or_default();
        let (threshold, is_noise) = (choice.threshold, choice.is_noise);
        Ok(Chosen { shape, mask, missing, brightness, threshold, is_noise })
    }
}

fn missing_pixels<T: Sample>(grid: &Grid<'_, T>, missing: Option<&Input<'_>>) -> Result<Vec<bool>> {
    let mut known = grid.between(T::LEAST, T::GREATEST);
    let frame = known.frame()?;
    if let Some(missing) = missing {
        known = known.no_data(missing.clone())?;
    } else if T::default().to_integer().is_some() {
        return Ok(Vec::new());
    }
    let gaps = isles_core::Mask::full(frame)?.minus(&known.mask(frame)?);
    if gaps.area() == 0 {
        return Ok(Vec::new());
    }
    let mut pixels = filled(false, grid.shape.pixels())?;
    gaps.mark(Canvas::new(&mut pixels, grid.shape.sides, false));
    Ok(pixels)
}
