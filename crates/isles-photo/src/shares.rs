//! Where a group's share of the picture ends and a neighbour's begins.
//!
//! Dice that touch may have no visible edge between them. The seam is then taken to run where
//! another die's pip becomes nearer than all of the group's own.

use crate::geometry::Point;
use crate::group::PipGroup;
use crate::pip::Pip;
use crate::pips::Pips;

/// Pips this many times as far off as a ray is long can still end it.
const SEARCH: f32 = 1.5;
/// A one's pip is further from the seam than the corner pips across it, by this factor.
const STRETCH_OF_ONE: f32 = 1.2;

/// How an unlike pip may still belong to a like die. The ground's difference and the pip's
/// contrast are shares of the model's contrast, and its quality a share of the model's.
const GROUND_VARIETY: f32 = 0.3;
const LEAST_CONTRAST: f32 = 0.6;
const LEAST_QUALITY: f32 = 0.6;
const FURTHER_ELONGATION: f32 = 0.2;
/// A one's pip may be twice as wide as the others.
const RADIUS_RATIO: std::ops::Range<f32> = 0.45..2.2;

/// The pips of a group and of its neighbours, as offsets from its centre.
pub(crate) struct Shares {
    own: Vec<Point>,
    /// Each with the least length at which it could end a ray, in ascending order of that.
    others: Vec<(f32, Point)>,
    reach: f32,
}

impl Shares {
    /// For rays no longer than `reach`.
    pub fn new(pips: &Pips, group: &PipGroup, reach: f32) -> Self {
        let offset = |pip: &Pip| pip.centre - group.centre;
        let own: Vec<Point> = group.pips(pips).map(offset).collect();
        let innermost = own.iter().map(|own| own.length()).fold(f32::MAX, f32::min);
        let stretch = if own.len() == 1 { STRETCH_OF_ONE } else { 1.0 };
        let mut others: Vec<_> = pips
            .near(group.centre, SEARCH * reach)
            .filter(|(index, pip)| {
                !own.is_empty()
                    && !group.members.contains(index)
                    && could_be_neighbour(pip, &group.model)
            })
            .map(|(_, pip)| offset(pip) * stretch)
            .map(|other| ((other.length() - innermost) / 2.0, other))
            .collect();
        others.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self { own, others, reach }
    }

    /// The length at which a ray along `step` enters a neighbour's share, if it does.
    pub fn end(&self, step: Point) -> Option<f32> {
        let mut end = self.reach;
        for &(least, other) in &self.others {
            // Among crowded spots, this leaves out all but the nearest few.
            if least >= end {
                break;
            }
            let passes_all_own = self.own.iter().try_fold(0.0, |length: f32, &own| {
                Some(length.max(halfway(step, own, other))).filter(|&length| length < end)
            });
            end = passes_all_own.unwrap_or(end);
        }
        (end < self.reach).then_some(end)
    }
}

/// The length from which a ray from the origin is nearer to `other` than to `own`, or infinity.
fn halfway(step: Point, own: Point, other: Point) -> f32 {
    let approach = 2.0 * step.dot(other - own);
    if approach > 0.0 { (other.dot(other) - own.dot(own)) / approach } else { f32::INFINITY }
}

/// Whether `pip` is likely to be on a die of the same colour as the one that `model` is on.
fn could_be_neighbour(pip: &Pip, model: &Pip) -> bool {
    pip.matches(model)
        || (pip.ground.distance(model.ground) < GROUND_VARIETY * model.contrast()
            && pip.quality > LEAST_QUALITY * model.quality
            && pip.elongation < model.elongation + FURTHER_ELONGATION
            && RADIUS_RATIO.contains(&(pip.radius / model.radius))
            && pip.contrast() > LEAST_CONTRAST * model.contrast())
}
