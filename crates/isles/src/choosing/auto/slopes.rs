//! The slopes of one plane, and the chords that start from them.

use isles_core::Plan;

use super::excerpt::Tile;
use crate::Result;
use crate::lists::{collect, filled, with_capacity};

/// The sigma of the blur under which slopes are taken.
const BLUR: f64 = 1.5;
/// The deviation of a slope along one axis in white noise of deviation 1: 1 / (sigma² root(8 pi)).
pub(super) const NOISE_GAIN: f32 = 0.089;

/// From an edge, across an object, to where the intensity has fallen as low again.
pub(super) struct Chord {
    pub length: f32,
    /// How far the intensity rises on the way.
    pub rise: f32,
    /// The share of that by which its middle half falls short, at most.
    pub sag: f32,
    /// The slope at the start.
    pub slope: f32,
}

pub(super) struct Slopes {
    rows: usize,
    cols: usize,
    blurred: Vec<f32>,
    /// NaN along the border, and beside pixels with no data.
    pub steepness: Vec<f32>,
}

impl Slopes {
    /// `plane` has at least three rows and columns.
    pub fn of(plan: &Plan, plane: &Tile) -> Result<Self> {
        let [_, rows, cols] = plane.sides;
        let blurred = plane.without_hot_pixels()?.filtered(plan, BLUR, None, false)?;
        let mut steepness = filled(f32::NAN, blurred.len())?;
        for (out, [above, row, below]) in inner_rows(&mut steepness, &blurred, cols) {
            for (((out, three), above), below) in
                out.iter_mut().zip(row.windows(3)).zip(above).zip(below)
            {
                *out = ((below - above).powi(2) + (three[2] - three[0]).powi(2)).sqrt() / 2.0;
            }
        }
        Ok(Self { rows, cols, blurred, steepness })
    }

    /// The way uphill from a pixel that has a steepness, in rows and columns, with a length of 1.
    fn uphill(&self, at: usize) -> [f32; 2] {
        [self.cols, 1].map(|step| {
            (self.blurred[at + step] - self.blurred[at - step]) / (2.0 * self.steepness[at])
        })
    }

    /// 1 if the contour through such a pixel bends round its bright side, -1 if round its dark side, and
    /// 0 if it is straight.
    pub fn bend(&self, at: usize) -> f32 {
        let ([down, right], cols) = (self.uphill(at), self.cols);
        let pixel = |at: usize| self.blurred[at];
        let second = |step| (pixel(at + step) - pixel(at)) + (pixel(at - step) - pixel(at));
        let twist = (pixel(at + cols + 1) - pixel(at + cols - 1))
            - (pixel(at - cols + 1) - pixel(at - cols - 1));
        let along =
            second(cols) * right * right + second(1) * down * down - twist * down * right / 2.0;
        let least = 1e-4 * self.steepness[at];
        f32::from(i8::from(along < -least) - i8::from(along > least))
    }

    /// The chord from such a pixel, uphill if `sign` is 1 and downhill if it is -1, unless it leaves the data.
    pub fn chord(&self, at: usize, sign: f32) -> Option<Chord> {
        let (way, start) = (self.uphill(at), [at / self.cols, at % self.cols]);
        let above_start = |steps: usize| {
            let [row, col] = [0, 1].map(|axis| {
                start[axis].wrapping_add_signed((sign * way[axis] * steps as f32).round() as isize)
            });
            let pixel = (row < self.rows && col < self.cols)
                .then(|| self.blurred[row * self.cols + col])?;
            Some(sign * (pixel - self.blurred[at])).filter(|above| !above.is_nan())
        };
        let (mut rise, mut last) = (0.0_f32, 0.0);
        for steps in 1..self.rows + self.cols {
            let above = above_start(steps)?;
            if above < 0.0 {
                let length = steps as f32 - above / (above - last);
                let [from, to] = [0.25, 0.75].map(|share| (share * length).round() as usize);
                let lowest = (from..=to).filter_map(above_start).fold(rise, f32::min);
                let sag = if rise > 0.0 { 1.0 - lowest / rise } else { 1.0 };
                return Some(Chord { length, rise, sag, slope: self.steepness[at] });
            }
            (rise, last) = (rise.max(above), above);
        }
        None
    }
}

/// Each row of `out` without the border, with the pixels above it, its whole row, and those below it.
fn inner_rows<'a>(
    out: &'a mut [f32],
    pixels: &'a [f32],
    cols: usize,
) -> impl Iterator<Item = (&'a mut [f32], [&'a [f32]; 3])> {
    let threes = pixels.windows(3 * cols).step_by(cols);
    out.chunks_mut(cols).skip(1).zip(threes).map(move |(out, three)| {
        (&mut out[1..cols - 1], [&three[1..cols], &three[cols..2 * cols], &three[2 * cols + 1..]])
    })
}

/// These are for tiles of one plane.
impl Tile {
    /// With no pixel brighter or darker than all four of its neighbours.
    pub(super) fn without_hot_pixels(&self) -> Result<Self> {
        let mut pixels = collect(self.pixels.iter().copied())?;
        let least = |one: f32, other: f32| if other < one { other } else { one };
        let most = |one: f32, other: f32| if other > one { other } else { one };
        for (out, [above, row, below]) in inner_rows(&mut pixels, &self.pixels, self.sides[2]) {
            for (((out, three), &above), &below) in
                out.iter_mut().zip(row.windows(3)).zip(above).zip(below)
            {
                let low = least(least(above, below), least(three[0], three[2]));
                let high = most(most(above, below), most(three[0], three[2]));
                *out = least(most(*out, low), high);
            }
        }
        Ok(Self { pixels, ..*self })
    }

    /// The plane at half the size, and the variance of its white noise, which is that of the
    /// difference between the two diagonals of each square of four.
    pub(super) fn halved(&self) -> Result<(Self, f32)> {
        let [_, rows, cols] = self.sides;
        let mut pixels = with_capacity((rows / 2) * (cols / 2))?;
        let (mut squares, mut known) = (0.0, 0_u32);
        for two in self.pixels.chunks_exact(2 * cols) {
            let (upper, lower) = (two[..cols].as_chunks().0, two[cols..].as_chunks().0);
            for (&[a, b], &[c, d]) in upper.iter().zip(lower) {
                pixels.push((a + b + c + d) / 4.0);
                let twist = (a + d - b - c) / 2.0;
                if !twist.is_nan() {
                    (squares, known) = (squares + f64::from(twist * twist), known + 1);
                }
            }
        }
        let variance = (squares / f64::from(known.max(1))) as f32;
        Ok((Self { sides: [1, rows / 2, cols / 2], pixels }, variance))
    }
}
