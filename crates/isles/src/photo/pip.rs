//! Step 2: which blobs are pips.
//!
//! A pip has a smooth, sharp and nearly round [rim](super::rim), with one colour all around it.

use super::bars;
use super::blobs::{self, Blob};
use super::colour::Colour;
use super::geometry::{Point, Ramp, median};
use super::pyramid::{Level, Pyramid};
use super::rim::{COMPASS, RAYS, Rim};
use crate::Result;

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
const RIVAL_REACH: f32 = 1.2;
/// A pip of this quality is measured again only for a blob that is wider by this factor.
const SETTLED_QUALITY: f32 = 0.8;
const SETTLED_GROWTH: f32 = 1.2;
/// How far from a pip of a blurred six its scraps lie, and how large they are, in its radii.
const SCRAP_REACH: f32 = 1.5;
const SCRAP_SIZE: f32 = 2.0;

/// A pip is sampled on a level where its radius is at least this many pixels.
pub(super) const PIXELS_PER_RADIUS: f32 = 3.0;
/// The rings on which colours are sampled, in radii.
pub(super) const CORE: f32 = 0.4;
const INSIDE_RIM: f32 = 0.72;
const NEAR_GROUND: f32 = 1.3;
pub(super) const OUTSIDE: f32 = 1.35;
const FAR_GROUND: f32 = 1.4;
/// The far ring lies this many of the level's pixels further out still.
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
pub(super) struct Pip {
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
    fn is_at(&self, centre: Point, radius: f32) -> bool {
        self.centre.distance(centre) < SAME_PLACE * self.radius.max(radius)
            && self.radius.max(radius) < SAME_SIZE * self.radius.min(radius)
    }
}

/// Pips in the order of their rows, so that finding neighbours does not take a look at them all.
#[derive(Default)]
pub(super) struct Pips(Vec<Pip>);

impl Pips {
    pub fn all(&self) -> &[Pip] {
        &self.0
    }

    /// The pips whose centres are within `reach` of `centre`, with their indices.
    pub fn near(&self, centre: Point, reach: f32) -> impl Iterator<Item = (usize, &Pip)> {
        let first = self.0.partition_point(|pip| pip.centre.row < centre.row - reach);
        (first..)
            .zip(&self.0[first..])
            .take_while(move |(_, pip)| pip.centre.row <= centre.row + reach)
            .filter(move |(_, pip)| pip.centre.distance(centre) <= reach)
    }

    /// Adds the pips of one level, and keeps the best measurement of each.
    pub fn search(&mut self, pyramid: &Pyramid, level: &Level) -> Result<()> {
        let mut sixes = Vec::new();
        for sightings in blobs::by_tile(pyramid, level) {
            let (first, sightings) = (self.0.len(), sightings?);
            for blob in sightings.blobs {
                // A good pip is measured again only if it may be the core of a larger one.
                let settled = |pip: &Pip| {
                    pip.quality > SETTLED_QUALITY
                        && pip.is_at(blob.centre, blob.radius)
                        && blob.radius < SETTLED_GROWTH * pip.radius
                };
                if stands_out(level, blob) && !self.0[first..].iter().any(settled) {
                    self.0.extend(examine(pyramid, blob));
                }
            }
            sixes.extend(sightings.bars.into_iter().filter_map(|pair| bars::pips(level, pair)));
        }
        self.keep_best();
        for six in bars::longest(sixes) {
            self.add_six(six);
        }
        Ok(())
    }

    /// Adds a six that was read from bars, in place of the scraps of it that passed for pips.
    fn add_six(&mut self, six: [Pip; 6]) {
        let is_on_it = |pip: &Pip| {
            six.iter().any(|own| {
                pip.centre.distance(own.centre) < SCRAP_REACH * own.radius
                    && pip.radius < SCRAP_SIZE * own.radius
                    && pip.colour.between(own.colour, own.ground) < 0.5
            })
        };
        let reach = 2.0 * six[0].centre.distance(six[5].centre);
        if self.near(six[1].centre, reach).filter(|(_, pip)| is_on_it(pip)).count() < six.len() {
            self.0.retain(|pip| !is_on_it(pip));
            self.0.extend(six);
            self.sort();
        }
    }

    /// Adds pips that were found by other means.
    pub fn add(&mut self, pips: Vec<Pip>) {
        self.0.extend(pips);
        self.keep_best();
    }

    fn sort(&mut self) {
        self.0.sort_by(|a, b| a.centre.row.total_cmp(&b.centre.row));
    }

    fn keep_best(&mut self) {
        // The core of a pip is round too, but smaller and on a fainter ground.
        let merit = |pip: &Pip| pip.quality * pip.contrast() * pip.radius.sqrt();
        self.sort();
        let best = self.0.iter().enumerate().filter(|&(index, pip)| {
            !self.near(pip.centre, RIVAL_REACH * pip.radius).any(|(rival_index, rival)| {
                (merit(rival), rival_index) > (merit(pip), index)
                    && rival.is_at(pip.centre, pip.radius)
            })
        });
        self.0 = best.map(|(_, &pip)| pip).collect();
    }
}

/// Noise averages out over a pip's area, so a small pip needs more contrast: at a radius of two
/// pixels, twice as much.
fn least_contrast(radius: f32) -> f32 {
    LEAST_CONTRAST * (1.0 + 4.0 / radius.max(LEAST_RADIUS).powi(2))
}

/// A quick test that spares most grain and noise the rays: is the ground on at least three sides
/// unlike the inside?
fn stands_out(level: &Level, blob: Blob) -> bool {
    let at =
        |side: usize, distance| level.colour(blob.centre + COMPASS[side * RAYS / 4] * distance);
    let faint = |&side: &usize| {
        let (inside, outside) =
            (at(side, 0.5 * blob.radius), at(side, OUTSIDE * blob.radius + level.scale));
        inside.distance(outside) < GLIMPSED_CONTRAST * least_contrast(blob.radius)
    };
    (0..4).filter(faint).nth(1).is_none()
}

/// Measures a blob twice, the second time from the centre and radius that the first found.
fn examine(pyramid: &Pyramid, blob: Blob) -> Option<Pip> {
    let Pip { centre, radius, .. } = measure(pyramid, blob)?;
    measure(pyramid, Blob { centre, radius }).filter(|pip| {
        pip.radius >= LEAST_RADIUS
            && pip.contrast() >= least_contrast(pip.radius)
            && pip.elongation <= MOST_ELONGATION
            && pip.quality >= LEAST_QUALITY
    })
}

fn measure(pyramid: &Pyramid, blob: Blob) -> Option<Pip> {
    let level = pyramid.for_step(blob.radius / PIXELS_PER_RADIUS);
    let ring = |distance| Ring::new(level, blob.centre, distance);
    // Blur spoils the rings next to the rim, and a glint or the next pip spoils the others.
    let near = ring(NEAR_GROUND * blob.radius + 0.5);
    let inside = ring(CORE * blob.radius).or(ring(INSIDE_RIM * blob.radius), near.colour);
    let ground = near.or(ring(FAR_GROUND * blob.radius + BEYOND_BLUR * level.scale), inside.colour);
    let contrast = inside.colour.distance(ground.colour);
    let evenness = EVENNESS.grade(ground.spread() / contrast);
    if contrast < MEASURED_CONTRAST * least_contrast(blob.radius) || evenness < LEAST_QUALITY {
        return None;
    }
    let rim = Rim::trace(blob, |point| level.colour(point).between(inside.colour, ground.colour))?;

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
pub(super) struct Ring {
    pub colours: [Colour; RAYS],
    pub colour: Colour,
}

impl Ring {
    pub fn new(level: &Level, centre: Point, radius: f32) -> Self {
        let colours = COMPASS.map(|step| level.colour(centre + step * radius));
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
