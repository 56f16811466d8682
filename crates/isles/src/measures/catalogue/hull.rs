//! Convex hulls in a picture, in exact integers.
//!
//! A hull is two chains from its first row to its last. The right one is kept mirrored, so that both
//! are the least convex function that lies under their points.

use crate::Result;
use crate::lists::collect;
use crate::measures::accumulator::{Accumulator, Reads};
use crate::measures::objects::Objects;
use crate::measures::run_index::lines;
use crate::measures::wire::Wire;

/// A row and a column.
pub type Point = [i64; 2];

/// Twice the area of a triangle, and positive if `middle` has a lesser column than the line between
/// the others, which come before it and after it in rows.
#[inline]
pub fn turn(first: Point, middle: Point, last: Point) -> i128 {
    let from_first = |point: Point, axis: usize| i128::from(point[axis] - first[axis]);
    from_first(middle, 0) * from_first(last, 1) - from_first(middle, 1) * from_first(last, 0)
}

#[derive(Clone, Default)]
pub struct Hull {
    /// The left chain, and the right one with its columns negated.
    chains: [Vec<Point>; 2],
}

/// Adds a point to a chain whose points are in no later row.
#[inline]
fn extend(chain: &mut Vec<Point>, point: Point) {
    if let Some(&last) = chain.last().filter(|last| last[0] == point[0]) {
        if last[1] <= point[1] {
            return;
        }
        chain.pop();
    }
    while matches!(chain[..], [.., first, middle] if turn(first, middle, point) <= 0) {
        chain.pop();
    }
    chain.push(point);
}

impl Hull {
    pub fn clear(&mut self) {
        self.chains.iter_mut().for_each(Vec::clear);
    }

    /// Adds the cells from `left` to `right` of a row that is no earlier than those so far.
    #[inline]
    pub fn add_row(&mut self, row: i64, [left, right]: [i64; 2]) {
        extend(&mut self.chains[0], [row, left]);
        extend(&mut self.chains[1], [row, -right]);
    }

    /// The corners, down the left side and up the right. Those at the two ends may come twice.
    pub fn corners(&self) -> impl Iterator<Item = Point> {
        let [left, right] = &self.chains;
        left.iter().copied().chain(right.iter().rev().map(|&[row, col]| [row, -col]))
    }

    /// Makes `outline` the hull of the midpoints of the cells' edges, in halves of a cell. This
    /// hull is of their centres.
    pub fn outline(&self, outline: &mut Self) {
        outline.clear();
        for (centres, outline) in self.chains.iter().zip(&mut outline.chains) {
            for &[row, col] in centres {
                let (row, col) = (2 * row, 2 * col);
                [[row - 1, col], [row, col - 1], [row + 1, col]]
                    .into_iter()
                    .for_each(|point| extend(outline, point));
            }
        }
    }

    /// For an [`outline`](Self::outline): each row, with its first and last cell whose centres lie
    /// within it or on it. An outline is a cell wide or more, so no row is empty.
    pub fn covered_rows(&self) -> impl Iterator<Item = (i64, [i64; 2])> {
        let [left, right] = self.chains.each_ref().map(|chain| {
            chain.array_windows().flat_map(|&[from, to]: &[Point; 2]| {
                let (down, across) = (to[0] - from[0], to[1] - from[1]);
                ((from[0] + 1).div_euclid(2)..(to[0] + 1).div_euclid(2)).map(move |row| {
                    // The edge's column at this row, rounded up to a whole cell.
                    let moved = i128::from(across) * i128::from(2 * row - from[0]);
                    let halves = match i64::try_from(moved) {
                        Ok(moved) => -(-moved).div_euclid(down),
                        Err(_) => -(-moved).div_euclid(down.into()) as i64,
                    };
                    (row, (from[1] + halves + 1).div_euclid(2))
                })
            })
        });
        left.zip(right).map(|((row, left), (_, right))| (row, [left, -right]))
    }

    fn of_points(mut points: Vec<Point>) -> Self {
        points.sort_unstable();
        let mut hull = Self::default();
        points.into_iter().for_each(|[row, col]| hull.add_row(row, [col, col]));
        hull
    }
}

/// The hull of the cells' centres.
impl Accumulator for Hull {
    const READS: Reads = Reads::Cells;

    fn gather(objects: &Objects<'_>, _: usize) -> Result<Vec<Self>> {
        let frame = objects.frame();
        let [_, top, left] = frame.turn(objects.origin).map(|at| at as i64);
        objects.map(|hull: &mut Self, spans| {
            hull.clear();
            for line in lines(spans) {
                let ends = [line[0].start, line[line.len() - 1].stop - 1];
                hull.add_row(top + i64::from(line[0].row), ends.map(|col| left + i64::from(col)));
            }
            if frame.run_axis() != 2 {
                *hull = Self::of_points(hull.corners().map(|[col, row]| [row, col]).collect());
            }
            let [left, right] = hull.chains.each_ref().map(|chain| collect(chain.iter().copied()));
            Ok(Self { chains: [left?, right?] })
        })
    }

    fn merge(&mut self, other: &Self) {
        for (ours, theirs) in self.chains.iter_mut().zip(&other.chains) {
            let mut points = std::mem::take(ours);
            points.extend_from_slice(theirs);
            points.sort_unstable();
            points.into_iter().for_each(|point| extend(ours, point));
        }
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        self.chains
            .iter_mut()
            .try_for_each(|chain| wire.list(chain, |point, wire| wire.field(point)))
    }
}
