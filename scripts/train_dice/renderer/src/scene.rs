//! Makes up photographs of throws from a seed.

use std::f32::consts::TAU;

use fastrand::Rng;

use super::canvas::{Canvas, Rgb, between, clouds, dim, mix};
use super::die::Die;

const WHITE: Rgb = [245.0, 243.0, 238.0];
const IVORY: Rgb = [225.0, 205.0, 140.0];
const BLACK: Rgb = [22.0, 22.0, 25.0];
const RED: Rgb = [195.0, 28.0, 35.0];
const BLUE: Rgb = [30.0, 55.0, 160.0];
const GREEN: Rgb = [25.0, 120.0, 65.0];
const YELLOW: Rgb = [235.0, 200.0, 40.0];

/// Pairs of body and pip colours.
const LIGHT_DICE: [(Rgb, Rgb); 3] = [(WHITE, BLACK), (WHITE, BLACK), (IVORY, BLACK)];
const DARK_DICE: [(Rgb, Rgb); 4] = [(BLACK, WHITE), (RED, WHITE), (BLUE, WHITE), (BLACK, YELLOW)];
const COLOURED_DICE: [(Rgb, Rgb); 7] = [
    (WHITE, RED),
    (WHITE, BLUE),
    (WHITE, GREEN),
    (YELLOW, BLACK),
    (RED, BLACK),
    (GREEN, WHITE),
    (BLACK, RED),
];

/// What a scene is mainly about. All else varies in every kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    DarkTable,
    Wood,
    PaleTable,
    DarkDice,
    Colours,
    Small,
    CloseUp,
    Touching,
    Empty,
}

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::DarkTable,
        Self::Wood,
        Self::PaleTable,
        Self::DarkDice,
        Self::Colours,
        Self::Small,
        Self::CloseUp,
        Self::Touching,
        Self::Empty,
    ];
}

#[derive(Clone, Copy)]
pub enum Table {
    Cloth(Rgb),
    Wood(Rgb),
}

impl Table {
    fn random(kind: Kind, rng: &mut Rng) -> Self {
        let dark =
            [[35.0, 32.0, 36.0], [28.0, 95.0, 55.0], [55.0, 75.0, 110.0], [105.0, 30.0, 35.0]]
                [rng.usize(..4)];
        let wood = mix([105.0, 62.0, 35.0], [205.0, 165.0, 110.0], rng.f32());
        let pale = dim(
            [1.0, between(rng, 0.94, 1.0), between(rng, 0.92, 1.02)],
            between(rng, 175.0, 225.0),
        );
        let tables = [Self::Cloth(dark), Self::Wood(wood), Self::Cloth(pale)];
        tables[match kind {
            Kind::DarkTable => 0,
            Kind::Wood => 1,
            Kind::PaleTable => 2,
            _ => rng.usize(..3),
        }]
    }

    fn draw(self, width: usize, height: usize, rng: &mut Rng) -> Canvas {
        let (seed, grain, depth) = (rng.u32(..), between(rng, 1.5, 7.0), between(rng, 0.3, 1.0));
        let (sin, cos) = between(rng, 0.0, TAU).sin_cos();
        Canvas::new(width, height, |x, y| {
            let (x, y) = ((x * cos + y * sin) / grain, (y * cos - x * sin) / grain);
            match self {
                Self::Cloth(colour) => {
                    let pile =
                        if colour[1] > 150.0 { 4.0 } else { 24.0 } * depth * clouds(seed, x, y);
                    colour.map(|channel| channel + pile)
                }
                Self::Wood(colour) => {
                    let rings = (y + 9.0 * clouds(seed, x / 45.0, y / 14.0)).sin().powi(3);
                    dim(colour, 1.0 + depth * (0.2 * rings + 0.15 * clouds(seed, x / 9.0, 2.0 * y)))
                }
            }
        })
    }
}

pub struct Scene {
    pub width: usize,
    pub height: usize,
    pub table: Table,
    pub dice: Vec<Die>,
    /// The brightness in the middle, and its change from there to the right and bottom edges.
    pub light: [f32; 3],
    pub crumbs: usize,
    pub blur: f32,
    pub noise: f32,
    pub seed: u64,
}

impl Scene {
    /// Green felt in even light.
    pub fn plain(width: usize, height: usize, dice: Vec<Die>) -> Self {
        let table = Table::Cloth([28.0, 95.0, 55.0]);
        Self {
            width,
            height,
            table,
            dice,
            light: [1.0, 0.0, 0.0],
            crumbs: 0,
            blur: 0.6,
            noise: 2.0,
            seed: 0,
        }
    }

    pub fn random(kind: Kind, seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ kind as u64);
        let (die_width, count) = match kind {
            Kind::Small => (between(rng, 30.0, 38.0), rng.usize(1..=8)),
            Kind::CloseUp => (between(rng, 60.0, 400.0), 1),
            Kind::Touching => (between(rng, 40.0, 90.0), rng.usize(2..=5)),
            Kind::Empty => (80.0, 0),
            _ => (between(rng, 40.0, 110.0), rng.usize(1..=6)),
        };
        let height = die_width
            * if kind == Kind::CloseUp { between(rng, 1.45, 2.0) } else { between(rng, 4.5, 7.0) };
        let mut scene = Self {
            width: (height * between(rng, 1.0, 1.5)) as usize,
            height: height as usize,
            table: Table::random(kind, rng),
            dice: Vec::new(),
            light: [between(rng, 0.6, 1.1), between(rng, -0.25, 0.25), between(rng, -0.2, 0.2)],
            crumbs: rng.usize(..12),
            blur: between(rng, 0.4, 0.4 + die_width / 60.0),
            noise: between(rng, 1.0, 10.0),
            seed,
        };
        let shadow = [between(rng, -0.4, 0.4), between(rng, -0.4, 0.4)];
        let model = Die { shadow, ..random_model(kind, die_width, rng) };
        for _ in 0..count {
            let mixed = matches!(kind, Kind::Colours | Kind::DarkDice);
            let die = if mixed {
                Die { shadow, ..random_model(kind, die_width * between(rng, 0.85, 1.15), rng) }
            } else {
                model.clone()
            };
            scene.throw(die, kind, rng);
        }
        let nearness =
            if kind == Kind::Touching { 0.25 } else { 0.8 } * rng.f32() / scene.width as f32;
        for die in &mut scene.dice {
            die.lean = [scene.width as f32 / 2.0 - die.centre[0], height / 2.0 - die.centre[1]]
                .map(|part| 2.0 * part * nearness);
        }
        scene
    }

    /// Gives the die a value and a free place wholly in view, or leaves it out if there is none.
    fn throw(&mut self, mut die: Die, kind: Kind, rng: &mut Rng) {
        die.value = rng.usize(1..=6);
        if die.value == 1 && rng.u8(..3) == 0 {
            die.pip_radius = between(rng, 0.28, 0.42);
            die.pip = if die.body == WHITE { RED } else { die.pip };
        }
        let stains = rng.usize(..6).saturating_sub(2);
        die.dirt = (0..stains)
            .map(|_| ([between(rng, -0.9, 0.9), between(rng, -0.9, 0.9)], between(rng, 0.03, 0.09)))
            .collect();
        let (margin, limits) = (0.72 * die.width, [self.width as f32, self.height as f32]);
        for _ in 0..100 {
            die.angle = between(rng, 0.0, TAU);
            die.centre = limits.map(|limit| between(rng, margin, limit - margin));
            let neighbour = self.dice.last().filter(|_| kind == Kind::Touching);
            if let Some(other) = neighbour {
                // Side against side, flush or slid along.
                let (sin, cos) = (other.angle + rng.u8(..4) as f32 * TAU / 4.0).sin_cos();
                let slide = if rng.bool() { 0.0 } else { between(rng, -0.6, 0.6) };
                die.angle = other.angle + rng.u8(..4) as f32 * TAU / 4.0;
                die.centre = [
                    other.centre[0] + die.width * (cos - slide * sin),
                    other.centre[1] + die.width * (sin + slide * cos),
                ];
            }
            let is_clear = |other: &Die| {
                let [x, y] =
                    other.local([die.centre[0] - other.centre[0], die.centre[1] - other.centre[1]]);
                if neighbour.is_some() { x.abs().max(y.abs()) > 1.99 } else { x.hypot(y) > 3.5 }
            };
            if (0..2).all(|axis| (margin..=limits[axis] - margin).contains(&die.centre[axis]))
                && self.dice.iter().all(is_clear)
            {
                return self.dice.push(die);
            }
        }
    }

    /// The values of the dice, ascending.
    pub fn values(&self) -> Vec<u64> {
        let mut values: Vec<u64> = self.dice.iter().map(|die| die.value as u64).collect();
        values.sort_unstable();
        values
    }

    /// Red, green and blue bytes, row by row.
    pub fn render(&self) -> Vec<u8> {
        let rng = &mut Rng::with_seed(self.seed);
        let mut canvas = self.table.draw(self.width, self.height, rng);
        let half = [self.width as f32 / 2.0, self.height as f32 / 2.0];
        for _ in 0..self.crumbs {
            let (radius, colour) = (between(rng, 1.0, 5.0), [between(rng, 10.0, 240.0); 3]);
            canvas.paint(half.map(|half| 2.0 * half * rng.f32()), radius + 1.0, |[x, y], table| {
                mix(table, colour, radius - x.hypot(y))
            });
        }
        self.dice.iter().for_each(|die| die.draw_shadow(&mut canvas));
        self.dice.iter().for_each(|die| die.draw(&mut canvas));
        canvas.paint(half, half[0].max(half[1]), |[x, y], colour| {
            let (x, y) = (x / half[0], y / half[1]);
            dim(
                colour,
                self.light[0]
                    * (1.0 + self.light[1] * x + self.light[2] * y - 0.08 * (x * x + y * y)),
            )
        });
        canvas.blur(self.blur);
        canvas.expose(self.noise, rng)
    }
}

/// A make of die, not yet thrown.
fn random_model(kind: Kind, width: f32, rng: &mut Rng) -> Die {
    let palettes: [&[(Rgb, Rgb)]; 3] = [&LIGHT_DICE, &DARK_DICE, &COLOURED_DICE];
    let palette = palettes[match kind {
        Kind::DarkTable | Kind::Wood | Kind::PaleTable => 0,
        Kind::DarkDice => 1,
        Kind::Colours => 2,
        _ => rng.usize(..5).saturating_sub(2),
    }];
    let (body, pip) = palette[rng.usize(..palette.len())];
    let pip_spacing = between(rng, 0.44, 0.6);
    Die {
        body,
        pip,
        rounding: between(rng, 0.08, 0.6),
        pip_radius: between(rng, 0.14, 0.42 * pip_spacing),
        pip_spacing,
        glint: if rng.bool() { rng.f32() } else { 0.0 },
        ..Die::plain(1, [0.0; 2], width)
    }
}
