//! Makes up casual photographs from a seed, by casting rays: any angle, heaps, clutter, poor light.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::canvas::{Canvas, between, clouds};
use super::pattern::{Tabletop, brightness, chance, point_within, scale_between};
use super::solid::Solid;

/// The side of the picture, in pixels.
pub const SIDE: usize = 256;
const MIDDLE: f32 = (SIDE - 1) as f32 / 2.0;
/// The cosine of the most oblique view of a top face.
const LEAST_FACING: f32 = 0.27;

pub struct Camera {
    pub place: Vec3,
    /// Its columns point right, down and ahead.
    turn: Mat3,
    focus: f32,
}

impl Camera {
    /// Looks at the origin, where a unit is `zoom` pixels long.
    fn random(zoom: f32, rng: &mut Rng) -> Self {
        let tilts =
            [(0.0, 12.0), (0.0, 20.0), (5.0, 35.0), (20.0, 45.0), (38.0, 60.0), (45.0, 71.0)];
        let (low, high) = tilts[rng.usize(..tilts.len())];
        let tilt = between(rng, low, high);
        // From low down, only the way up tells the top face from the others.
        let is_upright = tilt > 55.0 || chance(rng, if tilt > 42.0 { 0.9 } else { 0.4 });
        let roll = if is_upright { between(rng, -0.25, 0.25) } else { between(rng, 0.0, TAU) };
        let turn = Mat3::from_rotation_x((tilt + 180.0).to_radians()) * Mat3::from_rotation_z(roll);
        let distance = (SIDE as f32 / zoom).max(5.0) * scale_between(rng, 1.5, 6.0);
        Self { place: -turn.z_axis * distance, turn, focus: zoom * distance }
    }

    pub fn ray(&self, pixel: Vec2) -> Vec3 {
        (self.turn * (pixel - MIDDLE).extend(self.focus)).normalize()
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        let seen = self.turn.transpose() * (point - self.place);
        seen.xy() * self.zoom(point) + MIDDLE
    }

    /// The pixels to a unit at a point.
    pub fn zoom(&self, point: Vec3) -> f32 {
        self.focus / (point - self.place).dot(self.turn.z_axis)
    }

    fn on_table(&self, pixel: Vec2) -> Vec3 {
        let ray = self.ray(pixel);
        self.place + ray * self.place.z / (-ray.z).max(0.02)
    }
}

struct Lamp {
    towards: Vec3,
    /// Its share of the light, its width as the table sees it, and the tightness of its glints.
    share: f32,
    width: f32,
    sharpness: i32,
}

impl Lamp {
    /// The share of the light that a solid leaves to a point of the table.
    fn past(&self, solid: &Solid, point: Vec3) -> f32 {
        let (local, towards) = (solid.local(point), solid.turn.transpose() * self.towards);
        let clearance = |step: u8| {
            let length = f32::from(step) * 0.4 * solid.half_height / self.towards.z;
            solid.outside(local + towards * length) / (0.05 + self.width * length)
        };
        let lit = (0.4 + (1..=5).map(clearance).fold(1.0, f32::min)).clamp(0.0, 1.0);
        let nook = (1.0 - solid.outside(local) / (0.8 * solid.half_height)).max(0.0);
        (1.0 - self.share * (1.0 - lit)) * (1.0 - 0.5 * nook * nook)
    }

    fn shade(&self, solid: &Solid, point: Vec3, ray: Vec3, behind: Vec3) -> Vec3 {
        let (colour, normal) = solid.surface(point);
        let direct = normal.dot(self.towards).max(0.0) / self.towards.z.max(0.75);
        let ambient = 0.8 + 0.2 * normal.z - 0.25 * (1.0 - point.z).max(0.0);
        let glint = normal.dot((self.towards - ray).normalize()).max(0.0).powi(self.sharpness);
        // A flat face would mirror the lamp all over, and nobody keeps such a picture.
        let flatness = (solid.turn.transpose() * normal).abs().max_element();
        let gloss = solid.gloss * if flatness > 0.999 { 0.25 } else { 1.2 };
        let clearness = solid.clearness * (1.0 - colour.min_element());
        let light = (self.share * direct + (1.0 - self.share) * ambient).powf(0.7);
        colour.lerp(behind * (0.4 + colour), clearness) * light + gloss * glint
    }
}

pub struct Snapshot {
    pub camera: Camera,
    pub solids: Vec<Solid>,
    table: Tabletop,
    lamp: Lamp,
    zoom: f32,
    seed: u64,
}

impl Snapshot {
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let zoom = if chance(rng, 0.12) {
            scale_between(rng, 22.0, 90.0)
        } else {
            between(rng, 10.0, 20.0)
        };
        let reach = MIDDLE / zoom;
        let height = between(rng, 0.45, 1.0);
        let aside = Vec2::from_angle(between(rng, 0.0, TAU)) * (1.0 - height * height).sqrt();
        let mut snapshot = Self {
            camera: Camera::random(zoom, rng),
            solids: Vec::new(),
            table: Tabletop::random(rng, 1.2 * reach),
            lamp: Lamp {
                towards: aside.extend(height),
                share: between(rng, 0.1, 0.8),
                width: scale_between(rng, 0.03, 0.7),
                sharpness: rng.i32(8..80),
            },
            zoom,
            seed,
        };
        let count = 1 + (reach * reach * between(rng, -0.03, 0.3)) as usize;
        // Dice that were set down by hand face the camera.
        let disorder = if chance(rng, 0.2) { between(rng, 0.0, 0.4) } else { TAU };
        let table = brightness(
            (0..9).map(|_| snapshot.table.at(point_within(rng, reach), 0.1)).sum::<Vec3>() / 9.0,
        );
        let [sameness, crowding] = [(); 2].map(|()| between(rng, -0.4, 1.0));
        let clutter = [0.0, 0.0, 0.0, 0.15, 0.3, 0.9][rng.usize(..6)];
        let mut make = None;
        for _ in 0..count {
            let kept = make.filter(|_| chance(rng, sameness));
            let solid: Solid = kept.unwrap_or_else(|| {
                let mut solid = if chance(rng, clutter) {
                    Solid::clutter(table, rng)
                } else {
                    Solid::die(table, rng)
                };
                solid.half_width *= scale_between(rng, 0.78, 1.28);
                solid
            });
            snapshot.throw(solid.clone(), chance(rng, crowding), disorder, rng);
            make = Some(solid);
        }
        snapshot
    }

    /// Gives the solid its values and a free place, or leaves it out if there is none.
    fn throw(&mut self, mut solid: Solid, is_crowded: bool, disorder: f32, rng: &mut Rng) {
        let top = if chance(rng, 0.006) { [0, 7, 8, 9][rng.usize(..4)] } else { rng.usize(1..=6) };
        let mut sides: Vec<usize> =
            (1..=3).filter(|&side| side != top && side + top != 7).collect();
        rng.shuffle(&mut sides);
        let [a, b] = [0, 1].map(|side| if rng.bool() { sides[side] } else { 7 - sides[side] });
        (solid.values, solid.seed) = ([top, a, b], rng.u32(..));
        for _ in 0..20 {
            let mut place = self.camera.on_table(point_within(rng, MIDDLE) + MIDDLE);
            let quarters = f32::from(rng.u8(..4)) * FRAC_PI_2;
            solid.turn = Mat3::from_rotation_z(quarters + disorder * between(rng, -0.5, 0.5));
            if let Some(other) = rng.choice(&self.solids).filter(|_| is_crowded) {
                let step = other.half_width + solid.half_width;
                let mut offset = vec3(between(rng, 1.0, 1.3), between(rng, -0.6, 0.6), 0.0);
                if rng.bool() {
                    solid.turn =
                        other.turn * Mat3::from_rotation_z(f32::from(rng.u8(..2)) * FRAC_PI_2);
                    offset = vec3(1.001, if rng.bool() { 0.0 } else { offset.y }, 0.0);
                }
                let side = other.turn * Mat3::from_rotation_z(f32::from(rng.u8(..4)) * FRAC_PI_2);
                place = other.centre + side * offset * step;
            }
            solid.centre = place.with_z(solid.half_height * solid.half_width);
            let is_clear_of = |a: &Solid, b: &Solid| {
                let mut rim = (0..9).map(|at| vec2((at / 3) as f32, (at % 3) as f32) - 1.0);
                rim.all(|at| b.local(a.on_top(0.92 * at)).xy().abs().max_element() > 1.0)
            };
            let is_in_view =
                (self.camera.pixel(solid.on_top(Vec2::ZERO)) - MIDDLE).abs().max_element() < MIDDLE
                    && (self.camera.place - solid.centre).normalize().z > LEAST_FACING;
            if is_in_view
                && self
                    .solids
                    .iter()
                    .all(|other| is_clear_of(&solid, other) && is_clear_of(other, &solid))
            {
                return self.solids.push(solid);
            }
        }
    }

    /// Red, green and blue bytes, row by row.
    pub fn render(&self) -> Vec<u8> {
        let Self { camera, lamp, .. } = self;
        let mut canvas = Canvas::new(SIDE, SIDE, |x, y| {
            let point = camera.on_table(vec2(x, y));
            self.table.at(point.xy(), 1.2 / camera.zoom(point)).into()
        });
        for solid in &self.solids {
            let aside = lamp.towards.xy() / lamp.towards.z * solid.centre.z;
            let middle = (solid.centre.xy() - aside).extend(0.0);
            let reach = camera.zoom(middle) * (2.4 * solid.half_width + aside.length());
            let centre = camera.pixel(middle);
            canvas.paint(centre.into(), reach, |offset, table| {
                let light = lamp.past(solid, camera.on_table(centre + Vec2::from(offset)));
                (Vec3::from(table) * light).into()
            });
        }
        let mut far_first: Vec<&Solid> = self.solids.iter().collect();
        far_first
            .sort_by_key(|solid| -(100.0 * solid.centre.xy().distance(camera.place.xy())) as i64);
        for solid in far_first {
            let centre = camera.pixel(solid.centre);
            let reach = 1.8 * solid.half_width * camera.zoom(solid.centre);
            canvas.paint(centre.into(), reach, |offset, behind| {
                let sample = |within: Vec2| {
                    let ray = camera.ray(centre + Vec2::from(offset) + within / 8.0);
                    solid.hit(camera.place, ray).map_or(behind.into(), |length| {
                        lamp.shade(solid, camera.place + ray * length, ray, behind.into())
                    })
                };
                let samples = [vec2(1.0, 3.0), vec2(3.0, -1.0), vec2(-1.0, -3.0), vec2(-3.0, 1.0)];
                (samples.into_iter().map(sample).sum::<Vec3>() / 4.0).into()
            });
        }
        self.expose(canvas)
    }

    /// Adds uneven light, the shadow of an onlooker, and the faults of the lens and the sensor.
    fn expose(&self, mut canvas: Canvas) -> Vec<u8> {
        let rng = &mut Rng::with_seed(self.seed);
        let gain = 255.0 * between(rng, 0.4, 1.3).max(between(rng, 0.4, 1.0));
        let tint = Vec3::ONE + point_within(rng, 0.15).extend(0.0).xzy();
        let (seed, depth, edge) =
            (rng.u32(..), 0.6 * rng.f32().powi(2), scale_between(rng, 0.5, 15.0));
        canvas.paint([MIDDLE; 2], MIDDLE, |[x, y], colour| {
            let shadow = (0.5 + edge * clouds(seed, x / 140.0, y / 140.0)).clamp(0.0, 1.0);
            (Vec3::from(colour) * tint * gain * (1.0 - depth * shadow)).into()
        });
        canvas.blur(0.3 + 0.075 * self.zoom * rng.f32().powi(2));
        canvas.expose(8.0 * rng.f32().powi(4), rng)
    }
}
