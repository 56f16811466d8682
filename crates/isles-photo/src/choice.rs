//! Step 7: which of the overlapping faces are the dice.
//!
//! Part of a face can look like a face, and so can parts of two dice that touch. The right choice
//! is the set of faces, with no pip or place shared, that explains the most pips best. It starts
//! from the weightiest faces, and swaps others in while that adds weight.

use std::collections::{BTreeSet, HashMap};

use crate::faces::{Face, by_place, keep};

/// What each pip adds to a face's score here, so that a whole face outweighs its parts.
const BONUS_PER_PIP: f32 = 0.04;

/// The factor by which a weak face's width may differ from that of a trusted one.
const WIDTH_VARIETY: f32 = 1.7;
/// The least contrast of a weak face's pips, as a share of that on a trusted one.
const LEAST_CONTRAST_SHARE: f32 = 0.35;

/// A one or a two that scores less is believed only beside a trusted die of its colour, and
/// else taken for a knot or a crumb. The difference in colour is a share of the pips' contrast.
const LEAST_SCORE_ALONE: f32 = 0.62;
const COLOUR_VARIETY: f32 = 0.3;
/// A square with no pips that scores less is no die.
const LEAST_BLANK_SCORE: f32 = 0.53;

/// A swap must add more weight than any rounding error, so that swaps cannot go round in circles.
const LEAST_GAIN: f32 = 1.001;

/// The dice among `faces`.
pub(crate) fn choose(mut faces: Vec<Face>) -> Vec<Face> {
    faces.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let mut choice = Choice::new(&faces);
    choice.fill(0..faces.len());
    while (0..faces.len()).any(|face| choice.swap_in(face)) {}
    let dice = keep(faces, choice.chosen);
    let fitting = dice.iter().map(|face| fits_in(face, &dice)).collect();
    keep(dice, fitting)
}

fn weight(face: &Face) -> f32 {
    // One grey level more, so that a blank die outweighs an empty table.
    (face.group.evidence + 1.0) * (face.score + BONUS_PER_PIP * face.group.value() as f32)
}

/// For each face, the others that share a pip or a place with it.
fn rivals(faces: &[Face]) -> Vec<BTreeSet<usize>> {
    let nearby = by_place(faces);
    let mut claims: HashMap<usize, Vec<usize>> = HashMap::new();
    let mut rivals = vec![BTreeSet::new(); faces.len()];
    for (index, face) in faces.iter().enumerate() {
        let centre = face.group.centre;
        let covers = |&other: &usize| other != index && faces[other].outline.holds(centre, 1.0);
        let mut others: Vec<usize> = nearby.near(centre).filter(covers).collect();
        for &pip in &face.group.members {
            let claimants = claims.entry(pip).or_default();
            others.extend(&*claimants);
            claimants.push(index);
        }
        for other in others {
            rivals[index].insert(other);
            rivals[other].insert(index);
        }
    }
    rivals
}

/// Whether a face is trusted, or else in keeping with the trusted ones.
fn fits_in(face: &Face, dice: &[Face]) -> bool {
    let stands_alone = match face.group.value() {
        0 if face.score < LEAST_BLANK_SCORE => return false,
        1 | 2 => face.score >= LEAST_SCORE_ALONE,
        _ => true,
    };
    let resembles = |other: &Face| {
        let (model, other_model) = (face.group.model, other.group.model);
        // With three pips or more, the outline may be too faint to have a width.
        let size = match face.group.value() {
            0..=2 => face.outline.width() / other.outline.width(),
            _ => model.radius / other_model.radius,
        };
        (1.0 / WIDTH_VARIETY..WIDTH_VARIETY).contains(&size)
            && model.contrast() >= LEAST_CONTRAST_SHARE * other_model.contrast()
            && (stands_alone
                || model.ground.distance(other_model.ground) < COLOUR_VARIETY * model.contrast())
    };
    let mut trusted = dice.iter().filter(|other| other.is_trusted()).peekable();
    if trusted.peek().is_some() { trusted.any(resembles) } else { stands_alone }
}

/// A set of faces of which no two are rivals. Faces are numbered from the weightiest.
struct Choice {
    weights: Vec<f32>,
    rivals: Vec<BTreeSet<usize>>,
    chosen: Vec<bool>,
}

impl Choice {
    fn new(faces: &[Face]) -> Self {
        Self {
            weights: faces.iter().map(weight).collect(),
            rivals: rivals(faces),
            chosen: vec![false; faces.len()],
        }
    }

    /// Chooses each of `faces` in turn that has no chosen rival, and returns those.
    fn fill(&mut self, faces: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut added = Vec::new();
        for face in faces {
            if !self.chosen[face] && !self.rivals[face].iter().any(|&rival| self.chosen[rival]) {
                self.chosen[face] = true;
                added.push(face);
            }
        }
        added
    }

    /// Puts `face` in the place of its rivals and fills the room they leave, if that adds weight.
    fn swap_in(&mut self, face: usize) -> bool {
        let removed: Vec<usize> =
            self.rivals[face].iter().copied().filter(|&rival| self.chosen[rival]).collect();
        let mut freed: Vec<usize> =
            removed.iter().flat_map(|&rival| &self.rivals[rival]).copied().collect();
        freed.sort_unstable();
        self.set(&removed, false);
        let added = self.fill(std::iter::once(face).chain(freed));
        let total = |faces: &[usize]| faces.iter().map(|&face| self.weights[face]).sum::<f32>();
        let is_better = total(&added) > LEAST_GAIN * total(&removed);
        if !is_better {
            self.set(&added, false);
            self.set(&removed, true);
        }
        is_better
    }

    fn set(&mut self, faces: &[usize], chosen: bool) {
        for &face in faces {
            self.chosen[face] = chosen;
        }
    }
}
