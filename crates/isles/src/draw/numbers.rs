//! The numbers on a map of regions, as far as they leave the picture to be seen.
//!
//! A number stands at its region's deepest pixel, since the centroid of a ring lies in its hole.
//! Larger regions choose first, and a number that would cover another is left out.
//!
//! A region that its number would hide has it close by, if that hides no other region. Such numbers
//! are all left out if together they would take more than a small share of the picture.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Canvas, Map, Rgb, TextSize};
use crate::lists::{collect, filled};
use crate::{Error, Result};

/// The side of the squares by which numbers claim their room, in pixels.
const PLOT: usize = 4;
/// A region holds its number if it is this many times as large.
const ROOMY: usize = 2;
/// The numbers beside regions may take one in this many of the picture's pixels.
const SPARSE: usize = 20;

/// Where a region's number would best stand.
struct Site {
    label: u64,
    area: usize,
    depth: u8,
    /// The middle one of the first pixels that are this deep.
    place: [usize; 2],
    /// A count of those pixels, while the middle one is looked for.
    ties: u8,
}

/// Writes the numbers of a plane of `marks`, whose pixels are `scale` pixels a side.
pub fn write(canvas: &mut Canvas, marks: &[u64], scale: usize, ids: Option<&[i128]>) -> Result<()> {
    let [height, width] = canvas.shape();
    let text_of = |site: &Site| ids.map_or(site.label.into(), |ids| ids[site.label as usize - 1]);
    let pixels_of = |site: &Site| -> usize {
        TextSize::Small.measure(&text_of(site).to_string()).iter().product()
    };
    let is_small = |site: &Site| site.area * scale * scale < ROOMY * pixels_of(site);
    let sites = sites(marks, width / scale)?;
    let beside: usize = sites.iter().filter(|site| is_small(site)).map(pixels_of).sum();

    let taken = filled(false, height.div_ceil(PLOT) * width.div_ceil(PLOT))?;
    let mut numbers = Numbers { canvas, marks, scale, taken };
    for site in sites.iter().filter(|site| !is_small(site) || beside * SPARSE <= height * width) {
        numbers.place(site, &text_of(site).to_string(), is_small(site));
    }
    Ok(())
}

struct Numbers<'a> {
    canvas: &'a mut Canvas,
    marks: &'a [u64],
    scale: usize,
    /// For each plot, whether a number covers it.
    taken: Vec<bool>,
}

impl Numbers<'_> {
    fn place(&mut self, site: &Site, text: &str, is_small: bool) {
        let room = (2 * usize::from(site.depth) - 1) * self.scale;
        let is_roomy = TextSize::Large.measure(text).iter().all(|&extent| extent * 3 / 2 <= room);
        let size = if is_roomy { TextSize::Large } else { TextSize::Small };
        let extent = size.measure(text);
        let [row, col] = site.place.map(|pixel| pixel * self.scale + self.scale / 2);
        let step = (room + extent[0]) / 2;
        let places = [[row, col], [row.saturating_sub(step), col], [row + step, col]];
        for (nth, centre) in places.into_iter().enumerate().skip(usize::from(is_small)) {
            let corner = self.corner(centre, extent);
            let is_fit = nth == 0 || !self.hides_others(site.label, corner, extent);
            if is_fit && self.claim(corner, extent) {
                let centre = [0, 1].map(|axis| corner[axis] as f32 + extent[axis] as f32 / 2.0);
                return self.write(centre, text, size);
            }
        }
    }

    /// White, with a dark rim.
    fn write(&mut self, centre: [f32; 2], text: &str, size: TextSize) {
        for down in [-1.0, 0.0, 1.0] {
            for right in [-1.0, 0.0, 1.0] {
                self.canvas.text([centre[0] + down, centre[1] + right], text, size, Rgb::INK);
            }
        }
        self.canvas.text(centre, text, size, Rgb::WHITE);
    }

    /// The top left of a box around `centre`, moved to lie within the picture.
    fn corner(&self, centre: [usize; 2], extent: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| {
            let last = self.canvas.shape()[axis].saturating_sub(extent[axis]);
            centre[axis].saturating_sub(extent[axis] / 2).min(last)
        })
    }

    /// Whether a box lies on a region other than `label`.
    fn hides_others(&self, label: u64, corner: [usize; 2], extent: [usize; 2]) -> bool {
        let shape = self.canvas.shape().map(|side| side / self.scale);
        let [mut rows, cols] = [0, 1].map(|axis| {
            let stop = (corner[axis] + extent[axis]).div_ceil(self.scale);
            corner[axis] / self.scale..stop.min(shape[axis])
        });
        let is_other = |mark: &u64| ![0, label, Map::DROPPED].contains(mark);
        rows.any(|row| self.marks[row * shape[1]..][cols.clone()].iter().any(is_other))
    }

    /// Takes the plots under a box, unless one of them is taken already.
    fn claim(&mut self, corner: [usize; 2], extent: [usize; 2]) -> bool {
        let shape = self.canvas.shape().map(|side| side.div_ceil(PLOT));
        let [rows, cols] = [0, 1].map(|axis| {
            corner[axis] / PLOT..(corner[axis] + extent[axis]).div_ceil(PLOT).min(shape[axis])
        });
        let plots = rows.flat_map(|row| cols.clone().map(move |col| row * shape[1] + col));
        let is_free = !plots.clone().any(|plot| self.taken[plot]);
        if is_free {
            plots.for_each(|plot| self.taken[plot] = true);
        }
        is_free
    }
}

/// The site of each region in the plane, the largest region first.
fn sites(marks: &[u64], cols: usize) -> Result<Vec<Site>> {
    const ENOUGH: u8 = 64;
    let (mut sites, depths) = (FxHashMap::default(), depths(marks, cols)?);
    let pixels = || {
        marks
            .iter()
            .zip(&depths)
            .enumerate()
            .filter(|(_, (label, _))| ![0, Map::DROPPED].contains(label))
    };
    for (_, (&label, &depth)) in pixels() {
        sites.try_reserve(1).map_err(|_| Error::OutOfMemory)?;
        let site =
            sites.entry(label).or_insert(Site { label, area: 0, depth, place: [0; 2], ties: 0 });
        site.area += 1;
        if depth > site.depth {
            (site.depth, site.ties) = (depth, 0);
        }
        site.ties += u8::from(depth == site.depth && site.ties < ENOUGH);
    }
    sites.values_mut().for_each(|site| site.ties = site.ties / 2 + 1);
    for (at, (label, &depth)) in pixels() {
        if let Some(site) = sites.get_mut(label).filter(|site| site.depth == depth && site.ties > 0)
        {
            (site.place, site.ties) = ([at / cols, at % cols], site.ties - 1);
        }
    }
    let mut sites = collect(sites.into_values())?;
    sites.sort_unstable_by_key(|site| (Reverse(site.area), site.label));
    Ok(sites)
}

/// For each pixel, the fewest king's moves that leave its region. One sweep comes from the top left
/// and one from the bottom right.
fn depths(marks: &[u64], cols: usize) -> Result<Vec<u8>> {
    let mut depths = filled(u8::MAX, marks.len())?;
    let mut relax = |at: usize, back: fn(usize, usize) -> usize| {
        let is_inner = marks[at] != 0 && (1..cols - 1).contains(&(at % cols));
        let behind = [1, cols - 1, cols, cols + 1].map(|step| back(at, step));
        let depth_of = |other: usize| {
            let is_same = is_inner && marks.get(other) == Some(&marks[at]);
            if is_same { depths[other] } else { 0 }
        };
        let least = behind.into_iter().map(depth_of).fold(u8::MAX, u8::min);
        depths[at] = depths[at].min(least.saturating_add(1));
    };
    (0..marks.len()).for_each(|at| relax(at, usize::wrapping_sub));
    (0..marks.len()).rev().for_each(|at| relax(at, usize::wrapping_add));
    Ok(depths)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_stands_where_its_ring_is_thickest() {
        let rows = ["1111111", "1...111", "1.2.111", "1...111", "1111111"];
        let digit = |pixel: char| pixel.to_digit(10).map_or(0, u64::from);
        let marks: Vec<u64> = rows.concat().chars().map(digit).collect();
        let [ring, dot] = &sites(&marks, 7).unwrap()[..] else {
            panic!("there are two regions");
        };
        assert_eq!([ring.place, dot.place], [[2, 5], [2, 2]]);
    }
}
