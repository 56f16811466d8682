//! The silhouette of a die. It is convex, so its reach in each direction describes it.

use std::sync::LazyLock;

use crate::geometry::Point;

pub(crate) const DIRECTIONS: usize = 16;
/// Clockwise from the right.
static COMPASS: LazyLock<[Point; DIRECTIONS]> = LazyLock::new(Point::compass);

pub(crate) struct Outline {
    /// The point that the reaches are measured from.
    pub origin: Point,
    pub reaches: [f32; DIRECTIONS],
}

impl Outline {
    /// The top left and the bottom right corner of its box.
    pub fn corners(&self) -> [Point; 2] {
        let [right, down, left, up] = [0, 1, 2, 3].map(|side| self.reaches[side * DIRECTIONS / 4]);
        [self.origin - Point::new(up, left), self.origin + Point::new(down, right)]
    }

    pub fn holds(&self, point: Point) -> bool {
        COMPASS.iter().zip(self.reaches).all(|(step, reach)| step.dot(point - self.origin) < reach)
    }
}
