//! Each pixel's distance to the nearest pixel outside its region.
//!
//! A wall stands between two pixels of different value, and with a border round the grid. The
//! distance to the pixel behind the nearest wall on a line is a bound to start from. The costs of
//! other regions then need no hiding: they lie behind a wall, so they can never beat that bound.

use bytemuck::must_cast_slice_mut;

use super::lines::{LANES, Lines};
use super::span::Span;
use super::{Band, FAR, Lattice};
use crate::Result;
use crate::bits::mask::Mask;
use crate::grid::canvas::Canvas;
use crate::grid::samples::{Lane, Samples, Selection, index};
use crate::isa::dispatch;
use crate::memory::allocation::filled;
use crate::work::dense::Strip;
use crate::work::plan::Plan;

/// Writes the distances of the selected pixels in row-major order, and 0 for the others. `out` has
/// one item for each pixel.
pub fn distance(
    plan: &Plan,
    selection: &Selection<'_>,
    sides: [f64; 3],
    border: bool,
    out: &mut [f32],
) -> Result<()> {
    let mask = Mask::of(selection, selection.fastest_frame()?)?;
    let walls = if selection.by_value { walls(plan, selection, out.len())? } else { Vec::new() };
    transform(plan, &mask, &walls, sides, border, out)
}

impl Mask {
    /// As [`distance`], with no border.
    pub fn distance(&self, plan: &Plan, sides: [f64; 3], out: &mut [f32]) -> Result<()> {
        transform(plan, self, &[], sides, false, out)
    }
}

fn transform(
    plan: &Plan,
    mask: &Mask,
    walls: &[u8],
    sides: [f64; 3],
    border: bool,
    out: &mut [f32],
) -> Result<()> {
    if out.is_empty() {
        return Ok(());
    }
    let lattice = Lattice::new(mask.frame(), sides);
    let (width, edge) = (lattice.layer_pixels(), if border { 0 } else { FAR });
    // An axis of length 1 has no border, unless the grid is a lone pixel.
    let first_edge = if lattice.layers() > 1 || width == 1 { edge } else { FAR };
    let mut inside = filled(false, out.len())?;
    mask.mark(Canvas::new(&mut inside, mask.frame().shape(), false));
    let steps: &mut [u32] = must_cast_slice_mut(out);
    plan.map(plan.strips(steps, width)?.into_iter(), |mut strip| {
        dispatch!(plan.level, _isa => count_steps(&lattice, &inside, walls, first_edge, &mut strip))
    })?;
    drop(inside);
    plan.for_bands(steps, width, |first, pixels| {
        let walls = walls.get(first..).unwrap_or_default();
        let mut band = Distances {
            pixels,
            walls,
            axes: lattice.axes,
            edge,
            flags: Vec::new(),
            behind: Vec::new(),
        };
        if border || !walls.is_empty() {
            let longest = lattice.most_in_hand();
            (band.flags, band.behind) = (filled(0, longest)?, filled(0, longest)?);
        }
        dispatch!(plan.level, _isa => lattice.solve(&mut band, f64::INFINITY))
    })
}

/// For each pixel, a bit for each axis along which the pixel before it has another value.
fn walls(plan: &Plan, selection: &Selection<'_>, pixels: usize) -> Result<Vec<u8>> {
    let mut walls = filled(0, pixels)?;
    plan.for_bands(&mut walls, selection.shape[2].max(1), |first, walls| {
        dispatch!(plan.level, _isa => match selection.samples {
            Samples::U8(samples) => compare(samples, selection, first, walls),
            Samples::U16(samples) => compare(samples, selection, first, walls),
            Samples::U32(samples) => compare(samples, selection, first, walls),
            Samples::U64(samples) => compare(samples, selection, first, walls),
            Samples::F32(samples) => compare(samples, selection, first, walls),
            Samples::F64(samples) => compare(samples, selection, first, walls),
        });
        Ok(())
    })?;
    Ok(walls)
}

#[inline(always)]
fn compare<T: Lane>(samples: &[T], view: &Selection<'_>, first: usize, walls: &mut [u8]) {
    let ([_, rows, cols], strides) = (view.shape, view.strides);
    for (line, walls) in (first / cols..).zip(walls.chunks_mut(cols)) {
        for axis in 0..3 {
            let pixel = [line / rows, line % rows, usize::from(axis == 2)];
            if pixel[axis] == 0 || pixel[2] == cols {
                continue;
            }
            let (walls, here) = (&mut walls[pixel[2]..], index(view.offset, strides, pixel));
            let before = here.wrapping_sub(strides[axis] as usize);
            if strides[2] == 1 {
                for ((wall, a), b) in walls.iter_mut().zip(&samples[here..]).zip(&samples[before..])
                {
                    *wall |= u8::from(a != b) << axis;
                }
                continue;
            }
            for (col, wall) in walls.iter_mut().enumerate() {
                let at = |first: usize| samples[index(first, strides, [0, 0, col])];
                *wall |= u8::from(at(here) != at(before)) << axis;
            }
        }
    }
}

/// One more than the steps of the last pixel, unless a wall is between.
#[inline(always)]
fn step(last: u32, wall: u8) -> u32 {
    if wall != 0 { 1 } else { last.saturating_add(1) }
}

/// Counts the steps to the nearest pixel outside, along the first axis.
#[inline(always)]
fn count_steps(
    lattice: &Lattice,
    inside: &[bool],
    walls: &[u8],
    edge: u32,
    strip: &mut Strip<'_, u32>,
) -> Result<()> {
    let (first, width, bit) = (strip.first, strip.width, 1 << lattice.axes[lattice.first_axis()]);
    let pixels = |layer: usize| first + layer * lattice.layer_pixels()..;
    let (mut last, open) = (filled(edge, width)?, filled(0, width)?);
    let before =
        |layer| walls.get(pixels(layer)).and_then(|rest| rest.get(..width)).unwrap_or(&open);
    for layer in 0..lattice.layers() {
        let given = inside[pixels(layer)].iter().zip(before(layer));
        for ((steps, last), (&inside, wall)) in
            strip.row(layer).iter_mut().zip(&mut last).zip(given)
        {
            *last = if inside { step(*last, wall & bit) } else { 0 };
            *steps = *last;
        }
    }
    last.fill(edge);
    for layer in (0..lattice.layers()).rev() {
        for ((steps, last), wall) in
            strip.row(layer).iter_mut().zip(&mut last).zip(before(layer + 1))
        {
            *last = step(*last, wall & bit).min(*steps);
            *steps = *last;
        }
    }
    Ok(())
}

struct Distances<'a> {
    /// Steps, which give way to the bits of distances row by row.
    pixels: &'a mut [u32],
    /// Empty for a mask.
    walls: &'a [u8],
    axes: [usize; 3],
    /// The steps of a pixel just outside the grid.
    edge: u32,
    /// For the lines in hand, the walls and the steps to the pixel behind the nearest. They are empty
    /// if there can be none.
    flags: Vec<u8>,
    behind: Vec<u32>,
}

impl Band for Distances<'_> {
    type Key = ();

    #[inline(always)]
    fn steps(&self) -> &[u32] {
        self.pixels
    }

    #[inline(always)]
    fn prepare<const ABREAST: usize>(&mut self, lines: &mut Lines<(), ABREAST>, span: Span) {
        if self.flags.is_empty() {
            return lines.bounds().fill(f64::INFINITY);
        }
        if !self.walls.is_empty() {
            let bit = 1 << self.axes[if ABREAST == 1 { 2 } else { 1 }];
            span.gather::<ABREAST, _, _>(self.walls, &mut self.flags, |wall| wall & bit);
        }
        let flags = &self.flags.as_chunks::<ABREAST>().0[..span.len];
        let behind = &mut self.behind.as_chunks_mut::<ABREAST>().0[..span.len];
        let edge = if span.len > 1 { self.edge } else { FAR };
        let mut last = [edge; ABREAST];
        for (behind, flags) in behind.iter_mut().zip(flags) {
            for lane in 0..ABREAST {
                last[lane] = step(last[lane], flags[lane]);
            }
            *behind = last;
        }
        last = [step(edge, 0); ABREAST];
        for (behind, flags) in behind.iter_mut().zip(flags).rev() {
            for lane in 0..ABREAST {
                behind[lane] = behind[lane].min(last[lane]);
                last[lane] = step(last[lane], flags[lane]);
            }
        }
        let side = lines.side();
        for (bound, &steps) in lines.bounds().iter_mut().zip(&self.behind) {
            *bound = super::cost(steps, side);
        }
    }

    #[inline(always)]
    fn keep(&mut self, _: &Lines<(), LANES>, _: Span) {}

    #[inline(always)]
    fn finish(&mut self, row: &Lines<(), 1>, span: Span) {
        span.scatter::<1, _, _>(&row.least, self.pixels, |cost| (cost.sqrt() as f32).to_bits());
    }
}
