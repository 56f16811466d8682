//! For each pixel of a line, the least of `cost + gap^2` over all its pixels.
//!
//! Most pixels are near their answer. So a block of pixels first tries ever wider gaps together,
//! with no branch for a single pixel, until the gap alone exceeds what each has found.
//!
//! A line with a pixel that is farther is searched instead. From one end of a line to the other,
//! the best site never moves back. So the best sites at the two ends of a block bracket those of
//! its pixels, and the one for the middle of a line halves the search for all the others. The ends
//! lie between pixels, so that a site which ties at a pixel is never left out.

use std::hint::{black_box, select_unpredictable};
use std::ops::RangeInclusive;

use crate::Result;
use crate::isa::{window, window_mut};
use crate::memory::allocation::filled;

/// The pixels in a block.
pub(super) const LANES: usize = 16;
/// The widest gap that is tried. Beyond it, searching is the cheaper way.
const REACH: usize = 32;
/// Each lane's place in its block.
const PLACES: [f64; LANES] = [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];

/// What a site hands on to the pixels that it wins. Of two that are equally near, the lower wins.
pub(super) trait Key: Copy + Default + Ord {
    const LAST: Self;
}

impl Key for () {
    const LAST: Self = ();
}

impl Key for u64 {
    const LAST: Self = Self::MAX;
}

/// `f64::min` without its care for NaN, which takes several instructions.
#[inline(always)]
fn lesser(one: f64, other: f64) -> f64 {
    if other < one { other } else { one }
}

#[inline(always)]
fn any(pixels: &[f64; LANES], test: impl Fn(f64) -> bool) -> bool {
    let mut any = false;
    for &pixel in pixels {
        any |= test(pixel);
    }
    any
}

/// One line, or [`LANES`] of them with their pixels interleaved.
pub(super) struct Lines<K, const ABREAST: usize> {
    len: usize,
    side: f64,
    beyond: f64,
    /// Between margins of infinite cost, so that no gap leads outside.
    costs: Vec<f64>,
    keys: Vec<K>,
    /// A bound for each pixel, which solving lowers to its result. It is 0 after the last pixel.
    pub least: Vec<f64>,
    /// The key of each pixel whose result is less than `beyond`.
    pub winners: Vec<K>,
    /// The best site at each end of a block.
    brackets: Vec<usize>,
}

impl<K: Key, const ABREAST: usize> Lines<K, ABREAST> {
    const MARGIN: usize = REACH * ABREAST;

    pub fn new(len: usize, side: f64, beyond: f64) -> Result<Self> {
        let pixels = (len * ABREAST).next_multiple_of(LANES);
        let padded = if len == 0 { 0 } else { pixels + 2 * Self::MARGIN };
        Ok(Self {
            len,
            side,
            beyond,
            costs: filled(f64::INFINITY, padded)?,
            keys: filled(K::default(), padded)?,
            least: filled(0.0, pixels)?,
            winners: filled(K::default(), pixels)?,
            brackets: filled(0, len.div_ceil(LANES) + 1)?,
        })
    }

    #[inline(always)]
    pub fn side(&self) -> f64 {
        self.side
    }

    #[inline(always)]
    pub fn costs(&mut self) -> &mut [f64] {
        &mut self.costs[Self::MARGIN..][..self.len * ABREAST]
    }

    #[inline(always)]
    pub fn keys(&mut self) -> &mut [K] {
        &mut self.keys[Self::MARGIN..][..self.len * ABREAST]
    }

    #[inline(always)]
    pub fn bounds(&mut self) -> &mut [f64] {
        &mut self.least[..self.len * ABREAST]
    }

    /// Gives the first block that the gaps within reach do not settle.
    #[inline(always)]
    fn try_gaps(&mut self) -> Option<usize> {
        let rises: [f64; REACH + 2] = std::array::from_fn(|gap| (gap as f64 * self.side).powi(2));
        for block in (0..self.least.len()).step_by(LANES) {
            let costs = &self.costs[block..][..2 * Self::MARGIN + LANES];
            let keys = &self.keys[block..][..2 * Self::MARGIN + LANES];
            let sides = |gap: usize| [Self::MARGIN - gap * ABREAST, Self::MARGIN + gap * ABREAST];
            let mut least: [f64; LANES] = *window(&self.least, block);
            let own: &[f64; LANES] = window(costs, Self::MARGIN);
            for lane in 0..LANES {
                least[lane] = lesser(least[lane], own[lane]);
            }
            let mut tried = 0;
            while tried + 1 < self.len && any(&least, |least| least >= rises[tried + 1]) {
                if tried + 2 > REACH {
                    return Some(block);
                }
                for gap in [tried + 1, tried + 2] {
                    let [before, after] = sides(gap);
                    let [before, after]: [&[f64; LANES]; 2] =
                        [window(costs, before), window(costs, after)];
                    for lane in 0..LANES {
                        least[lane] =
                            lesser(least[lane], lesser(before[lane], after[lane]) + rises[gap]);
                    }
                }
                tried += 2;
            }
            *window_mut(&mut self.least, block) = least;
            if size_of::<K>() == 0 || !any(&least, |least| least < self.beyond) {
                continue;
            }
            let mut winners = [K::LAST; LANES];
            for (gap, rise) in rises[..=tried].iter().enumerate() {
                // Left to itself, the compiler would put gaps side by side in a vector, not lanes.
                for from in sides(black_box(gap)) {
                    let (costs, keys): (&[f64; LANES], &[K; LANES]) =
                        (window(costs, from), window(keys, from));
                    for lane in 0..LANES {
                        let wins =
                            (costs[lane] + rise == least[lane]) & (keys[lane] < winners[lane]);
                        winners[lane] = select_unpredictable(wins, keys[lane], winners[lane]);
                    }
                }
            }
            *window_mut(&mut self.winners, block) = winners;
        }
        None
    }
}

impl<K: Key> Lines<K, LANES> {
    /// Solves the first `lanes` lines. `alone` is a line of the same length, to search them in.
    #[inline(always)]
    pub fn solve(&mut self, lanes: usize, alone: &mut Lines<K, 1>) {
        let Some(block) = self.try_gaps() else {
            return;
        };
        for lane in 0..lanes {
            for at in 0..self.len {
                let pixel = at * LANES + lane;
                alone.costs[REACH + at] = self.costs[Self::MARGIN + pixel];
                alone.keys[REACH + at] = self.keys[Self::MARGIN + pixel];
                alone.least[at] = self.least[pixel];
            }
            alone.search(block / LANES / LANES);
            for at in block / LANES..self.len {
                self.least[at * LANES + lane] = alone.least[at];
                self.winners[at * LANES + lane] = alone.winners[at];
            }
        }
    }
}

impl<K: Key> Lines<K, 1> {
    #[inline(always)]
    pub fn solve(&mut self) {
        if let Some(block) = self.try_gaps() {
            self.search(block / LANES);
        }
    }

    /// Solves the blocks from the `first` on.
    #[inline(always)]
    fn search(&mut self, first: usize) {
        let blocks = self.brackets.len() - 1;
        self.brackets[blocks] = self.len - 1;
        for level in (0..=blocks.ilog2()).rev() {
            for end in (1 << level..blocks).step_by(2 << level) {
                let sites = self.brackets[end - (1 << level)]
                    ..=self.brackets[blocks.min(end + (1 << level))];
                self.brackets[end] = self.best_site(end * LANES, sites);
            }
        }
        for nth in first..blocks {
            let (first, last) = (self.brackets[nth], self.brackets[nth + 1]);
            let mut least: [f64; LANES] = *window(&self.least, nth * LANES);
            let mut winners = [K::LAST; LANES];
            let mut gaps = PLACES;
            for gap in &mut gaps {
                *gap += (nth * LANES) as f64 - first as f64;
            }
            for (cost, &key) in
                self.costs[REACH..][first..=last].iter().zip(&self.keys[REACH + first..])
            {
                for lane in 0..LANES {
                    let offer = cost + (gaps[lane] * self.side).powi(2);
                    let tied =
                        if offer == least[lane] { winners[lane].min(key) } else { winners[lane] };
                    winners[lane] = if offer < least[lane] { key } else { tied };
                    least[lane] = lesser(least[lane], offer);
                    gaps[lane] -= 1.0;
                }
            }
            *window_mut(&mut self.least, nth * LANES) = least;
            *window_mut(&mut self.winners, nth * LANES) = winners;
        }
    }

    /// The first of the best sites for the place just before a pixel.
    #[inline(always)]
    fn best_site(&self, pixel: usize, sites: RangeInclusive<usize>) -> usize {
        const WIDE: usize = LANES / 2;
        let (first, last) = sites.into_inner();
        if first == last {
            return first;
        }
        let start = first as f64 - (pixel as f64 - 0.5);
        let (mut least, mut best, mut gaps) = ([f64::INFINITY; WIDE], [start; WIDE], [start; WIDE]);
        for lane in 0..WIDE {
            gaps[lane] += PLACES[lane];
        }
        for costs in &self.costs[REACH + first..].as_chunks::<WIDE>().0[..=(last - first) / WIDE] {
            for lane in 0..WIDE {
                let offer = costs[lane] + (gaps[lane] * self.side).powi(2);
                best[lane] = if offer < least[lane] { gaps[lane] } else { best[lane] };
                least[lane] = lesser(least[lane], offer);
                gaps[lane] += WIDE as f64;
            }
        }
        // This keeps the loop above in whole vectors, whatever is done with its lanes here.
        let (least, best) = black_box((least, best));
        // Numbers that are not negative are in the order of their bits, which vectors can reduce.
        let lowest = least.iter().fold(u64::MAX, |lowest, least| lowest.min(least.to_bits()));
        let mut ahead = u64::MAX;
        for lane in 0..WIDE {
            let bits = (best[lane] - start).to_bits();
            ahead = ahead.min(if least[lane].to_bits() == lowest { bits } else { u64::MAX });
        }
        last.min(first + f64::from_bits(ahead) as usize)
    }
}
