//! Growing regions into the background.

use isles_core::{Frame, Search, Ties, nearest};

use crate::shape::Shape;
use crate::spacing::require_distance;
use crate::{Label, Labeller, Opt, Result, Spacing};

/// Three pixels of 0.1 are within 0.3, though as floats they are a little more.
const SLACK: f64 = 1.0 + 4.0 * f64::EPSILON;
/// A side that is longer than this many of the shortest acts the same, and its square is finite.
const LONGEST: f64 = 1e12;

impl Labeller {
    /// Gives each 0 of a row-major label image the label of the nearest pixel that has one, if that
    /// is within `distance`. A tie goes to the lower label.
    ///
    /// ```
    /// let mut labels = [9, 0, 0, 0, 4, 0, 0, 0];
    /// isles::Labeller::new().grow(&mut labels, &[1, 8], 2.0, &isles::Spacing::default())?;
    /// assert_eq!(labels, [9, 9, 4, 4, 4, 4, 4, 0]);
    /// # Ok::<(), isles::Error>(())
    /// ```
    pub fn grow<L: Label>(
        &self,
        labels: &mut [L],
        shape: &[usize],
        distance: f64,
        spacing: &Spacing,
    ) -> Result<()> {
        let shape = Shape::new(shape)?;
        shape.require_length(labels.len())?;
        require_distance(distance, Opt::Grow)?;
        let (unit, sides) = in_shortest_sides(spacing, &shape)?;
        let search = Search {
            frame: Frame::new(shape.sides, shape.volume, false)?,
            sides,
            within: distance / unit * SLACK,
            ties: Ties::Lowest { signed: L::MOST.count_ones() % 8 != 0 },
        };
        Ok(nearest(&self.plan(shape.volume)?, &search, L::ink(labels), &mut [])?)
    }
}

/// A pixel's shortest side, and all its sides in that unit. With equal sides, squared distances are
/// then whole numbers, and ties are exact.
pub(super) fn in_shortest_sides(spacing: &Spacing, shape: &Shape) -> Result<(f64, [f64; 3])> {
    let sides = spacing.sides(shape)?;
    let unit = sides[shape.first_axis()..].iter().copied().fold(f64::INFINITY, f64::min);
    Ok((unit, sides.map(|side| (side / unit).min(LONGEST))))
}
