//! What tables, and the things on them, are printed or woven with. Much of it has spots.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use glam::{Vec2, Vec3, vec2};

use super::canvas::{between, clouds};

/// A number that is as likely to lie in any octave of the range.
pub fn scale_between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    between(rng, low.ln(), high.ln()).exp()
}

pub fn chance(rng: &mut Rng, share: f32) -> bool {
    rng.f32() < share
}

pub fn point_within(rng: &mut Rng, reach: f32) -> Vec2 {
    vec2(between(rng, -reach, reach), between(rng, -reach, reach))
}

/// Red, green and blue from 0 to 1. Dull colours are the most common.
pub fn any_colour(rng: &mut Rng) -> Vec3 {
    let hue = Vec3::from_array(std::array::from_fn(|_| rng.f32().powi(2)));
    let saturation = if rng.bool() { 0.3 * rng.f32() } else { rng.f32().sqrt() };
    Vec3::ONE.lerp(hue / (hue.max_element() + 0.01), saturation) * between(rng, 0.05, 0.95)
}

pub fn brightness(colour: Vec3) -> f32 {
    colour.dot(Vec3::new(0.3, 0.59, 0.11))
}

/// The distance outside a box with rounded corners, negative within.
pub fn outside_box(point: Vec2, half: Vec2, rounding: f32) -> f32 {
    let corner = point.abs() - half + rounding;
    corner.max(Vec2::ZERO).length() + corner.max_element().min(0.0) - rounding
}

/// The distance to a made-up letter or numeral, of strokes and arcs, that spans -1 to 1.
pub fn outside_glyph(seed: u64, point: Vec2) -> f32 {
    let rng = &mut Rng::with_seed(seed);
    let node = |rng: &mut Rng| vec2(0.65 * f32::from(rng.i8(-1..=1)), f32::from(rng.i8(-1..=1)));
    let (mut pen, mut least) = (node(rng), f32::MAX);
    for _ in 0..rng.u8(1..=4) {
        let next = node(rng);
        let (stroke, offset) = (next - pen, point - pen);
        least = least.min(if stroke == Vec2::ZERO || chance(rng, 0.3) {
            let offset = point - vec2(0.0, 0.45 * pen.y);
            if offset.dot(next) > 0.25 { f32::MAX } else { (offset.length() - 0.55).abs() }
        } else {
            offset.distance(stroke * (offset.dot(stroke) / stroke.length_squared()).clamp(0.0, 1.0))
        });
        pen = next;
    }
    least
}

#[derive(Clone, Copy)]
enum Motif {
    Mottle,
    Carpet,
    Grain,
    Weave,
    Dots,
    Specks,
    Checks,
    Rules,
    Text,
}

#[derive(Clone, Copy)]
pub struct Pattern {
    motif: Motif,
    ground: Vec3,
    ink: Vec3,
    /// Turns and scales a point, as a complex factor, so that the motif repeats at steps of 1.
    pitch: Vec2,
    /// From 0 to 1: how bold the motif is, and how far each row is shifted. A shift also makes
    /// specks and tufts sparse.
    weight: f32,
    stagger: f32,
    /// The depth of the fine texture over it all.
    pile: f32,
    seed: u32,
}

impl Pattern {
    /// Lengths are in half widths of a die.
    pub fn random(rng: &mut Rng) -> Self {
        use Motif::*;
        let motifs = [
            Mottle, Mottle, Mottle, Mottle, Mottle, Mottle, Mottle, Carpet, Carpet, Carpet, Grain,
            Grain, Weave, Weave, Dots, Dots, Specks, Specks, Checks, Rules, Text, Text,
        ];
        let motif = motifs[rng.usize(..motifs.len())];
        let (step, depth) = match motif {
            Mottle => (scale_between(rng, 0.5, 12.0), rng.f32().powi(4)),
            Carpet => (scale_between(rng, 0.15, 1.0), between(rng, 0.1, 0.8)),
            Grain | Weave => (scale_between(rng, 0.15, 1.2), rng.f32()),
            _ => (scale_between(rng, 0.35, 4.0), rng.f32().sqrt()),
        };
        let ground = any_colour(rng);
        let ink = [any_colour(rng), 0.15 * ground, Vec3::splat(0.95)][rng.usize(..3)];
        Self {
            motif,
            ground,
            ink: ground.lerp(ink, depth),
            pitch: Vec2::from_angle(between(rng, 0.0, TAU)) / step,
            weight: rng.f32(),
            stagger: if rng.bool() { 0.5 } else { 0.0 },
            pile: 0.35 * rng.f32().powi(4),
            seed: rng.u32(..),
        }
    }

    /// The colour at a point, where a pixel is `pixel` wide.
    pub fn at(&self, point: Vec2, pixel: f32) -> Vec3 {
        let noise = |at: Vec2| clouds(self.seed, at.x, at.y);
        let at = self.pitch.rotate(point);
        let inside = |distance: f32| 0.5 - distance / (pixel * self.pitch.length());
        let shifted = at + vec2(self.stagger * at.y.floor(), 0.0);
        let (cell, within) = (shifted.floor().as_ivec2(), shifted - shifted.floor() - 0.5);
        let own_seed = (cell.x as u64) << 32 ^ u64::from(cell.y as u32 ^ self.seed);
        let ink = match self.motif {
            Motif::Mottle => 0.5 + (0.3 + self.weight) * (noise(at) + 0.5 * noise(2.7 * at)),
            Motif::Carpet => {
                let tufts =
                    noise(at * vec2(1.0, 0.4 + 0.6 * self.weight)) + 0.6 * noise(1.9 * at.perp());
                (0.45 + 0.35 * tufts + 0.2 * noise(0.23 * at)).abs().powf(1.0 + 4.0 * self.stagger)
            }
            Motif::Grain => {
                let ring = at.y + 2.0 * noise(at / vec2(25.0, 6.0));
                (PI * ring).sin().powi(6) * (0.6 + 0.6 * noise(at * vec2(self.weight, 2.0)))
            }
            Motif::Weave => {
                let wave = TAU * (at + 0.4 * self.weight * noise(at));
                0.4 + wave.x.sin() * wave.y.sin() + self.weight * noise(1.7 * at)
            }
            Motif::Dots => inside(within.length() - 0.1 - 0.33 * self.weight),
            Motif::Specks => {
                let rng = &mut Rng::with_seed(own_seed);
                let radius = (0.1 + 0.2 * self.weight)
                    * between(rng, -0.5 - 12.0 * self.stagger, 1.0).max(-0.5);
                inside(within.distance(point_within(rng, 0.5 - radius.abs())) - radius)
            }
            Motif::Checks => inside((PI * at.x).sin() * (PI * at.y).sin() / PI),
            Motif::Rules => inside(-outside_box(
                within,
                Vec2::splat(0.49 - 0.15 * self.weight),
                0.2 * self.weight,
            )),
            Motif::Text => {
                inside(outside_glyph(own_seed, 2.8 * within) / 2.8 - 0.03 - 0.06 * self.weight)
            }
        };
        let pile = if self.pile > 0.01 { self.pile * noise(point * 0.6 / pixel) } else { 0.0 };
        self.ground.lerp(self.ink, ink.clamp(0.0, 1.0)) * (1.0 + pile)
    }
}

/// A table, with mats, papers, trays and marks lying flat on it.
pub struct Tabletop {
    base: Pattern,
    sheets: Vec<Sheet>,
}

struct Sheet {
    centre: Vec2,
    turn: Vec2,
    half: Vec2,
    rounding: f32,
    /// How far in from its edge it is printed.
    border: f32,
    pattern: Pattern,
}

impl Tabletop {
    pub fn random(rng: &mut Rng, reach: f32) -> Self {
        let count = [0, 0, 0, 2, 5, 12, 30][rng.usize(..7)];
        let sheet = |_| {
            let side = scale_between(rng, 0.08, 1.5 * reach);
            let half =
                side * vec2(1.0, if rng.bool() { 1.0 } else { scale_between(rng, 0.2, 9.0) });
            Sheet {
                centre: point_within(rng, reach),
                turn: Vec2::from_angle(between(rng, 0.0, TAU)),
                half,
                rounding: half.min_element() * between(rng, -0.5, 2.0).clamp(0.0, 1.0),
                border: if chance(rng, 0.3) { scale_between(rng, 0.05, 0.8) } else { f32::MAX },
                pattern: Pattern::random(rng),
            }
        };
        let mut sheets: Vec<Sheet> = (0..count).map(sheet).collect();
        sheets.sort_by(|a, b| a.half.x.total_cmp(&b.half.x));
        Self { base: Pattern::random(rng), sheets }
    }

    pub fn at(&self, point: Vec2, pixel: f32) -> Vec3 {
        let (mut colour, mut uncovered) = (Vec3::ZERO, 1.0);
        for sheet in &self.sheets {
            let outside =
                outside_box(sheet.turn.rotate(point - sheet.centre), sheet.half, sheet.rounding);
            let cover = (0.5 - outside.max(-outside - sheet.border) / pixel).min(1.0);
            if cover > 0.0 {
                colour += uncovered * cover * sheet.pattern.at(point, pixel);
                uncovered *= 1.0 - cover;
            }
            if uncovered == 0.0 {
                return colour;
            }
        }
        colour + uncovered * self.base.at(point, pixel)
    }
}
