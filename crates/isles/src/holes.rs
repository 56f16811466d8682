//! The holes of a mask: the regions of its background that do not reach the grid's edge.

use isles_core::Mask;

use crate::error::OrError;
use crate::{Input, Labeller, Order, Result};

impl Labeller {
    /// A mask with its holes filled.
    pub(crate) fn filled(&self, input: &Input<'_>) -> Result<Mask> {
        input.require_mask()?;
        let foreground = input.mask(input.frame()?)?;
        let mut holes = self.holes(&foreground)?;
        if let Some(known) = input.selection.known() {
            holes = holes.and(&Mask::of(&known, foreground.frame()).or_error()?);
        }
        Ok(foreground.or(&holes))
    }

    /// The cells in the holes of a mask that has this labeller's connectivity.
    pub(crate) fn holes(&self, foreground: &Mask) -> Result<Mask> {
        let frame = foreground.frame();
        let plan = self.complement(frame.is_volume())?.plan(frame.is_volume())?;
        let background = Mask::full(frame).or_error()?.minus(foreground);
        let outside = background.reached_from_outside(&plan).or_error()?;
        Ok(background.minus(&outside))
    }

    /// Marks a mask with its holes filled, without the labelling that a cleaning adds. It is for
    /// the Python package, and no part of the stable interface.
    #[doc(hidden)]
    pub fn mark_filled(&self, input: &Input<'_>, out: &mut [bool], order: Order) -> Result<()> {
        let canvas = input.sides().canvas(out, order)?;
        self.filled(input)?.mark(canvas);
        Ok(())
    }
}
