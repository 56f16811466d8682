//! A grid together with the rule that chooses its regions.

use std::fmt;

use isles_core::{Frame, Mask, Pixel, Selection};

use crate::sample_type::SampleType;
use crate::shape::Shape;
use crate::{Error, Opt, Result};

/// What is to be labelled: a mask, or a grid by value or by label. The methods of [`Grid`](crate::Grid) make
/// one.
///
/// In a **mask** all foreground pixels that touch are joined. **By value**, only equal ones are.
/// **By label**, equal pixels are one region even if they do not touch.
/// An input only borrows the grid: no pixel is read until it is labelled.
#[derive(Clone)]
#[must_use = "an input does nothing until it is labelled"]
pub struct Input<'a> {
    pub(crate) selection: Selection<'a>,
    /// The sample type, if the input is by value or by label.
    pub(crate) values: Option<SampleType>,
    pub(crate) joining: Joining,
    /// In row-major order, if a threshold made the mask and a split is to go by intensity.
    pub(crate) brightness: &'a [f32],
}

/// Which pixels make one region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joining {
    /// Those that touch.
    Mask,
    /// Those that touch and are equal.
    ByValue,
    /// Those that are equal.
    ByLabel,
}

impl Joining {
    /// The option that asks for regions that are not those of a mask.
    pub(crate) fn option(self) -> Opt {
        if self == Self::ByLabel { Opt::ByLabel } else { Opt::ByValue }
    }
}

impl<'a> Input<'a> {
    /// Takes the pixels that `missing` selects out of every region. They count as background, but
    /// are never filled as holes.
    ///
    /// ```
    /// let depths = isles::Grid::new(&[3, -9999, 5], &[1, 3])?;
    /// let sounded = depths.nonzero().no_data(depths.equal(-9999))?;
    /// assert_eq!(isles::Labeller::new().count(&sounded)?, 2);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn no_data(mut self, missing: Input<'a>) -> Result<Self> {
        self.sides().require_same(&missing.sides())?;
        self.selection.no_data.push(missing.selection);
        Ok(self)
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        &self.selection.shape[self.sides().first_axis()..]
    }

    /// The number of pixels that belong to some region. It costs far less than labelling.
    ///
    /// ```
    /// let grid = isles::Grid::new(&[3, 0, 5, 5], &[2, 2])?;
    /// assert_eq!(grid.above(3).area()?, 2);
    /// assert_eq!(grid.by_value(Some(0)).area()?, 3);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn area(&self) -> Result<u64> {
        Ok(self.mask(self.frame()?)?.area())
    }

    #[inline]
    pub(crate) fn require_mask(&self) -> Result<()> {
        match self.values {
            None => Ok(()),
            Some(_) => Err(Error::NeedsMask),
        }
    }

    #[inline]
    pub(crate) fn sides(&self) -> Shape {
        Shape { sides: self.selection.shape, volume: self.selection.volume }
    }

    /// The box of these sides whose first pixel is `origin`. It must lie within the grid.
    pub(crate) fn window(&self, origin: Pixel, sides: Pixel) -> Self {
        Self { selection: self.selection.window(origin, sides), brightness: &[], ..*self }
    }

    #[inline]
    pub(crate) fn frame(&self) -> Result<Frame> {
        Ok(self.selection.fastest_frame()?)
    }

    /// The selected pixels, whatever their values.
    #[inline]
    pub(crate) fn mask(&self, frame: Frame) -> Result<Mask> {
        Ok(Mask::of(&self.selection, frame)?)
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Input")
            .field("shape", &self.shape())
            .field("joining", &self.joining)
            .finish_non_exhaustive()
    }
}
