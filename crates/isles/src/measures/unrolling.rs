//! The centroids of regions that cross wrapped edges.
//!
//! A region is *unrolled* by moving each of its pieces whole laps of the grid, so that the pieces
//! meet as they do across the edges. If two ways between the same pieces disagree about the laps
//! along an axis, the region winds round that axis, and cannot be unrolled along it.
//!
//! ```text
//! |##...#|   ->   |.....#|##
//! ```

use std::array::from_fn;

use isles_core::Tally;

use crate::lists::{collect, filled};
use crate::shape::Shape;
use crate::wrap::Crossing;
use crate::{Regions, Result};

/// Where the regions of a grid lie, whether or not its edges wrap.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unrolled {
    pub wrap: [bool; 3],
    /// Each region's centroid within the grid, which is NaN along an axis that it winds round. The
    /// list is empty if no axis wraps.
    centroids: Vec<[f64; 3]>,
}

impl Unrolled {
    /// The centroid along an axis of the region at this index.
    #[inline]
    pub fn centroid(&self, index: usize, tally: &Tally, axis: usize) -> f64 {
        if self.wrap[axis] {
            self.centroids[index][axis]
        } else {
            tally.sums[axis] as f64 / tally.area as f64
        }
    }

    /// Whether that region reaches both edges of an axis, or winds round it if it wraps.
    pub fn spans(&self, index: usize, tally: &Tally, grid: &Shape, axis: usize) -> bool {
        if self.wrap[axis] {
            self.centroids[index][axis].is_nan()
        } else {
            grid.borders()[axis]
                && tally.start[axis] == 0
                && tally.stop[axis] as usize == grid.sides[axis]
        }
    }
}

/// A piece, in a union-find that also knows how its nodes lie to each other.
#[derive(Clone, Copy)]
struct Piece {
    parent: usize,
    /// The laps from the parent to this piece. A root has none.
    laps: [i64; 3],
    /// For a root, the axes that its set winds round.
    winds: [bool; 3],
}

impl Regions {
    /// The parts of a label that do not meet are each unrolled and brought back alone.
    pub(crate) fn unrolled(&self) -> Result<Unrolled> {
        if !self.wraps() {
            return Ok(Unrolled::default());
        }
        let apart = self.connected_pieces()?;
        u32::try_from(apart.count()).map_err(|_| crate::Error::TooLarge)?;
        let tallies = apart.tallies()?;
        let alone = |parent| Piece { parent, laps: [0; 3], winds: [false; 3] };
        let mut pieces = collect((0..tallies.len()).map(alone))?;
        self.for_each_crossing(&apart, &mut |Crossing { labels, laps, .. }| {
            let [from, to] = labels.map(|label| label as usize - 1);
            if tallies[from].value == tallies[to].value {
                join(&mut pieces, from, to, laps);
            }
            Ok(())
        })?;

        // Sums of whole numbers, so that the order of the pieces cannot change a digit.
        let sides = self.shape.sides.map(|side| side as i128);
        let mut sets = filled(Moment::default(), pieces.len())?;
        for (piece, tally) in tallies.iter().enumerate() {
            let ((root, laps), area) = (find(&mut pieces, piece), i128::from(tally.area));
            let moved = |axis: usize| area * i128::from(laps[axis]) * sides[axis];
            sets[root].add(area, from_fn(|axis| i128::from(tally.sums[axis]) + moved(axis)));
        }
        let mut regions = self.each((Moment::default(), [false; 3]))?;
        for (root, set) in sets.iter().enumerate().filter(|(_, set)| set.area > 0) {
            let (moment, winds) = &mut regions[tallies[root].value as usize];
            moment.add(set.area, from_fn(|axis| set.sums[axis].rem_euclid(set.area * sides[axis])));
            *winds = from_fn(|axis| winds[axis] | pieces[root].winds[axis]);
        }
        let centroid = |(moment, winds): &(Moment, [bool; 3])| {
            let mean = |axis: usize| moment.sums[axis] as f64 / moment.area as f64;
            from_fn(|axis| if winds[axis] { f64::NAN } else { mean(axis) })
        };
        Ok(Unrolled { wrap: self.wrap, centroids: collect(regions.iter().map(centroid))? })
    }
}

/// A number of pixels, and the sums of their coordinates.
#[derive(Clone, Copy, Default)]
struct Moment {
    area: i128,
    sums: [i128; 3],
}

impl Moment {
    fn add(&mut self, area: i128, sums: [i128; 3]) {
        *self = Self { area: self.area + area, sums: from_fn(|axis| self.sums[axis] + sums[axis]) };
    }
}

/// A piece's root, and the laps from that to the piece.
fn find(pieces: &mut [Piece], mut piece: usize) -> (usize, [i64; 3]) {
    let mut total = [0; 3];
    while pieces[piece].parent != piece {
        let (parent, own) = (pieces[pieces[piece].parent], &mut pieces[piece]);
        own.laps = from_fn(|axis| own.laps[axis] + parent.laps[axis]);
        own.parent = parent.parent;
        total = from_fn(|axis| total[axis] + own.laps[axis]);
        piece = own.parent;
    }
    (piece, total)
}

/// Records that the piece `to` lies so many `laps` on from the piece `from`.
fn join(pieces: &mut [Piece], from: usize, to: usize, laps: [i64; 3]) {
    let ((ours, to_from), (theirs, to_to)) = (find(pieces, from), find(pieces, to));
    let between: [i64; 3] = from_fn(|axis| to_from[axis] + laps[axis] - to_to[axis]);
    let winds = if ours == theirs {
        between.map(|laps| laps != 0)
    } else {
        (pieces[theirs].parent, pieces[theirs].laps) = (ours, between);
        pieces[theirs].winds
    };
    pieces[ours].winds = from_fn(|axis| pieces[ours].winds[axis] | winds[axis]);
}
