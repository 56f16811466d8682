//! The holes of a mask: the regions of its background that do not reach the grid's edge.

use isles_core::Mask;

use crate::error::OrError;
use crate::{Input, Labeller, Regions, Result};

impl Labeller {
    /// A mask with its holes filled.
    pub(crate) fn filled(&self, input: &Input<'_>) -> Result<Mask> {
        input.require_mask()?;
        let foreground = input.mask(input.frame()?)?;
        let background = Background::around(&foreground, self)?;
        let mut holes = background.regions.mask(|label| background.is_hole(label))?;
        if let Some(known) = input.selection.known() {
            holes = holes.and(&Mask::of(&known, foreground.frame()).or_error()?);
        }
        Ok(foreground.or(&holes))
    }
}

/// The regions of a mask's background.
pub(crate) struct Background {
    pub regions: Regions,
    /// For each label, and for 0.
    is_hole: Vec<bool>,
}

impl Background {
    /// `labeller` has the foreground's settings.
    pub fn around(foreground: &Mask, labeller: &Labeller) -> Result<Self> {
        let frame = foreground.frame();
        let background = Mask::full(frame).or_error()?.minus(foreground);
        let regions = labeller.complement(frame.is_volume())?.label_mask(background)?;
        let mut is_hole = vec![false];
        is_hole.extend(regions.measure()?.iter().map(|region| !region.touches_border()));
        Ok(Self { regions, is_hole })
    }

    #[inline]
    pub fn is_hole(&self, label: u64) -> bool {
        self.is_hole[label as usize]
    }
}
