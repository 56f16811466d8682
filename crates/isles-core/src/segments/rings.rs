//! The rings of pixel edges round the regions of a picture.
//!
//! A *piece* is a part of a region whose pixels are joined by their sides, and makes one polygon. Each
//! segment has two upright edges. A ring goes down right edges and up left ones, and one sweep of
//! each line between two rows tells every edge which comes next.
//!
//! Where a piece meets itself at a corner, the ring crosses over to the other pixel. Each ring then
//! goes round one side-joined part of what is not the piece, and so never touches itself:
//!
//! ```text
//! # # # .      The hole `o` has a ring of its own,
//! # o # .      which touches the outer ring at one point.
//! # # . .
//! ```

use super::{OUTSIDE, Segments};
use crate::memory::allocation::reserve;
use crate::work::interrupt::{PIXELS_PER_CHECKPOINT, Pace, checkpoint_every};
use crate::{Fault, Forest, Result, filled};

/// All rings of a picture, in the order of their first edges. A piece's outer ring thus comes before
/// those of its holes.
#[derive(Debug, Default)]
pub struct Rings {
    /// The column and the row of each corner. An outer ring turns from the columns' axis towards
    /// that of the rows, and the ring of a hole the other way.
    pub corners: Vec<[u32; 2]>,
    /// The rings.
    pub rings: Vec<Ring>,
    /// The label of each piece, in the order of their first pixels.
    pub labels: Vec<u32>,
}

/// One ring. Its corners begin where those of the ring before it end.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    /// The piece that it bounds, counted from 0.
    pub piece: u32,
    /// Where its corners end.
    pub end: usize,
}

/// An upright edge of a segment.
#[derive(Clone, Copy, Default)]
struct Edge {
    col: u32,
    /// The next on its ring, or 0 once it has been walked.
    next: u32,
}

const fn left(segment: usize) -> u32 {
    2 * segment as u32
}

const fn right(segment: usize) -> u32 {
    2 * segment as u32 + 1
}

impl Segments {
    /// Traces a picture of fewer than 2^31 segments, with its axes in scan order.
    pub fn rings(&self) -> Result<Rings> {
        u32::try_from(2 * self.all.len()).map_err(|_| Fault::TooLarge)?;
        let mut rings = Rings::default();
        let pieces = self.pieces(&mut rings.labels)?;
        let mut edges = self.edges(&pieces)?;
        // An edge ends in at most two corners.
        reserve(&mut rings.corners, 2 * edges.len())?;
        for row in 0..self.rows() {
            for segment in self.row(row).filter(|&segment| pieces[segment] != 0) {
                checkpoint_every(PIXELS_PER_CHECKPOINT / 8, segment);
                for (edge, from) in [(left(segment), row + 1), (right(segment), row)] {
                    if edges[edge as usize].next != 0 {
                        walk(&mut edges, edge, from as u32, &mut rings.corners);
                        reserve(&mut rings.rings, 1)?;
                        let end = rings.corners.len();
                        rings.rings.push(Ring { piece: pieces[segment] - 1, end });
                    }
                }
            }
        }
        Ok(rings)
    }

    /// Each segment's piece, from 1, or 0 for the background. It lists the pieces' labels.
    fn pieces(&self, labels: &mut Vec<u32>) -> Result<Vec<u32>> {
        let (mut forest, mut pace) = (Forest::new(self.all.len())?, Pace::default());
        for row in 1..self.rows() {
            self.overlaps(self, [self.row(row - 1), self.row(row)], |overlap| {
                let ([above, below], [upper, lower]) = (overlap.labels, overlap.places);
                if (above == below) & (above != 0) {
                    forest.unite(upper as u32, lower as u32);
                }
            });
            pace.advance(self.cols() as usize);
        }
        let mut pieces = filled(0, self.all.len())?;
        for (place, segment) in self.all.iter().enumerate().filter(|(_, one)| one.label != 0) {
            let root = forest.root(place as u32) as usize;
            if root == place {
                reserve(labels, 1)?;
                labels.push(segment.label);
                pieces[root] = labels.len() as u32;
            }
            pieces[place] = pieces[root];
        }
        Ok(pieces)
    }

    /// Links the edges of the pieces. What those of the background get means nothing.
    fn edges(&self, pieces: &[u32]) -> Result<Vec<Edge>> {
        let (mut edges, mut pace) = (filled(Edge::default(), 2 * pieces.len())?, Pace::default());
        for line in (0..=self.rows()).filter(|_| self.rows() > 0) {
            let above = line.checked_sub(1).map_or(OUTSIDE, |row| self.row(row));
            let below = if line < self.rows() { self.row(line) } else { OUTSIDE };
            let mut sweep =
                Sweep { edges: &mut edges, pieces, before: [OUTSIDE.start; 2], from: 0, to: 0 };
            self.overlaps(self, [above, below], |overlap| {
                sweep.pass(overlap.start, overlap.places)
            });
            sweep.pass(self.cols(), [OUTSIDE.start; 2]);
            pace.advance(self.cols() as usize);
        }
        Ok(edges)
    }
}

/// The way along the line between two rows, from left to right.
struct Sweep<'a> {
    edges: &'a mut [Edge],
    pieces: &'a [u32],
    /// The segments above and below the line so far.
    before: [usize; 2],
    /// The edge that leads into the top of the lower segment, along which its ring goes right.
    from: u32,
    /// The edge that follows the bottom of the upper segment, along which its ring goes left.
    to: u32,
}

impl Sweep<'_> {
    /// Passes a point at which other segments begin. A ring that arrives there goes on round the
    /// pixel across the corner if that is of its piece, or else straight on if that pixel is, or else
    /// round its own pixel.
    ///
    /// ```text
    /// a | b
    /// --+--
    /// c | d
    /// ```
    #[inline(always)]
    fn pass(&mut self, col: u32, after: [usize; 2]) {
        let Self { before, from, to, .. } = *self;
        let [a, c, b, d] = [before[0], before[1], after[0], after[1]].map(|at| self.pieces[at]);
        let (down_a, up_b) = (right(before[0]), left(after[0]));
        let (down_c, up_d) = (right(before[1]), left(after[1]));
        if a != b {
            self.edges[down_a as usize] = Edge { col, next: if a == c { down_c } else { to } };
        }
        if c != d {
            self.edges[up_d as usize] = Edge { col, next: if d == a { to } else { up_b } };
        }
        if a != c && (c == b || c != d) {
            self.edges[from as usize].next = if c == b { up_b } else { down_c };
        }
        // An edge that leads into the top of `d` gets its true link where that side ends.
        if b != d {
            self.from = if d == a {
                down_a
            } else if d == c {
                from
            } else {
                up_d
            };
            self.to = if b == c {
                down_c
            } else if b == a {
                to
            } else {
                up_b
            };
        }
        self.before = after;
    }
}

/// Lists the corners of the ring that leaves line `row` by the edge `first`.
#[inline(always)]
fn walk(edges: &mut [Edge], first: u32, mut row: u32, corners: &mut Vec<[u32; 2]>) {
    let mut edge = first;
    loop {
        let Edge { col, next } = edges[edge as usize];
        edges[edge as usize].next = 0;
        row = row + 2 * (edge % 2) - 1;
        let next_col = edges[next as usize].col;
        if next_col != col {
            corners.extend_from_slice(&[[col, row], [next_col, row]]);
        }
        edge = next;
        if edge == first {
            return;
        }
    }
}
