//! Douglas and Peucker's method on all rings of a picture at once, so that they keep their topology.
//!
//! The edges are cut into *arcs* at the *nodes*, where they branch. An arc is simplified once, for the
//! regions on both of its sides, and the nodes stay. A chord replaces a stretch of an arc if that is
//! near enough, and if no other vertex lies between the two:
//!
//! ```text
//!     +-------+             the chord from a to b would put the
//!     |  x-x  |             island x on the wrong side of the arc
//! a---+  x-x  +---b
//! ```
//!
//! Every vertex then stays on its side of every arc, so no two chords cross. Vertices that other chords
//! have removed count too, which spares testing one chord against another.

use isles_core::{Pace, Ring, Rings};
use rustc_hash::FxHashSet;

use super::lattice::{Lattice, Point, each_ring, opposite, sides, step, way_to};
use crate::lists::{push, with_capacity};
use crate::{Error, Result};

/// The flags of a vertex: that its arc is done, that it stays, and that the chord in hand replaces it.
const SEEN: u8 = 1 << 4;
const KEPT: u8 = 1 << 5;
const OWN: u8 = 1 << 6;

/// From this depth on a stretch is cut in its middle, or a spiral would take quadratic time.
const DEEPEST: u32 = 32;

/// The rings of a picture of this `shape`, none of whose points has moved by more than `tolerance`.
pub fn simplified(rings: &Rings, shape: [usize; 2], tolerance: f64) -> Result<Rings> {
    let mut work = Simplifier {
        lattice: Lattice::of(rings, shape)?,
        tolerance,
        straightened: FxHashSet::default(),
        pace: Pace::default(),
    };
    let mut arc = Vec::new();
    for corner in rings.corners.iter().map(|corner| corner.map(i64::from)) {
        if !work.lattice.has(corner, SEEN) && !work.lattice.is_node(corner) {
            work.trace(corner, &mut arc)?;
            work.simplify(&arc)?;
        }
    }
    let Simplifier { lattice, mut pace, .. } = work;
    let (mut corners, mut kept) = (Vec::new(), with_capacity(rings.rings.len())?);
    for (ring, &old) in each_ring(rings).zip(&rings.rings) {
        pace.steps(ring.len());
        // A side may pass nodes at which only the rings beside it turn.
        for [mut at, to] in sides(ring) {
            let way = way_to(at, to);
            while at != to {
                if lattice.has(at, KEPT) || lattice.is_node(at) {
                    push(&mut corners, at.map(|place| place as u32))?;
                }
                at = step(at, way);
            }
        }
        kept.push(Ring { end: corners.len(), ..old });
    }
    Ok(Rings { corners, rings: kept, labels: crate::lists::collect(rings.labels.iter().copied())? })
}

struct Simplifier {
    lattice: Lattice,
    tolerance: f64,
    /// The pairs of nodes between which a whole arc has become one chord. No second arc may.
    straightened: FxHashSet<[[u32; 2]; 2]>,
    pace: Pace,
}

impl Simplifier {
    /// Lists the vertices of the arc through `corner`. One that has no node begins and ends there.
    fn trace(&mut self, corner: Point, arc: &mut Vec<Point>) -> Result<()> {
        arc.clear();
        push(arc, corner)?;
        self.lattice.set(corner, SEEN);
        let first = self.lattice.way_from(corner, None);
        for mut way in [first, self.lattice.way_from(corner, Some(first))] {
            let mut at = corner;
            loop {
                at = self.lattice.follow(at, way);
                push(arc, at)?;
                if at == corner {
                    return Ok(());
                }
                if self.lattice.is_node(at) {
                    break;
                }
                self.lattice.set(at, SEEN);
                way = self.lattice.way_from(at, Some(opposite(way)));
            }
            arc.reverse();
        }
        Ok(())
    }

    fn simplify(&mut self, arc: &[Point]) -> Result<()> {
        let (first, last) = (arc[0], arc[arc.len() - 1]);
        self.lattice.set(first, KEPT);
        if first == last {
            // Neither half of a loop becomes one chord, so that the loop keeps an area.
            let (cut, _) = farthest(arc);
            self.lattice.set(arc[cut], KEPT);
            for half in [&arc[..=cut], &arc[cut..]].into_iter().filter(|half| half.len() > 2) {
                self.split(half, farthest(half).0, 0);
            }
            return Ok(());
        }
        let (cut, distance) = farthest(arc);
        self.straightened.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
        let ends = [first.min(last), first.max(last)].map(|end| end.map(|place| place as u32));
        if !(self.may_replace(arc, distance) && self.straightened.insert(ends)) {
            self.split(arc, cut, 0);
        }
        Ok(())
    }

    /// Keeps the vertex at `cut`, and simplifies the stretches before it and after it.
    fn split(&mut self, stretch: &[Point], cut: usize, depth: u32) {
        self.pace.steps(stretch.len());
        self.lattice.set(stretch[cut], KEPT);
        for part in [&stretch[..=cut], &stretch[cut..]].into_iter().filter(|part| part.len() > 2) {
            let (cut, distance) = farthest(part);
            if !self.may_replace(part, distance) {
                self.split(part, if depth < DEEPEST { cut } else { part.len() / 2 }, depth + 1);
            }
        }
    }

    /// Whether its chord may replace a stretch that strays from that by the root of `distance`.
    fn may_replace(&mut self, stretch: &[Point], distance: f64) -> bool {
        if distance > self.tolerance * self.tolerance {
            return false;
        }
        let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
        // Another edge may lie all along the chord, with no vertex on it.
        let way = way_to(first, last);
        let is_along_edges = first[0] == last[0] || first[1] == last[1];
        if is_along_edges && way != way_to(first, stretch[1]) && self.lattice.has(first, 1 << way) {
            return false;
        }
        stretch.iter().for_each(|&vertex| self.lattice.set(vertex, OWN));
        let is_clear = self.is_clear(stretch);
        stretch.iter().for_each(|&vertex| self.lattice.clear(vertex, OWN));
        is_clear
    }

    /// Whether no other vertex lies between a stretch and the line of its chord, or on that. It looks
    /// across the chord's longer axis, from each corner that the stretch passes along that axis.
    fn is_clear(&mut self, stretch: &[Point]) -> bool {
        let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
        let along = usize::from((last[1] - first[1]).abs() > (last[0] - first[0]).abs());
        let (across, lattice) = (1 - along, &self.lattice);
        let run = last[along] - first[along];
        let (run, rise) = (run.abs(), (last[across] - first[across]) * run.signum());
        for side in stretch.windows(2).filter(|side| side[0][across] == side[1][across]) {
            let (level, [from, to]) = (side[0][across], [side[0][along], side[1][along]]);
            for place in from.min(to)..=from.max(to) {
                // How far a corner lies beyond the line, times the run.
                let mut beyond = (level - first[across]) * run - (place - first[along]) * rise;
                let (toward, mut at) = (-beyond.signum(), [place; 2]);
                (at[across], beyond) = (level, beyond.abs());
                self.pace.steps(1);
                while beyond >= run && (0..=lattice.far[across]).contains(&(at[across] + toward)) {
                    (at[across], beyond) = (at[across] + toward, beyond - run);
                    if lattice.is_vertex(at) && !lattice.has(at, OWN) {
                        return false;
                    }
                }
            }
        }
        true
    }
}

/// The inner vertex that is farthest from the chord, and the square of its distance. Of several, it is
/// the one nearest to the middle.
fn farthest(stretch: &[Point]) -> (usize, f64) {
    let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
    let from = |start: Point, end: Point| [0, 1].map(|axis| (end[axis] - start[axis]) as f64);
    let dot = |one: [f64; 2], other: [f64; 2]| one[0] * other[0] + one[1] * other[1];
    let chord = from(first, last);
    let length = dot(chord, chord);
    let (mut cut, mut most) = (1, -1.0);
    for (nth, &vertex) in stretch.iter().enumerate().take(stretch.len() - 1).skip(1) {
        let offset = from(first, vertex);
        let distance = match dot(offset, chord) {
            ..=0.0 => dot(offset, offset),
            ahead if ahead >= length => dot(from(last, vertex), from(last, vertex)),
            _ => (offset[0] * chord[1] - offset[1] * chord[0]).powi(2) / length,
        };
        if distance > most || (distance == most && nth <= stretch.len() / 2) {
            (cut, most) = (nth, distance);
        }
    }
    (cut, most)
}
