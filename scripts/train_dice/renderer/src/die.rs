//! Draws one die: its shadow, side faces, top face, pips, glints and dirt.

use super::canvas::{Canvas, Rgb, clouds, dim, mix};

/// Where the pips of a face lie, on a grid from -1 to 1.
pub fn pip_places(value: usize) -> impl Iterator<Item = [f32; 2]> {
    let pairs = [[1.0, 1.0], [1.0, -1.0], [1.0, 0.0], [0.0, 1.0]].into_iter().take(value / 2);
    pairs.flat_map(|[u, v]| [[u, v], [-u, -v]]).chain((value % 2 == 1).then_some([0.0; 2]))
}

#[derive(Clone)]
pub struct Die {
    pub value: usize,
    /// The centre of the top face, as x and y.
    pub centre: [f32; 2],
    pub width: f32,
    pub angle: f32,
    pub body: Rgb,
    pub pip: Rgb,
    /// The lengths from here on are in half widths.
    pub rounding: f32,
    pub pip_radius: f32,
    pub pip_spacing: f32,
    /// Where the base appears, seen from the top face. It makes side faces visible.
    pub lean: [f32; 2],
    pub shadow: [f32; 2],
    /// The opacity of the glint in each pip.
    pub glint: f32,
    /// The centre and radius of each ragged stain.
    pub dirt: Vec<([f32; 2], f32)>,
}

impl Die {
    /// A clean white die, seen from straight above.
    pub fn plain(value: usize, centre: [f32; 2], width: f32) -> Self {
        Self {
            value,
            centre,
            width,
            angle: 0.0,
            body: [238.0, 235.0, 228.0],
            pip: [24.0; 3],
            rounding: 0.25,
            pip_radius: 0.18,
            pip_spacing: 0.52,
            lean: [0.0; 2],
            shadow: [0.15, 0.2],
            glint: 0.0,
            dirt: Vec::new(),
        }
    }

    pub fn draw_shadow(&self, canvas: &mut Canvas) {
        canvas.paint(self.centre, 1.6 * self.width, |offset, table| {
            let cast = [0, 1].map(|axis| {
                offset[axis] - (self.lean[axis] + self.shadow[axis]) * self.width / 2.0
            });
            mix(table, dim(table, 0.6), 0.5 - self.outside(self.local(cast)) / 0.35)
        });
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        canvas.paint(self.centre, 1.2 * self.width, |[x, y], table| {
            let corners = [[-0.25, -0.25], [-0.25, 0.25], [0.25, -0.25], [0.25, 0.25]];
            let samples =
                corners.map(|[dx, dy]| self.colour(self.local([x + dx, y + dy])).unwrap_or(table));
            mix(mix(samples[0], samples[1], 0.5), mix(samples[2], samples[3], 0.5), 0.5)
        });
    }

    /// An offset in pixels, in the frame where the top face spans -1 to 1.
    pub fn local(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let (sin, cos) = self.angle.sin_cos();
        [x * cos + y * sin, y * cos - x * sin].map(|part| 2.0 * part / self.width)
    }

    /// The distance outside the top face, negative within.
    fn outside(&self, point: [f32; 2]) -> f32 {
        let [x, y] = point.map(|part| part.abs() - 1.0 + self.rounding);
        x.max(0.0).hypot(y.max(0.0)) + x.max(y).min(0.0) - self.rounding
    }

    pub fn colour(&self, point: [f32; 2]) -> Option<Rgb> {
        match self.outside(point) {
            ..=0.0 => Some(self.top(point)),
            distance if distance > self.lean[0].hypot(self.lean[1]) => None,
            _ => self.side(point),
        }
    }

    fn top(&self, [x, y]: [f32; 2]) -> Rgb {
        let bevel = (1.0 + self.outside([x, y]) / 0.1).max(0.0);
        let mut colour = dim(self.body, 1.0 + 0.03 * x - 0.15 * bevel);
        for &([u, v], radius) in &self.dirt {
            if (x - u).hypot(y - v) < radius * (1.0 + 0.8 * clouds(1, x / radius, y / radius)) {
                colour = mix(colour, [90.0, 70.0, 40.0], 0.55);
            }
        }
        match self.in_pip(self.value, [x, y]) {
            Some([u, v]) if (u - 0.3).hypot(v + 0.25) < 0.28 => {
                mix(self.pip, [255.0; 3], self.glint)
            }
            Some(_) => self.pip,
            None => colour,
        }
    }

    fn side(&self, point: [f32; 2]) -> Option<Rgb> {
        let lean = self.local(self.lean.map(|part| part * self.width / 2.0));
        let lowered = |depth: f32| [0, 1].map(|axis| point[axis] - depth * lean[axis]);
        let depth = (1..=24)
            .map(|step| step as f32 / 24.0)
            .find(|&depth| self.outside(lowered(depth)) <= 0.0)?;
        let rim = lowered(depth);
        let axis = usize::from(rim[1].abs() > rim[0].abs());
        let mut values = (1..=6).filter(|&value| value != self.value && value + self.value != 7);
        let on_pip = self
            .in_pip(values.nth(axis + 2 * (self.value % 2))?, [rim[1 - axis], 2.0 * depth - 1.0])
            .is_some();
        Some(dim(if on_pip { self.pip } else { self.body }, [0.88, 0.7][axis]))
    }

    /// The offset from the centre of the pip that holds the point, in pip radii.
    fn in_pip(&self, value: usize, [x, y]: [f32; 2]) -> Option<[f32; 2]> {
        pip_places(value)
            .map(|[u, v]| {
                [x - u * self.pip_spacing, y - v * self.pip_spacing]
                    .map(|part| part / self.pip_radius)
            })
            .find(|[u, v]| u * u + v * v < 1.0)
    }
}
