//! Points in a picture, and the medians and grades that every step rests on.

use std::ops::{Add, Mul, Sub};
use std::sync::LazyLock;

/// The directions in which a face is explored.
pub(crate) const RAYS: usize = 48;
pub(crate) static COMPASS: LazyLock<[Point; RAYS]> = LazyLock::new(Point::compass);

/// A position or a step. Whole numbers are the centres of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub row: f32,
    pub col: f32,
}

impl Point {
    pub fn new(row: f32, col: f32) -> Self {
        Self { row, col }
    }

    /// `N` unit steps, spread evenly around the circle.
    pub fn compass<const N: usize>() -> [Self; N] {
        std::array::from_fn(|index| {
            let (row, col) = (index as f32 * std::f32::consts::TAU / N as f32).sin_cos();
            Self { row, col }
        })
    }

    pub fn dot(self, other: Self) -> f32 {
        self.row * other.row + self.col * other.col
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.row + other.row, self.col + other.col)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.row - other.row, self.col - other.col)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.row * factor, self.col * factor)
    }
}

/// A compact region, in pixels of the photograph.
#[derive(Clone, Copy)]
pub(crate) struct Blob {
    pub centre: Point,
    pub radius: f32,
}

/// The middle value, or 0 if there are none. Reorders `values`.
pub(crate) fn median(values: &mut [f32]) -> f32 {
    if values.is_empty() {
        return 0.0;
    }
    *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1
}

/// Turns a measure into a grade: 0 at `bad`, 1 at `good` and linear between. Either may be larger.
#[derive(Clone, Copy)]
pub(crate) struct Ramp {
    bad: f32,
    good: f32,
}

impl Ramp {
    pub const fn new(bad: f32, good: f32) -> Self {
        Self { bad, good }
    }

    pub fn grade(self, value: f32) -> f32 {
        ((value - self.bad) / (self.good - self.bad)).clamp(0.0, 1.0)
    }
}
