//! Where the pixels of a grid lie, and how large they are.

mod alignment;
mod crs;
mod parallels;
mod pixel_size;
mod sampling;
mod transform;
mod turn;
mod wkt;

pub use crs::Crs;
pub use parallels::Parallels;
pub use pixel_size::{NoPixelSize, PixelSize};
pub(super) use sampling::Sampling;
pub use transform::Transform;
pub use turn::Turn;

use super::unit::{Scale, Unit};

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

/// The convention by which a file places its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// It gives only their size, and isles made up the origin.
    #[default]
    None,
    ImageJ,
    OmeZarr,
    /// A medical scanner's, in which x points right, y to the front and z up. Files round these
    /// coordinates to 32 bits.
    Patient,
    Map,
}

/// What a file says about the size and the place of its pixels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    pub(super) basis: Basis,
    pub(super) placement: Placement,
    pub(super) affine: Transform,
    pub(super) scale: Scale,
    /// Whether the step to the next plane is the file's own.
    pub(super) has_depth: bool,
    /// The first of x, y and z along which the file contradicts this size of a pixel, and how.
    pub(super) contradiction: Option<(usize, &'static str)>,
    /// The coordinate system of a map, if the file names one.
    pub crs: Option<Crs>,
}

impl Geometry {
    /// A geometry without depth. It is none at all if a pixel would have no size, or no finite one.
    pub(super) fn new(basis: Basis, affine: Transform, scale: Scale) -> Self {
        let is_finite = affine.0.as_flattened().iter().all(|number| number.is_finite());
        if !is_finite || !(0..3).all(|axis| affine.step(axis).is_normal()) {
            return Self::default();
        }
        let placement = if basis == Basis::Map { Placement::Map } else { Placement::None };
        Self { basis, placement, affine, scale, ..Self::default() }
    }

    /// A map with rasterio's six numbers, in the system that GDAL and PROJ know by this `definition`.
    pub fn of_map([a, b, c, d, e, f]: [f64; 6], definition: &str) -> Option<Self> {
        let mut map = Self::new(Basis::Map, Transform::flat([a, b, c], [d, e, f]), Scale::Unnamed);
        map.set_crs(Crs::of_text(definition)?);
        map.is_georeferenced().then_some(map)
    }

    /// A specimen whose pixels have these `steps` along x, y and z. As in ImageJ, a slice lies at
    /// its index.
    pub(super) fn of_steps(steps: [f64; 3], scale: Scale) -> Self {
        Self::new(Basis::Specimen, Transform::upright(steps, [0.0, 0.0, -steps[2] / 2.0]), scale)
    }

    /// So many pixels to a unit, across and down.
    pub(super) fn of_resolution([across, down]: [f64; 2], scale: Scale) -> Self {
        let affine = Transform::upright([1.0 / across, 1.0 / down, 1.0], [0.0; 3]);
        Self::new(Basis::Paper, affine, scale)
    }

    pub(super) fn with_depth(self, has_depth: bool) -> Self {
        Self { has_depth: has_depth && self.basis != Basis::None, ..self }
    }

    pub(super) fn placed(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    /// Names the coordinate system, whose unit is then that of the coordinates.
    pub(super) fn set_crs(&mut self, crs: Crs) {
        (self.scale, self.crs) = (crs.scale.clone(), Some(crs));
    }

    /// Leaves a specimen only its spacing, if its axes are turned or mirrored in a way that ImageJ
    /// and OME-Zarr have no words for. Axes that are not at right angles have no spacing.
    pub(super) fn straighten(&mut self) {
        let is_straight = matches!(
            self.affine.0,
            [[(0.0..), 0.0, 0.0, _], [0.0, _, 0.0, _], [0.0, 0.0, (0.0..), _]]
        );
        if self.basis == Basis::Map {
            return;
        }
        let has_depth = self.has_depth && self.is_sound(3);
        if !self.is_sound(2) {
            *self = Self::default();
        } else if !is_straight || self.contradiction.is_some() {
            let steps = [0, 1, 2].map(|axis| self.affine.step(axis));
            *self = Self::of_steps(steps, self.scale.clone()).with_depth(has_depth);
        }
    }

    /// Whether the steps along the first `axes` of x, y and z are the sides of a pixel.
    fn is_sound(&self, axes: usize) -> bool {
        self.contradiction.is_none_or(|(axis, _)| axis >= axes) && !self.affine.is_sheared(axes)
    }

    /// The geometry of a picture once its rows and columns have changed places on the screen.
    pub(super) fn transpose(&mut self) {
        self.affine.0.swap(0, 1);
        self.affine.0.iter_mut().for_each(|line| line.swap(0, 1));
    }

    /// Gives pixels these positive `sides`, in the order of a shape, unless they have a calibration
    /// or a place of their own. A mere resolution is none.
    pub fn calibrate(&mut self, sides: &[f64], unit: Option<Unit>) {
        if matches!(self.basis, Basis::None | Basis::Paper) {
            let steps = [0, 1, 2].map(|axis| *sides.iter().rev().nth(axis).unwrap_or(&1.0));
            let scale = unit.map_or(Scale::Unnamed, Scale::of);
            *self = Self::of_steps(steps, scale).with_depth(sides.len() == 3);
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

    /// The coordinates of the outer corner of the first pixel, if the file places its pixels.
    pub fn origin(&self) -> Option<[f64; 3]> {
        self.transform()
            .filter(|_| self.placement != Placement::None)
            .map(|map| map.of_corner([0.0; 3]))
    }

    /// Where the indices of the columns, the rows and the planes grow to, if the file places its
    /// pixels: such as `east` and `south` on a map, `right` in a patient, and else `+x`.
    pub fn directions(&self) -> Option<[&'static str; 3]> {
        self.origin()?;
        let words = match self.placement {
            Placement::Map => [["east", "west"], ["north", "south"], ["up", "down"]],
            Placement::Patient => {
                [["right", "left"], ["anterior", "posterior"], ["superior", "inferior"]]
            }
            _ => [["+x", "-x"], ["+y", "-y"], ["+z", "-z"]],
        };
        Some([0, 1, 2].map(|axis| {
            let part = |coordinate: usize| self.affine.0[coordinate][axis];
            let nearest = (0..3).max_by(|&a, &b| part(a).abs().total_cmp(&part(b).abs()));
            let nearest = nearest.unwrap_or(0);
            words[nearest][usize::from(part(nearest) < 0.0)]
        }))
    }

    /// The pixels to a `unit`, across and down, if their size is a length.
    pub(super) fn resolution(&self, unit: Unit) -> Option<[f64; 2]> {
        let side = |axis| self.scale.convert(self.affine.step(axis), &Scale::of(unit));
        self.is_sound(2).then_some([1.0 / side(0)?, 1.0 / side(1)?])
    }
}
