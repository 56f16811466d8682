//! Step 8: a second look where a face could have another pip.
//!
//! A large glint or a smear can spoil a pip's rim. Once the rest of its face is known, less
//! evidence will do: a spot of the right size and colour, in a place that the pattern leaves open.

use crate::faces::Face;
use crate::geometry::Point;
use crate::pip::{OUTSIDE, PIXELS_PER_RADIUS, Pip, Ring};
use crate::pips::Pips;
use crate::pyramid::Pyramid;
use crate::rim::RAYS;

/// The quality of a pip that was found this way. It is low, so that its die is in some doubt.
const QUALITY: f32 = 0.3;

/// In radii: the least distance between two pips, and a ring that passes round a glint in one.
const LEAST_SPACING: f32 = 1.8;
const INNER_RING: f32 = 0.65;
/// A colour this far from a pip's towards the ground's counts as the ground.
const GROUND_SHADE: f32 = 0.55;

/// The pips that `face` seems to have besides its members.
pub(crate) fn pips_of(face: &Face, pips: &Pips, pyramid: &Pyramid) -> Vec<Pip> {
    if face.group.value() < 2 {
        return Vec::new();
    }
    let model = face.group.model;
    let own: Vec<Point> = face.group.pips(pips).map(|pip| pip.centre).collect();
    let is_free =
        |place: &Point| own.iter().all(|pip| pip.distance(*place) > LEAST_SPACING * model.radius);
    open_places(face, &own)
        .into_iter()
        .filter(|place| {
            is_free(place) && pyramid.contains(*place) && looks_like(&model, *place, pyramid)
        })
        .map(|centre| Pip { centre, quality: QUALITY, ..model })
        .collect()
}

/// Every pattern is the same after half a turn, so a pip has a twin across the centre. A face
/// in doubt may also lack the middle or the end of a row of three.
fn open_places(face: &Face, own: &[Point]) -> Vec<Point> {
    let centre = face.group.centre;
    let mut places: Vec<Point> =
        own.iter().map(|&pip| centre * 2.0 - pip).chain([centre]).collect();
    if own.len() == 2 || !face.is_certain() {
        let pairs = own.iter().flat_map(|&a| own.iter().map(move |&b| (a, b)));
        let in_rows = pairs.flat_map(|(a, b)| [(a + b) * 0.5, a * 2.0 - b]);
        places.extend(in_rows.filter(|place| place.distance(centre) < face.outline.width()));
    }
    places
}

/// Whether most of a ring inside `place` has a pip's colour, and most of one outside has not.
fn looks_like(model: &Pip, place: Point, pyramid: &Pyramid) -> bool {
    let octave = pyramid.for_step(model.radius / PIXELS_PER_RADIUS);
    let on_ground = |radius: f32| {
        let colours = Ring::new(octave, place, radius).colours;
        colours
            .iter()
            .filter(|colour| colour.between(model.colour, model.ground) > GROUND_SHADE)
            .count()
    };
    on_ground(INNER_RING * model.radius) <= RAYS * 3 / 8
        && on_ground(OUTSIDE * model.radius + 1.0) >= RAYS * 3 / 4
}
