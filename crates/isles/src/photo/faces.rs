//! Step 6: which layouts are believable as faces.
//!
//! The pips, their pattern and the outline each add to a face's score.

use std::cmp::Reverse;

use super::atlas::Atlas;
use super::geometry::Ramp;
use super::layout::{self, Layout};
use super::outline::Outline;
use super::patch::Patch;
use super::pip::{Pip, Pips};
use super::pyramid::Pyramid;
use crate::Result;

/// In pixels. Narrower dice have pips of two pixels or less, which noise imitates.
const LEAST_WIDTH: f32 = 16.0;
/// Faces that score less are not dice.
const LEAST_SCORE: f32 = 0.45;
/// A face with this score stands on its own, and tells the size of the dice in the picture.
const TRUSTED_SCORE: f32 = 0.7;

/// A face with this score rules out the layouts on it that have fewer pips, or are far smaller.
const CERTAIN_SCORE: f32 = 0.93;

/// The score that pips earn by their pattern alone, for 0 to 4 or more of them. Three in a row
/// are rarely chance, and just make a die with no outline at all.
const PATTERN: [f32; 5] = [0.0, 0.0, 0.0, 0.46, 0.5];
/// The share of its score that a face keeps with pips in no pattern, and with no pips.
const IRREGULAR: f32 = 0.7;
const BLANK: f32 = 0.6;
/// The mean quality of the pips.
const GOOD_PIPS: Ramp = Ramp::new(0.0, 0.75);
/// The share of the outline that is seen. One side can be chance, and two make a corner.
const VISIBLE: Ramp = Ramp::new(0.1, 0.33);
/// The face's unevenness as a share of the pips' contrast. It is high for a spot on rough cloth.
const PLAIN: Ramp = Ramp::new(0.4, 0.08);
/// How far a glint's score may exceed that of the weak face whose pip it is in.
const GLINT_MARGIN: f32 = 0.2;
/// What lies on a die and has less than this share of its width is a detail of it.
const DETAIL_WIDTH: f32 = 0.55;

/// Factors by which a face's box is scaled, to tell what lies on it.
const WELL_WITHIN: f32 = 0.8;
const ON_OR_AT_EDGE: f32 = 1.1;

/// A layout of pips with a die around it.
pub(super) struct Face {
    pub layout: Layout,
    pub outline: Outline,
    /// From 0 to 1: the weight of the evidence.
    pub score: f32,
}

impl Face {
    fn new(layout: Layout, outline: Outline, unevenness: f32) -> Self {
        let outlined = outline.fit
            * VISIBLE.grade(outline.seen)
            * PLAIN.grade(unevenness / layout.model.contrast())
            * (IRREGULAR + (1.0 - IRREGULAR) * layout.regularity);
        // A pattern proves nothing if the spots go on with no edge in sight, as on a dotted cloth.
        let bounded = if outline.meets_neighbour { VISIBLE.grade(outline.seen) } else { 1.0 };
        let pattern = PATTERN[layout.value().min(4)] * layout.regularity * bounded;
        let pips = match layout.value() {
            0 => BLANK,
            _ => GOOD_PIPS.grade(layout.quality),
        };
        let score = (pattern + (1.0 - pattern) * outlined) * pips;
        Self { layout, outline, score }
    }

    pub fn is_trusted(&self) -> bool {
        self.score >= TRUSTED_SCORE
    }

    pub fn is_certain(&self) -> bool {
        self.score >= CERTAIN_SCORE
    }

    fn rules_out(&self, layout: &Layout) -> bool {
        self.is_certain()
            && layout.value() < self.layout.value()
            && self.outline.holds(layout.centre, WELL_WITHIN)
    }

    /// Whether this is only a detail of a larger face. A pip with a glint in it looks just like a
    /// small, round one, and the pips of a side face can look like a small six.
    fn is_detail_of(&self, other: &Self, pips: &Pips) -> bool {
        let centre = self.layout.centre;
        let is_within = other.outline.holds(centre, ON_OR_AT_EDGE)
            && self.outline.width() < DETAIL_WIDTH * other.outline.width();
        // A die on a coaster looks like a pip on a die, and its own face is then no detail.
        if !is_within || other.layout.value() == 0 || other.layout.pips(pips).any(Pip::may_be_die) {
            return false;
        }
        if other.layout.pips(pips).any(|pip| pip.centre.distance(centre) < pip.radius) {
            // A round die amid others can pass for the pip of a weak face, and its pip for a glint.
            self.layout.value() == 1
                && (other.is_trusted() || other.score + GLINT_MARGIN > self.score)
        } else {
            other.is_certain()
        }
    }
}

/// Every believable face, including those that overlap.
pub(super) fn candidates(pyramid: &Pyramid, pips: &Pips) -> Result<Vec<Face>> {
    let mut layouts = layout::propose(pips);
    layouts.sort_by_key(|layout| Reverse(layout.value()));
    let mut faces: Vec<Face> = Vec::new();
    let mut atlas = Atlas::default();
    for layout in layouts {
        if !atlas.near(layout.centre).any(|other| faces[other].rules_out(&layout))
            && let Some(patch) = Patch::new(pyramid, pips, &layout)
            && let Some(outline) = Outline::find(&patch, &layout)?
        {
            let face = Face::new(layout, outline, patch.unevenness);
            if face.score >= LEAST_SCORE && face.outline.width() >= LEAST_WIDTH {
                atlas.add(faces.len(), &face);
                faces.push(face);
            }
        }
    }
    let wholes = faces
        .iter()
        .map(|face| {
            !atlas.near(face.layout.centre).any(|other| face.is_detail_of(&faces[other], pips))
        })
        .collect();
    Ok(keep(faces, wholes))
}

/// The faces whose entry in `kept` is true.
pub(super) fn keep(faces: Vec<Face>, kept: Vec<bool>) -> Vec<Face> {
    faces.into_iter().zip(kept).filter_map(|(face, kept)| kept.then_some(face)).collect()
}
