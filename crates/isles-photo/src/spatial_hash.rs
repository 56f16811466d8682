//! Which faces lie near a point, so that thousands of them need not be compared in pairs.

use std::collections::HashMap;

use crate::geometry::Point;

/// The side of a square, in pixels. It bears only on speed.
const SQUARE: f32 = 64.0;
/// The greatest factor by which any step enlarges a face's box.
pub(crate) const MARGIN: f32 = 1.3;

/// For each square of the picture, the indices of the faces whose enlarged boxes may reach it.
#[derive(Default)]
pub(crate) struct SpatialHash(HashMap<[i32; 2], Vec<usize>>);

impl SpatialHash {
    /// Notes a face that lies within `circumradius` of `centre`.
    pub fn add(&mut self, index: usize, centre: Point, circumradius: f32) {
        let reach = Point::new(1.0, 1.0) * (MARGIN * circumradius);
        let ([top, left], [bottom, right]) = (square(centre - reach), square(centre + reach));
        for row in top..=bottom {
            for col in left..=right {
                self.0.entry([row, col]).or_default().push(index);
            }
        }
    }

    /// Every face that holds `point`, and some that do not.
    pub fn near(&self, point: Point) -> impl Iterator<Item = usize> {
        self.0.get(&square(point)).into_iter().flatten().copied()
    }
}

fn square(point: Point) -> [i32; 2] {
    [point.row, point.col].map(|position| (position / SQUARE).floor() as i32)
}
