//! Step 6: which groups are believable as faces.
//!
//! The pips, their pattern and the outline each add to a face's score.

use std::cmp::Reverse;

use isles_core::Result;

use crate::geometry::Ramp;
use crate::group::{self, PipGroup};
use crate::outline::Outline;
use crate::patch::Patch;
use crate::pip::Pip;
use crate::pips::Pips;
use crate::pyramid::Pyramid;
use crate::spatial_hash::SpatialHash;

/// In pixels. Narrower dice have pips of two pixels or less, which noise imitates.
const LEAST_WIDTH: f32 = 16.0;
/// Faces that score less are not dice.
const LEAST_SCORE: f32 = 0.45;
/// A face with this score stands on its own, and tells the size of the dice in the picture.
const TRUSTED_SCORE: f32 = 0.7;

/// A face with this score rules out the groups on it that have fewer pips, or are far smaller.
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

/// A group of pips with a die around it.
pub(crate) struct Face {
    pub group: PipGroup,
    pub outline: Outline,
    /// From 0 to 1: the weight of the evidence.
    pub score: f32,
}

impl Face {
    fn new(group: PipGroup, outline: Outline, unevenness: f32) -> Self {
        let outlined = outline.fit
            * VISIBLE.grade(outline.seen)
            * PLAIN.grade(unevenness / group.model.contrast())
            * (IRREGULAR + (1.0 - IRREGULAR) * group.regularity);
        // A pattern proves nothing if the spots go on with no edge in sight, as on a dotted cloth.
        let bounded = if outline.meets_neighbour { VISIBLE.grade(outline.seen) } else { 1.0 };
        let pattern = PATTERN[group.value().min(4)] * group.regularity * bounded;
        let pips = match group.value() {
            0 => BLANK,
            _ => GOOD_PIPS.grade(group.quality),
        };
        let score = (pattern + (1.0 - pattern) * outlined) * pips;
        Self { group, outline, score }
    }

    pub fn is_trusted(&self) -> bool {
        self.score >= TRUSTED_SCORE
    }

    pub fn is_certain(&self) -> bool {
        self.score >= CERTAIN_SCORE
    }

    fn rules_out(&self, group: &PipGroup) -> bool {
        self.is_certain()
            && group.value() < self.group.value()
            && self.outline.holds(group.centre, WELL_WITHIN)
    }

    /// Whether this is only a detail of a larger face. A pip with a glint in it looks just like a
    /// small, round one, and the pips of a side face can look like a small six.
    fn is_detail_of(&self, other: &Self, pips: &Pips) -> bool {
        let centre = self.group.centre;
        let is_within = other.outline.holds(centre, ON_OR_AT_EDGE)
            && self.outline.width() < DETAIL_WIDTH * other.outline.width();
        // A die on a coaster looks like a pip on a die, and its own face is then no detail.
        if !is_within || other.group.value() == 0 || other.group.pips(pips).any(Pip::may_be_die) {
            return false;
        }
        if other.group.pips(pips).any(|pip| pip.centre.distance(centre) < pip.radius) {
            // A round die amid others can pass for the pip of a weak face, and its pip for a glint.
            self.group.value() == 1
                && (other.is_trusted() || other.score + GLINT_MARGIN > self.score)
        } else {
            other.is_certain()
        }
    }
}

/// Every believable face, including those that overlap.
pub(crate) fn candidates(pyramid: &Pyramid, pips: &Pips) -> Result<Vec<Face>> {
    let mut groups = group::propose(pips);
    groups.sort_by_key(|group| Reverse(group.value()));
    let mut faces: Vec<Face> = Vec::new();
    let mut nearby = SpatialHash::default();
    for group in groups {
        if !nearby.near(group.centre).any(|other| faces[other].rules_out(&group))
            && let Some(patch) = Patch::new(pyramid, pips, &group)
            && let Some(outline) = Outline::find(&patch, &group)?
        {
            let face = Face::new(group, outline, patch.unevenness);
            if face.score >= LEAST_SCORE && face.outline.width() >= LEAST_WIDTH {
                nearby.add(faces.len(), face.group.centre, face.outline.circumradius());
                faces.push(face);
            }
        }
    }
    let wholes = faces
        .iter()
        .map(|face| {
            !nearby.near(face.group.centre).any(|other| face.is_detail_of(&faces[other], pips))
        })
        .collect();
    Ok(keep(faces, wholes))
}

pub(crate) fn by_place(faces: &[Face]) -> SpatialHash {
    let mut nearby = SpatialHash::default();
    for (index, face) in faces.iter().enumerate() {
        nearby.add(index, face.group.centre, face.outline.circumradius());
    }
    nearby
}

/// The faces whose entry in `kept` is true.
pub(crate) fn keep(faces: Vec<Face>, kept: Vec<bool>) -> Vec<Face> {
    faces.into_iter().zip(kept).filter_map(|(face, kept)| kept.then_some(face)).collect()
}
