//! For each cell of a line, the least of `cost + gap^2` over all its cells.
//!
//! Most cells are near their answer. So a block of cells first tries ever wider gaps together,
//! with no branch for a single cell, until the gap alone exceeds what each has found. A line with a
//! cell that is farther goes to the lower envelope of its parabolas, in time linear in its length.

use crate::Result;
use crate::allocation::{filled, reserve};
use crate::isa::{window, window_mut};

/// The cells in a block.
pub(super) const LANES: usize = 16;

/// What a site hands on to the cells that it wins. Of two that are equally near, the lower wins.
pub(super) trait Key: Copy + Default + Ord {
    /// The widest gap that is tried before the envelope is the cheaper way.
    const REACH: usize;
}

impl Key for () {
    const REACH: usize = 64;
}

impl Key for u64 {
    const REACH: usize = 24;
}

/// Where some lines that are side by side lie in a buffer.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: usize,
    /// The step along a line.
    pub stride: usize,
    /// The number of lines.
    pub lanes: usize,
    pub len: usize,
}

impl Span {
    /// Copies the lines out of a buffer. Lanes that are left over get the default.
    #[inline(always)]
    pub fn gather<const ABREAST: usize, S: Copy, T: Copy + Default>(
        self,
        cells: &[S],
        lines: &mut [T],
        convert: impl Fn(S) -> T,
    ) {
        if ABREAST == 1 {
            return map(&cells[self.first..][..self.len], lines, &convert);
        }
        for (at, out) in lines.as_chunks_mut::<ABREAST>().0[..self.len].iter_mut().enumerate() {
            let cells = &cells[self.first + at * self.stride..][..self.lanes];
            if self.lanes == ABREAST {
                map(window::<S, ABREAST>(cells, 0), out, &convert);
            } else {
                out.fill(T::default());
                map(cells, out, &convert);
            }
        }
    }

    /// Copies the lines back.
    #[inline(always)]
    pub fn scatter<const ABREAST: usize, S: Copy, T>(
        self,
        lines: &[S],
        cells: &mut [T],
        convert: impl Fn(S) -> T,
    ) {
        if ABREAST == 1 {
            return map(lines, &mut cells[self.first..][..self.len], &convert);
        }
        for (at, line) in lines.as_chunks::<ABREAST>().0[..self.len].iter().enumerate() {
            let out = &mut cells[self.first + at * self.stride..][..self.lanes];
            if self.lanes == ABREAST {
                map(line, window_mut::<T, ABREAST>(out, 0), &convert);
            } else {
                map(line, out, &convert);
            }
        }
    }
}

#[inline(always)]
fn map<S: Copy, T>(from: &[S], to: &mut [T], convert: &impl Fn(S) -> T) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = convert(from);
    }
}

/// One line, or [`LANES`] of them with their cells interleaved.
pub(super) struct Lines<K, const ABREAST: usize> {
    len: usize,
    side: f64,
    beyond: f64,
    /// Between margins of infinite cost, so that no gap leads outside.
    costs: Vec<f64>,
    keys: Vec<K>,
    /// A bound for each cell, which solving lowers to its result. It is 0 after the last cell.
    pub least: Vec<f64>,
    pub winners: Vec<K>,
    envelope: Vec<Parabola<K>>,
}

#[derive(Clone, Copy)]
struct Parabola<K> {
    at: f64,
    cost: f64,
    key: K,
}

#[inline(always)]
fn beats<K: Key>((cost, key): (f64, K), (other, other_key): (f64, K)) -> bool {
    (cost < other) | ((cost == other) & (key < other_key))
}

impl<K: Key, const ABREAST: usize> Lines<K, ABREAST> {
    const MARGIN: usize = K::REACH * ABREAST;

    pub fn new(len: usize, side: f64, beyond: f64) -> Result<Self> {
        let cells = (len * ABREAST).next_multiple_of(LANES);
        let padded = if len == 0 { 0 } else { cells + 2 * Self::MARGIN };
        Ok(Self {
            len,
            side,
            beyond,
            costs: filled(f64::INFINITY, padded)?,
            keys: filled(K::default(), padded)?,
            least: filled(0.0, cells)?,
            winners: filled(K::default(), cells)?,
            envelope: Vec::new(),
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

    /// Solves the first `lanes` lines.
    #[inline(always)]
    pub fn solve(&mut self, lanes: usize) -> Result<()> {
        for block in (0..self.least.len()).step_by(LANES) {
            if !self.try_gaps(block) {
                self.envelope.clear();
                reserve(&mut self.envelope, self.len)?;
                for lane in 0..lanes {
                    self.find_envelope(lane);
                    self.read_envelope(lane, block / ABREAST);
                }
                break;
            }
        }
        Ok(())
    }

    /// Whether the gaps within reach settle every cell of a block.
    #[inline(always)]
    fn try_gaps(&mut self, block: usize) -> bool {
        let costs = &self.costs[block..][..2 * Self::MARGIN + LANES];
        let keys = &self.keys[block..][..2 * Self::MARGIN + LANES];
        let mut least: [f64; LANES] = *window(&self.least, block);
        let mut winners: [K; LANES] = *window(keys, Self::MARGIN);
        let own: &[f64; LANES] = window(costs, Self::MARGIN);
        for lane in 0..LANES {
            least[lane] = if own[lane] < least[lane] { own[lane] } else { least[lane] };
        }
        let mut settled = false;
        for pair in 0..K::REACH / 2 {
            let rises = [2 * pair + 1, 2 * pair + 2].map(|gap| (gap as f64 * self.side).powi(2));
            let mut open = false;
            for least in least {
                open |= least >= rises[0];
            }
            if !open || 2 * pair + 1 >= self.len {
                settled = true;
                break;
            }
            for (nth, rise) in rises.into_iter().enumerate() {
                let gap = (2 * pair + 1 + nth) * ABREAST;
                for from in [Self::MARGIN - gap, Self::MARGIN + gap] {
                    let (costs, keys): (&[f64; LANES], &[K; LANES]) =
                        (window(costs, from), window(keys, from));
                    for lane in 0..LANES {
                        let offer = (costs[lane] + rise, keys[lane]);
                        let wins = beats(offer, (least[lane], winners[lane]));
                        winners[lane] = if wins { offer.1 } else { winners[lane] };
                        least[lane] = if offer.0 < least[lane] { offer.0 } else { least[lane] };
                    }
                }
            }
        }
        *window_mut(&mut self.least, block) = least;
        *window_mut(&mut self.winners, block) = winners;
        settled
    }

    /// Keeps the parabolas that are lowest somewhere, if only in a tie.
    #[inline(always)]
    fn find_envelope(&mut self, lane: usize) {
        let (envelope, square) = (&mut self.envelope, self.side * self.side);
        envelope.clear();
        for at in 0..self.len {
            let cell = Self::MARGIN + at * ABREAST + lane;
            let new = Parabola { at: at as f64, cost: self.costs[cell], key: self.keys[cell] };
            if new.cost >= self.beyond {
                continue;
            }
            while let [.., first, middle] = envelope[..] {
                // The middle one meets the new one before it meets the first.
                let (left, right) = (middle.at - first.at, new.at - middle.at);
                let lift = (middle.cost - first.cost) * right - (new.cost - middle.cost) * left;
                if lift <= square * (left * right * (left + right)) {
                    break;
                }
                envelope.pop();
            }
            envelope.push(new);
        }
    }

    /// Lowers the cells from `first` on to the envelope.
    #[inline(always)]
    fn read_envelope(&mut self, lane: usize, first: usize) {
        let (side, mut rest) = (self.side, &self.envelope[..]);
        for at in first..self.len {
            let offer = |of: &Parabola<K>| (of.cost + ((at as f64 - of.at) * side).powi(2), of.key);
            let Some(mut best) = rest.first().map(offer) else {
                return;
            };
            while let Some(next) = rest.get(1).map(offer).filter(|next| next.0 <= best.0) {
                best = if beats(next, best) { next } else { best };
                rest = &rest[1..];
            }
            let cell = at * ABREAST + lane;
            self.least[cell] = if best.0 < self.least[cell] { best.0 } else { self.least[cell] };
            self.winners[cell] = best.1;
        }
    }
}
