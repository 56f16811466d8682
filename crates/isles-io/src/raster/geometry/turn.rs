//! The ways to put the same pixels in another order: with axes swapped or flipped.

use super::transform::Transform;

/// A new order of the axes of a grid, and a direction for each.
///
/// In NumPy it is `np.flip(grid.transpose(axes), np.flatnonzero(flipped))`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// For each axis of the turned grid, the axis that it was.
    pub axes: Vec<usize>,
    /// For each axis of the turned grid, whether it now runs the other way.
    pub flipped: Vec<bool>,
}

impl Turn {
    /// The turn that changes nothing.
    pub(crate) fn none(axes: usize) -> Self {
        Self { axes: (0..axes).collect(), flipped: vec![false; axes] }
    }

    /// What makes a picture upright, by its TIFF or Exif orientation from 1 to 8.
    pub(crate) fn of_orientation(orientation: u8) -> Self {
        Self {
            axes: if orientation > 4 { vec![1, 0] } else { vec![0, 1] },
            flipped: vec![
                matches!(orientation, 3 | 4 | 7 | 8),
                matches!(orientation, 2 | 3 | 6 | 7),
            ],
        }
    }

    /// All turns of a grid of 2 or 3 `axes`, from the one that changes nothing.
    pub(super) fn all(axes: usize) -> impl Iterator<Item = Self> {
        const ORDERS: [[usize; 3]; 6] =
            [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        ORDERS[..if axes == 2 { 2 } else { 6 }].iter().flat_map(move |order| {
            (0..1 << axes).map(move |bits| Self {
                axes: order[..axes].to_vec(),
                flipped: (0..axes).map(|axis| bits >> axis & 1 == 1).collect(),
            })
        })
    }

    /// Whether the grid stays as it is.
    pub fn is_none(&self) -> bool {
        *self == Self::none(self.axes.len())
    }

    /// What becomes of a grid's shape.
    pub fn shape(&self, shape: &[usize]) -> Vec<usize> {
        self.axes.iter().map(|&axis| shape[axis]).collect()
    }

    /// The map that leaves each pixel in its place, once the grid of this `shape` is turned.
    pub(crate) fn transform(&self, old: Transform, shape: &[usize]) -> Transform {
        // A transform lists the axes from the last.
        let (mut new, last) = (old, shape.len() - 1);
        for (line, old) in new.0.iter_mut().zip(old.0) {
            for (to, (&from, &is_flipped)) in self.axes.iter().zip(&self.flipped).enumerate() {
                let step = old[last - from];
                line[last - to] = if is_flipped { 0.0 - step } else { step };
                if is_flipped {
                    line[3] += step * shape[from] as f64;
                }
            }
        }
        new
    }
}
