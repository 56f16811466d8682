//! Where the cells of a grid lie, and how large they are.

use super::unit::{Scale, Unit};
use crate::text::harmless;

/// Axes count as square to each other up to this cosine, since files round their numbers.
const MOST_COSINE: f64 = 1e-4;

/// An affine map from a grid to its file's coordinates.
///
/// The rows give x, y and z. The columns are the factors of the column, the row and the plane, and
/// a constant. All three count from the outer corner of the first cell, as in GDAL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform(pub [[f64; 4]; 3]);

impl Default for Transform {
    /// x is the column, y the row and z the plane.
    fn default() -> Self {
        Self::upright([1.0; 3], [0.0; 3])
    }
}

impl Transform {
    /// Cells of these sizes along x, y and z, with the first one's outer corner at `corner`.
    pub(super) fn upright([x, y, z]: [f64; 3], corner: [f64; 3]) -> Self {
        Self([[x, 0.0, 0.0, corner[0]], [0.0, y, 0.0, corner[1]], [0.0, 0.0, z, corner[2]]])
    }

    /// The map of a picture, whose x and y each have a factor of the column, one of the row, and a
    /// constant.
    pub(super) fn flat(x: [f64; 3], y: [f64; 3]) -> Self {
        Self([[x[0], x[1], 0.0, x[2]], [y[0], y[1], 0.0, y[2]], [0.0, 0.0, 1.0, 0.0]])
    }

    /// The same map, of a file that counts from the centre of the first cell of a picture.
    pub(super) fn counted_from_centre(mut self) -> Self {
        self.0.iter_mut().for_each(|row| row[3] -= (row[0] + row[1]) / 2.0);
        self
    }

    /// The same map, counted from the point `[plane, row, col]`.
    pub(super) fn starting_at(mut self, point: [f64; 3]) -> Self {
        let start = self.of_corner(point);
        self.0.iter_mut().zip(start).for_each(|(line, start)| line[3] = start);
        self
    }

    /// x, y and z of `[plane, row, col]`, where whole numbers are the corners of cells.
    pub fn of_corner(&self, [plane, row, col]: [f64; 3]) -> [f64; 3] {
        self.0.map(|line| line[3] + line[0] * col + line[1] * row + line[2] * plane)
    }

    /// x, y and z of `[plane, row, col]`, where whole numbers are the centres of cells, as they
    /// are in a centroid.
    pub fn of_centre(&self, cell: [f64; 3]) -> [f64; 3] {
        self.of_corner(cell.map(|index| index + 0.5))
    }

    /// The length of a step along the columns (0), the rows (1) or the planes (2).
    pub(super) fn step(&self, axis: usize) -> f64 {
        self.0.iter().fold(0.0, |length: f64, line| length.hypot(line[axis]))
    }

    fn is_sheared(&self) -> bool {
        [(0, 1), (0, 2), (1, 2)].into_iter().any(|(one, other)| {
            let product: f64 = self.0.iter().map(|line| line[one] * line[other]).sum();
            product.abs() > MOST_COSINE * self.step(one) * self.step(other)
        })
    }
}

/// The size of a cell, as a file gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct CellSize {
    /// One positive, finite size for each axis of the grid, in the order of its shape.
    pub sides: Vec<f64>,
    /// `None` if the file names no unit.
    pub unit: Option<Unit>,
}

/// Why a file gives no size of a cell.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoCellSize {
    /// It says nothing of it.
    #[error("it does not say how large its cells are")]
    Missing,
    /// Its unit, such as degrees or pixels, is no length.
    #[error("it gives the size of its cells only in {}, which is no unit of length", harmless(.0))]
    NoLength(String),
    /// It is read as a volume, and has sizes only within a plane.
    #[error("it does not say how far apart its planes are")]
    NoDepth,
    /// Its cells are parallelograms.
    #[error("its axes are not at right angles")]
    Sheared,
}

/// What a file's coordinates are of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Basis {
    #[default]
    None,
    /// A resolution, which gives a size but no place.
    Paper,
    /// The calibration of a microscope or a scanner.
    Specimen,
    /// Georeferencing.
    Map,
}

/// What a file says about the size and the place of its cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    pub(super) basis: Basis,
    pub(super) affine: Transform,
    pub(super) scale: Scale,
    /// Whether the step to the next plane is the file's own.
    pub(super) has_depth: bool,
    /// The EPSG code of the coordinates, if the file has one.
    pub epsg: Option<u32>,
}

impl Geometry {
    /// A geometry without depth. It is none at all if a cell would have no size, or no finite one.
    pub(super) fn new(basis: Basis, affine: Transform, scale: Scale) -> Self {
        let is_finite = affine.0.as_flattened().iter().all(|number| number.is_finite());
        match is_finite && (0..3).all(|axis| affine.step(axis).is_normal()) {
            true => Self { basis, affine, scale, ..Self::default() },
            false => Self::default(),
        }
    }

    pub(super) fn with_depth(self, has_depth: bool) -> Self {
        Self { has_depth: has_depth && self.basis != Basis::None, ..self }
    }

    /// Leaves a specimen only its spacing, if its axes are turned or mirrored in a way that ImageJ
    /// has no words for.
    pub(super) fn straighten(&mut self) {
        let is_straight = matches!(
            self.affine.0,
            [[(0.0..), 0.0, 0.0, _], [0.0, _, 0.0, _], [0.0, 0.0, (0.0..), _]]
        );
        if self.basis == Basis::Specimen && !is_straight {
            let steps = [0, 1, 2].map(|axis| self.affine.step(axis));
            self.affine = Transform::upright(steps, [0.0, 0.0, -steps[2] / 2.0]);
        }
    }

    /// So many cells to a unit, across and down.
    pub(super) fn of_resolution([across, down]: [f64; 2], scale: Scale) -> Self {
        let affine = Transform::upright([1.0 / across, 1.0 / down, 1.0], [0.0; 3]);
        Self::new(Basis::Paper, affine, scale)
    }

    /// Gives cells these positive `sides`, in the order of a shape and in no unit, unless they have
    /// a calibration or a place of their own. A mere resolution is none.
    pub fn calibrate(&mut self, sides: &[f64]) {
        if matches!(self.basis, Basis::None | Basis::Paper) {
            let steps = [0, 1, 2].map(|axis| *sides.iter().rev().nth(axis).unwrap_or(&1.0));
            let affine = Transform::upright(steps, [0.0, 0.0, -steps[2] / 2.0]);
            *self = Self::new(Basis::Specimen, affine, Scale::Unnamed).with_depth(sides.len() == 3);
        }
    }

    /// The map to the file's coordinates: its georeferencing, or a microscope's calibration and
    /// origin. A mere resolution is none. [`Transform::default`] serves a file without one.
    pub fn transform(&self) -> Option<Transform> {
        matches!(self.basis, Basis::Specimen | Basis::Map).then_some(self.affine)
    }

    /// Whether those coordinates are places on a map.
    pub fn is_georeferenced(&self) -> bool {
        self.basis == Basis::Map
    }

    /// The size of a cell of a grid with 2 or 3 `axes`.
    pub(super) fn cell_size(&self, axes: usize) -> Result<CellSize, NoCellSize> {
        let (times, unit) = match &self.scale {
            _ if self.basis == Basis::None => return Err(NoCellSize::Missing),
            Scale::Other(name) => return Err(NoCellSize::NoLength(name.clone())),
            _ if axes == 3 && !self.has_depth => return Err(NoCellSize::NoDepth),
            _ if self.affine.is_sheared() => return Err(NoCellSize::Sheared),
            &Scale::Length(times, unit) => (times, Some(unit)),
            Scale::Unnamed => (1.0, None),
        };
        let sides = (0..axes).rev().map(|axis| times * self.affine.step(axis)).collect();
        Ok(CellSize { sides, unit })
    }

    /// The cells to a `unit`, across and down, if their size is a length.
    pub(super) fn resolution(&self, unit: Unit) -> Option<[f64; 2]> {
        let size = |axis| self.scale.convert(self.affine.step(axis), &Scale::of(unit));
        Some([1.0 / size(0)?, 1.0 / size(1)?])
    }

    /// The geometry once rows and columns have changed places.
    pub(super) fn transpose(&mut self) {
        self.affine.0.swap(0, 1);
        self.affine.0.iter_mut().for_each(|line| line.swap(0, 1));
    }
}
