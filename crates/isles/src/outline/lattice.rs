//! The corners of a picture's pixels, with the edges of all rings that run between them.

use isles_core::Rings;

use crate::Result;
use crate::lists::filled;

/// The column and the row of a corner.
pub type Point = [i64; 2];

/// The steps east, south, west and north. A corner has a bit for an edge in each of these ways.
const STEPS: [Point; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
const EDGES: u8 = 0b1111;
const ACROSS: u8 = 0b0101;
const UPRIGHT: u8 = 0b1010;

pub struct Lattice {
    /// The last corner.
    pub far: Point,
    /// The edges of each corner, and four higher bits for the user's flags.
    marks: Vec<u8>,
}

impl Lattice {
    /// The edges of the rings, and those of the picture's frame.
    pub fn of(rings: &Rings, [rows, cols]: [usize; 2]) -> Result<Self> {
        let far @ [right, bottom] = [cols as i64, rows as i64];
        let mut lattice = Self { far, marks: filled(0, (rows + 1) * (cols + 1))? };
        let frame = [[0, 0], [right, 0], far, [0, bottom]];
        for (nth, &corner) in frame.iter().enumerate() {
            lattice.draw(corner, frame[(nth + 1) % 4]);
        }
        for ring in each_ring(rings) {
            isles_core::checkpoint();
            sides(ring).for_each(|[from, to]| lattice.draw(from, to));
        }
        Ok(lattice)
    }

    fn draw(&mut self, from: Point, to: Point) {
        let (way, mut at) = (way_to(from, to), from);
        while at != to {
            self.set(at, 1 << way);
            at = step(at, way);
            self.set(at, 1 << opposite(way));
        }
    }

    #[inline]
    fn index(&self, [col, row]: Point) -> usize {
        (row * (self.far[0] + 1) + col) as usize
    }

    #[inline]
    pub fn has(&self, at: Point, flag: u8) -> bool {
        self.marks[self.index(at)] & flag != 0
    }

    #[inline]
    pub fn set(&mut self, at: Point, flag: u8) {
        let index = self.index(at);
        self.marks[index] |= flag;
    }

    #[inline]
    pub fn clear(&mut self, at: Point, flag: u8) {
        let index = self.index(at);
        self.marks[index] &= !flag;
    }

    #[inline]
    fn edges(&self, at: Point) -> u8 {
        self.marks[self.index(at)] & EDGES
    }

    /// Whether edges turn or branch here.
    #[inline]
    pub fn is_vertex(&self, at: Point) -> bool {
        !matches!(self.edges(at), 0 | ACROSS | UPRIGHT)
    }

    /// Whether edges branch here, or the frame turns.
    #[inline]
    pub fn is_node(&self, at: Point) -> bool {
        let is_outermost = |axis: usize| at[axis] == 0 || at[axis] == self.far[axis];
        self.edges(at).count_ones() > 2 || (is_outermost(0) && is_outermost(1))
    }

    /// The first way in which an edge leaves a corner, other than `but`.
    #[inline]
    pub fn way_from(&self, at: Point, but: Option<usize>) -> usize {
        (self.edges(at) & !but.map_or(0, |way| 1 << way)).trailing_zeros() as usize
    }

    /// The next vertex along an edge.
    #[inline]
    pub fn follow(&self, mut at: Point, way: usize) -> Point {
        loop {
            at = step(at, way);
            if self.is_vertex(at) {
                return at;
            }
        }
    }
}

#[inline]
pub fn step([col, row]: Point, way: usize) -> Point {
    [col + STEPS[way][0], row + STEPS[way][1]]
}

#[inline]
pub fn opposite(way: usize) -> usize {
    way ^ 2
}

/// The way between two corners in one row or column.
#[inline]
pub fn way_to(from: Point, to: Point) -> usize {
    let axis = usize::from(from[0] == to[0]);
    axis + 2 * usize::from(to[axis] < from[axis])
}

pub fn each_ring(rings: &Rings) -> impl Iterator<Item = &[[u32; 2]]> {
    let mut start = 0;
    rings
        .rings
        .iter()
        .map(move |ring| &rings.corners[std::mem::replace(&mut start, ring.end)..ring.end])
}

/// The two ends of each side of a ring.
#[inline]
pub fn sides(ring: &[[u32; 2]]) -> impl Iterator<Item = [Point; 2]> {
    let ends = ring.iter().zip(ring[1..].iter().chain(&ring[..1]));
    ends.map(|(from, to)| [from.map(i64::from), to.map(i64::from)])
}
