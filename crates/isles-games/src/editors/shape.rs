//! The cells that an object covers.

use std::ops::Range;
use std::rc::Rc;

use super::draft::Lattice;

/// A y and an x.
pub type Point = [f64; 2];

#[derive(Clone, Default)]
pub enum Outline {
    #[default]
    Rectangle,
    Ellipse,
    /// A rectangle whose shorter sides are half circles.
    Capsule,
    Polygon(Rc<[Point]>),
    /// A polygon that is not closed, and so has no inside.
    Line(Rc<[Point]>),
    /// A point or a text.
    Note,
}

/// An outline, and where it lies in its level.
pub struct Shape {
    pub outline: Outline,
    /// The least and the greatest point of the box round it, before it is turned.
    pub corners: [Point; 2],
    /// Where the point 0,0 lands, and where a step along each axis leads from there.
    pub origin: Point,
    pub axes: [Point; 2],
}

pub const UPRIGHT: [Point; 2] = [[1.0, 0.0], [0.0, 1.0]];

impl Shape {
    /// A point of the outline, in cells of the grid.
    fn on(&self, grid: &Lattice, [down, across]: Point) -> Point {
        [0, 1].map(|axis| {
            let pixel = self.origin[axis] + down * self.axes[0][axis] + across * self.axes[1][axis];
            // Rotation leaves errors in the last digits, which must not cross an edge.
            ((pixel - grid.offset[axis]) / grid.cell[axis] * 4096.0).round() / 4096.0
        })
    }

    fn frame(&self, grid: &Lattice) -> [Point; 4] {
        let [[top, left], [bottom, right]] = self.corners;
        [[top, left], [top, right], [bottom, right], [bottom, left]]
            .map(|corner| self.on(grid, corner))
    }

    /// The cells whose middles are in the box round it, and the cell of its own middle. Along an
    /// axis on which it is too thin for any, it covers that one.
    pub fn span(&self, grid: &Lattice) -> ([Range<i64>; 2], [i64; 2]) {
        let [low, high] = box_round(self.frame(grid));
        let middle = [0, 1].map(|axis| low[axis].midpoint(high[axis]).floor() as i64);
        let span = [0, 1].map(|axis| {
            let [start, end] = [low, high].map(|edge| (edge[axis] + 0.5).floor() as i64);
            if start < end { start..end } else { middle[axis]..middle[axis] + 1 }
        });
        (span, middle)
    }

    /// Visits the cells within `bounds` whose middles lie inside it. A middle on an upper or a left
    /// edge does, and one on a lower or a right edge does not. Returns a measure of the work.
    pub fn fill(
        &self,
        grid: &Lattice,
        bounds: &[Range<i64>; 2],
        mut visit: impl FnMut([i64; 2]),
    ) -> usize {
        let corners: Vec<Point> = match &self.outline {
            Outline::Line(_) | Outline::Note => return 0,
            Outline::Polygon(points) => points.iter().map(|&point| self.on(grid, point)).collect(),
            _ => self.frame(grid).into(),
        };
        let between = |axis: usize, low: f64, high: f64| {
            let [start, end] = [low, high].map(|edge| (edge - 0.5).ceil() as i64);
            start.max(bounds[axis].start)..end.min(bounds[axis].end)
        };
        let ([low, high], mut work) = (box_round(corners.iter().copied()), 0);
        for row in between(0, low[0], high[0]) {
            let y = row as f64 + 0.5;
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let mut crossings: Vec<f64> = edges
                .filter(|(from, to)| (from[0] <= y) != (to[0] <= y))
                .map(|(from, to)| from[1] + (y - from[0]) * (to[1] - from[1]) / (to[0] - from[0]))
                .collect();
            crossings.sort_by(f64::total_cmp);
            work += corners.len();
            for col in
                crossings.as_chunks().0.iter().flat_map(|&[left, right]| between(1, left, right))
            {
                work += 1;
                if !self.cuts_off(grid, [y, col as f64 + 0.5]) {
                    visit([row, col]);
                }
            }
        }
        work
    }

    /// Whether a point within the frame lies beyond a round outline.
    fn cuts_off(&self, grid: &Lattice, point: Point) -> bool {
        let [low, high] = self.corners;
        let half = [0, 1].map(|axis| (high[axis] - low[axis]).abs() / 2.0);
        let radii = match self.outline {
            Outline::Ellipse => half,
            Outline::Capsule => [half[0].min(half[1]); 2],
            _ => return false,
        };
        let [y, x] = [0, 1]
            .map(|axis| point[axis] * grid.cell[axis] + grid.offset[axis] - self.origin[axis]);
        let [[a, c], [b, d]] = self.axes;
        let own = [d * y - b * x, a * x - c * y].map(|part| part / (a * d - b * c));
        let [down, across] = [0, 1].map(|axis| {
            let from_middle = (own[axis] - low[axis].midpoint(high[axis])).abs();
            (from_middle - (half[axis] - radii[axis])).max(0.0) / radii[axis]
        });
        down.hypot(across) > 1.0 + 1e-9
    }
}

/// The least and the greatest y and x.
pub fn box_round(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
    for point in points {
        low = [0, 1].map(|axis| low[axis].min(point[axis]));
        high = [0, 1].map(|axis| high[axis].max(point[axis]));
    }
    [low, high]
}
