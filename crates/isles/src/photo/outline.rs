//! Step 5: whether a layout has a die around it.
//!
//! At each of several tolerances and angles, a box is fitted to the ends of the rays. A die gives
//! a box that most rays end on, at a clear edge, and that is square about the pips. Up to two
//! sides may lie further out, where the camera sees a side face.

use super::geometry::{Point, grade, median};
use super::layout::Layout;
use super::patch::{COMPASS, Patch, RAYS, Ray, Stop};
use crate::Result;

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

/// The edge of a die.
pub(super) struct Outline {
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
    /// Whether the die reaches the frame, by this outline or by another that is believable.
    pub may_be_cut: bool,
}

impl Outline {
    /// The best outline at any tolerance and angle.
    pub fn find(patch: &Patch, layout: &Layout) -> Result<Option<Self>> {
        let mut outlines = Vec::new();
        for tolerance in TOLERANCES {
            if f32::from(tolerance) > 1.5 * patch.unevenness {
                let rays = patch.rays(tolerance)?;
                let angles = (0..QUARTER).map(|first| Self::fit(&rays, first, layout));
                outlines.extend(angles.max_by(|a, b| a.fit.total_cmp(&b.fit)));
            }
        }
        // Of those that fit about as well, the last is the least likely to stop at a bevel.
        let best = outlines
            .iter()
            .map(|outline| outline.fit)
            .fold(0.0, f32::max);
        let chosen = outlines
            .iter()
            .rposition(|outline| outline.fit >= 0.97 * best);
        let may_be_cut = outlines
            .iter()
            .any(|outline| outline.may_be_cut && outline.fit >= 0.75 * best);
        Ok(chosen.map(|index| Self {
            may_be_cut,
            ..outlines.swap_remove(index)
        }))
    }

    /// Fits the box whose first side faces along ray `first`.
    fn fit(rays: &[Ray; RAYS], first: usize, layout: &Layout) -> Self {
        let middles = [0, 1, 2, 3].map(|side| first + side * QUARTER);
        let depths = middles.map(|middle| depth(rays, middle));
        let across = |side: usize| (side + 2) % 4;
        // A side that is lost in the table's colour mirrors the edge across from it.
        let lost = [0, 1, 2, 3].map(|side| {
            matches!(rays[middles[across(side)]].stop, Stop::Edge(_))
                && depths[side] > LOST_SIDE * depths[across(side)]
        });
        let sides = [0, 1, 2, 3].map(|side| {
            (
                COMPASS[middles[side]],
                depths[if lost[side] { across(side) } else { side }],
            )
        });
        let mut outline = Self {
            centre: layout.centre,
            sides,
            points: [layout.centre; RAYS],
            fit: 0.0,
            seen: 0.0,
            meets_frame: false,
            is_guessed: lost.contains(&true),
            may_be_cut: false,
            meets_neighbour: rays.iter().any(|ray| ray.stop == Stop::Neighbour),
        };
        let mut support = 0.0;
        for (index, (ray, &step)) in rays.iter().zip(&*COMPASS).enumerate() {
            let (extent, next) = outline.extents(step * ray.length);
            // Corners may be rounded off, as far as to a circle.
            let shortfall = 1.0 - Point::new(extent, next).length();
            let on_box = grade((extent - 1.0).max(shortfall), 0.2, 0.08);
            let side = (index + RAYS - first + QUARTER / 2) / QUARTER % 4;
            support += match ray.stop {
                _ if lost[side] => LOST_EDGE,
                Stop::Edge(strength) => {
                    outline.seen += on_box * strength / RAYS as f32;
                    on_box * strength
                }
                Stop::Frame => FRAME_EDGE * on_box,
                // The line halfway between pips only roughly follows the seam.
                Stop::Neighbour => NEIGHBOUR_EDGE * grade((extent - 1.0).abs(), 0.6, 0.2),
                Stop::Nothing => 0.0,
            };
            outline.meets_frame |= ray.stop == Stop::Frame && extent < 1.1;
            outline.may_be_cut |= ray.stop == Stop::Frame && (extent < 1.1 || lost[side]);
            outline.points[index] = layout.centre + step * (ray.length / extent.max(1.0));
        }
        outline.fit = support / RAYS as f32 * outline.proportion(layout);
        outline
    }

    /// Grades the box as the silhouette of a cube with this layout on top.
    fn proportion(&self, layout: &Layout) -> f32 {
        let [a, b, c, d] = self.sides.map(|(_, depth)| depth);
        let (narrow, wide) = self.half_sides();
        let (least, most) = layout.half_sides();
        let sized = grade(wide / least, 0.8, 1.0) * grade(narrow / most, 1.2, 1.0);
        let side_faces = (a.max(c) / a.min(c)).max(b.max(d) / b.min(d));
        let (square, centred) = if self.meets_frame {
            // The frame may cut a die anywhere, but what is missing counts against it.
            (grade(wide / narrow, 5.0, 1.6), grade(side_faces, 5.0, 1.3))
        } else {
            (grade(wide / narrow, 1.8, 1.2), grade(side_faces, 3.2, 1.4))
        };
        // Corner pips point at corners. Two pips that face sides are more often two dice.
        let askew = self
            .sides
            .map(|(normal, _)| normal.dot(layout.corner))
            .into_iter()
            .fold(0.0, f32::max);
        let aligned = if layout.value() <= 1 || self.meets_frame {
            1.0
        } else {
            grade(askew / layout.corner.length(), 1.3, 0.88)
        };
        sized * square * centred * aligned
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
