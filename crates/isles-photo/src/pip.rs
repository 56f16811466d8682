//! Step 2: which blobs are pips.
//!
//! A pip has a smooth, sharp and nearly round [rim](crate::rim), with one colour all around it.

use crate::colour::Colour;
use crate::geometry::{Blob, Point, Ramp, median};
use crate::pyramid::{Octave, Pyramid};
use crate::rim::{COMPASS, RAYS, Rim};

/// The least difference between a large pip and its die, in grey levels.
const LEAST_CONTRAST: f32 = 18.0;
/// Below this radius in pixels, a speck of noise is as round as a pip.
const LEAST_RADIUS: f32 = 1.4;
/// Long axis over short. A face tilted by 45 degrees gives 1.41, and side faces give more.
const MOST_ELONGATION: f32 = 1.55;
/// Pips of less [`Pip::quality`] are dropped.
const LEAST_QUALITY: f32 = 0.2;

/// The ground's variation around a pip, as a share of the contrast.
const EVENNESS: Ramp = Ramp::new(0.3, 0.1);
/// The rim's width in radii, less [`LENS_BLUR`]. A stain fades over its whole radius.
const SHARPNESS: Ramp = Ramp::new(1.2, 0.6);
/// The pixels over which any lens spreads an edge.
const LENS_BLUR: f32 = 2.0;
/// [`Rim::roughness`]. The pixel grid alone gives a small disc a few hundredths.
const SMOOTHNESS: Ramp = Ramp::new(0.11, 0.03);

/// How far the pips of one face may differ: by a factor in radius, in elongation, and by shares
/// of their contrast in colour. A shadow changes a light ground more than it does a pip.
const RADIUS_VARIETY: f32 = 1.3;
const ELONGATION_VARIETY: f32 = 0.35;
const COLOUR_VARIETY: f32 = 0.45;
const GROUND_VARIETY: f32 = 0.55;
/// The pixels by which a measured radius may be off.
const RADIUS_ERROR: f32 = 0.25;

/// Two circles are one pip if their centres are within this many of the greater radius, and their
/// radii within this factor. So a pip's rivals lie within the product, in its own radii.
const SAME_PLACE: f32 = 0.7;
const SAME_SIZE: f32 = 1.7;
pub(crate) const RIVAL_REACH: f32 = 1.2;

/// A pip is sampled on an octave where its radius is at least this many pixels.
pub(crate) const PIXELS_PER_RADIUS: f32 = 3.0;
/// The rings on which colours are sampled, in radii.
pub(crate) const CORE: f32 = 0.4;
const INSIDE_RIM: f32 = 0.72;
const NEAR_GROUND: f32 = 1.3;
pub(crate) const OUTSIDE: f32 = 1.35;
const FAR_GROUND: f32 = 1.4;
/// The far ring lies this many of the octave's pixels further out still.
const BEYOND_BLUR: f32 = 1.5;
/// The factor by which a second ring must beat the first.
const CLEARLY_BETTER: f32 = 1.05;
/// Early estimates of the contrast run low, and need only these shares of [`least_contrast`].
const GLIMPSED_CONTRAST: f32 = 0.7;
const MEASURED_CONTRAST: f32 = 0.8;

/// The [`Rim::squareness`] of a die with well-rounded corners, and the radius of a small one.
const DIE_SQUARENESS: f32 = 0.04;
const DIE_RADIUS: f32 = 12.0;

/// A round spot of one colour on a ground of another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pip {
    pub centre: Point,
    pub radius: f32,
    pub elongation: f32,
    pub squareness: f32,
    pub colour: Colour,
    pub ground: Colour,
    /// From 0 to 1: how smooth and sharp the rim is, and how even the ground.
    pub quality: f32,
}

impl Pip {
    pub fn contrast(&self) -> f32 {
        self.colour.distance(self.ground)
    }

    /// Whether it has the size of a die and some trace of corners.
    pub fn may_be_die(&self) -> bool {
        self.squareness > DIE_SQUARENESS && self.radius > DIE_RADIUS
    }

    /// Whether the two could be pips of one face: much the same in size, shape and colour.
    pub fn matches(&self, other: &Self) -> bool {
        let contrast = self.contrast().max(other.contrast());
        self.radius.max(other.radius)
            <= RADIUS_VARIETY * (self.radius.min(other.radius) + RADIUS_ERROR)
            && (self.elongation - other.elongation).abs() <= ELONGATION_VARIETY
            && self.colour.distance(other.colour) <= COLOUR_VARIETY * contrast
            && self.ground.distance(other.ground) <= GROUND_VARIETY * contrast
    }

    /// Whether a circle is this pip, found again.
    pub fn is_at(&self, centre: Point, radius: f32) -> bool {
        self.centre.distance(centre) < SAME_PLACE * self.radius.max(radius)
            && self.radius.max(radius) < SAME_SIZE * self.radius.min(radius)
    }
}

/// Noise averages out over a pip's area, so a small pip needs more contrast: at a radius of two
/// pixels, twice as much.
fn least_contrast(radius: f32) -> f32 {
    LEAST_CONTRAST * (1.0 + 4.0 / radius.max(LEAST_RADIUS).powi(2))
}

/// A quick test that spares most grain and noise the rays: is the ground on at least three sides
/// unlike the inside?
pub(crate) fn stands_out(octave: &Octave, blob: Blob) -> bool {
    let at =
        |side: usize, distance| octave.colour(blob.centre + COMPASS[side * RAYS / 4] * distance);
    let faint = |&side: &usize| {
        let (inside, outside) =
            (at(side, 0.5 * blob.radius), at(side, OUTSIDE * blob.radius + octave.scale));
        inside.distance(outside) < GLIMPSED_CONTRAST * least_contrast(blob.radius)
    };
    (0..4).filter(faint).nth(1).is_none()
}

/// Measures a blob twice, the second time from the centre and radius that the first found.
pub(crate) fn examine(pyramid: &Pyramid, blob: Blob) -> Option<Pip> {
    let Pip { centre, radius, .. } = measure(pyramid, blob)?;
    measure(pyramid, Blob { centre, radius }).filter(|pip| {
        pip.radius >= LEAST_RADIUS
            && pip.contrast() >= least_contrast(pip.radius)
            && pip.elongation <= MOST_ELONGATION
            && pip.quality >= LEAST_QUALITY
    })
}

fn measure(pyramid: &Pyramid, blob: Blob) -> Option<Pip> {
    let octave = pyramid.for_step(blob.radius / PIXELS_PER_RADIUS);
    let ring = |distance| Ring::new(octave, blob.centre, distance);
    // Blur spoils the rings next to the rim, and a glint or the next pip spoils the others.
    let near = ring(NEAR_GROUND * blob.radius + 0.5);
    let inside = ring(CORE * blob.radius).or(ring(INSIDE_RIM * blob.radius), near.colour);
    let ground =
        near.or(ring(FAR_GROUND * blob.radius + BEYOND_BLUR * octave.scale), inside.colour);
    let contrast = inside.colour.distance(ground.colour);
    let evenness = EVENNESS.grade(ground.spread() / contrast);
    if contrast < MEASURED_CONTRAST * least_contrast(blob.radius) || evenness < LEAST_QUALITY {
        return None;
    }
    let rim = Rim::trace(blob, |point| octave.colour(point).between(inside.colour, ground.colour))?;

    let sharpness = SHARPNESS.grade((rim.blur - LENS_BLUR) / rim.radius);
    Some(Pip {
        centre: rim.centre,
        radius: rim.radius,
        elongation: rim.elongation,
        squareness: rim.squareness,
        colour: inside.colour,
        ground: ground.colour,
        quality: evenness * sharpness * SMOOTHNESS.grade(rim.roughness),
    })
}

/// The colours on a circle, and their median.
pub(crate) struct Ring {
    pub colours: [Colour; RAYS],
    pub colour: Colour,
}

impl Ring {
    pub fn new(octave: &Octave, centre: Point, radius: f32) -> Self {
        let colours = COMPASS.map(|step| octave.colour(centre + step * radius));
        Self { colours, colour: Colour::median(colours) }
    }

    /// This ring, unless the other differs clearly more from `opposite` and is as even.
    fn or(self, other: Self, opposite: Colour) -> Self {
        let merit = |ring: &Self| ring.colour.distance(opposite) - ring.spread();
        if merit(&other) > CLEARLY_BETTER * merit(&self) { other } else { self }
    }

    fn spread(&self) -> f32 {
        median(&mut self.colours.map(|colour| colour.distance(self.colour)))
    }
}
