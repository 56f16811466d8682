//! The distance map of regions that are not deep, in square pixels.
//!
//! It has the bits of the engine's, in a third of the time. The runs give the distances along the rows
//! at once. Their squares are small whole numbers, which single precision holds exactly. And the
//! background, which is most of a box, is passed over.

use std::ops::Range;

use isles_core::{Pace, Pixel, SimdLevel, zeros};

use super::terrain::{Bounds, LANES, block, put};
use crate::Result;
use crate::measures::run_index::Span;

/// No pixel lies deeper than its run is long, and each step of depth costs a pass over it.
const LONGEST_RUN: usize = 512;

/// Whether a run, in a grid of so many columns, has background near all its pixels.
pub(super) fn is_shallow(span: &Span, cols: usize) -> bool {
    span.len() < cols.min(LONGEST_RUN)
}

/// The distances of shallow runs in a box, of which `within` is the part in the `grid`.
pub(super) fn distances<'a>(
    level: SimdLevel,
    grid: Pixel,
    [bounds, within]: [Bounds; 2],
    spans: impl Iterator<Item = &'a Span>,
) -> Result<Vec<f32>> {
    let (mut costs, mut heights) = (zeros(bounds.pixels())?, zeros(bounds.pixels())?);
    for span in spans {
        // The background next to the run, counted from its first pixel. The grid's edge is none.
        let before = if span.start > 0 { -1.0 } else { f32::NEG_INFINITY };
        let after = if (span.stop as usize) < grid[2] { span.len() as f32 } else { f32::INFINITY };
        for (at, cost) in (0_i32..).zip(&mut costs[bounds.indices(span)]) {
            let (left, right) = (at as f32 - before, after - at as f32);
            let gap = if left < right { left } else { right };
            *cost = gap * gap;
        }
    }
    let ([planes, rows, cols], mut pace) = (bounds.sides(), Pace::default());
    let mut pass = |costs: &[f32], pixels: Range<usize>, stride, is_last, out: &mut [f32]| {
        level.run(
            #[inline(always)]
            || lower(&costs[pixels.clone()], stride, is_last, &mut out[pixels], &mut pace),
        );
    };
    let (in_planes, in_rows) = (bounds.part(within, 0), bounds.part(within, 1));
    for plane in in_planes.clone() {
        let pixels = (plane * rows + in_rows.start) * cols..(plane * rows + in_rows.end) * cols;
        pass(&costs, pixels, cols, planes == 1, &mut heights);
    }
    if planes == 1 {
        return Ok(heights);
    }
    let pixels = in_planes.start * rows * cols..in_planes.end * rows * cols;
    pass(&heights, pixels, rows * cols, true, &mut costs);
    Ok(costs)
}

/// Writes the least of `cost + gap^2` over the pixels that lie multiples of `stride` away, or in the
/// last pass its root. `out` is 0 already where the cost is.
#[inline(always)]
fn lower(costs: &[f32], stride: usize, is_last: bool, out: &mut [f32], pace: &mut Pace) {
    // Numbers that are not negative are in the order of their bits, which vectors can reduce.
    let most = |costs: &[f32; LANES]| costs.iter().fold(0, |most, cost| cost.to_bits().max(most));
    let lesser = |one: f32, other: f32| if one < other { one } else { other };
    for (nth, out) in out.chunks_mut(LANES).enumerate() {
        let (first, mut gap) = (nth * LANES, 1);
        let mut least = block(costs, first, 0.0);
        pace.advance(LANES);
        if most(&least) == 0 {
            continue;
        }
        while most(&least) > ((gap * gap) as f32).to_bits() && gap * stride < costs.len() {
            for gap in [gap, gap + 1] {
                let before = block(costs, first.wrapping_sub(gap * stride), f32::INFINITY);
                let after = block(costs, first + gap * stride, f32::INFINITY);
                for lane in 0..LANES {
                    let offer = lesser(before[lane], after[lane]) + (gap * gap) as i32 as f32;
                    least[lane] = lesser(offer, least[lane]);
                }
            }
            gap += 2;
        }
        if is_last {
            for least in &mut least {
                *least = least.sqrt();
            }
        }
        put(least, out);
    }
}
