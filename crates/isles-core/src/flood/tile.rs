//! A flood within a few rows of one plane, a whole row at a time.

use std::array;

use crate::bits::bitmap::{Group, all_or_none, runs_with};
use crate::grid::neighbourhood::Neighbourhood;
use crate::isa::{Isa, set_bits};

/// The rows of a tile.
pub(crate) const ROWS: usize = 16;
/// The words in each of them.
pub(crate) const WORDS: usize = 4;
/// The sides of a tile.
pub(crate) const SIDES: [usize; 3] = [1, ROWS, 64 * WORDS];
/// The pixels of a tile.
pub(super) const PIXELS: usize = ROWS * 64 * WORDS;

/// A row of a tile.
pub(super) type Row = Group<WORDS>;
/// One bit for each pixel of a tile.
pub(crate) type Bits = [[u64; WORDS]; ROWS];

/// The steps that lead from a row to another, or along it.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub left: u64,
    pub ahead: u64,
    pub right: u64,
}

impl Steps {
    /// The steps to the row that is so many planes and rows on. Each is all ones if it is allowed.
    #[inline(always)]
    pub fn to(near: Neighbourhood, planes: isize, rows: isize) -> Self {
        let has = |cols| all_or_none(near.has([planes, rows, cols]));
        Self { left: has(-1), ahead: has(0), right: has(1) }
    }

    /// The pixels that one step from these leads to, within the tile's columns.
    #[inline(always)]
    pub fn from(self, isa: impl Isa, pixels: Row) -> Row {
        let [before, after] = isa.beside(pixels.0);
        Group(array::from_fn(|at| {
            pixels.0[at] & self.ahead
                | (pixels.0[at] << 1 | before[at] >> 63) & self.right
                | (pixels.0[at] >> 1 | after[at] << 63) & self.left
        }))
    }
}

/// The pixels of a tile that can be flooded.
pub(super) struct Tile<'a> {
    /// Those that have not been reached.
    pub open: &'a mut Bits,
    pub reached: &'a mut Bits,
}

impl Tile<'_> {
    /// Reaches the open pixels among `seeds`, which are rows from `first` on, and tells whether there
    /// were any.
    #[inline(always)]
    pub fn seed_rows(&mut self, first: usize, seeds: &[Row]) -> bool {
        let mut any = Row::EMPTY;
        for (row, &seeds) in (first..ROWS).zip(seeds) {
            let fresh = seeds & Group(self.open[row]);
            self.reach(row, fresh);
            any = any | fresh;
        }
        !any.is_empty()
    }

    /// The same for the pixels of one column, with a bit for each row.
    #[inline(always)]
    pub fn seed_col(&mut self, col: usize, rows: u64) -> bool {
        let fresh = rows & column(self.open, col);
        for row in set_bits(fresh) {
            self.open[row][col / 64] &= !(1 << (col % 64));
            self.reached[row][col / 64] |= 1 << (col % 64);
        }
        fresh != 0
    }

    /// Sweeps down and up until nothing more is reached, and gives the number of sweeps.
    #[inline(always)]
    pub fn settle(&mut self, isa: impl Isa, near: Neighbourhood) -> usize {
        let [up, along, down] =
            [Steps::to(near, 0, -1), Steps::to(near, 0, 0), Steps::to(near, 0, 1)];
        let mut sweeps = 0;
        loop {
            let (steps, turn) = if sweeps % 2 == 0 { (down, 0) } else { (up, ROWS - 1) };
            let (mut last, mut has_grown) = (Row::EMPTY, false);
            for row in (0..ROWS).map(|nth| nth ^ turn) {
                let mut seeds = steps.from(isa, last);
                if sweeps == 0 {
                    // Seeds from outside have not spread along their rows yet.
                    seeds = seeds | along.from(isa, Group(self.reached[row]));
                }
                let mut open = Group(self.open[row]);
                while !(seeds & open).is_empty() {
                    let fresh =
                        if along.right == 0 { seeds & open } else { runs_with(seeds & open, open) };
                    self.reach(row, fresh);
                    (open, seeds, has_grown) = (open & !fresh, along.from(isa, fresh), true);
                }
                last = Group(self.reached[row]);
            }
            sweeps += 1;
            if sweeps > 1 && !has_grown {
                return sweeps;
            }
        }
    }

    #[inline(always)]
    fn reach(&mut self, row: usize, fresh: Row) {
        self.open[row] = (Group(self.open[row]) & !fresh).0;
        self.reached[row] = (Group(self.reached[row]) | fresh).0;
    }
}

/// The pixels of one column, with a bit for each row.
#[inline(always)]
pub(super) fn column(pixels: &Bits, col: usize) -> u64 {
    pixels.iter().rev().fold(0, |rows, row| rows << 1 | row[col / 64] >> (col % 64) & 1)
}
