//! Regions drawn over the picture they were found in: tinted, outlined and numbered.
//!
//! A number stands at its region's deepest cell, since the centroid of a ring lies in its hole. A
//! region too small for its number has it close by. Larger regions choose first, and a number that
//! would cover another is left out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::{Canvas, Rgb, TextSize};
use crate::failure::{Failure, Outcome};

/// Smaller pictures are enlarged by a whole factor, up to this size in pixels.
const COMFORTABLE_SIZE: usize = 1200;
const LARGEST_SCALE: usize = 48;
/// How much of a region's colour goes over the picture.
const TINT: f32 = 0.6;
/// The side of the squares by which numbers claim their room, in pixels.
const PLOT: usize = 4;

/// A picture of regions in the making.
pub struct Map {
    canvas: Canvas,
    /// Rows and columns, in cells.
    shape: [usize; 2],
    /// The side of a cell, in pixels.
    scale: usize,
}

/// Where a region's number would best stand.
struct Site {
    label: u64,
    area: usize,
    depth: u8,
    /// The first cells that are this deep.
    deepest: Vec<[usize; 2]>,
}

impl Map {
    /// The mark of a cell whose region was dropped.
    pub const DROPPED: u64 = u64::MAX;
    /// The colour of such a cell.
    pub const GREY: Rgb = Rgb::hex(0x949494);
    /// The colour of a cell that is transparent or has no data.
    pub const CLEAR: Rgb = Rgb::hex(0xe8ecf2);

    pub fn new(shape: [usize; 2]) -> Outcome<Self> {
        if shape.contains(&0) {
            return Err(Failure::input("it has no cell to draw"));
        }
        let scale = (COMFORTABLE_SIZE / shape[0].max(shape[1])).clamp(1, LARGEST_SCALE);
        let canvas = Canvas::new(shape.map(|side| side * scale), Rgb::WHITE)?;
        Ok(Self { canvas, shape, scale })
    }

    /// `marks` has for each cell of `picture` its label, 0 or [`DROPPED`](Self::DROPPED).
    /// `number_of` gives the number to write on a region.
    pub fn draw(
        mut self,
        picture: &[[u8; 3]],
        marks: &[u64],
        number_of: impl Fn(u64) -> i128,
    ) -> Canvas {
        for row in 0..self.shape[0] {
            for col in 0..self.shape[1] {
                self.paint([row, col], Rgb(picture[row * self.shape[1] + col]), marks);
            }
        }
        let mut taken = HashSet::new();
        for site in sites(marks, self.shape[1]) {
            self.number(&site, &number_of(site.label).to_string(), &mut taken);
        }
        self.canvas
    }

    fn paint(&mut self, [row, col]: [usize; 2], ground: Rgb, marks: &[u64]) {
        let ([rows, cols], scale) = (self.shape, self.scale);
        let (at, [top, bottom, left, right]) =
            (row * cols + col, [row, row + 1, col, col + 1].map(|edge| edge * scale));
        let (line, tint) = match marks[at] {
            0 => return self.canvas.fill(top..bottom, left..right, ground),
            Self::DROPPED => (Self::GREY.mix(Rgb::INK, 0.25), ground.mix(Self::GREY, 0.85)),
            label => {
                // The input's own hue would blur the difference between regions.
                let (colour, grey) = (Rgb::of_label(label), Rgb([ground.0[1]; 3]));
                (colour, grey.mix(colour, TINT))
            }
        };
        let width = (scale / 8).max(scale.min(2));
        let inset = |has_neighbour: bool, neighbour: usize| {
            usize::from(has_neighbour && marks[neighbour] != marks[at]) * width
        };
        let inner_rows =
            top + inset(row > 0, at.wrapping_sub(cols))..bottom - inset(row + 1 < rows, at + cols);
        let inner_cols =
            left + inset(col > 0, at.wrapping_sub(1))..right - inset(col + 1 < cols, at + 1);
        self.canvas.fill(top..bottom, left..right, line);
        self.canvas.fill(inner_rows, inner_cols, tint);
    }

    fn number(&mut self, site: &Site, text: &str, taken: &mut HashSet<[usize; 2]>) {
        let room = (2 * usize::from(site.depth) - 1) * self.scale;
        let is_roomy = TextSize::Large.measure(text).iter().all(|&extent| extent * 3 / 2 <= room);
        let size = if is_roomy { TextSize::Large } else { TextSize::Small };
        let extent = size.measure(text);
        let [row, col] =
            site.deepest[site.deepest.len() / 2].map(|cell| cell * self.scale + self.scale / 2);
        let step = (room + extent[0]) / 2;
        let (inside, above, below) =
            ([row, col], [row.saturating_sub(step), col], [row + step, col]);
        let is_hidden = site.area * self.scale * self.scale < extent[0] * extent[1];
        let places = if is_hidden { [above, below, inside] } else { [inside, above, below] };
        let mut corners = places.into_iter().map(|centre| self.corner(centre, extent));
        if let Some(corner) = corners.find(|&corner| claim(taken, corner, extent)) {
            let centre = [0, 1].map(|axis| corner[axis] as f32 + extent[axis] as f32 / 2.0);
            for [down, right] in
                [-1.0, 0.0, 1.0].map(|down| [-1.0, 0.0, 1.0].map(|right| [down, right])).concat()
            {
                self.canvas.text([centre[0] + down, centre[1] + right], text, size, Rgb::INK);
            }
            self.canvas.text(centre, text, size, Rgb::WHITE);
        }
    }

    /// The top left of a box around `centre`, moved to lie within the picture.
    fn corner(&self, centre: [usize; 2], extent: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| {
            let last = (self.shape[axis] * self.scale).saturating_sub(extent[axis]);
            centre[axis].saturating_sub(extent[axis] / 2).min(last)
        })
    }
}

/// Takes the plots under a box, unless one of them is taken already.
fn claim(taken: &mut HashSet<[usize; 2]>, corner: [usize; 2], extent: [usize; 2]) -> bool {
    let [rows, cols] =
        [0, 1].map(|axis| corner[axis] / PLOT..(corner[axis] + extent[axis]).div_ceil(PLOT));
    let plots = rows.flat_map(|row| cols.clone().map(move |col| [row, col]));
    let is_free = !plots.clone().any(|plot| taken.contains(&plot));
    if is_free {
        taken.extend(plots);
    }
    is_free
}

/// The site of each region in the plane, the largest region first.
fn sites(marks: &[u64], cols: usize) -> Vec<Site> {
    const ENOUGH: usize = 64;
    let mut sites = BTreeMap::new();
    for (at, (&label, depth)) in marks.iter().zip(depths(marks, cols)).enumerate() {
        if label == 0 || label == Map::DROPPED {
            continue;
        }
        let site =
            sites.entry(label).or_insert(Site { label, area: 0, depth, deepest: Vec::new() });
        site.area += 1;
        if depth > site.depth {
            site.depth = depth;
            site.deepest.clear();
        }
        if depth == site.depth && site.deepest.len() < ENOUGH {
            site.deepest.push([at / cols, at % cols]);
        }
    }
    let mut sites: Vec<Site> = sites.into_values().collect();
    sites.sort_by_key(|site| Reverse(site.area));
    sites
}

/// For each cell, the fewest king's moves that leave its region. One sweep comes from the top left
/// and one from the bottom right.
fn depths(marks: &[u64], cols: usize) -> Vec<u8> {
    let mut depths = vec![u8::MAX; marks.len()];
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
    depths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_stands_where_its_ring_is_thickest() {
        let rows = ["1111111", "1...111", "1.2.111", "1...111", "1111111"];
        let digit = |cell: char| cell.to_digit(10).map_or(0, u64::from);
        let marks: Vec<u64> = rows.concat().chars().map(digit).collect();
        let [ring, dot] = &sites(&marks, 7)[..] else {
            panic!("there are two regions");
        };
        assert_eq!(ring.deepest, [[1, 5], [2, 5], [3, 5]]);
        assert_eq!(dot.deepest, [[2, 2]]);
    }
}
