//! Things that stand on a table: dice of many makes, and keys, tokens and beads that are no dice.

use fastrand::Rng;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::canvas::{between, clouds};
use super::die::pip_places;
use super::pattern::{any_colour, brightness, chance, outside_box, outside_glyph, scale_between};

#[derive(Clone, Copy, PartialEq)]
pub enum Marking {
    Pips,
    Glyph(u64),
    Blank,
}

/// Lengths on a solid are in its half widths.
#[derive(Clone)]
pub struct Solid {
    pub centre: Vec3,
    pub turn: Mat3,
    pub half_width: f32,
    pub half_height: f32,
    /// The radius of the edges, of the upright corners, and of a ball that trims it all.
    bevel: f32,
    rounding: f32,
    ball: f32,
    pub marking: Marking,
    /// The value of the top face, and of two sides that meet.
    pub values: [usize; 3],
    body: Vec3,
    /// The colour of the marbling, and its fineness.
    veins: (Vec3, f32),
    ink: Vec3,
    /// The colour and the rounding of a panel that the pips are set in.
    panel: Option<(Vec3, f32)>,
    pip_radius: f32,
    pip_spacing: f32,
    /// The factors by which a one's pip is larger, and a six is narrower and longer.
    large_one: f32,
    six: Vec2,
    red_one_and_four: bool,
    /// Whether a maker's name is printed beside the one.
    has_name: bool,
    /// The radius, in pip radii, of the bare ring or middle of a ringed pip.
    ring: Option<f32>,
    /// How deep the pips are drilled.
    dimple: f32,
    pub gloss: f32,
    pub clearness: f32,
    dirt: f32,
    pub seed: u32,
}

impl Solid {
    /// A make of die, not yet thrown. Most stand out from a table of this brightness.
    pub fn die(table: f32, rng: &mut Rng) -> Self {
        let white = vec3(1.0, between(rng, 0.92, 1.0), between(rng, 0.7, 1.05).min(1.0));
        let (light, dark) = (white * between(rng, 0.75, 1.0), Vec3::splat(between(rng, 0.03, 0.2)));
        let mut unlike = |other: f32, least: f32| loop {
            let colour = [light, light, dark, any_colour(rng), any_colour(rng)][rng.usize(..5)];
            if (brightness(colour) - other).abs() > between(rng, least, 0.35) {
                break colour;
            }
        };
        let mut body = unlike(table, -0.05);
        let mut ink = unlike(brightness(body), 0.18);
        if table > 0.55 && chance(rng, 0.15) {
            // Only its shadow and its pips tell a white die from a pale table.
            (body, ink) = (white * (table + between(rng, -0.03, 0.12)).min(1.0), dark);
        }
        let faintness = if brightness(body) < 0.35 { 0.4 } else { 0.15 };
        if (brightness(body) - table).abs() > 0.25 && chance(rng, faintness) {
            ink = body.lerp(
                ink,
                scale_between(rng, 0.06, 0.25) / (brightness(ink) - brightness(body)).abs(),
            );
        }
        let panel = chance(rng, 0.07).then_some((body, between(rng, 0.5, 2.0).min(1.0)));
        if panel.is_some() {
            body = ink;
        }
        let pip_spacing =
            if panel.is_some() { between(rng, 0.33, 0.42) } else { between(rng, 0.36, 0.62) };
        let veins = if chance(rng, 0.2) {
            body.lerp(any_colour(rng), between(rng, 0.3, 0.9))
        } else {
            body
        };
        let bevel = scale_between(rng, 0.04, 0.4);
        Self {
            centre: Vec3::ZERO,
            turn: Mat3::IDENTITY,
            half_width: 1.0,
            half_height: 1.0,
            bevel,
            rounding: bevel,
            ball: if rng.bool() {
                between(rng, 1.26, 1.6).max(1.1 + 0.45 * pip_spacing)
            } else {
                2.0
            },
            marking: Marking::Pips,
            values: [1, 2, 3],
            body,
            veins: (veins, scale_between(rng, 0.8, 5.0)),
            ink,
            panel,
            pip_radius: between(rng, 0.11, (0.54 * pip_spacing).min(0.27))
                .max(between(rng, 0.1, 0.18)),
            pip_spacing,
            large_one: if chance(rng, 0.3) { between(rng, 1.2, 2.2) } else { 1.0 },
            six: vec2(between(rng, 0.75, 1.05), between(rng, 0.95, (0.68 / pip_spacing).min(1.25))),
            red_one_and_four: brightness(body) > 0.7 && panel.is_none() && chance(rng, 0.25),
            has_name: chance(rng, 0.05),
            ring: chance(rng, 0.06).then(|| between(rng, 0.0, 0.6)),
            dimple: between(rng, -0.2, 1.0).max(0.0),
            gloss: rng.f32().powi(2),
            clearness: if chance(rng, 0.17) { between(rng, 0.1, 0.65) } else { 0.0 },
            dirt: if chance(rng, 0.25) { rng.f32() } else { 0.0 },
            seed: 0,
        }
    }

    /// A make of something that may be taken for a die.
    pub fn clutter(table: f32, rng: &mut Rng) -> Self {
        let glyph = Marking::Glyph(rng.u64(..));
        let mut die = Self {
            marking: glyph,
            pip_radius: scale_between(rng, 0.05, 0.25),
            ..Self::die(table, rng)
        };
        if (brightness(die.ink) - brightness(die.body)).abs() < 0.25 && die.panel.is_none() {
            die.ink = Vec3::splat(if brightness(die.body) > 0.5 { 0.1 } else { 0.9 });
        }
        let flat = between(rng, 0.08, 0.45);
        let tile = Self { half_height: flat, bevel: die.bevel.min(flat), ball: 2.0, ..die.clone() };
        let token =
            Self { rounding: 1.0, half_width: scale_between(rng, 0.6, 2.0), ..tile.clone() };
        match rng.u8(..8) {
            0..=2 => die,
            3 | 4 => tile,
            5 => token,
            6 => Self { marking: Marking::Blank, ..token },
            _ => Self {
                marking: Marking::Blank,
                ball: 1.0,
                half_width: between(rng, 0.3, 1.3),
                ..die
            },
        }
    }

    pub fn is_die(&self) -> bool {
        self.marking == Marking::Pips
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        self.turn.transpose() * (point - self.centre) / self.half_width
    }

    /// A point of the top face, in the world.
    pub fn on_top(&self, point: Vec2) -> Vec3 {
        self.centre + self.turn * point.extend(self.half_height) * self.half_width
    }

    /// The distance outside the solid, or a little less.
    pub fn outside(&self, local: Vec3) -> f32 {
        let across = outside_box(local.xy(), Vec2::ONE, self.rounding) + self.bevel;
        let rim = vec2(across, local.z.abs() - self.half_height + self.bevel);
        let block = rim.max(Vec2::ZERO).length() + rim.max_element().min(0.0) - self.bevel;
        block.max(local.length() - self.ball)
    }

    /// How far a ray runs before it meets the solid.
    pub fn hit(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let (origin, direction) = (self.local(origin), self.turn.transpose() * direction);
        let half = vec3(1.0, 1.0, self.half_height);
        let (low, high) = ((-half - origin) / direction, (half - origin) / direction);
        let (mut length, exit) = (low.min(high).max_element(), low.max(high).min_element());
        while length < exit {
            match self.outside(origin + direction * length) {
                ..0.01 => return Some(length * self.half_width),
                gap => length += gap,
            }
        }
        None
    }

    pub fn pips(&self, value: usize) -> impl Iterator<Item = Vec2> {
        let spacing = self.pip_spacing * if value == 6 { self.six } else { Vec2::ONE };
        let mirror = vec2(if self.seed.is_multiple_of(2) { 1.0 } else { -1.0 }, 1.0);
        pip_places(value).map(move |place| Vec2::from(place) * spacing * mirror)
    }

    pub fn pip_radius(&self, value: usize) -> f32 {
        self.pip_radius * if value == 1 { self.large_one } else { 1.0 }
    }

    /// The colour and the normal at a point of the surface.
    pub fn surface(&self, point: Vec3) -> (Vec3, Vec3) {
        let local = self.local(point);
        let slope =
            |axis: Vec3| self.outside(local + 0.02 * axis) - self.outside(local - 0.02 * axis);
        let mut normal = Vec3::from_array(Vec3::AXES.map(slope)).normalize_or(Vec3::Z);
        let axis = (local.abs() / vec3(1.0, 1.0, self.half_height)).max_position();
        let [first, second] = [1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
        let at = vec2(local.dot(first), local.dot(second));
        let noise =
            |fineness: f32| clouds(self.seed, at.x * fineness + 9.0 * axis as f32, at.y * fineness);
        let mut colour = self.body.lerp(self.veins.0, (0.5 + noise(self.veins.1)).clamp(0.0, 1.0));
        if let Some((panel, rounding)) = self.panel
            && outside_box(at, Vec2::splat(0.82), 0.82 * rounding) < 0.0
        {
            colour = panel;
        }
        match self.marking {
            Marking::Pips => {
                let value = self.values[(axis + 1) % 3];
                let value = if local[axis] < 0.0 { 7_usize.saturating_sub(value) } else { value };
                let mut offsets = self.pips(value).map(|pip| (at - pip) / self.pip_radius(value));
                let letter = (3.5 * at.x + 9.0).floor();
                let in_letter = vec2(3.5 * at.x + 8.5 - letter, 3.0 * at.y - 1.8) * 2.4;
                if self.has_name
                    && value == 1
                    && at.x.abs() < 0.8
                    && outside_glyph(letter as u64 + u64::from(self.seed), in_letter) < 0.22
                {
                    colour = self.ink;
                }
                if let Some(offset) = offsets.find(|offset| offset.length_squared() < 1.0) {
                    normal -= self.dimple * (first * offset.x + second * offset.y);
                    if self
                        .ring
                        .is_none_or(|ring| (offset.length() - ring).abs() > 0.45 - 0.5 * ring)
                    {
                        let is_red = self.red_one_and_four && value % 3 == 1;
                        colour = if is_red { vec3(0.75, 0.1, 0.12) } else { self.ink };
                    }
                }
            }
            Marking::Glyph(seed) if axis == 2 || self.half_height == 1.0 => {
                let at = at * (1.3 + self.large_one / 3.0);
                let distance = outside_glyph(seed ^ u64::from(self.seed) ^ axis as u64, at);
                // Some are ragged, as small pictures are.
                if distance
                    < self.pip_radius
                        * (1.2 + 2.0 * (self.dimple - 0.5).max(0.0) * (1.0 + 2.0 * noise(5.0)))
                {
                    colour = self.ink;
                }
            }
            _ => {}
        }
        if self.dirt > 0.0 {
            let stain = 6.0 * (0.6 * noise(7.0) + 0.4 * noise(2.0) - 0.55);
            colour = colour.lerp(vec3(0.35, 0.3, 0.2), self.dirt * stain.clamp(0.0, 0.7));
        }
        (colour, self.turn * normal.normalize_or(Vec3::Z))
    }
}
