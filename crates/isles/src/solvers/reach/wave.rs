//! A breadth-first search that takes a step from up to 64 cells at once.
//!
//! The floor is cut into blocks of 8 x 8 cells, each a word with a byte for each row. A step from
//! all of a block's cells is then four shifts, and what falls off a side goes to the block there:
//!
//! ```text
//! . . . . | . .        . . . o | . .
//! . . . x | . .   ->   . . o . | o .
//! . . x . | . .        . o . o | . .
//! ```
//!
//! Only the blocks that the wave is in are touched. No branch depends on the walls.

use super::links::{Link, Pairs};
use crate::Result;
use crate::solvers::bits::bits;
use crate::solvers::memory::{filled, list};

const SIDE: usize = 8;
const FIRST_COL: u64 = 0x0101_0101_0101_0101;
const LAST_COL: u64 = FIRST_COL << 7;

/// The steps to a cell that no walk reaches.
pub const NEVER: u64 = u64::MAX;

/// A cell by its block and its bit in that block: 64 times the one, plus the other.
pub type Place = usize;

/// The cells that can be walked on, inside a ring of empty blocks that spares tests for the edge.
pub struct Floor {
    blocks: Vec<u64>,
    /// The blocks in a row, the ring included.
    stride: usize,
    has_diagonals: bool,
    /// Where the links lead, and the cells of each block at which one starts. Both may be empty.
    links: Pairs,
    link_starts: Vec<u64>,
}

/// A block during a search.
#[derive(Clone, Copy)]
struct Block {
    unvisited: u64,
    /// The cells that the next step comes to.
    arriving: u64,
}

/// The blocks during a search, and a list of those that the next step comes to.
struct Wave<'a> {
    blocks: &'a mut [Block],
    next: &'a mut [usize],
    count: usize,
}

impl Wave<'_> {
    #[inline(always)]
    fn enter(&mut self, index: usize, cells: u64) {
        let block = &mut self.blocks[index];
        let (before, after) = (block.arriving, block.arriving | cells & block.unvisited);
        block.arriving = after;
        // The entry counts only if the block was not listed and now needs to be.
        self.next[self.count] = index;
        self.count += usize::from(before < u64::from(after != 0));
    }

    #[inline(always)]
    fn step_straight(&mut self, index: usize, cells: u64, stride: usize) {
        self.enter(index - stride, cells << 56);
        self.enter(index - 1, (cells & FIRST_COL) << 7);
        self.enter(index, beside(cells) | cells << SIDE | cells >> SIDE);
        self.enter(index + 1, (cells & LAST_COL) >> 7);
        self.enter(index + stride, cells >> 56);
    }

    #[inline(always)]
    fn step_any_way(&mut self, index: usize, cells: u64, stride: usize) {
        let column = cells | cells << SIDE | cells >> SIDE;
        let rows = [(index - stride, cells << 56), (index, column), (index + stride, cells >> 56)];
        for (index, cells) in rows {
            self.enter(index - 1, (cells & FIRST_COL) << 7);
            self.enter(index, cells | beside(cells));
            self.enter(index + 1, (cells & LAST_COL) >> 7);
        }
    }
}

/// The cells to the left and to the right, within the block.
#[inline(always)]
fn beside(cells: u64) -> u64 {
    (cells & !FIRST_COL) >> 1 | (cells & !LAST_COL) << 1
}

impl Floor {
    /// `cells` is in row-major order, and not empty.
    pub fn new(cells: &[bool], cols: usize, has_diagonals: bool) -> Result<Self> {
        let stride = cols.div_ceil(SIDE) + 2;
        let mut blocks = filled(0, ((cells.len() / cols).div_ceil(SIDE) + 2) * stride)?;
        for (row, cells) in cells.chunks(cols).enumerate() {
            let (whole, tail) = cells.as_chunks::<SIDE>();
            let last = std::array::from_fn(|col| tail.get(col) == Some(&true));
            let blocks = &mut blocks[(row / SIDE + 1) * stride + 1..];
            blocks[whole.len()] |= pack(&last) << (row % SIDE * SIDE);
            for (block, cells) in blocks.iter_mut().zip(whole) {
                *block |= pack(cells) << (row % SIDE * SIDE);
            }
        }
        Ok(Self { blocks, stride, has_diagonals, links: Pairs::default(), link_starts: Vec::new() })
    }

    pub fn place(&self, [row, col]: [usize; 2]) -> Place {
        64 * ((row / SIDE + 1) * self.stride + col / SIDE + 1) + row % SIDE * SIDE + col % SIDE
    }

    pub fn link(&mut self, links: &[Link]) -> Result<()> {
        if !links.is_empty() {
            self.link_starts = filled(0, self.blocks.len())?;
        }
        for link in links {
            let place = self.place(link.from);
            self.link_starts[place / 64] |= 1 << (place % 64);
        }
        self.links =
            Pairs::new(links.iter().map(|link| (self.place(link.from), self.place(link.to))))?;
        Ok(())
    }

    pub fn close(&mut self, place: Place) {
        self.blocks[place / 64] &= !(1 << (place % 64));
    }

    /// A measure of what one search costs.
    pub fn cells(&self) -> usize {
        64 * self.blocks.len()
    }

    /// The fewest steps to each of `targets`, which are in ascending order. A walk may begin at
    /// any of `starts`, with the steps that come with it. It ends at a target unless `passes`.
    pub fn steps_to(
        &self,
        targets: &[Place],
        starts: &mut [(u64, Place)],
        passes: impl Fn(usize) -> bool,
    ) -> Result<Vec<u64>> {
        let (mut steps, mut marks) = (filled(NEVER, targets.len())?, filled(0, self.blocks.len())?);
        targets.iter().for_each(|place| marks[place / 64] |= 1 << (place % 64));
        let mut missing = targets.len();
        self.spread(starts, |step, block, mut cells| {
            for bit in bits(cells & marks[block]) {
                let target = targets.partition_point(|&place| place < 64 * block + bit);
                missing -= usize::from(steps[target] == NEVER);
                steps[target] = steps[target].min(step);
                cells &= !(u64::from(!passes(target)) << bit);
            }
            (missing > 0).then_some(cells)
        })?;
        Ok(steps)
    }

    /// The fewest steps to every cell of the grid, in row-major order. No walk may come to
    /// one of `starts` in fewer steps than that has.
    pub fn steps_to_all(&self, shape: [usize; 2], starts: &mut [(u64, Place)]) -> Result<Vec<u64>> {
        let mut steps = filled(NEVER, shape[0] * shape[1])?;
        self.spread(starts, |step, block, cells| {
            let [top, left] = [block / self.stride, block % self.stride].map(|at| (at - 1) * SIDE);
            for bit in bits(cells) {
                steps[(top + bit / SIDE) * shape[1] + left + bit % SIDE] = step;
            }
            Some(cells)
        })?;
        Ok(steps)
    }

    /// Tells `visit` of each step, the index of a block, and the cells there that the step comes
    /// to. It answers with those from which to walk on, or with nothing to end the search.
    #[inline(always)]
    fn spread(
        &self,
        starts: &mut [(u64, Place)],
        mut visit: impl FnMut(u64, usize, u64) -> Option<u64>,
    ) -> Result<()> {
        starts.sort_unstable();
        let mut blocks =
            list(self.blocks.iter().map(|&unvisited| Block { unvisited, arriving: 0 }))?;
        let (mut next, mut front) = (filled(0, blocks.len())?, filled((0, 0), blocks.len())?);
        let mut wave = Wave { blocks: &mut blocks, next: &mut next, count: 0 };
        let (mut starts, mut step) = (starts.iter().peekable(), 0);
        while wave.count > 0 || starts.peek().inspect(|start| step = start.0).is_some() {
            while let Some(&(_, place)) = starts.next_if(|start| start.0 == step) {
                wave.blocks[place / 64].unvisited |= 1 << (place % 64);
                wave.enter(place / 64, 1 << (place % 64));
            }
            let front = &mut front[..std::mem::take(&mut wave.count)];
            for (entry, &index) in front.iter_mut().zip(&*wave.next) {
                let Block { unvisited, arriving } = wave.blocks[index];
                wave.blocks[index] = Block { unvisited: unvisited ^ arriving, arriving: 0 };
                *entry = (index, arriving);
            }
            for &(index, cells) in &*front {
                let Some(cells) = visit(step, index, cells) else { return Ok(()) };
                if self.has_diagonals {
                    wave.step_any_way(index, cells, self.stride);
                } else {
                    wave.step_straight(index, cells, self.stride);
                }
                if let Some(link_starts) = self.link_starts.get(index) {
                    for bit in bits(cells & link_starts) {
                        for place in self.links.of(64 * index + bit) {
                            wave.enter(place / 64, 1 << (place % 64));
                        }
                    }
                }
            }
            step += 1;
        }
        Ok(())
    }
}

/// Eight booleans as the low byte of a word. The product moves bit 8n to bit 56 + n.
#[inline(always)]
fn pack(cells: &[bool; SIDE]) -> u64 {
    u64::from_le_bytes(cells.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
}
