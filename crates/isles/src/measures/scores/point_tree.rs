//! A tree of boxes, which finds the nearest of many points however far away they are.

use super::surface::Point;
use crate::Result;
use crate::lists::{collect, filled};

/// The most points that are tried one by one.
const LEAF: usize = 16;

/// Node `n` has the children `2n` and `2n + 1`, each with half of its points.
pub struct PointTree {
    points: Vec<Point>,
    /// The least and the greatest coordinates of each node's points.
    boxes: Vec<[Point; 2]>,
    sides: [f64; 3],
    /// The last answer. Queries lie side by side, so it rules out most boxes for the next one.
    recent: Point,
}

impl PointTree {
    /// There must be a point.
    pub fn new(points: &[Point], sides: [f64; 3]) -> Result<Self> {
        let boxes = filled([[0; 3]; 2], 2 * points.len().div_ceil(LEAF).next_power_of_two())?;
        let mut tree =
            Self { points: collect(points.iter().copied())?, boxes, sides, recent: points[0] };
        tree.build(1, 0, points.len());
        Ok(tree)
    }

    fn build(&mut self, node: usize, first: usize, end: usize) {
        let points = &mut self.points[first..end];
        let (mut low, mut high) = (points[0], points[0]);
        for point in &*points {
            for axis in 0..3 {
                (low[axis], high[axis]) = (low[axis].min(point[axis]), high[axis].max(point[axis]));
            }
        }
        self.boxes[node] = [low, high];
        if points.len() <= LEAF {
            return;
        }
        if points.len() >> 16 > 0 {
            isles_core::checkpoint();
        }
        let length = |axis: usize| f64::from(high[axis] - low[axis]) * self.sides[axis];
        let longest = (0..3).max_by(|&one, &other| length(one).total_cmp(&length(other)));
        let (axis, half) = (longest.unwrap_or(0), points.len() / 2);
        points.select_nth_unstable_by_key(half, |point| point[axis]);
        self.build(2 * node, first, first + half);
        self.build(2 * node + 1, first + half, end);
    }

    /// The squared distance to the nearest point.
    pub fn nearest(&mut self, query: Point) -> f64 {
        let mut best = self.gap(query, [self.recent; 2]);
        self.search(query, (1, 0, self.points.len()), &mut best);
        best
    }

    fn search(&mut self, query: Point, (node, first, end): (usize, usize, usize), best: &mut f64) {
        if end - first <= LEAF {
            for &point in &self.points[first..end] {
                let cost = self.gap(query, [point; 2]);
                if cost < *best {
                    (*best, self.recent) = (cost, point);
                }
            }
            return;
        }
        let middle = first + (end - first) / 2;
        let children = [(2 * node, first, middle), (2 * node + 1, middle, end)];
        let gaps = children.map(|child| self.gap(query, self.boxes[child.0]));
        let nearer = usize::from(gaps[1] < gaps[0]);
        for child in [nearer, 1 - nearer] {
            if gaps[child] < *best {
                self.search(query, children[child], best);
            }
        }
    }

    /// The squared distance to a box.
    #[inline]
    fn gap(&self, query: Point, [low, high]: [Point; 2]) -> f64 {
        let along = |axis: usize| {
            let steps = query[axis].abs_diff(query[axis].max(low[axis]).min(high[axis]));
            (f64::from(steps) * self.sides[axis]).powi(2)
        };
        along(0) + along(1) + along(2)
    }
}
