//! A Gaussian blur, one axis at a time, with the edges repeated.
//!
//! Every pixel gets the same additions and multiplications in the same order, none of them fused, so
//! the result has the same bits on any processor and any number of threads.

use isles_core::{Pace, Pixel, Result, SimdLevel, filled};

use super::{Depth, Filters, Ring, Source, is_gap};

/// The pixels whose sums stay in the nearest cache, and the taps that are added to them in one pass.
const BLOCK: usize = 1024;
const TAPS: usize = 4;

/// The widest gap that has a weight.
pub(super) fn reach(sigma: f64) -> usize {
    (4.0 * sigma + 0.5) as usize
}

/// The weights at gaps from 1 on, for a line of `len` pixels.
fn weights<T: Depth>(sigma: f64, len: usize) -> Vec<T> {
    let weight = |gap: usize| (-0.5 * (gap as f64 / sigma).powi(2)).exp();
    let mut weights: Vec<_> = (1..=reach(sigma)).map(weight).collect();
    let total = 1.0 + 2.0 * weights.iter().sum::<f64>();
    // All gaps from the line's length less 1 on lead to its two ends.
    let beyond: f64 = weights.drain(weights.len().min(len - 1)..).sum();
    if let Some(last) = weights.last_mut() {
        *last += beyond;
    }
    weights.into_iter().map(|weight| T::from_float(weight / total)).collect()
}

pub(super) struct Gaussian<T> {
    level: SimdLevel,
    sides: Pixel,
    weights: [Vec<T>; 3],
    /// The rows within reach, with 0 in the gaps.
    rows: Ring<T>,
    /// The first row that has not been read.
    next: usize,
    gaps: Option<Gaps<T>>,
    /// A line with its ends repeated.
    padded: Vec<T>,
    taps: Vec<Tap<T>>,
    pace: Pace,
}

/// Beside a gap, the weights of the other pixels are scaled up.
struct Gaps<T> {
    /// The rows as they were read.
    given: Ring<T>,
    /// Those rows with 0 in the gaps and 1 elsewhere, and the blur of that.
    known: Ring<T>,
    share: Vec<T>,
}

/// A weight, and where the pixels before and after begin that it applies to.
type Tap<T> = (T, [usize; 2]);

impl<T: Depth> Gaussian<T> {
    pub fn new(level: SimdLevel, sides: Pixel, filters: Filters) -> Result<Self> {
        let weights = sides.map(|len| weights::<T>(filters.sigma, len));
        let ([planes, rows, cols], zero) = (sides, T::default());
        let ring = || Ring::new(zero, rows.min(2 * weights[1].len() + 1), planes * cols);
        let mut gaps = None;
        if filters.has_gaps {
            gaps =
                Some(Gaps { given: ring()?, known: ring()?, share: filled(zero, planes * cols)? });
        }
        let longest = ((planes + 2 * weights[0].len()) * cols).max(cols + 2 * weights[2].len());
        let (rows, padded, pace) = (ring()?, filled(zero, longest)?, Pace::default());
        Ok(Self { level, sides, weights, rows, next: 0, gaps, padded, taps: Vec::new(), pace })
    }

    pub fn write(&mut self, row: usize, out: &mut [T], source: &mut Source<'_, T>) {
        let (reach, mut gaps) = (self.weights[1].len(), self.gaps.take());
        for new in self.next.max(row.saturating_sub(reach))..self.sides[1].min(row + reach + 1) {
            let pixels = self.rows.row_mut(new);
            source(new, pixels);
            if let Some(gaps) = &mut gaps {
                gaps.given.row_mut(new).copy_from_slice(pixels);
                for (pixel, known) in pixels.iter_mut().zip(gaps.known.row_mut(new)) {
                    *known = T::from_float(if is_gap(*pixel) { 0.0 } else { 1.0 });
                    *pixel = if is_gap(*pixel) { T::default() } else { *pixel };
                }
            }
        }
        self.next = row + reach + 1;
        self.blur(row, None, out);
        if let Some(Gaps { given, known, share }) = &mut gaps {
            self.blur(row, Some(known), share);
            for ((out, &share), &given) in out.iter_mut().zip(&*share).zip(given.row(row)) {
                *out = if is_gap(given) { given } else { *out / share };
            }
        }
        self.gaps = gaps;
    }

    /// Blurs a row of the picture, or of an `other` ring, along every axis.
    fn blur(&mut self, row: usize, other: Option<&Ring<T>>, out: &mut [T]) {
        let (ring, [planes, rows, cols]) = (other.unwrap_or(&self.rows), self.sides);
        let sides = |gap: usize| [row.saturating_sub(gap), (row + gap).min(rows - 1)];
        self.taps.clear();
        self.taps.extend(
            (1..).zip(&self.weights[1]).map(|(gap, &it)| (it, sides(gap).map(|at| ring.start(at)))),
        );
        convolve(self.level, &ring.pixels, ring.start(row), &self.taps, out);
        if planes > 1 {
            self.along(0, cols, out);
        }
        out.chunks_mut(cols).for_each(|line| self.along(2, 1, line));
        self.pace.advance(out.len() * self.taps.len());
    }

    /// Blurs `stride` lines whose pixels are interleaved.
    fn along(&mut self, axis: usize, stride: usize, lines: &mut [T]) {
        let weights = &self.weights[axis];
        let (start, stop) = (weights.len() * stride, weights.len() * stride + lines.len());
        self.padded[start..stop].copy_from_slice(lines);
        if stride == 1 {
            self.padded[..start].fill(lines[0]);
            self.padded[stop..][..start].fill(lines[lines.len() - 1]);
        } else {
            for at in (0..start).step_by(stride) {
                self.padded.copy_within(start..start + stride, at);
                self.padded.copy_within(stop - stride..stop, stop + at);
            }
        }
        let sides = |gap: usize| [start - gap * stride, start + gap * stride];
        self.taps.clear();
        self.taps.extend((1..).zip(weights).map(|(gap, &weight)| (weight, sides(gap))));
        convolve(self.level, &self.padded, start, &self.taps, lines);
    }
}

/// Blurs the pixels from `start` on.
#[inline(never)]
fn convolve<T: Depth>(
    level: SimdLevel,
    pixels: &[T],
    start: usize,
    taps: &[Tap<T>],
    out: &mut [T],
) {
    for (nth, out) in out.chunks_mut(BLOCK).enumerate() {
        let pixels = &pixels[nth * BLOCK..];
        let passes = taps.len().div_ceil(TAPS).max(1);
        for pass in 0..passes {
            let none = (T::default(), [start; 2]);
            let taps = std::array::from_fn(|tap| *taps.get(pass * TAPS + tap).unwrap_or(&none));
            level.run(
                #[inline(always)]
                || add_taps(pixels, start, taps, [pass == 0, pass + 1 == passes], out),
            );
        }
    }
}

/// Summing differences leaves level ground exactly as it was. The last pass adds the pixels themselves.
#[inline(always)]
fn add_taps<T: Depth>(
    pixels: &[T],
    start: usize,
    taps: [Tap<T>; TAPS],
    [is_first, is_last]: [bool; 2],
    sums: &mut [T],
) {
    let len = sums.len();
    let own = &pixels[start..][..len];
    let (mut before, mut after) = ([own; TAPS], [own; TAPS]);
    for tap in 0..TAPS {
        before[tap] = &pixels[taps[tap].1[0]..][..len];
        after[tap] = &pixels[taps[tap].1[1]..][..len];
    }
    for at in 0..len {
        let (own, mut sum) = (own[at], if is_first { T::default() } else { sums[at] });
        for tap in 0..TAPS {
            sum = sum + taps[tap].0 * ((before[tap][at] + after[tap][at]) - (own + own));
        }
        sums[at] = if is_last { own + sum } else { sum };
    }
}
