//! The top-hat: a picture less its opening by a box, or less its closing.
//!
//! An opening is the greatest, within the box, of the least values within the box. Along a row, the
//! extreme of 4 neighbours gives that of 16, then of 64, and so on. From row to row, van Herk's method
//! serves. With the rows cut into stretches as high as the box, any window is the end of one stretch
//! and the start of the next, so its height costs nothing:
//!
//! ```text
//! stretches   a a a a a|b b b b b
//! window          ^ ^ ^ ^ ^
//!                 ends  start
//! ```

use std::hint::select_unpredictable;

use isles_core::{Pace, Pixel, Plan, Result, SimdLevel, filled};

use super::{Depth, Filters, Ring, Source, is_gap};
use crate::shape::Shape;

pub(super) struct TopHat<T> {
    level: SimdLevel,
    filters: Filters,
    rows: usize,
    /// The rows as they were read, until their ground is known.
    given: Ring<T>,
    /// The first row that has not been read.
    next: usize,
    /// The erosion and then the dilation, or the other way round.
    extremes: [Extreme<T>; 2],
    between: Vec<T>,
}

impl<T: Depth> TopHat<T> {
    pub fn new(level: SimdLevel, sides: Pixel, width: u64, filters: Filters) -> Result<Self> {
        let [planes, rows, cols] = sides;
        let reach = |reach: u64| sides.map(|len| reach.min(len as u64 - 1) as usize);
        let (long, short) = (reach(width / 2), reach((width - 1) / 2));
        let extremes = [
            Extreme::new(level, sides, [long, short], filters.dark)?,
            Extreme::new(level, sides, [short, long], !filters.dark)?,
        ];
        let given = Ring::new(T::default(), rows.min(long[1] + short[1] + 1), planes * cols)?;
        let between = filled(T::default(), planes * cols)?;
        Ok(Self { level, filters, rows, given, next: 0, extremes, between })
    }

    pub fn write(&mut self, row: usize, out: &mut [T], source: &mut Source<'_, T>) {
        let ([first, second], has_gaps) = (&mut self.extremes, self.filters.has_gaps);
        let lag = first.height - 1;
        for new in self.next.max(row.saturating_sub(lag))..=row + lag {
            if new >= self.rows {
                first.push(None, &mut self.between);
            } else {
                let given = self.given.row_mut(new);
                source(new, given);
                if has_gaps {
                    out.copy_from_slice(given);
                    first.leave_out(out, given);
                }
                first.push(Some(if has_gaps { out } else { given }), &mut self.between);
            }
            // Each extreme is known only once the rows after its own have come.
            if let Some(known) = new.checked_sub(first.reach[1][1]) {
                if has_gaps {
                    second.leave_out(&mut self.between, self.given.row(known));
                }
                second.push((known < self.rows).then_some(&self.between), out);
            }
        }
        self.next = row + lag + 1;
        self.level.run(
            #[inline(always)]
            || subtract(self.given.row(row), out, self.filters.dark),
        );
    }
}

/// Gives `visit` the index of each line's first pixel, and for each of its pixels the greatest or the
/// least value within a box of an odd `width`. Gaps take no part.
pub fn for_extremes<T: Depth>(
    plan: &Plan,
    shape: Shape,
    pixels: &[T],
    width: u64,
    is_greatest: bool,
    visit: &mut dyn FnMut(usize, &[T]),
) -> Result<()> {
    let mut sides = shape.sides;
    sides.sort_by_key(|&side| side > 1);
    let ([planes, rows, cols], mut pace) = (sides, Pace::default());
    let reach = sides.map(|len| (width / 2).min(len as u64 - 1) as usize);
    let mut extreme = Extreme::new(plan.level, sides, [reach; 2], is_greatest)?;
    let mut lines = filled(T::default(), planes * cols)?;
    let mut extremes = filled(T::default(), planes * cols)?;
    for row in 0..rows + reach[1] {
        for (plane, line) in lines.chunks_mut(cols).enumerate().filter(|_| row < rows) {
            let given = &pixels[(plane * rows + row) * cols..][..cols];
            line.copy_from_slice(given);
            extreme.leave_out(line, given);
        }
        extreme.push((row < rows).then_some(&lines), &mut extremes);
        if let Some(known) = row.checked_sub(reach[1]) {
            for (plane, line) in extremes.chunks(cols).enumerate() {
                visit((plane * rows + known) * cols, line);
            }
        }
        pace.advance(lines.len());
    }
    Ok(())
}

/// The least or the greatest value within a box, of rows that are pushed one by one.
struct Extreme<T> {
    lines: Lines<T>,
    cols: usize,
    /// How far the box reaches along each axis, before a pixel and after it.
    reach: [Pixel; 2],
    height: usize,
    /// The next row's place in its stretch.
    place: usize,
    /// Before that place, the rows of this stretch. From there on, the extreme from each row to the end
    /// of the stretch before. The last slot stays neutral, and stands for all places beyond it.
    ends: Ring<T>,
    /// The extreme of this stretch so far.
    start: Vec<T>,
    across_planes: Vec<T>,
}

impl<T: Depth> Extreme<T> {
    fn new(level: SimdLevel, sides: Pixel, reach: [Pixel; 2], is_greatest: bool) -> Result<Self> {
        let [planes, rows, cols] = sides;
        let [depth, height, width] = [0, 1, 2].map(|axis| reach[0][axis] + 1 + reach[1][axis]);
        let neutral = if is_greatest { T::LEAST } else { T::GREATEST };
        let longest = ((planes + depth - 1) * cols).max(cols + width - 1);
        let spare = [filled(neutral, longest)?, filled(neutral, longest)?];
        Ok(Self {
            lines: Lines { level, is_greatest, neutral, spare },
            cols,
            reach,
            height,
            place: 0,
            ends: Ring::new(neutral, height.min(rows) + 1, planes * cols)?,
            start: filled(neutral, planes * cols)?,
            across_planes: filled(neutral, if planes > 1 { planes * cols } else { 0 })?,
        })
    }

    /// Makes the pixels neutral where the `given` ones are gaps.
    fn leave_out(&self, pixels: &mut [T], given: &[T]) {
        for (pixel, &given) in pixels.iter_mut().zip(given) {
            *pixel = if is_gap(given) { self.lines.neutral } else { *pixel };
        }
    }

    /// Takes the next row, or none below the picture, and writes the extreme of the window that it ends.
    fn push(&mut self, row: Option<&[T]>, out: &mut [T]) {
        let (last, [before, after], cols) = (self.ends.slots - 1, self.reach, self.cols);
        let slot = self.ends.row_mut(self.place.min(last));
        if let Some(mut row) = row {
            if row.len() > cols {
                self.lines.along(row, cols, [before[0], after[0]], &mut self.across_planes);
                row = &self.across_planes;
            }
            for (line, out) in row.chunks(cols).zip(slot.chunks_mut(cols)) {
                self.lines.along(line, 1, [before[2], after[2]], out);
            }
        } else {
            slot.fill(self.lines.neutral);
        }
        let [own, end] = [self.place, self.place + 1].map(|place| self.ends.row(place.min(last)));
        self.lines.take_in(&mut self.start, own);
        self.lines.combine([&self.start, end], out);
        self.place += 1;
        if self.place == self.height {
            for place in (2..last).rev() {
                let [earlier, later] = [place - 1, place].map(|place| self.ends.start(place));
                let (before, after) = self.ends.pixels.split_at_mut(later);
                self.lines.take_in(&mut before[earlier..][..out.len()], after);
            }
            self.start.fill(self.lines.neutral);
            self.place = 0;
        }
    }
}

/// The kernels of an [`Extreme`].
struct Lines<T> {
    level: SimdLevel,
    is_greatest: bool,
    /// The value that never wins.
    neutral: T,
    spare: [Vec<T>; 2],
}

/// Evaluates `$body` with `$pick` as the function that gives the extreme of two pixels.
macro_rules! picking {
    ($lines:expr, $pick:ident => $body:expr) => {
        $lines.level.run(
            #[inline(always)]
            || {
                if $lines.is_greatest {
                    let $pick = |one: T, other: T| select_unpredictable(other > one, other, one);
                    $body
                } else {
                    let $pick = |one: T, other: T| select_unpredictable(other < one, other, one);
                    $body
                }
            },
        )
    };
}

impl<T: Depth> Lines<T> {
    /// Filters `stride` lines whose pixels are interleaved.
    fn along(&mut self, lines: &[T], stride: usize, [before, after]: [usize; 2], out: &mut [T]) {
        let [mut from, mut to] = std::mem::take(&mut self.spare);
        let (start, width) = (before * stride, before + 1 + after);
        from[..start].fill(self.neutral);
        from[start..][..lines.len()].copy_from_slice(lines);
        from[start + lines.len()..][..after * stride].fill(self.neutral);
        // Each pixel of `from` is the extreme of `span` pixels from its own on.
        let mut span = 1;
        loop {
            let wider = width.min(4 * span);
            let parts = [0, 1, 2, 3].map(|nth| &from[(nth * span).min(wider - span) * stride..]);
            if wider == width {
                self.combine(parts, out);
                break;
            }
            self.combine(parts, &mut to[..lines.len() + (width - wider) * stride]);
            (from, to, span) = (to, from, wider);
        }
        self.spare = [from, to];
    }

    #[inline(never)]
    fn combine<const N: usize>(&self, parts: [&[T]; N], out: &mut [T]) {
        picking!(self, pick => combine(parts, out, pick));
    }

    #[inline(never)]
    fn take_in(&self, extremes: &mut [T], pixels: &[T]) {
        picking!(self, pick => take_in(extremes, pixels, pick));
    }
}

// As functions, these loops know that their slices do not overlap, and so vectorise.

#[inline(always)]
fn combine<T: Depth, const N: usize>(parts: [&[T]; N], out: &mut [T], pick: impl Fn(T, T) -> T) {
    let pairs = parts[0].iter().zip(parts[1]).zip(parts[N - 2].iter().zip(parts[N - 1]));
    for (out, ((&first, &second), (&third, &fourth))) in out.iter_mut().zip(pairs) {
        *out = if N == 2 {
            pick(first, second)
        } else {
            pick(pick(first, second), pick(third, fourth))
        };
    }
}

#[inline(always)]
fn take_in<T: Depth>(extremes: &mut [T], pixels: &[T], pick: impl Fn(T, T) -> T) {
    for (extreme, &pixel) in extremes.iter_mut().zip(pixels) {
        *extreme = pick(pixel, *extreme);
    }
}

#[inline(always)]
fn subtract<T: Depth>(pixels: &[T], grounds: &mut [T], dark: bool) {
    for (ground, &pixel) in grounds.iter_mut().zip(pixels) {
        *ground = match pixel.to_integer() {
            Some(_) => T::from_raw(pixel.to_raw().wrapping_sub(ground.to_raw() + u64::from(dark))),
            None if is_gap(pixel) => pixel,
            None => pixel - *ground,
        };
    }
}
