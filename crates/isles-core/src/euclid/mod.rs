//! Exact Euclidean distances, one axis at a time.
//!
//! A squared distance is a sum over the axes, so its least value can be found along each in turn.
//! Along the first, two sweeps count the steps to the nearest site. Each layer is then on its own:
//! along its columns, if it is a plane, and along its rows, a pixel takes the least of
//! `cost + gap^2` over its line. Costs are `f64` and exist for one layer at a time.

mod distance;
mod lines;
mod nearest;
mod span;

pub use distance::distance;
pub use nearest::{Search, Ties, nearest};

use lines::{Key, LANES, Lines};
use span::Span;

use crate::Result;
use crate::grid::layout::{Frame, Pixel};
use crate::memory::allocation::filled;
use crate::work::interrupt::Pace;

/// The number of steps to a site that does not exist.
const FAR: u32 = u32::MAX;

/// The squared length of some steps.
#[inline(always)]
fn cost(steps: u32, side: f64) -> f64 {
    if steps == FAR { f64::INFINITY } else { (f64::from(steps) * side).powi(2) }
}

/// What a transform does around each pass over a band of layers.
trait Band {
    type Key: Key;

    /// Each pixel's steps along the first axis. A row's are last read before its `finish`.
    fn steps(&self) -> &[u32];
    /// Sets the keys of some lines, and the bounds that their results start from.
    fn prepare<const ABREAST: usize>(&mut self, lines: &mut Lines<Self::Key, ABREAST>, span: Span);
    /// Takes what it needs from columns that are solved.
    fn keep(&mut self, columns: &Lines<Self::Key, LANES>, span: Span);
    /// Writes the result of a row.
    fn finish(&mut self, row: &Lines<Self::Key, 1>, span: Span);
}

/// A grid that is not empty, with the size of its pixels.
#[derive(Clone, Copy)]
struct Lattice {
    shape: Pixel,
    volume: bool,
    sides: [f64; 3],
    /// The grid's own number for each axis.
    axes: [usize; 3],
}

impl Lattice {
    /// A volume that is one pixel thick becomes a picture, whose layers are far smaller.
    fn new(frame: Frame, sides: [f64; 3]) -> Self {
        let shape = frame.shape();
        let axes = match shape {
            [1, _, _] => [0, 1, 2],
            [_, 1, _] => [1, 0, 2],
            [_, _, 1] => [2, 0, 1],
            _ => [0, 1, 2],
        };
        let (shape, sides) = (axes.map(|axis| shape[axis]), axes.map(|axis| sides[axis]));
        Self { shape, volume: shape[0] > 1, sides, axes }
    }

    fn first_axis(&self) -> usize {
        usize::from(!self.volume)
    }

    fn layers(&self) -> usize {
        self.shape[self.first_axis()]
    }

    fn layer_pixels(&self) -> usize {
        self.shape[self.first_axis() + 1..].iter().product()
    }

    /// The most pixels that one pass has in hand.
    fn most_in_hand(&self) -> usize {
        self.shape[2].max(if self.volume { LANES * self.shape[1] } else { 0 })
    }

    /// Does the passes that follow the first. A cost of `beyond` or more is of no use.
    #[inline(always)]
    fn solve<B: Band>(&self, band: &mut B, beyond: f64) -> Result<()> {
        let ([_, rows, cols], side) = (self.shape, self.sides[self.first_axis()]);
        let cost = |steps| cost(steps, side);
        let mut row = Lines::<B::Key, 1>::new(cols, self.sides[2], beyond)?;
        let height = if self.volume { rows } else { 0 };
        let mut columns = Lines::<B::Key, LANES>::new(height, self.sides[1], beyond)?;
        let mut column = Lines::<B::Key, 1>::new(height, self.sides[1], beyond)?;
        let mut pace = Pace::default();
        let mut plane = filled(0.0, height * cols)?;
        for layer in (0..band.steps().len()).step_by(self.layer_pixels()) {
            for col in (0..if self.volume { cols } else { 0 }).step_by(LANES) {
                let lanes = LANES.min(cols - col);
                let span = Span { first: layer + col, stride: cols, lanes, len: rows };
                span.gather::<LANES, _, _>(band.steps(), columns.costs(), cost);
                band.prepare(&mut columns, span);
                columns.solve(lanes, &mut column);
                band.keep(&columns, span);
                Span { first: col, ..span }.scatter::<LANES, _, _>(
                    &columns.least,
                    &mut plane,
                    |c| c,
                );
            }
            for first in (0..self.layer_pixels()).step_by(cols) {
                let span = Span { first: layer + first, stride: 1, lanes: 1, len: cols };
                if self.volume {
                    row.costs().copy_from_slice(&plane[first..][..cols])
                } else {
                    span.gather::<1, _, _>(band.steps(), row.costs(), cost)
                }
                band.prepare(&mut row, span);
                row.solve();
                band.finish(&row, span);
                pace.advance(cols);
            }
        }
        Ok(())
    }
}
