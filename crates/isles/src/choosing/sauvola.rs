//! Sauvola's threshold for each pixel: `mean * (1 + k * (deviation / R - 1))` over a window.
//!
//! The window slides along each axis in turn, taking in one pixel and dropping another, so its
//! width costs nothing. Sums are held for one layer only. Beyond an edge the picture is mirrored.

use isles_core::{Pace, Plan, Result, collected, filled, zeros};

use super::bands::{Band, Halo};
use crate::shape::Shape;

const K: f64 = 0.2;
/// Sliding sums start afresh after this many layers or four windows, whichever is more. Since that
/// does not depend on the threads, neither does their rounding.
const FRESH: usize = 256;

/// Writes the pixels from an index on. A pixel that is missing is NaN.
pub(super) type Reader<'a> = dyn Fn(usize, &mut [f64]) + Sync + 'a;

pub(super) struct Sauvola {
    pub shape: Shape,
    /// Whether any pixel is not finite, and so has to be left out of the count.
    pub has_gaps: bool,
    pub window: u64,
    /// The least and the greatest pixel, which lie twice R apart.
    pub ends: (f64, f64),
    /// The factor and the offset that make the foreground dark.
    pub turn: [f64; 2],
}

pub(super) fn halo(shape: Shape, window: u64) -> Halo {
    let step = window.saturating_mul(4).max(FRESH as u64).min(shape.as_slice()[0] as u64) as usize;
    Halo { layers: (window / 2 + 1) as usize, step, is_last: true }
}

/// The pixel that a place beyond the ends of a line shows.
fn mirrored(place: i128, len: usize) -> usize {
    let period = (2 * len as i128 - 2).max(1);
    let place = if (0..period).contains(&place) { place } else { place.rem_euclid(period) };
    place.min(period - place) as usize
}

/// A window on a mirrored line.
#[derive(Clone, Copy)]
struct Window {
    reach: i128,
    len: usize,
}

impl Window {
    /// The pixels in the window round one, each with how often it is there.
    fn round(self, at: usize) -> impl Iterator<Item = (usize, f64)> {
        let (period, width) = ((2 * self.len as i128 - 2).max(1), 2 * self.reach + 1);
        (0..width.min(period)).map(move |nth| {
            let times = width / period + i128::from(nth < width % period);
            (mirrored(at as i128 - self.reach + nth, self.len), times as f64)
        })
    }

    /// The pixel that comes in as the window moves on to one, and the pixel that goes out.
    fn exchange(self, at: usize) -> [usize; 2] {
        [self.reach, -self.reach - 1].map(|gap| mirrored(at as i128 + gap, self.len))
    }
}

/// A window's whole way along a line, worked out once.
struct Slide {
    start: Vec<(usize, f64)>,
    /// For each pixel but the first.
    exchanges: Vec<[u32; 2]>,
}

impl Slide {
    fn new(window: Window) -> Result<Self> {
        let mut exchanges = filled([0; 2], window.len - 1)?;
        for (at, exchange) in (1..).zip(&mut exchanges) {
            *exchange = window.exchange(at).map(|pixel| pixel as u32);
        }
        Ok(Self { start: collected(window.round(0))?, exchanges })
    }
}

/// The sum of some pixels, that of their squares and, with `N` of 3, their number.
type Sums<const N: usize> = [f64; N];

#[inline(always)]
fn slid<const N: usize>(sums: Sums<N>, coming: Sums<N>, going: Sums<N>) -> Sums<N> {
    std::array::from_fn(|nth| sums[nth] + (coming[nth] - going[nth]))
}

#[inline(always)]
fn added<const N: usize>(sums: Sums<N>, more: Sums<N>, times: f64) -> Sums<N> {
    std::array::from_fn(|nth| sums[nth] + times * more[nth])
}

impl Sauvola {
    pub fn halo(&self) -> Halo {
        halo(self.shape, self.window)
    }

    /// The foreground of the own layers of a band that has that halo.
    pub fn mask(&self, plan: &Plan, band: &Band<'_>, read: &Reader<'_>) -> Result<Vec<bool>> {
        let (mut mask, step, start) =
            (zeros(band.own_pixels().len())?, self.halo().step, band.start());
        let read = |first, out: &mut [f64]| read(first - start, out);
        let [rows, cols] = [1, 2]
            .map(|axis| if axis > self.shape.first_axis() { self.shape.sides[axis] } else { 1 });
        let slides = [Slide::new(self.window(rows))?, Slide::new(self.window(cols))?];
        plan.map(mask.chunks_mut(step * rows * cols).enumerate(), |(nth, mask)| {
            let first = band.own.start + nth * step;
            plan.level.run(
                #[inline(always)]
                || {
                    if self.has_gaps {
                        self.band::<3>(&read, first, &slides, mask)
                    } else {
                        self.band::<2>(&read, first, &slides, mask)
                    }
                },
            )
        })?;
        Ok(mask)
    }

    fn window(&self, len: usize) -> Window {
        Window { reach: (self.window / 2).into(), len }
    }

    #[inline(always)]
    fn sums<const N: usize>(&self, pixel: f64) -> Sums<N> {
        let value = pixel * self.turn[0] + self.turn[1];
        let is_known = N == 2 || value.is_finite();
        std::array::from_fn(|nth| if is_known { [value, value * value, 1.0][nth] } else { 0.0 })
    }

    #[inline(always)]
    fn band<const N: usize>(
        &self,
        pixels_at: &Reader<'_>,
        first: usize,
        [down, across]: &[Slide; 2],
        mask: &mut [bool],
    ) -> Result<()> {
        let (rows, cols) = (down.exchanges.len() + 1, across.exchanges.len() + 1);
        let (through, pixels) = (self.window(self.shape.as_slice()[0]), rows * cols);
        let (mut coming, mut going) = (filled(0.0, cols)?, filled(0.0, cols)?);
        // Over the window along the first axis; along all but the last; and along all.
        let mut layer = filled([0.0; N], pixels)?;
        let (mut line, mut whole) = (filled([0.0; N], cols)?, filled([0.0; N], cols)?);
        let mut pace = Pace::default();
        for (at, mask) in (first..).zip(mask.chunks_mut(pixels)) {
            let [comes, goes] = through.exchange(at);
            for (row, sums) in layer.chunks_mut(cols).enumerate() {
                let read =
                    |layer: usize, out: &mut [f64]| pixels_at(layer * pixels + row * cols, out);
                if at == first {
                    for (from, times) in through.round(at) {
                        read(from, &mut coming);
                        for (sums, &pixel) in sums.iter_mut().zip(&coming) {
                            *sums = added(*sums, self.sums(pixel), times);
                        }
                    }
                    continue;
                }
                read(comes, &mut coming);
                read(goes, &mut going);
                for ((sums, &coming), &going) in sums.iter_mut().zip(&coming).zip(&going) {
                    *sums = slid(*sums, self.sums(coming), self.sums(going));
                }
            }
            for (row, mask) in mask.chunks_mut(cols).enumerate() {
                if self.shape.volume {
                    down.move_rows(row, &layer, &mut line);
                }
                across.along(if self.shape.volume { &line } else { &layer }, &mut whole);
                pixels_at(at * pixels + row * cols, &mut coming);
                self.compare(&coming, &whole, mask);
                pace.advance(cols);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn compare<const N: usize>(&self, pixels: &[f64], sums: &[Sums<N>], mask: &mut [bool]) {
        let each = (self.window as f64).powi(self.shape.as_slice().len() as i32).recip();
        let range = self.ends.1 - self.ends.0;
        let scale = if range > 0.0 { 2.0 / range } else { 0.0 };
        for ((chosen, pixel), sums) in mask.iter_mut().zip(pixels).zip(sums) {
            let each = sums.get(2).map_or(each, |count| count.max(1.0).recip());
            let mean = sums[0] * each;
            let variance = sums[1] * each - mean * mean;
            let deviation = if variance > 0.0 { variance } else { 0.0 }.sqrt();
            *chosen =
                pixel * self.turn[0] + self.turn[1] <= mean * (1.0 + K * (deviation * scale - 1.0));
        }
    }
}

impl Slide {
    /// Moves the sums over some rows of a layer on to those round `row`.
    #[inline(always)]
    fn move_rows<const N: usize>(&self, row: usize, layer: &[Sums<N>], line: &mut [Sums<N>]) {
        let cols = line.len();
        let from = |row: usize| &layer[row * cols..];
        if row == 0 {
            line.fill([0.0; N]);
            for &(row, times) in &self.start {
                line.iter_mut()
                    .zip(from(row))
                    .for_each(|(sums, &more)| *sums = added(*sums, more, times));
            }
            return;
        }
        let [coming, going] = self.exchanges[row - 1].map(|row| from(row as usize));
        for ((sums, &coming), &going) in line.iter_mut().zip(coming).zip(going) {
            *sums = slid(*sums, coming, going);
        }
    }

    /// The sums over the window round each pixel of a line.
    #[inline(always)]
    fn along<const N: usize>(&self, line: &[Sums<N>], out: &mut [Sums<N>]) {
        let mut sums =
            self.start.iter().fold([0.0; N], |sums, &(at, times)| added(sums, line[at], times));
        out[0] = sums;
        for (out, &[coming, going]) in out[1..].iter_mut().zip(&self.exchanges) {
            sums = slid(sums, line[coming as usize], line[going as usize]);
            *out = sums;
        }
    }
}
