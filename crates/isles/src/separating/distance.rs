//! The exact Euclidean distance.

use crate::{Input, Labeller, Result, Spacing};

impl Labeller {
    /// Writes each pixel's exact Euclidean distance to the nearest pixel outside its region into
    /// `out`, in row-major order. The background gets 0.
    ///
    /// The pixels beyond the grid's edge count only with `border`. With nothing to measure to, the
    /// distance is infinite. By value, a pixel of any other value is outside. The connectivity makes
    /// no difference.
    ///
    /// ```
    /// use isles::{Grid, Labeller, Spacing};
    ///
    /// let ids = Grid::new(&[7, 7, 7, 3, 3, 0], &[1, 6])?;
    /// let mut out = [0.0; 6];
    /// Labeller::new().distance(&ids.nonzero(), &Spacing::default(), false, &mut out)?;
    /// assert_eq!(out, [5.0, 4.0, 3.0, 2.0, 1.0, 0.0]);
    /// Labeller::new().distance(&ids.by_value(Some(0)), &Spacing::default(), false, &mut out)?;
    /// assert_eq!(out, [3.0, 2.0, 1.0, 1.0, 1.0, 0.0]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn distance(
        &self,
        input: &Input<'_>,
        spacing: &Spacing,
        border: bool,
        out: &mut [f32],
    ) -> Result<()> {
        let shape = input.sides();
        shape.require_length(out.len())?;
        let (plan, sides) = (self.plan(shape.volume)?, spacing.sides(&shape)?);
        Ok(isles_core::distance(&plan, &input.selection, sides, border, out)?)
    }
}
