//! The pips of a picture, each measured once and found by its place.

use isles_core::Result;

use crate::geometry::Point;
use crate::pip::{Pip, RIVAL_REACH, examine, stands_out};
use crate::pyramid::{Octave, Pyramid};
use crate::{bars, blobs};

/// A pip of this quality is measured again only for a blob that is wider by this factor.
const SETTLED_QUALITY: f32 = 0.8;
const SETTLED_GROWTH: f32 = 1.2;
/// How far from a pip of a blurred six its scraps lie, and how large they are, in its radii.
const SCRAP_REACH: f32 = 1.5;
const SCRAP_SIZE: f32 = 2.0;

/// Pips in the order of their rows, so that finding neighbours does not take a look at them all.
#[derive(Default)]
pub(crate) struct Pips(Vec<Pip>);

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

    /// Adds the pips of one octave, and keeps the best measurement of each.
    pub fn search(&mut self, pyramid: &Pyramid, octave: &Octave) -> Result<()> {
        let mut sixes = Vec::new();
        for sightings in blobs::by_tile(pyramid, octave) {
            let (first, sightings) = (self.0.len(), sightings?);
            for blob in sightings.blobs {
                // A good pip is measured again only if it may be the core of a larger one.
                let settled = |pip: &Pip| {
                    pip.quality > SETTLED_QUALITY
                        && pip.is_at(blob.centre, blob.radius)
                        && blob.radius < SETTLED_GROWTH * pip.radius
                };
                if stands_out(octave, blob) && !self.0[first..].iter().any(settled) {
                    self.0.extend(examine(pyramid, blob));
                }
            }
            sixes.extend(sightings.bars.into_iter().filter_map(|pair| bars::pips(octave, pair)));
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
