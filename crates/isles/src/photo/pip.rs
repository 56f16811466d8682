//! Step 2: which blobs are pips.
//!
//! A pip has a smooth, sharp and nearly round [rim](super::rim), with one colour all around it.

use super::bars;
use super::blobs::{self, Blob};
use super::colour::Colour;
use super::geometry::{Point, grade, median};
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
        self.squareness > 0.04 && self.radius > 12.0
    }

    /// Whether the two could be pips of one face: much the same in size, shape and colour.
    pub fn matches(&self, other: &Self) -> bool {
        let contrast = self.contrast().max(other.contrast());
        self.radius.max(other.radius) <= 1.3 * self.radius.min(other.radius) + 0.3
            && (self.elongation - other.elongation).abs() <= 0.35
            && self.colour.distance(other.colour) <= 0.45 * contrast
            && self.ground.distance(other.ground) <= 0.55 * contrast
    }

    /// Whether a circle is this pip, found again.
    fn is_at(&self, centre: Point, radius: f32) -> bool {
        self.centre.distance(centre) < 0.7 * self.radius.max(radius)
            && self.radius.max(radius) < 1.7 * self.radius.min(radius)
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
        let first = self
            .0
            .partition_point(|pip| pip.centre.row < centre.row - reach);
        (first..)
            .zip(&self.0[first..])
            .take_while(move |(_, pip)| pip.centre.row <= centre.row + reach)
            .filter(move |(_, pip)| pip.centre.distance(centre) <= reach)
    }

    /// Adds the pips of one level, and keeps the best measurement of each.
    pub fn search(&mut self, pyramid: &Pyramid, level: &Level) -> Result<()> {
        for sightings in blobs::by_tile(pyramid, level) {
            let (first, sightings) = (self.0.len(), sightings?);
            for blob in sightings.blobs {
                let settled = |pip: &Pip| {
                    pip.quality > 0.8
                        && pip.is_at(blob.centre, blob.radius)
                        && blob.radius < 1.2 * pip.radius
                };
                if stands_out(level, blob) && !self.0[first..].iter().any(settled) {
                    self.0.extend(examine(pyramid, blob));
                }
            }
            self.0.extend(
                sightings
                    .bars
                    .into_iter()
                    .filter_map(|pair| bars::pips(level, pair))
                    .flatten(),
            );
        }
        self.keep_best();
        Ok(())
    }

    /// Adds pips that were found by other means.
    pub fn add(&mut self, pips: Vec<Pip>) {
        self.0.extend(pips);
        self.keep_best();
    }

    fn keep_best(&mut self) {
        let merit = |pip: &Pip| pip.quality * pip.contrast();
        self.0.sort_by(|a, b| a.centre.row.total_cmp(&b.centre.row));
        let best = self.0.iter().enumerate().filter(|&(index, pip)| {
            !self
                .near(pip.centre, 1.2 * pip.radius)
                .any(|(rival_index, rival)| {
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
        let (inside, outside) = (
            at(side, 0.5 * blob.radius),
            at(side, 1.35 * blob.radius + level.scale),
        );
        inside.distance(outside) < 0.7 * least_contrast(blob.radius)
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
    let level = pyramid.for_step(blob.radius / 3.0);
    let ring = |distance| Ring::new(level, blob.centre, distance);
    // Blur spoils the rings next to the rim, and a glint or the next pip spoils the others.
    let near = ring(1.3 * blob.radius + 0.5);
    let inside = ring(0.4 * blob.radius).or(ring(0.72 * blob.radius), near.colour);
    let ground = near.or(ring(1.4 * blob.radius + 1.5 * level.scale), inside.colour);
    let contrast = inside.colour.distance(ground.colour);
    let evenness = grade(ground.spread() / contrast, 0.3, 0.1);
    if contrast < 0.8 * least_contrast(blob.radius) || evenness < LEAST_QUALITY {
        return None;
    }
    let rim = Rim::trace(blob, |point| {
        level.colour(point).between(inside.colour, ground.colour)
    })?;
    // Any lens spreads an edge over a pixel or two. A stain fades over its whole radius.
    let sharpness = grade((rim.blur - 2.0) / rim.radius, 1.2, 0.6);
    Some(Pip {
        centre: rim.centre,
        radius: rim.radius,
        elongation: rim.elongation,
        squareness: rim.squareness,
        colour: inside.colour,
        ground: ground.colour,
        quality: evenness * sharpness * grade(rim.roughness, 0.11, 0.03),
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
        Self {
            colours,
            colour: Colour::median(colours),
        }
    }

    /// This ring, unless the other differs clearly more from `opposite` and is as even.
    fn or(self, other: Self, opposite: Colour) -> Self {
        let merit = |ring: &Self| ring.colour.distance(opposite) - ring.spread();
        if merit(&other) > 1.05 * merit(&self) {
            other
        } else {
            self
        }
    }

    fn spread(&self) -> f32 {
        median(&mut self.colours.map(|colour| colour.distance(self.colour)))
    }
}
