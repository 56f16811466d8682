//! Step 6: which layouts are believable as faces.
//!
//! The pips, their pattern and the outline each add to a face's score.

use std::cmp::Reverse;

use super::geometry::grade;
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

/// A layout of pips with a die around it.
pub(super) struct Face {
    pub layout: Layout,
    pub outline: Outline,
    /// From 0 to 1: the weight of the evidence.
    pub score: f32,
}

impl Face {
    fn new(layout: Layout, outline: Outline, unevenness: f32) -> Self {
        let outlined =
            outline.fit * grade(outline.seen, 0.1, 0.35) * (0.7 + 0.3 * layout.regularity);
        // Three or more pips in their pattern are rarely chance, and make up for a faint outline.
        // Not so if the spots go on and on with no edge in sight, as on a dotted cloth.
        let alone = if outline.meets_neighbour {
            grade(outline.seen, 0.1, 0.3)
        } else {
            1.0
        };
        let pattern = alone
            * layout.regularity
            * match layout.value() {
                0..=2 => 0.0,
                3 => 0.46,
                _ => 0.5,
            };
        // A blank die has only its outline to show, and never earns trust by that.
        let pips = if layout.value() == 0 {
            0.6
        } else {
            grade(layout.quality, 0.0, 0.75)
        };
        // On a rough table the ground varies by a good part of a spot's contrast.
        let clarity = grade(unevenness / layout.model.contrast(), 0.4, 0.08);
        let score = (pattern + (1.0 - pattern) * outlined * clarity) * pips;
        Self {
            layout,
            outline,
            score,
        }
    }

    pub fn is_trusted(&self) -> bool {
        self.score >= TRUSTED_SCORE
    }

    fn rules_out(&self, layout: &Layout) -> bool {
        self.score >= CERTAIN_SCORE
            && layout.value() < self.layout.value()
            && self.outline.holds(layout.centre, 0.8)
    }

    /// Whether this is only a detail of a larger face. A pip with a glint in it looks just like a
    /// small, round one, and the pips of a side face can look like a small six.
    fn is_detail_of(&self, other: &Self, pips: &Pips) -> bool {
        let centre = self.layout.centre;
        let is_within =
            other.outline.holds(centre, 1.1) && self.outline.width() < 0.55 * other.outline.width();
        // A die on a coaster looks like a pip on a die, and its own face is then no detail.
        if !is_within || other.layout.value() == 0 || other.layout.pips(pips).any(Pip::may_be_die) {
            return false;
        }
        if other
            .layout
            .pips(pips)
            .any(|pip| pip.centre.distance(centre) < pip.radius)
        {
            self.layout.value() == 1 && other.outline.seen > 0.35
        } else {
            other.score >= CERTAIN_SCORE
        }
    }
}

/// Every believable face, including those that overlap.
pub(super) fn candidates(pyramid: &Pyramid, pips: &Pips) -> Result<Vec<Face>> {
    let mut layouts = layout::propose(pips);
    layouts.sort_by_key(|layout| Reverse(layout.value()));
    let mut faces: Vec<Face> = Vec::new();
    for layout in layouts {
        if !faces.iter().any(|face| face.rules_out(&layout))
            && let Some(patch) = Patch::new(pyramid, pips, &layout)
            && let Some(outline) = Outline::find(&patch, &layout)?
        {
            let face = Face::new(layout, outline, patch.unevenness);
            if face.score >= LEAST_SCORE && face.outline.width() >= LEAST_WIDTH {
                faces.push(face);
            }
        }
    }
    let wholes = faces
        .iter()
        .map(|face| !faces.iter().any(|other| face.is_detail_of(other, pips)))
        .collect();
    Ok(keep(faces, wholes))
}

/// The faces whose entry in `kept` is true.
pub(super) fn keep(faces: Vec<Face>, kept: Vec<bool>) -> Vec<Face> {
    faces
        .into_iter()
        .zip(kept)
        .filter_map(|(face, kept)| kept.then_some(face))
        .collect()
}
