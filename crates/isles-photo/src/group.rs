//! Step 3: which pips might share a face.
//!
//! On every face but the one, two pips lie at the ends of a diagonal, and the circle through them
//! holds the rest and stays on the die. So each pair of matching pips proposes a group: all the
//! matching pips in its circle. Each pip also proposes itself, as a one, and a spot with corners
//! proposes a die with no pips. Most proposals are wrong, and overlap the right ones.

use std::collections::BTreeSet;

use crate::geometry::{Point, Ramp};
use crate::pip::Pip;
use crate::pips::Pips;

/// The length of a face's diagonal of pips, in pip radii: from a crowded two to tiny pips.
const DIAGONAL: std::ops::RangeInclusive<f32> = 2.6..=15.0;
/// A full grid of three by three. More pips than this are a pattern on the table.
const MOST_PIPS: usize = 9;

/// Not even closely packed sixes put more pips than this within the longest diagonal of one.
const MOST_NEIGHBOURS: usize = 72;

/// The radius of the circle that holds a face's pips, in diagonals: a half, and room for a tilt.
const CIRCLE: f32 = 0.58;
/// The worst pip's distance from its place in the pattern, in half diagonals.
const REGULARITY: Ramp = Ramp::new(0.3, 0.12);
/// A pip with less than this share of the usual contrast on its face is faint.
pub(crate) const FAINT: f32 = 0.75;

/// The other diagonal has at least this share of the length, and crosses at 50 degrees or more.
const OTHER_DIAGONAL: f32 = 0.65;
const CROSSING_COSINE: f32 = 0.65;

/// Half the side of a one, in radii: its pip spans from over a half of the die to a ninth.
const HALF_SIDE_OF_ONE: std::ops::Range<f32> = 1.7..9.0;
/// That of another face, in distances from its centre to a corner pip. The edge clears that pip's
/// centre by some radii more, and lies within a greatest number of them.
const HALF_SIDE: std::ops::Range<f32> = 0.65..2.6;
const CLEARANCE: f32 = 0.8;
const MOST_HALF_SIDE: f32 = 11.0;
/// The radius and the corner that the pips of a blank die would have, in radii of the die.
const BLANK_PIP: f32 = 0.17;
const BLANK_CORNER: f32 = 0.7;

/// Pips that might be one face.
pub(crate) struct PipGroup {
    /// Indices into [`Pips::all`], ascending.
    pub members: Vec<usize>,
    /// The member of the best quality.
    pub model: Pip,
    pub centre: Point,
    /// The step from the centre to a corner pip, which is zero for a one.
    pub corner: Point,
    /// From 0 to 1: how well the pips fit the usual pattern for their number.
    pub regularity: f32,
    /// The mean quality of the pips.
    pub quality: f32,
    /// The sum of the pips' contrasts.
    pub evidence: f32,
}

/// Every group that the pips allow, each once.
pub(crate) fn propose(pips: &Pips) -> Vec<PipGroup> {
    let mut groups = BTreeSet::new();
    for (index, pip) in pips.all().iter().enumerate() {
        let neighbours: Vec<_> = pips.near(pip.centre, DIAGONAL.end() * pip.radius).collect();
        if neighbours.iter().filter(|(_, other)| pip.matches(other)).count() > MOST_NEIGHBOURS {
            continue;
        }
        groups.insert(vec![index]);
        for &(other_index, other) in &neighbours {
            let diagonal = pip.centre.distance(other.centre);
            if other_index > index
                && DIAGONAL.contains(&(diagonal / pip.radius))
                && pip.matches(other)
            {
                let centre = (pip.centre + other.centre) * 0.5;
                let inside = neighbours.iter().filter(|(_, third)| {
                    third.centre.distance(centre) <= CIRCLE * diagonal
                        && (third.matches(pip) || third.matches(other))
                });
                groups.insert(inside.map(|&(index, _)| index).collect());
            }
        }
    }
    let spotted = groups
        .into_iter()
        .filter(|members| members.len() <= MOST_PIPS)
        .filter_map(|members| PipGroup::new(members, pips.all()));
    spotted.chain(pips.all().iter().filter(|spot| spot.may_be_die()).map(PipGroup::blank)).collect()
}

impl PipGroup {
    fn new(members: Vec<usize>, all: &[Pip]) -> Option<Self> {
        let pips: Vec<Pip> = members.iter().map(|&index| all[index]).collect();
        let pairs = pips.iter().flat_map(|a| pips.iter().map(|b| (a.centre, b.centre)));
        let (start, end) =
            pairs.max_by(|(a, b), (c, d)| a.distance(*b).total_cmp(&c.distance(*d)))?;
        let (centre, corner) = ((start + end) * 0.5, (end - start) * 0.5);
        let offsets: Vec<Point> = pips.iter().map(|pip| pip.centre - centre).collect();
        let regularity = regularity(&offsets, corner);
        let evidence: f32 = pips.iter().map(Pip::contrast).sum();
        // Pips in no pattern are believed only if none is faint, as stains and side faces are.
        let is_faint = |pip: &Pip| pip.contrast() < FAINT * evidence / pips.len() as f32;
        if regularity == 0.0 && pips.iter().any(is_faint) {
            return None;
        }
        Some(Self {
            members,
            model: *pips.iter().max_by(|a, b| a.quality.total_cmp(&b.quality))?,
            centre,
            corner,
            regularity,
            evidence,
            quality: pips.iter().map(|pip| pip.quality).sum::<f32>() / pips.len() as f32,
        })
    }

    /// A spot taken as a whole die, with the model and corner that its pips would have.
    fn blank(spot: &Pip) -> Self {
        let model = Pip {
            radius: BLANK_PIP * spot.radius,
            colour: spot.ground,
            ground: spot.colour,
            ..*spot
        };
        Self {
            members: Vec::new(),
            model,
            centre: spot.centre,
            corner: Point::new(0.0, BLANK_CORNER * spot.radius),
            regularity: 1.0,
            quality: 1.0,
            evidence: 0.0,
        }
    }

    pub fn pips<'a>(&self, pips: &'a Pips) -> impl Iterator<Item = &'a Pip> {
        self.members.iter().map(|&index| &pips.all()[index])
    }

    pub fn value(&self) -> usize {
        self.members.len()
    }

    /// The least and the greatest believable distance from the centre to an edge of the face.
    pub fn believable_half_sides(&self) -> (f32, f32) {
        let (radius, corner) = (self.model.radius, self.corner.length());
        if self.value() == 1 {
            (HALF_SIDE_OF_ONE.start * radius, HALF_SIDE_OF_ONE.end * radius)
        } else {
            (
                HALF_SIDE.start * corner + CLEARANCE * radius,
                (HALF_SIDE.end * corner).min(MOST_HALF_SIDE * radius),
            )
        }
    }
}

/// Compares pips, as offsets from their centre, with the pattern for their number.
///
/// ```text
///  a . b     With the corner pips at a, b, -a and -b, the middle pips of a six
///  . . .     are at (a - b) / 2 and its opposite. That holds at any angle of
/// -b . -a    view, and however wide the six is set.
/// ```
fn regularity(offsets: &[Point], a: Point) -> f32 {
    let misfit = |pattern: &[Point]| {
        let nearest = |place: Point| {
            offsets.iter().map(|offset| offset.distance(place)).fold(f32::MAX, f32::min)
        };
        pattern.iter().map(|&place| nearest(place).max(nearest(place * -1.0))).fold(0.0, f32::max)
            / a.length()
    };
    let centre = Point::default();
    let others = offsets.iter().filter(|b| {
        b.length() > OTHER_DIAGONAL * a.length()
            && b.dot(a).abs() < CROSSING_COSINE * a.length() * b.length()
    });
    let best =
        |misfit: &dyn Fn(Point) -> f32| others.clone().map(|&b| misfit(b)).fold(f32::MAX, f32::min);
    let worst_pip = match offsets.len() {
        1 | 2 => 0.0,
        3 => misfit(&[centre]),
        4 => best(&|b| misfit(&[b])),
        5 => best(&|b| misfit(&[b, centre])),
        6 => best(&|b| misfit(&[b, (a - b) * 0.5])),
        _ => f32::MAX,
    };
    REGULARITY.grade(worst_pip)
}
