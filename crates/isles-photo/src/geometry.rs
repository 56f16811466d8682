//! Points in a picture, and where a die lies.

use std::ops::{Add, Mul, Sub};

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

/// The centre of a die's top face, and the length of its edges where they are not foreshortened.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub centre: Point,
    pub width: f32,
}

impl Pose {
    /// Whether `point` is too near to be the centre of another die, even from a low angle.
    pub fn is_at(self, point: Point) -> bool {
        self.centre.distance(point) < 0.4 * self.width
    }

    /// Whether the two agree in place and in size.
    pub fn is_same(self, other: Self) -> bool {
        self.is_at(other.centre) && (0.6..1.6).contains(&(other.width / self.width))
    }

    /// A box that holds the die from any angle.
    pub fn corners(self) -> [Point; 2] {
        [-1.4, 1.4].map(|widths| self.centre + Point::new(widths, widths) * self.width)
    }
}

/// The middle value, if there is any. Reorders `values`.
pub(crate) fn median(values: &mut [f32]) -> Option<f32> {
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(values.len() / 2, f32::total_cmp).1)
}
