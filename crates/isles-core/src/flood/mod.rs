//! The one region that holds a given pixel, at a cost that follows the region.
//!
//! The grid is cut into tiles, and a tile is packed only when the flood comes to its edge. A region
//! that winds in and out of its tiles is found faster by labelling, and so is one that fills most of
//! a picture. The flood gives up on those.

pub(crate) mod tile;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};
use std::{array, mem};

use self::tile::{Bits, PIXELS, ROWS, Row, SIDES, Steps, Tile, WORDS, column};
use crate::bits::bitmap::{Group, low_bits};
use crate::bits::mask::mark_word;
use crate::grid::canvas::Canvas;
use crate::grid::layout::{Frame, Pixel};
use crate::grid::neighbourhood::Neighbourhood;
use crate::grid::samples::Selection;
use crate::isa::{Isa, SimdLevel, dispatch};
use crate::memory::allocation::reserve;
use crate::memory::buffer::Buffer;
use crate::work::interrupt::Pace;
use crate::work::plan::Plan;
use crate::{Fault, Result};

/// Labelling so many pixels costs about as much as one pass over a tile.
const PIXELS_PER_PASS: usize = 256;
/// The passes that a flood may take even in the smallest grid.
const LEAST_PASSES: usize = 64;
/// A flood asks whether it is in the ground once it has one in so many of the grid's tiles, and at
/// least some.
const GROUND_SHARE: usize = 32;
const LEAST_GROUND_TILES: usize = 32;
/// The tiles that there is room for from the start.
const FIRST_TILES: usize = 256;
/// The words that a tile takes.
const TILE_WORDS: usize = 2 * ROWS * WORDS;

/// A region, as the tiles that it lies in.
#[derive(Debug)]
pub struct Patch {
    frame: Frame,
    level: SimdLevel,
    /// Where each tile's first pixel lies in scan order, and whether the tile waits to be settled.
    places: Vec<(Pixel, bool)>,
    /// Each tile's open pixels, and then its reached ones.
    words: Buffer<u64>,
    /// The tile whose first pixel is at a position.
    by_position: HashMap<usize, usize, BuildHasherDefault<PositionHasher>>,
}

impl Patch {
    /// Floods a mask from a pixel of the grid. It gives `None` if labelling would be faster.
    pub fn flood(plan: &Plan, mask: &Selection<'_>, seed: Pixel) -> Result<Option<Self>> {
        let frame = mask.fastest_frame()?;
        let words = Buffer::with_capacity(
            (frame.layout.bits() / PIXELS + 1).min(FIRST_TILES) * TILE_WORDS,
        )?;
        let patch = Self {
            frame,
            level: plan.level,
            places: Vec::new(),
            words,
            by_position: HashMap::default(),
        };
        let mut flood = Flood { mask, patch, waiting: BinaryHeap::new(), passes: 0 };
        let near = plan.neighbourhood.turned(&frame);
        let is_done = dispatch!(plan.level, isa => flood.run(isa, near, frame.turn(seed)))?;
        Ok(is_done.then_some(flood.patch))
    }

    /// The number of pixels in the region.
    pub fn area(&self) -> u64 {
        let words = self.tiles().iter().flat_map(|[_, reached]| reached.as_flattened());
        dispatch!(self.level, _isa => words.map(|word| u64::from(word.count_ones())).sum())
    }

    /// A bound on the number of stretches of memory that [`Self::mark`] writes to.
    pub fn stretches(&self) -> usize {
        self.places.len() * ROWS
    }

    /// Whether a pixel is in the region.
    pub fn contains(&self, pixel: Pixel) -> bool {
        self.frame.locate(pixel).is_some_and(|pixel| {
            let (origin, [row, col]) = split(pixel);
            let nth = self.by_position.get(&self.frame.layout.position(origin));
            nth.is_some_and(|&nth| self.tiles()[nth][1][row][col / 64] >> (col % 64) & 1 != 0)
        })
    }

    /// Sets the region's pixels to true, and leaves the others as they are.
    pub fn mark(&self, canvas: Canvas<'_, bool>) {
        let (mut canvas, mut pace) = (canvas.turned(&self.frame), Pace::default());
        dispatch!(self.level, isa => {
            for (&([plane, top, left], _), [_, reached]) in self.places.iter().zip(self.tiles()) {
                for (row, words) in (top..).zip(reached).filter(|(_, words)| !Group(**words).is_empty()) {
                    let (out, stride) = canvas.row([plane, row, left]);
                    for (nth, &word) in words.iter().enumerate().filter(|&(_, &word)| word != 0) {
                        mark_word(isa, word, &mut out[64 * nth * stride..], stride);
                    }
                }
                pace.advance(PIXELS);
            }
        });
    }

    /// Whether the region looks like the ground of a page: it is solid, and as wide as the picture.
    fn is_ground(&self) -> bool {
        let (layout, mut lefts) =
            (self.frame.layout, self.places.iter().map(|([_, _, left], _)| left));
        let is_wide = lefts.clone().any(|&left| left == 0)
            && lefts.any(|left| left + SIDES[2] >= layout.cols());
        !layout.volume && is_wide && self.area() as usize > self.places.len() * PIXELS / 4
    }

    #[inline(always)]
    fn tiles(&self) -> &[[Bits; 2]] {
        bytemuck::cast_slice(&self.words)
    }

    #[inline(always)]
    fn tile(&mut self, nth: usize) -> Tile<'_> {
        let [open, reached] = &mut bytemuck::cast_slice_mut::<_, [Bits; 2]>(&mut self.words)[nth];
        Tile { open, reached }
    }
}

/// A flood on its way.
struct Flood<'a> {
    mask: &'a Selection<'a>,
    patch: Patch,
    /// The tiles that have been seeded since they last settled, with their positions. Taking the
    /// first in the scan reads memory mostly in order.
    waiting: BinaryHeap<Reverse<(usize, usize)>>,
    /// The work so far, in passes over a tile.
    passes: usize,
}

impl Flood<'_> {
    /// Floods from a pixel in scan order, and tells whether that was done within the budget.
    #[inline(always)]
    fn run(&mut self, isa: impl Isa, near: Neighbourhood, seed: Pixel) -> Result<bool> {
        let (layout, mut pace) = (self.patch.frame.layout, Pace::default());
        let (origin, [row, col]) = split(seed);
        self.seed(origin, [0; 3], |tile| tile.seed_col(col, 1 << row))?;
        let mut looked_at = LEAST_GROUND_TILES.max(layout.bits() / PIXELS / GROUND_SHARE);
        while let Some(Reverse((_, nth))) = self.waiting.pop() {
            if self.passes > LEAST_PASSES + layout.bits() / PIXELS_PER_PASS {
                return Ok(false);
            }
            self.passes += self.patch.tile(nth).settle(isa, near);
            self.patch.places[nth].1 = false;
            if self.patch.places.len() > looked_at {
                looked_at *= 2;
                if self.patch.is_ground() {
                    return Ok(false);
                }
            }
            let reach = isize::from(layout.volume);
            for planes in -reach..reach + 1 {
                self.spill(isa, nth, near, planes)?;
            }
            pace.advance(PIXELS);
        }
        Ok(true)
    }

    /// Seeds the tiles round one that has settled, in the plane that is so many on.
    #[inline(always)]
    fn spill(
        &mut self,
        isa: impl Isa,
        nth: usize,
        near: Neighbourhood,
        planes: isize,
    ) -> Result<()> {
        let (origin, reached) = (self.patch.places[nth].0, &self.patch.tiles()[nth][1]);
        let steps =
            [Steps::to(near, planes, -1), Steps::to(near, planes, 0), Steps::to(near, planes, 1)];
        let (above, below) =
            (steps[0].from(isa, Group(reached[0])), steps[2].from(isa, Group(reached[ROWS - 1])));
        // The columns just outside the tile have a bit for each row, from the one above the tile on.
        let (first, last) = (column(reached, 0), column(reached, SIDES[2] - 1));
        let (mut left, mut right) = (0, 0);
        for (down, steps) in steps.iter().enumerate() {
            left |= (first & steps.left) << down;
            right |= (last & steps.right) << down;
        }
        if planes != 0 {
            let mut level = [Row::EMPTY; ROWS + 2];
            for (down, steps) in steps
                .iter()
                .enumerate()
                .filter(|(_, steps)| steps.left | steps.ahead | steps.right != 0)
            {
                for (seeds, &pixels) in level[down..].iter_mut().zip(reached) {
                    *seeds = *seeds | steps.from(isa, Group(pixels));
                }
            }
            self.seed(
                origin,
                [planes, 0, 0],
                #[inline(always)]
                |tile| tile.seed_rows(0, &level[1..]),
            )?;
        }
        for (down, row, seeds) in [(-1, ROWS - 1, above), (1, 0, below)] {
            if !seeds.is_empty() {
                self.seed(
                    origin,
                    [planes, down, 0],
                    #[inline(always)]
                    |tile| tile.seed_rows(row, &[seeds]),
                )?;
            }
        }
        for (across, col, rows) in [(-1, SIDES[2] - 1, left), (1, 0, right)] {
            for (down, rows) in [
                (-1, (rows & 1) << (ROWS - 1)),
                (0, rows >> 1 & low_bits(ROWS)),
                (1, rows >> (ROWS + 1)),
            ] {
                if rows != 0 {
                    self.seed(origin, [planes, down, across], |tile| tile.seed_col(col, rows))?;
                }
            }
        }
        self.passes += 1;
        Ok(())
    }

    /// Has `seed` reach pixels of the tile that lies so many tiles from `origin`, if there is one.
    #[inline(always)]
    fn seed(
        &mut self,
        origin: Pixel,
        offset: [isize; 3],
        seed: impl FnOnce(&mut Tile<'_>) -> bool,
    ) -> Result<()> {
        let layout = self.patch.frame.layout;
        let origin = array::from_fn(|axis| {
            origin[axis].wrapping_add_signed(offset[axis] * SIDES[axis] as isize)
        });
        if (0..3).any(|axis| origin[axis] >= layout.shape[axis]) {
            return Ok(());
        }
        let nth = self.find(origin)?;
        if seed(&mut self.patch.tile(nth)) && !mem::replace(&mut self.patch.places[nth].1, true) {
            self.waiting.try_reserve(1).map_err(|_| Fault::OutOfMemory)?;
            self.waiting.push(Reverse((layout.position(origin), nth)));
        }
        Ok(())
    }

    /// The number of the tile that begins at `origin`, which is packed if it is new.
    #[inline(never)]
    fn find(&mut self, origin: Pixel) -> Result<usize> {
        let Patch { frame, level, places, words, by_position } = &mut self.patch;
        by_position.try_reserve(1).map_err(|_| Fault::OutOfMemory)?;
        let nth = *by_position.entry(frame.layout.position(origin)).or_insert(places.len());
        if nth == places.len() {
            reserve(places, 1)?;
            places.push((origin, false));
            words.make_room(TILE_WORDS)?;
            words.resize((nth + 1) * TILE_WORDS, 0);
            let (level, frame) = (*level, *frame);
            self.mask.pack_tile(level, &frame, origin, self.patch.tile(nth).open);
            self.passes += 2;
        }
        Ok(nth)
    }
}

/// The first pixel of a pixel's tile, and its row and column there.
#[inline(always)]
fn split([plane, row, col]: Pixel) -> (Pixel, [usize; 2]) {
    let (down, across) = (row % SIDES[1], col % SIDES[2]);
    ([plane, row - down, col - across], [down, across])
}

/// The standard hasher would cost more than a tile's sweep, and positions are no user's choice.
#[derive(Default)]
struct PositionHasher(u64);

impl Hasher for PositionHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_usize(byte.into()));
    }

    fn write_usize(&mut self, position: usize) {
        let product = u128::from(self.0 ^ position as u64) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
