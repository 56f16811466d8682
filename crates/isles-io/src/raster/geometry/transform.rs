//! The affine map from the indices of a grid to coordinates.

/// Axes count as square to each other up to this cosine, since files round their numbers.
const MOST_COSINE: f64 = 1e-4;

/// An affine map from a grid to its file's coordinates.
///
/// The rows give x, y and z. The columns are the factors of the column, the row and the plane, and
/// a constant. All three count from the outer corner of the first pixel, as in GDAL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform(pub [[f64; 4]; 3]);

impl Default for Transform {
    /// x is the column, y the row and z the plane.
    fn default() -> Self {
        Self::upright([1.0; 3], [0.0; 3])
    }
}

impl Transform {
    /// Pixels of these sizes along x, y and z, with the first one's outer corner at `corner`.
    pub(crate) fn upright([x, y, z]: [f64; 3], corner: [f64; 3]) -> Self {
        Self([[x, 0.0, 0.0, corner[0]], [0.0, y, 0.0, corner[1]], [0.0, 0.0, z, corner[2]]])
    }

    /// The map of a picture, whose x and y each have a factor of the column, one of the row, and a
    /// constant.
    pub(crate) fn flat(x: [f64; 3], y: [f64; 3]) -> Self {
        Self([[x[0], x[1], 0.0, x[2]], [y[0], y[1], 0.0, y[2]], [0.0, 0.0, 1.0, 0.0]])
    }

    /// The same map, of a file that counts from the centre of the first pixel of a picture.
    pub(crate) fn counted_from_centre(mut self) -> Self {
        self.0.iter_mut().for_each(|row| row[3] -= (row[0] + row[1]) / 2.0);
        self
    }

    /// The same map, counted from the point `[plane, row, col]`.
    pub(crate) fn starting_at(mut self, point: [f64; 3]) -> Self {
        let start = self.of_corner(point);
        self.0.iter_mut().zip(start).for_each(|(line, start)| line[3] = start);
        self
    }

    /// x, y and z of `[plane, row, col]`, where whole numbers are the corners of pixels.
    pub fn of_corner(&self, [plane, row, col]: [f64; 3]) -> [f64; 3] {
        self.0.map(|line| line[3] + line[0] * col + line[1] * row + line[2] * plane)
    }

    /// x, y and z of `[plane, row, col]`, where whole numbers are the centres of pixels, as they
    /// are in a centroid.
    pub fn of_centre(&self, pixel: [f64; 3]) -> [f64; 3] {
        self.of_corner(pixel.map(|index| index + 0.5))
    }

    /// The length of a step along the columns (0), the rows (1) or the planes (2).
    pub(crate) fn step(&self, axis: usize) -> f64 {
        self.0.iter().fold(0.0, |length: f64, line| length.hypot(line[axis]))
    }

    /// How many steps along `axis` the vector `offset` goes in the direction of that axis.
    pub(super) fn steps_in(&self, offset: [f64; 3], axis: usize) -> f64 {
        let step = self.step(axis);
        self.0.iter().zip(offset).map(|(line, part)| line[axis] / step * part).sum::<f64>() / step
    }

    /// Whether any two of the first `axes` axes are not at right angles.
    pub(super) fn is_sheared(&self, axes: usize) -> bool {
        [(0, 1), (0, 2), (1, 2)].into_iter().any(|(one, other)| {
            let along = self.steps_in(self.0.map(|line| line[other]), one) * self.step(one);
            other < axes && along.abs() > MOST_COSINE * self.step(other)
        })
    }

    /// The map from this grid's indices to those of a grid with the `other` map, if that has an inverse.
    pub(super) fn in_indices_of(&self, other: &Self) -> Option<[[f64; 4]; 3]> {
        let at = |row: usize, col: usize| other.0[row % 3][col % 3];
        let cofactor = |row, col| {
            at(row + 1, col + 1) * at(row + 2, col + 2)
                - at(row + 1, col + 2) * at(row + 2, col + 1)
        };
        let determinant: f64 = (0..3).map(|col| at(0, col) * cofactor(0, col)).sum();
        // The origins are subtracted first, since they are large and close.
        let mut ours = self.0;
        ours.iter_mut().zip(other.0).for_each(|(ours, theirs)| ours[3] -= theirs[3]);
        let entry = |axis, col: usize| {
            (0..3).map(|row| cofactor(row, axis) * ours[row][col]).sum::<f64>() / determinant
        };
        determinant
            .is_normal()
            .then(|| [0, 1, 2].map(|axis| [0, 1, 2, 3].map(|col| entry(axis, col))))
    }

    /// The same map, with all coordinates multiplied by `factor`.
    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self(self.0.map(|line| line.map(|number| number * factor)))
    }
}
