//! Convex hulls in a picture, in exact integers.
//!
//! A hull is two chains from its first row to its last. The right one is kept mirrored, so that both
//! are the least convex function that lies under their points.

use crate::Result;
use crate::lists::{collect, reserve};
use crate::measures::accumulator::{Accumulator, Reads};
use crate::measures::objects::Objects;
use crate::measures::run_index::{Span, lines};
use crate::measures::wire::Wire;

/// A row and a column.
pub type Point = [i64; 2];

/// Twice the area of a triangle, and positive if `middle` has a lesser column than the line between
/// the others, which come before it and after it in rows. The engine's limits keep the area of a
/// picture under 2^43, so nothing overflows.
#[inline]
pub fn turn(first: Point, middle: Point, last: Point) -> i64 {
    let from_first = |point: Point, axis: usize| point[axis] - first[axis];
    from_first(middle, 0) * from_first(last, 1) - from_first(middle, 1) * from_first(last, 0)
}

/// That of a region of a volume is empty.
#[derive(Clone, Default)]
pub struct Hull {
    /// The left chain, and the right one with its columns negated.
    chains: [Vec<Point>; 2],
}

/// Reduces points of different rows, in order, to their chain.
///
/// Whether a point stays is as good as random, so a scan that branches on it is slow. A point that
/// is no corner between its two neighbours is none at all, and a few passes drop most such points
/// without a branch.
fn reduce(points: &mut Vec<Point>) {
    const PASSES: usize = 4;
    for _ in 0..PASSES {
        let (len, mut kept) = (points.len(), 1);
        let [mut before, mut middle, ..] = points[..] else { return };
        for next in 2..len {
            let after = points[next];
            points[kept] = middle;
            kept += usize::from(turn(before, middle, after) > 0);
            (before, middle) = (middle, after);
        }
        points[kept] = middle;
        points.truncate(kept + 1);
        if kept + 1 == len {
            return;
        }
    }
    let mut kept = 0;
    for next in 0..points.len() {
        while kept >= 2 && turn(points[kept - 2], points[kept - 1], points[next]) <= 0 {
            kept -= 1;
        }
        points[kept] = points[next];
        kept += 1;
    }
    points.truncate(kept);
}

/// The same for points in any order.
fn sort_and_reduce(points: &mut Vec<Point>) {
    points.sort_unstable();
    points.dedup_by_key(|point| point[0]);
    reduce(points);
}

impl Hull {
    /// Makes this the hull of some rows, which come in order, each with its first and last pixel.
    /// There are at `most` so many.
    #[inline]
    pub fn enclose(
        &mut self,
        rows: impl Iterator<Item = (i64, [i64; 2])>,
        most: usize,
    ) -> Result<()> {
        for chain in &mut self.chains {
            chain.clear();
            reserve(chain, most)?;
        }
        rows.for_each(|(row, [left, right])| {
            self.chains[0].push([row, left]);
            self.chains[1].push([row, -right]);
        });
        self.straighten();
        Ok(())
    }

    /// Makes this the hull of the runs of one plane, in a block that begins at this row and column.
    #[inline]
    pub fn enclose_runs(&mut self, spans: &[Span], origin: [usize; 2]) -> Result<()> {
        let [top, left] = origin.map(|at| at as i64);
        let rows = lines(spans).map(|line| {
            let ends = [line[0].start, line[line.len() - 1].stop - 1];
            (top + i64::from(line[0].row), ends.map(|col| left + i64::from(col)))
        });
        let height = spans.last().map_or(0, |last| last.row - spans[0].row + 1);
        self.enclose(rows, spans.len().min(height as usize))
    }

    /// The corners, down the left side and up the right. Those at the two ends may come twice.
    pub fn corners(&self) -> impl Iterator<Item = Point> {
        let [left, right] = &self.chains;
        left.iter().copied().chain(right.iter().rev().map(|&[row, col]| [row, -col]))
    }

    /// Makes `outline` the hull of the midpoints of the pixels' edges, in halves of a pixel. This
    /// hull is of their centres.
    pub fn outline(&self, outline: &mut Self) -> Result<()> {
        for (centres, outline) in self.chains.iter().zip(&mut outline.chains) {
            // An edge that is nearer to a row than to a column moves up or down by half a pixel, and
            // any other moves sideways. A corner has the shifts of its two edges, and any between.
            let shift = |&[from, to]: &[Point; 2]| {
                let (down, across) = (to[0] - from[0], to[1] - from[1]);
                1 + usize::from(across > down) - usize::from(across < -down)
            };
            let (mut shifts, mut before) = (centres.array_windows().map(shift), 0);
            outline.clear();
            // The shifts only ever move on, so they add two points, and three more are written at the end.
            reserve(outline, centres.len() + 5)?;
            for &[row, col] in centres {
                let after = shifts.next().unwrap_or(2);
                let midpoints =
                    [[2 * row - 1, 2 * col], [2 * row, 2 * col - 1], [2 * row + 1, 2 * col]];
                let len = outline.len() + after - before + 1;
                outline.extend_from_slice(&[
                    midpoints[before],
                    midpoints[(before + 1).min(2)],
                    midpoints[2],
                ]);
                outline.truncate(len);
                before = after;
            }
        }
        Ok(())
    }

    /// Leaves out the points that are no corners. An outline may have some on its straight edges.
    pub fn straighten(&mut self) {
        self.chains.iter_mut().for_each(reduce);
    }

    /// For an [`outline`](Self::outline): lists each row, with its first and last pixel whose centres
    /// lie within it or on it. An outline is a pixel wide or more, so no row is empty.
    pub fn covered_rows(&self, rows: &mut Vec<(i64, [i64; 2])>) -> Result<()> {
        let ends = |chain: &[Point]| [0, chain.len() - 1].map(|end| (chain[end][0] + 1) >> 1);
        let [top, bottom] = ends(&self.chains[0]);
        rows.clear();
        reserve(rows, (bottom - top + 1) as usize)?;
        rows.extend((top..=bottom).map(|row| (row, [0; 2])));
        for (side, chain) in self.chains.iter().enumerate() {
            // Each row is told the edge that it starts, if any. Of several the last counts, and the
            // rows in between take that of the row before.
            for (edge, corner) in (0..).zip(chain) {
                rows[(((corner[0] + 1) >> 1) - top) as usize].1[side] = edge;
            }
            let mut edge = 0;
            for (row, ends) in &mut rows[..(bottom - top) as usize] {
                edge = edge.max(ends[side] as usize);
                let (from, to) = (chain[edge], chain[edge + 1]);
                // The edge's column at this row, rounded up to a whole pixel.
                let (down, back) = (to[0] - from[0], (to[1] - from[1]) * (from[0] - 2 * *row));
                let halves = i64::from(back % down < 0) - back / down;
                ends[side] = ((from[1] + halves + 1) >> 1) * [1, -1][side];
            }
        }
        rows.pop();
        Ok(())
    }

    /// The same hull with its rows for columns.
    fn transposed(&self) -> Result<Self> {
        let [left, right] = [1, -1].map(|sign| -> Result<_> {
            let mut points = collect(self.corners().map(|[row, col]| [col, sign * row]))?;
            sort_and_reduce(&mut points);
            Ok(points)
        });
        Ok(Self { chains: [left?, right?] })
    }
}

/// The hull of the pixels' centres.
impl Accumulator for Hull {
    const READS: Reads = Reads::Pixels;

    fn gather(objects: &Objects<'_>, _: usize) -> Result<Vec<Self>> {
        let frame = objects.frame();
        if frame.is_volume() {
            return objects.regions.each(Self::default());
        }
        let [_, top, left] = frame.turn(objects.origin);
        objects.map(|hull: &mut Self, spans| {
            hull.enclose_runs(spans, [top, left])?;
            if frame.run_axis() != 2 {
                return hull.transposed();
            }
            let [left, right] = hull.chains.each_ref().map(|chain| collect(chain.iter().copied()));
            Ok(Self { chains: [left?, right?] })
        })
    }

    fn make_room(&mut self, other: &Self) -> Result<()> {
        (0..2).try_for_each(|side| reserve(&mut self.chains[side], other.chains[side].len()))
    }

    fn merge(&mut self, other: &Self) {
        for (ours, theirs) in self.chains.iter_mut().zip(&other.chains) {
            ours.extend_from_slice(theirs);
            sort_and_reduce(ours);
        }
    }

    fn fields(&mut self, wire: &mut Wire<'_>) -> Result<()> {
        self.chains
            .iter_mut()
            .try_for_each(|chain| wire.list(chain, |point, wire| wire.field(point)))
    }
}
