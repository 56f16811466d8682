//! Where on its ellipsoid a map lies whose rows run along parallels: one in degrees, or in Mercator's
//! projection.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::wkt::Node;
use super::{Crs, NoPixelSize};
use crate::raster::Header;

const WGS_84: [f64; 2] = [6_378_137.0, 1.0 / 298.257_223_563];

/// The rows of a map as zones of an ellipsoid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parallels {
    /// The ellipsoid's semi-major axis, in metres.
    pub radius: f64,
    /// Its flattening, which is 0 for a sphere.
    pub flattening: f64,
    /// The radians of longitude that a column spans.
    pub width: f64,
    /// The y of the first row's outer edge, and the step to the next: in radians of latitude, or in
    /// Mercator's projection of isometric latitude.
    top: f64,
    step: f64,
    /// The eccentricity by which Mercator's projection goes. It is 0 in Web Mercator.
    mercator: Option<f64>,
}

impl Parallels {
    /// The latitude in radians, so many rows from the outer edge of the first.
    pub fn latitude(&self, rows: f64) -> f64 {
        let y = self.top + self.step * rows;
        let Some(eccentricity) = self.mercator else {
            // Grids of climate put the centres of their outermost pixels on the poles.
            return y.clamp(-FRAC_PI_2, FRAC_PI_2);
        };
        // Each round gains two digits on the Earth.
        let mut isometric = y;
        for _ in 0..if eccentricity > 0.0 { 8 } else { 0 } {
            isometric = y + eccentricity * (eccentricity * isometric.tanh()).atanh();
        }
        isometric.sinh().atan()
    }
}

impl Header {
    /// The zones of a picture whose pixels change their size with the latitude, or why they are not
    /// known. Any other grid has none.
    pub fn parallels(&self) -> Option<Result<Parallels, NoPixelSize>> {
        let geometry = &self.geometry;
        let crs = geometry
            .crs
            .as_ref()
            .filter(|_| geometry.is_georeferenced() && self.shape.len() == 2)?;
        let kind = crs.stretching?;
        let [[across, _, _, _], [tilt, down, _, top], _] = geometry.affine.0;
        let [rows, cols] = [self.shape[0], self.shape[1]].map(|side| side as f64);
        let find = || {
            let root = crs.root().ok_or(NoPixelSize::NoEllipsoid)?;
            let [mut radius, mut flattening] = ellipsoid(&root).ok_or(NoPixelSize::NoEllipsoid)?;
            let (radians, mercator) = if crs.is_geographic() {
                (angular_unit(&root, flattening).ok_or(NoPixelSize::NoEllipsoid)?, None)
            } else {
                let (radians, is_spherical) =
                    mercator(crs, &root, [radius, flattening]).ok_or(NoPixelSize::Varies(kind))?;
                let eccentricity =
                    if is_spherical { 0.0 } else { (flattening * (2.0 - flattening)).sqrt() };
                // Older definitions of Web Mercator name the sphere of its formulas, and not the Earth.
                if radius == WGS_84[0] && flattening == 0.0 {
                    [radius, flattening] = WGS_84;
                }
                (radians, Some(eccentricity))
            };
            if (tilt * cols).abs() > 1e-3 * down.abs() || geometry.affine.is_sheared(2) {
                return Err(NoPixelSize::Turned);
            }
            let (top, step, width) = (top * radians, down * radians, across.abs() * radians);
            let reach = top.abs().max((top + step * rows).abs()) - 0.501 * step.abs();
            if reach > if mercator.is_some() { 4.0 * PI } else { FRAC_PI_2 } || width > 1.001 * TAU
            {
                return Err(NoPixelSize::BeyondPoles);
            }
            Ok(Parallels { radius, flattening, width, top, step, mercator })
        };
        Some(find())
    }
}

impl Crs {
    fn root(&self) -> Option<Node> {
        Node::parse(self.wkt()?)
    }

    /// 360, or whatever else its unit makes of a circle, if the coordinates are longitude and latitude.
    pub(super) fn full_circle(&self) -> Option<f64> {
        let unit = angular_unit(&self.root().filter(|_| self.is_geographic())?, 0.0)?;
        Some((TAU / unit * 1e6).round() / 1e6)
    }
}

/// The semi-major axis in metres, and the flattening.
fn ellipsoid(root: &Node) -> Option<[f64; 2]> {
    let node = *root.all(&["SPHEROID", "ELLIPSOID"]).first()?;
    let metres = node.child(&["LENGTHUNIT", "UNIT"]).map_or(Some(1.0), |unit| unit.number(1))?;
    let (radius, inverse) = (node.number(1)? * metres, node.number(2)?);
    let flattening = if inverse == 0.0 { 0.0 } else { 1.0 / inverse };
    ((1e-3..1e12).contains(&radius) && (0.0..0.2).contains(&flattening))
        .then_some([radius, flattening])
}

/// The radians in the unit of a geographic system, if its latitudes are the ellipsoid's own. Those about
/// a rotated pole, or seen from the centre, are so only on a sphere.
fn angular_unit(root: &Node, flattening: f64) -> Option<f64> {
    const UNIT: [&str; 2] = ["UNIT", "ANGLEUNIT"];
    let system = *root.all(&super::crs::GEOGRAPHIC).first()?;
    let is_plain = system.child(&["DERIVINGCONVERSION"]).is_none()
        && system
            .child(&["CS"])
            .is_none_or(|axes| axes.text(0).eq_ignore_ascii_case("ellipsoidal"));
    let unit = system.child(&UNIT).or_else(|| system.child(&["AXIS"])?.child(&UNIT))?;
    unit.number(1).filter(|&radians| radians > 0.0 && (is_plain || flattening == 0.0))
}

/// The radians on the equator in a unit of a Mercator map, and whether its formulas are a sphere's.
fn mercator(crs: &Crs, root: &Node, [radius, flattening]: [f64; 2]) -> Option<(f64, bool)> {
    let text = crs.wkt().filter(|_| crs.method == "mercator")?.to_lowercase();
    let marks = ["pseudo", "auxiliary_sphere", "spherical", "+a=6378137 +b=6378137"];
    let is_spherical = marks.iter().any(|mark| text.contains(mark));
    let squared = if is_spherical { 0.0 } else { flattening * (2.0 - flattening) };
    let mut equator = radius;
    for parameter in root.all(&["PARAMETER"]) {
        let (name, value) = (parameter.text(0).to_lowercase(), parameter.number(1)?);
        if name.contains("scale") {
            equator *= value;
        } else if name.contains("parallel") {
            let unit = parameter.child(&["ANGLEUNIT"]).and_then(|unit| unit.number(1));
            let (sine, cosine) = (value * unit.unwrap_or(PI / 180.0)).sin_cos();
            equator *= cosine / (1.0 - squared * sine * sine).sqrt();
        } else if value != 0.0
            && !["easting", "longitude", "meridian"].iter().any(|it| name.contains(it))
        {
            return None;
        }
    }
    let metres =
        crs.scale.convert(1.0, &crate::raster::unit::Scale::of(crate::raster::Unit::Metre))?;
    Some((metres / equator, is_spherical)).filter(|_| equator > 0.0)
}
