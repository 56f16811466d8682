//! Step 5: whether a group has a die around it.
//!
//! At each of several tolerances and angles, a box is fitted to the ends of the rays. A die gives
//! a box that most rays end on, at a clear edge, and that is square about the pips. Up to two
//! sides may lie further out, where the camera sees a side face.

use isles_core::Result;

use crate::geometry::{COMPASS, Point, RAYS, Ramp, median};
use crate::group::PipGroup;
use crate::patch::{Patch, Ray, Stop, least_tolerance};

/// In grey levels, from a white die on a pale table to one that is half in shadow.
const TOLERANCES: [u8; 9] = [5, 8, 12, 18, 26, 38, 54, 76, 108];

const QUARTER: usize = RAYS / 4;
/// A side is placed by the rays within this many of its normal, 22 degrees: clear of the corners.
const FAN: usize = RAYS / 16;

/// A side that lies this many times as far out as the opposite one is no side face.
const LOST_SIDE: f32 = 2.4;

/// What a ray that finds no edge counts for, where a clear edge counts 1. The frame may hide an
/// edge, but a neighbour's share also ends between the pips of one die.
const FRAME_EDGE: f32 = 0.5;
const NEIGHBOUR_EDGE: f32 = 0.38;
const LOST_EDGE: f32 = 0.25;

/// The frame is part of the box if a ray meets it within this many half sides.
const NEAR_BOX: f32 = 1.1;

/// How far a ray ends from the box, in half sides. The line between pips follows a seam loosely.
const ON_BOX: Ramp = Ramp::new(0.2, 0.08);
const ON_SEAM: Ramp = Ramp::new(0.6, 0.2);

/// The box's size, over the least and over the greatest that its pips make believable.
const LARGE_ENOUGH: Ramp = Ramp::new(0.8, 1.0);
const SMALL_ENOUGH: Ramp = Ramp::new(1.2, 1.0);
/// The top face's length over its width. Two dice side by side give 2.
const SQUARE: Ramp = Ramp::new(1.8, 1.2);
/// The further of two opposite sides over the nearer. A corner pip taken for a one gives 3.
const CENTRED: Ramp = Ramp::new(3.2, 1.4);
/// Either of those, where the frame may have cut the die anywhere.
const CUT_SHAPE: Ramp = Ramp::new(5.0, 1.5);
/// The cosine from a corner pip to the nearest normal, which is 0.71 on a die. Two pips that face
/// sides are more often two dice, so a cosine of 1 loses a quarter.
const ALIGNED: Ramp = Ramp::new(1.3, 0.88);

/// The share of its fit that an outline keeps if it takes its neighbours' pips for dirt.
const IGNORING_NEIGHBOURS: f32 = 0.8;
/// An outline with this share of the best fit is as good.
const AS_GOOD: f32 = 0.97;

/// The edge of a die.
pub(crate) struct Outline {
    centre: Point,
    /// The outward normal of each side, and its distance from the centre.
    sides: [(Point, f32); 4],
    /// The ends of the rays, kept within the sides.
    pub points: [Point; RAYS],
    /// From 0 to 1: how much this looks like a die.
    pub fit: f32,
    /// The share of the outline that is a visible edge.
    pub seen: f32,
    /// Whether the frame is part of the box.
    meets_frame: bool,
    pub meets_neighbour: bool,
    /// Whether a side was not found, and mirrors the one across from it.
    pub is_guessed: bool,
    /// Whether the face's colour runs on to the frame, past a side that was not found.
    pub spills_to_frame: bool,
}

impl Outline {
    /// The best outline at any tolerance and angle.
    pub fn find(patch: &Patch, group: &PipGroup) -> Result<Option<Self>> {
        let mut outlines = Vec::new();
        let mut previous = None;
        for tolerance in TOLERANCES {
            if tolerance > least_tolerance(patch.unevenness) {
                let free = patch.rays(tolerance)?;
                // A crisp edge gives the same rays, and so the same outlines, again and again.
                if previous.replace(free) == Some(free) {
                    continue;
                }
                let hemmed = patch.among_neighbours(&free);
                outlines.extend(Self::at_best_angle(&hemmed, group));
                // Three pips or more have their pattern to outweigh a crumb.
                if group.value() <= 2
                    && hemmed != free
                    && let Some(outline) = Self::at_best_angle(&free, group)
                        .filter(|outline| !outline.is_guessed && !outline.meets_frame)
                {
                    outlines.push(Self {
                        fit: IGNORING_NEIGHBOURS * outline.fit,
                        meets_neighbour: true,
                        ..outline
                    });
                }
            }
        }
        // Of those that fit about as well, the last is the least likely to stop at a bevel.
        let best = outlines.iter().map(|outline| outline.fit).fold(0.0, f32::max);
        Ok(outlines.into_iter().rfind(|outline| outline.fit >= AS_GOOD * best))
    }

    fn at_best_angle(rays: &[Ray; RAYS], group: &PipGroup) -> Option<Self> {
        (0..QUARTER)
            .map(|first| Self::fit(rays, first, group))
            .max_by(|a, b| a.fit.total_cmp(&b.fit))
    }

    /// Fits the box whose first side faces along ray `first`.
    fn fit(rays: &[Ray; RAYS], first: usize, group: &PipGroup) -> Self {
        let middles = [0, 1, 2, 3].map(|side| first + side * QUARTER);
        let depths = middles.map(|middle| depth(rays, middle));
        let across = |side: usize| (side + 2) % 4;
        // A side that is lost in the table's colour mirrors the edge across from it.
        let lost = [0, 1, 2, 3].map(|side| {
            matches!(rays[middles[across(side)]].stop, Stop::Edge(_))
                && depths[side] > LOST_SIDE * depths[across(side)]
        });
        let sides = [0, 1, 2, 3].map(|side| {
            (COMPASS[middles[side]], depths[if lost[side] { across(side) } else { side }])
        });
        let mut outline = Self {
            centre: group.centre,
            sides,
            points: [group.centre; RAYS],
            fit: 0.0,
            seen: 0.0,
            meets_frame: false,
            is_guessed: lost.contains(&true),
            spills_to_frame: false,
            meets_neighbour: rays.iter().any(|ray| ray.stop == Stop::Neighbour),
        };
        let mut support = 0.0;
        for (index, (ray, &step)) in rays.iter().zip(&*COMPASS).enumerate() {
            let (extent, next) = outline.extents(step * ray.length);
            // Corners may be rounded off, as far as to a circle.
            let shortfall = 1.0 - Point::new(extent, next).length();
            let on_box = ON_BOX.grade((extent - 1.0).max(shortfall));
            let side = (index + RAYS - first + QUARTER / 2) / QUARTER % 4;
            support += match ray.stop {
                _ if lost[side] => LOST_EDGE,
                Stop::Edge(strength) => {
                    outline.seen += on_box * strength / RAYS as f32;
                    on_box * strength
                }
                Stop::Frame => FRAME_EDGE * on_box,
                Stop::Neighbour => NEIGHBOUR_EDGE * ON_SEAM.grade((extent - 1.0).abs()),
                Stop::Nothing => 0.0,
            };
            outline.meets_frame |= ray.stop == Stop::Frame && extent < NEAR_BOX;
            outline.spills_to_frame |= ray.stop == Stop::Frame && lost[side];
            outline.points[index] = group.centre + step * (ray.length / extent.max(1.0));
        }
        outline.fit = support / RAYS as f32 * outline.proportion(group);
        outline
    }

    /// Grades the box as the silhouette of a cube with this group on top.
    fn proportion(&self, group: &PipGroup) -> f32 {
        let [a, b, c, d] = self.sides.map(|(_, depth)| depth);
        let (narrow, wide) = self.half_sides();
        let (least, most) = group.believable_half_sides();
        let sized = LARGE_ENOUGH.grade(wide / least) * SMALL_ENOUGH.grade(narrow / most);
        let lopsidedness = (a.max(c) / a.min(c)).max(b.max(d) / b.min(d));
        if self.meets_frame {
            return sized * CUT_SHAPE.grade(wide / narrow) * CUT_SHAPE.grade(lopsidedness);
        }
        let cosines =
            self.sides.map(|(normal, _)| normal.dot(group.corner) / group.corner.length());
        let aligned = match group.value() {
            0 | 1 => 1.0,
            _ => ALIGNED.grade(cosines.into_iter().fold(0.0, f32::max)),
        };
        sized * SQUARE.grade(wide / narrow) * CENTRED.grade(lopsidedness) * aligned
    }

    /// How far an offset reaches towards the two sides it faces, greater first. On a side it is 1.
    fn extents(&self, offset: Point) -> (f32, f32) {
        let [a, b, c, d] = self.sides.map(|(normal, depth)| normal.dot(offset) / depth);
        (a.max(c).max(b.max(d)), a.max(c).min(b.max(d)))
    }

    /// Whether `point` is within the box, enlarged by `factor`.
    pub fn holds(&self, point: Point, factor: f32) -> bool {
        self.extents(point - self.centre).0 <= factor
    }

    /// The distance from the centre to the nearer side on each axis, the shorter first.
    pub fn half_sides(&self) -> (f32, f32) {
        let [a, b, c, d] = self.sides.map(|(_, depth)| depth);
        (a.min(c).min(b.min(d)), a.min(c).max(b.min(d)))
    }

    /// The distance from the centre to the furthest corner.
    pub fn circumradius(&self) -> f32 {
        let [a, b, c, d] = self.sides.map(|(_, depth)| depth);
        a.max(c).hypot(b.max(d))
    }

    /// The width of the die, without its side faces.
    pub fn width(&self) -> f32 {
        let (narrow, wide) = self.half_sides();
        narrow + wide
    }
}

/// The distance to the side that faces along ray `middle`.
fn depth(rays: &[Ray; RAYS], middle: usize) -> f32 {
    let mut depths: [f32; 2 * FAN + 1] = std::array::from_fn(|index| {
        let ray = (middle + RAYS + index - FAN) % RAYS;
        rays[ray].length * COMPASS[ray].dot(COMPASS[middle])
    });
    median(&mut depths)
}
