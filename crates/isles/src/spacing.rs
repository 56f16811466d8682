//! The size of a pixel.

use crate::shape::Shape;
use crate::{Error, Opt, Result};

/// The size of a pixel along each axis, in any one unit. The default is 1 along every axis.
///
/// ```
/// let slices = isles::Spacing::new(&[2.0, 0.5, 0.5])?;
/// assert_eq!(slices.as_slice(), [2.0, 0.5, 0.5]);
/// assert!(isles::Spacing::new(&[0.0]).is_err());
/// # Ok::<(), isles::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spacing {
    sides: [f64; 3],
    /// How many of the last sides were given.
    given: usize,
}

impl Default for Spacing {
    fn default() -> Self {
        Self { sides: [1.0; 3], given: 1 }
    }
}

impl Spacing {
    /// `[row, col]` or `[plane, row, col]`, or one size for every axis. Each must be positive and
    /// finite.
    pub fn new(sizes: &[f64]) -> Result<Self> {
        let sides = match *sizes {
            _ if !sizes.iter().all(|&size| size > 0.0 && size.is_finite()) => {
                return Err(Error::Spacing);
            }
            [size] => [size; 3],
            [row, col] => [1.0, row, col],
            [plane, row, col] => [plane, row, col],
            _ => return Err(Error::Spacing),
        };
        Ok(Self { sides, given: sizes.len() })
    }

    /// The sizes as they were given.
    pub fn as_slice(&self) -> &[f64] {
        &self.sides[3 - self.given..]
    }

    /// The same shape, with a shortest side of 1.
    pub(crate) fn proportions(self) -> Self {
        let shortest = self.as_slice().iter().copied().fold(f64::INFINITY, f64::min);
        Self { sides: self.sides.map(|side| side / shortest), ..self }
    }

    /// The size along each of the engine's three axes. The one plane of a picture is 1 thick.
    pub(crate) fn sides(&self, grid: &Shape) -> Result<[f64; 3]> {
        let ([_, row, col], axes) = (self.sides, grid.as_slice().len());
        match self.given {
            given if given != 1 && given != axes => Err(Error::SpacingRank { given, axes }),
            _ if grid.volume => Ok(self.sides),
            _ => Ok([1.0, row, col]),
        }
    }
}

pub(crate) fn require_distance(distance: f64, option: Opt) -> Result<()> {
    let expected = "a number that is not negative";
    if distance >= 0.0 { Ok(()) } else { Err(Error::OptionValue { option, expected }) }
}
