//! The size of a pixel that a file gives, or why it gives none.

use std::fmt;

use super::{Basis, Geometry};
use crate::raster::Header;
use crate::raster::unit::{Scale, Unit};
use crate::text::harmless;

/// The resolutions that programs write when they know none, in dots per inch.
const STOCK_DPI: [u32; 2] = [72, 96];

/// The share by which two sizes may differ, since files round them.
const MOST_ROUNDING: f64 = 1e-3;

/// The share by which the sides of a pixel may differ while it still counts as square.
const MOST_UNEVENNESS: f64 = 0.01;

/// The size of a pixel, as a file gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct PixelSize {
    /// One positive, finite size for each axis of the grid, in the order of its shape.
    pub sides: Vec<f64>,
    /// `None` if the file names no unit of length.
    pub unit: Option<Unit>,
}

impl PixelSize {
    /// The same size in `unit`, unless this one has no unit.
    pub fn in_unit(&self, unit: Unit) -> Option<Self> {
        let own = self.unit?;
        let sides = self.sides.iter().map(|&side| own.convert(side, unit)).collect();
        Some(Self { sides, unit: Some(unit) })
    }

    /// Whether the two are one size but for rounding, along the last axes that both have. A size
    /// without a unit is taken to be in the other's.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let converted = self.unit.and_then(|unit| other.in_unit(unit));
        let theirs = converted.as_ref().unwrap_or(other).sides.iter().rev();
        self.sides.iter().rev().zip(theirs).all(|(a, b)| (a / b - 1.0).abs() <= MOST_ROUNDING)
    }
}

impl fmt::Display for PixelSize {
    /// Such as `2,0.5,0.5 um`. Files store about seven digits, and further ones are noise.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let round = |side: &f64| format!("{side:.6e}").parse().unwrap_or(*side).to_string();
        f.write_str(&Vec::from_iter(self.sides.iter().map(round)).join(","))?;
        self.unit.map_or(Ok(()), |unit| write!(f, " {unit}"))
    }
}

/// Why a file gives no size of a pixel.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoPixelSize {
    /// It says nothing of it.
    #[error("it does not say how large its pixels are")]
    Missing,
    /// Its unit, such as pixels, is no length.
    #[error("it gives the size of its pixels only in {}, which is no unit of length", harmless(.0))]
    NoLength(String),
    /// It has 72 or 96 dots per inch.
    #[error("it has only a resolution of {0} dpi, which programs write when they know none")]
    Stock(u32),
    /// It gives two sizes. The text says how.
    #[error("{0}")]
    Contradicted(&'static str),
    /// It is read as a volume, and has sizes only within a plane.
    #[error("it does not say how far apart its planes are")]
    NoDepth,
    /// Its pixels are parallelograms, as under a tilted gantry.
    #[error("its axes are not at right angles")]
    Sheared,
    /// It is a map in degrees, or in a projection such as Mercator's. The text says which.
    #[error(
        "it is a map in {0}, so the size of its pixels on the ground changes with the latitude"
    )]
    Varies(&'static str),
    /// It is such a map, on an ellipsoid that is not known.
    #[error("its coordinate system names no ellipsoid that isles knows")]
    NoEllipsoid,
    /// It is such a map, and is rotated.
    #[error(
        "the size of its pixels changes with the latitude, and its rows do not run east and west"
    )]
    Turned,
    /// It claims to be such a map, and its coordinates cannot be those of one.
    #[error("its coordinates reach beyond a pole, so they are not in the system that it names")]
    BeyondPoles,
}

impl NoPixelSize {
    /// What to do instead of giving the sides of a pixel as numbers, where no numbers would be right.
    pub fn other_advice(&self) -> Option<&'static str> {
        match self {
            Self::Varies(_) | Self::Turned => {
                Some("reproject it to an equal-area coordinate system")
            }
            Self::NoEllipsoid | Self::BeyondPoles => Some("assign it its true coordinate system"),
            Self::Sheared => Some("resample it to axes at right angles"),
            _ => None,
        }
    }
}

impl Geometry {
    /// The size of a pixel of a grid with 2 or 3 `axes`.
    pub(crate) fn pixel_size(&self, axes: usize) -> Result<PixelSize, NoPixelSize> {
        if self.basis == Basis::None {
            return Err(NoPixelSize::Missing);
        }
        if let Some(kind) = self.crs.as_ref().and_then(|crs| crs.stretching) {
            return Err(NoPixelSize::Varies(kind));
        }
        if let Some(dpi) = self.stock_dpi().filter(|_| self.basis == Basis::Paper) {
            return Err(NoPixelSize::Stock(dpi));
        }
        match &self.scale {
            Scale::Other(name) => Err(NoPixelSize::NoLength(name.clone())),
            _ if axes == 3 && !self.has_depth => Err(NoPixelSize::NoDepth),
            _ if self.affine.is_sheared(axes) => Err(NoPixelSize::Sheared),
            _ => match self.contradiction {
                Some((axis, how)) if axis < axes => Err(NoPixelSize::Contradicted(how)),
                _ => Ok(self.steps(axes)),
            },
        }
    }

    /// The steps along the last `axes` axes, whatever they are worth. Where the file has none
    /// between planes, that within a row stands in.
    pub(super) fn steps(&self, axes: usize) -> PixelSize {
        let (times, unit) = match self.scale {
            Scale::Length(times, unit) => (times, Some(unit)),
            _ => (1.0, None),
        };
        let step = |axis| self.affine.step(if axis < 2 || self.has_depth { axis } else { 0 });
        PixelSize { sides: (0..axes).rev().map(|axis| times * step(axis)).collect(), unit }
    }

    pub(crate) fn stock_dpi(&self) -> Option<u32> {
        let size = self.steps(2);
        STOCK_DPI.into_iter().filter(|_| size.unit.is_some()).find(|&dpi| {
            size.agrees_with(&PixelSize {
                sides: vec![1.0 / f64::from(dpi); 2],
                unit: Some(Unit::Inch),
            })
        })
    }

    /// Whether it is that of a map or a specimen. Steps of 1 in no unit are what a writer puts
    /// where its format asks for a size that it does not know.
    pub(super) fn is_calibrated(&self) -> bool {
        let says_nothing = !matches!(self.scale, Scale::Length(..))
            && self.crs.is_none()
            && self.steps(3).sides == [1.0; 3];
        self.transform().is_some() && !says_nothing
    }
}

impl Header {
    /// The size of a pixel along each axis of the shape, or why the file gives none.
    pub fn pixel_size(&self) -> Result<PixelSize, NoPixelSize> {
        self.geometry.pixel_size(self.shape.len())
    }

    /// The size of a pixel that the file claims for its specimen or map, by which to tell whether
    /// two files [agree](PixelSize::agrees_with). A bare resolution is none.
    ///
    /// It is no size to measure with, since it is also given where [`Self::pixel_size`] refuses:
    /// a map in degrees has its sides in degrees, with no unit.
    pub fn calibration(&self) -> Option<PixelSize> {
        self.geometry.is_calibrated().then(|| self.geometry.steps(self.shape.len()))
    }

    /// The sides of a pixel, in the order of the shape and with the shortest as 1, if they differ
    /// by over 1%. Here a bare resolution counts, such as a fax's 204 x 98 dpi, and an axis of
    /// length 1 does not.
    ///
    /// A map's pixels that are square in degrees count as square. Others in degrees have their
    /// shape on the ground, at the map's centre.
    pub fn uneven_sides(&self) -> Option<Vec<f64>> {
        let (geometry, shape) = (&self.geometry, &self.shape);
        let uneven = |sides: &[f64]| {
            let counted =
                || sides.iter().zip(shape).filter(|(_, size)| **size > 1).map(|(s, _)| *s);
            let (least, most) = (counted().reduce(f64::min)?, counted().reduce(f64::max)?);
            let shares = sides.iter().map(|side| (side / least).max(1.0));
            (most / least > 1.0 + MOST_UNEVENNESS && (most / least).is_finite())
                .then(|| shares.collect())
        };
        let in_file = uneven(&geometry.steps(shape.len()).sides)?;
        if !geometry.crs.as_ref().is_some_and(|crs| crs.is_geographic()) {
            return Some(in_file);
        }
        let middle = |axis: usize| shape[shape.len() - 1 - axis] as f64 / 2.0;
        let [_, latitude, _] = geometry.affine.of_corner([0.0, middle(1), middle(0)]);
        let mut ground = geometry.clone();
        ground.affine.0[0] = ground.affine.0[0].map(|step| step * latitude.to_radians().cos());
        uneven(&ground.steps(shape.len()).sides)
    }
}
