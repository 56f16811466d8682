//! A picture that is small enough for one word to a row.
//!
//! Setting up a labelling takes longer than flooding such a picture does. Nothing here allocates,
//! and all of it is meant to be inlined in [`SimdLevel::run`].

use crate::bits::bitmap::{Group, all_or_none, runs_with};
use crate::isa::{Isa, SimdLevel, dispatch};

/// The most rows. With a blank one at either end, a word has a bit for each.
const MOST_ROWS: usize = 62;

/// The rows, from index 1 on.
type Rows = [u64; MOST_ROWS + 2];

/// A set of pixels in a picture of up to 62 rows and 64 columns.
#[derive(Clone)]
pub struct SmallMask {
    rows: Rows,
    height: usize,
    /// A bit for each column.
    inside: u64,
}

impl SmallMask {
    /// The empty set, if a picture of this shape is small enough.
    #[inline(always)]
    pub fn empty([height, width]: [usize; 2]) -> Option<Self> {
        let fits = (1..=MOST_ROWS).contains(&height) && (1..=64).contains(&width);
        fits.then(|| Self { rows: [0; _], height, inside: u64::MAX >> (64 - width) })
    }

    /// Adds the pixels that are `value`, in a picture whose rows lie `stride` bytes apart.
    pub fn add_equal(&mut self, bytes: &[u8], stride: usize, value: u8) {
        let Some(last) = bytes.last_chunk::<64>() else {
            let mut padded = [!value; 64];
            padded[..bytes.len()].copy_from_slice(bytes);
            return self.add_equal(&padded, stride, value);
        };
        let last_at = bytes.len() - 64;
        dispatch!(SimdLevel::best(), isa => {
            let last = isa.test::<u8>(|lane| last[lane] == value);
            for (nth, row) in self.rows[1..=self.height].iter_mut().enumerate() {
                *row |= self.inside & match bytes.get(nth * stride..).and_then(<[u8]>::first_chunk::<64>) {
                    Some(chunk) => isa.test::<u8>(|lane| chunk[lane] == value),
                    None => last.unbounded_shr((nth * stride - last_at) as u32),
                };
            }
        });
    }

    /// Sets each row from what it holds and what the same row of `other` does.
    #[inline(always)]
    pub fn combine(&mut self, other: &Self, rule: impl Fn(u64, u64) -> u64) {
        for row in 1..self.end() {
            self.rows[row] = rule(self.rows[row], other.rows[row]) & self.inside;
        }
    }

    /// Becomes the pixels that have none of the set on or beside them, corners included.
    #[inline(always)]
    pub fn move_away(&mut self) {
        let mut above = 0;
        for row in 1..self.end() {
            let near = above | self.rows[row] | self.rows[row + 1];
            above = self.rows[row];
            self.rows[row] = !(near | near << 1 | near >> 1) & self.inside;
        }
    }

    /// Becomes the pixels that are not in the set.
    #[inline(always)]
    pub fn invert(&mut self) {
        for row in 1..self.end() {
            self.rows[row] ^= self.inside;
        }
    }

    /// The number of pixels.
    #[inline(always)]
    pub fn area(&self) -> u64 {
        (1..self.end()).fold(0, |area, row| area + u64::from(self.rows[row].count_ones()))
    }

    /// The row and the column of the first pixel.
    #[inline(always)]
    pub fn first(&self) -> Option<[usize; 2]> {
        let row = (1..self.end()).find(|&row| self.rows[row] != 0)?;
        Some([row - 1, self.rows[row].trailing_zeros() as usize])
    }

    /// Takes out the region that holds a pixel of the picture.
    #[inline(always)]
    pub fn remove_region(&mut self, [row, col]: [usize; 2], has_corners: bool) {
        let (mut seeds, row) = ([0; _], (row + 1) % 64);
        seeds[row] = 1 << (col % 64);
        self.drain(&mut seeds, 1 << row, has_corners);
    }

    /// The number of regions: the runs, less their contacts, plus the holes.
    #[inline(always)]
    pub fn count(&self, has_corners: bool) -> u64 {
        let corners = all_or_none(has_corners);
        let (mut runs, mut contacts) = (0, 0);
        for row in 1..self.end() {
            let (ours, theirs) = (self.rows[row], self.rows[row - 1]);
            let (our_starts, their_starts) = (ours & !(ours << 1), theirs & !(theirs << 1));
            let touching = our_starts & (theirs | theirs << 1 & corners)
                | their_starts & (ours | ours << 1 & corners);
            runs += u64::from(our_starts.count_ones());
            contacts += u64::from(touching.count_ones());
        }
        // The least ring has four contacts.
        runs + if contacts < 4 { 0 } else { self.holes(!has_corners) } - contacts
    }

    #[inline(always)]
    fn holes(&self, has_corners: bool) -> u64 {
        let (mut background, mut edge) = (self.clone(), [0; _]);
        background.invert();
        edge[1..self.end()].fill(1 | self.inside ^ self.inside >> 1);
        (edge[1], edge[self.end() - 1]) = (self.inside, self.inside);
        background.drain(&mut edge, (1 << self.end()) - 2, has_corners);
        let mut holes = 0;
        while let Some(pixel) = background.first() {
            background.remove_region(pixel, has_corners);
            holes += 1;
        }
        holes
    }

    /// Takes out the regions that hold any of the `seeds`. `waiting` has a bit for each of their rows.
    #[inline(always)]
    fn drain(&mut self, seeds: &mut Rows, mut waiting: u64, has_corners: bool) {
        let corners = all_or_none(has_corners);
        while waiting != 0 {
            let row = (waiting.trailing_zeros() as usize).clamp(1, MOST_ROWS);
            let open = self.rows[row];
            let [found] = runs_with(Group([seeds[row] & open]), Group([open])).0;
            self.rows[row] = open & !found;
            waiting &= waiting - 1;
            let reach = found | (found << 1 | found >> 1) & corners;
            for next in [row - 1, row + 1] {
                seeds[next] |= reach;
                waiting |= u64::from(reach & self.rows[next] != 0) << next;
            }
        }
    }

    /// The index after the last row's.
    #[inline(always)]
    fn end(&self) -> usize {
        self.height.min(MOST_ROWS) + 1
    }
}
