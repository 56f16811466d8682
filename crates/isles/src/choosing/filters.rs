//! The filters that come before a threshold, on a row-major copy of the picture.
//!
//! A pixel that is not finite takes no part in a filter, and keeps its value.

use isles_core::{Pace, Plan, Result, Strip, filled, reserve};

use crate::shape::Shape;

/// The most lines that are filtered side by side.
const ABREAST: usize = 32;
/// The pixels whose sums stay in registers.
const BLOCK: usize = 32;

/// Blurs with a Gaussian. Where pixels are missing, the weights of the others are scaled up.
pub(super) fn smooth(plan: &Plan, shape: &Shape, pixels: &mut [f64], sigma: f64) -> Result<()> {
    let weight = |gap: usize| (-0.5 * (gap as f64 / sigma).powi(2)).exp();
    let mut weights: Vec<_> = (1..=(4.0 * sigma + 0.5) as usize).map(weight).collect();
    let total = 1.0 + 2.0 * weights.iter().sum::<f64>();
    weights.iter_mut().for_each(|weight| *weight /= total);
    let blur = |pixels: &mut [f64]| along_axes(plan, shape, pixels, |_| Gaussian(&weights));
    if pixels.iter().all(|pixel| pixel.is_finite()) {
        return blur(pixels);
    }
    let mut known = filled(0.0, pixels.len())?;
    let (mut left_out, mut infinite) = (filled(false, pixels.len())?, Vec::new());
    for (at, pixel) in pixels.iter_mut().enumerate() {
        if pixel.is_infinite() {
            reserve(&mut infinite, 1)?;
            infinite.push((at, *pixel));
        }
        left_out[at] = !pixel.is_finite();
        (*pixel, known[at]) = if left_out[at] { (0.0, 0.0) } else { (*pixel, 1.0) };
    }
    blur(pixels)?;
    blur(&mut known)?;
    for ((pixel, known), left_out) in pixels.iter_mut().zip(known).zip(left_out) {
        *pixel = if left_out { f64::NAN } else { *pixel / known };
    }
    infinite.into_iter().for_each(|(at, value)| pixels[at] = value);
    Ok(())
}

/// Subtracts the opening by a box, or if `dark` the closing.
pub(super) fn flatten(
    plan: &Plan,
    shape: &Shape,
    pixels: &mut [f64],
    width: u64,
    dark: bool,
) -> Result<()> {
    // The greatest is the least of the negated, so one filter does all four jobs.
    let sign = if dark { -1.0 } else { 1.0 };
    let mut ground = filled(0.0, pixels.len())?;
    let reaches = [width / 2, (width - 1) / 2];
    for (opening, [before, after]) in [(false, reaches), (true, [reaches[1], reaches[0]])] {
        for (ground, &pixel) in ground.iter_mut().zip(&*pixels) {
            let value = if opening { -*ground } else { sign * pixel };
            *ground = if pixel.is_finite() { value } else { f64::INFINITY };
        }
        along_axes(plan, shape, &mut ground, |len| {
            Least([before, after].map(|reach| reach.min(len as u64 - 1) as usize))
        })?;
    }
    for (pixel, ground) in pixels.iter_mut().zip(ground) {
        *pixel += if pixel.is_finite() { sign * ground } else { 0.0 };
    }
    Ok(())
}

/// A filter along lines whose pixels are interleaved.
trait Filter: Sync {
    /// How many pixels it looks at before a pixel, and after it.
    fn reach(&self) -> [usize; 2];
    /// `lines` has its ends repeated as far as the reach, and then [`BLOCK`] spare pixels. `out` is as
    /// long, and gets the result at its start.
    fn apply(&self, lines: &mut [f64], abreast: usize, out: &mut [f64]);
}

/// The weights at gaps from 1 on.
struct Gaussian<'a>(&'a [f64]);

impl Filter for Gaussian<'_> {
    fn reach(&self) -> [usize; 2] {
        [self.0.len(); 2]
    }

    #[inline(always)]
    fn apply(&self, lines: &mut [f64], abreast: usize, out: &mut [f64]) {
        let margin = self.0.len() * abreast;
        let len = lines.len() - 2 * margin;
        for (nth, out) in out[..len].as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let block = |first: usize| &lines[first..][..BLOCK];
            let (middle, mut change) = (margin + nth * BLOCK, [0.0; BLOCK]);
            let own = block(middle);
            // Summing differences leaves level ground exactly as it was.
            for (gap, weight) in self.0.iter().enumerate() {
                let gap = (gap + 1) * abreast;
                let (before, after) = (block(middle - gap), block(middle + gap));
                for lane in 0..BLOCK {
                    change[lane] +=
                        weight * ((before[lane] - own[lane]) + (after[lane] - own[lane]));
                }
            }
            for lane in 0..BLOCK {
                out[lane] = own[lane] + change[lane];
            }
        }
    }
}

/// The least value within a reach before and after.
struct Least([usize; 2]);

impl Filter for Least {
    fn reach(&self) -> [usize; 2] {
        self.0
    }

    /// Van Herk's method. With a line cut into stretches of the window's width, a window is the end
    /// of one stretch and the start of the next, so its width costs nothing.
    #[inline(always)]
    fn apply(&self, lines: &mut [f64], abreast: usize, out: &mut [f64]) {
        let least = |one: f64, other: f64| if other < one { other } else { one };
        let (len, last) = (lines.len() - BLOCK, (self.0[0] + self.0[1]) * abreast);
        let (starts, ends) = (&mut lines[..len], &mut out[..len]);
        ends.copy_from_slice(starts);
        for (starts, ends) in starts.chunks_mut(last + abreast).zip(ends.chunks_mut(last + abreast))
        {
            if abreast == 1 {
                let (mut start, mut end) = (f64::INFINITY, f64::INFINITY);
                for (forwards, backwards) in starts.iter_mut().zip(ends.iter_mut().rev()) {
                    (start, end) = (least(start, *forwards), least(end, *backwards));
                    (*forwards, *backwards) = (start, end);
                }
                continue;
            }
            for at in (abreast..starts.len()).step_by(abreast) {
                let (done, rest) = starts.split_at_mut(at);
                for (pixel, &last) in rest.iter_mut().zip(&done[at - abreast..]) {
                    *pixel = least(*pixel, last);
                }
                let (rest, done) = ends.split_at_mut(ends.len() - at);
                let next = rest.len() - abreast;
                for (pixel, &last) in rest[next..].iter_mut().zip(&*done) {
                    *pixel = least(*pixel, last);
                }
            }
        }
        for (end, &start) in ends.iter_mut().zip(&starts[last..]) {
            *end = least(*end, start);
        }
    }
}

/// Filters along each axis in turn. `filter` is given the axis's length.
fn along_axes<F: Filter>(
    plan: &Plan,
    shape: &Shape,
    pixels: &mut [f64],
    filter: impl Fn(usize) -> F,
) -> Result<()> {
    for axis in (0..3).filter(|&axis| shape.sides[axis] > 1) {
        let (len, width) = (shape.sides[axis], shape.sides[axis + 1..].iter().product::<usize>());
        let filter = filter(len);
        let work = |strip: &mut Strip<'_, f64>, rows: usize| {
            plan.level.run(
                #[inline(always)]
                || filter_strip(&filter, strip, rows, len),
            )
        };
        if len * width == pixels.len() {
            plan.map(plan.strips(pixels, width)?.into_iter(), |mut strip| work(&mut strip, len))?;
        } else {
            plan.for_bands(pixels, len * width, |_, band| {
                let rows = band.len() / width;
                work(&mut Strip::whole(band, width), rows)
            })?;
        }
    }
    Ok(())
}

/// Filters down the columns of a strip, whose rows make lines of `len` pixels.
#[inline(always)]
fn filter_strip(
    filter: &impl Filter,
    strip: &mut Strip<'_, f64>,
    rows: usize,
    len: usize,
) -> Result<()> {
    let [before, after] = filter.reach();
    let padded = before + len + after;
    let room = padded * ABREAST.min(strip.width) + BLOCK;
    let (mut lines, mut out) = (filled(0.0, room)?, filled(0.0, room)?);
    let mut pace = Pace::default();
    for top in (0..rows).step_by(len) {
        for col in (0..strip.width).step_by(ABREAST) {
            let abreast = ABREAST.min(strip.width - col);
            let (first, stop) = (before * abreast, (before + len) * abreast);
            strip.read(top..top + len, col..col + abreast, &mut lines[first..stop]);
            for at in (0..first).rev() {
                lines[at] = lines[at + abreast];
            }
            for at in stop..padded * abreast {
                lines[at] = lines[at - abreast];
            }
            pace.advance(padded * abreast);
            let used = padded * abreast + BLOCK;
            filter.apply(&mut lines[..used], abreast, &mut out[..used]);
            strip.write(top..top + len, col..col + abreast, &out[..len * abreast]);
        }
    }
    Ok(())
}
