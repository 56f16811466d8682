//! A picture under construction, and what a camera does to it.

use fastrand::Rng;

pub type Rgb = [f32; 3];

pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    [0, 1, 2].map(|c| from[c] + (to[c] - from[c]) * share.clamp(0.0, 1.0))
}

pub fn dim(colour: Rgb, factor: f32) -> Rgb {
    colour.map(|channel| channel * factor)
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

/// Smooth noise from -1 to 1, with features about one unit wide.
pub fn clouds(seed: u32, x: f32, y: f32) -> f32 {
    let lattice = |dx: i32, dy: i32| {
        let cell = ((x.floor() as i32 + dx) as u64) << 32
            ^ u64::from((y.floor() as i32 + dy) as u32 ^ seed);
        Rng::with_seed(cell.wrapping_mul(0x9e37_79b9_7f4a_7c15)).f32() * 2.0 - 1.0
    };
    let ease = |from: f32, to: f32, t: f32| from + (to - from) * t * t * (3.0 - 2.0 * t);
    let along = |dy| ease(lattice(0, dy), lattice(1, dy), x - x.floor());
    ease(along(0), along(1), y - y.floor())
}

pub struct Canvas {
    pub width: usize,
    pub height: usize,
    pixels: Vec<Rgb>,
}

impl Canvas {
    pub fn new(width: usize, height: usize, colour: impl Fn(f32, f32) -> Rgb) -> Self {
        let pixels =
            (0..width * height).map(|index| colour((index % width) as f32, (index / width) as f32));
        Self { width, height, pixels: pixels.collect() }
    }

    /// Repaints the pixels within `reach` of `centre`, given each one's offset and old colour.
    pub fn paint(&mut self, centre: [f32; 2], reach: f32, colour: impl Fn([f32; 2], Rgb) -> Rgb) {
        let span = |middle: f32, length: usize| {
            (middle - reach) as usize..length.min((middle + reach + 1.0) as usize)
        };
        for y in span(centre[1], self.height) {
            for x in span(centre[0], self.width) {
                let pixel = &mut self.pixels[y * self.width + x];
                *pixel = colour([x as f32 - centre[0], y as f32 - centre[1]], *pixel);
            }
        }
    }

    /// A Gaussian blur.
    pub fn blur(&mut self, sigma: f32) {
        let reach = (2.5 * sigma).ceil() as isize;
        let weights: Vec<(isize, f32)> = (-reach..=reach)
            .map(|step| (step, (-0.5 * (step as f32 / sigma).powi(2)).exp()))
            .collect();
        let total: f32 = weights.iter().map(|(_, weight)| weight).sum();
        for (stride, length) in [(1, self.width), (self.width, self.height)] {
            let blurred = (0..self.pixels.len()).map(|index| {
                let position = index / stride % length;
                weights.iter().fold([0.0; 3], |[red, green, blue], &(step, weight)| {
                    let other = position.saturating_add_signed(step).min(length - 1);
                    let (pixel, weight) =
                        (self.pixels[index + other * stride - position * stride], weight / total);
                    [red + pixel[0] * weight, green + pixel[1] * weight, blue + pixel[2] * weight]
                })
            });
            self.pixels = blurred.collect();
        }
    }

    /// The bytes of the picture, with sensor noise of the standard deviation `noise`.
    pub fn expose(&self, noise: f32, rng: &mut Rng) -> Vec<u8> {
        let mut bell = || 2.0 * (rng.f32() + rng.f32() + rng.f32() - 1.5);
        let mut bytes = Vec::with_capacity(3 * self.pixels.len());
        for pixel in &self.pixels {
            let shared = 0.8 * bell();
            bytes.extend(
                pixel.map(|channel| (channel + noise * (shared + 0.6 * bell())).round() as u8),
            );
        }
        bytes
    }
}
