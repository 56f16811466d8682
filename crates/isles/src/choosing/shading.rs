//! The slow changes of light across a picture, as the means of tiles with straight lines between them.
//!
//! The opening that flattens a picture follows the dips of its noise. These means do not, so noise
//! that they are taken from is still noise.

use super::sauvola::Reader;
use crate::Result;
use crate::lists::{collect, filled};
use crate::shape::Shape;

/// Narrower tiles would have noisy means.
const NARROWEST: u64 = 16;

pub(super) struct Shading {
    shape: Shape,
    tiles: [usize; 3],
    /// The sum of each tile's pixels that have data, and their number.
    totals: Vec<[f64; 2]>,
    /// The pixels that those hold so far. Most pictures show an object in their first rows.
    summed: usize,
    /// For each column, its own tile and the two nearest.
    cols: Vec<(usize, [(usize, f64); 2])>,
    /// The light at the middle of each column of tiles, in the row in hand.
    lights: Vec<f64>,
}

impl Shading {
    /// The shading of a grid that is not empty, in tiles that are at least so wide.
    pub fn new(shape: Shape, width: u64) -> Result<Self> {
        let tiles = shape.sides.map(|side| (side as u64 / width.max(NARROWEST)).max(1) as usize);
        let (totals, lights) = (filled([0.0; 2], tiles.iter().product())?, filled(0.0, tiles[2])?);
        let mut shading = Self { shape, tiles, totals, summed: 0, cols: Vec::new(), lights };
        let cols = (0..shape.sides[2]).map(|col| (shading.own(2, col), shading.nearest(2, col)));
        shading.cols = collect(cols)?;
        Ok(shading)
    }

    /// The most layers after a row that are read for its light.
    pub fn reach(&self) -> usize {
        let axis = self.shape.first_axis();
        2 * self.shape.sides[axis].div_ceil(self.tiles[axis]) + 1
    }

    fn own(&self, axis: usize, at: usize) -> usize {
        at * self.tiles[axis] / self.shape.sides[axis]
    }

    /// The two nearest tiles along an axis, and their weights. The line runs on past the last.
    fn nearest(&self, axis: usize, at: usize) -> [(usize, f64); 2] {
        let tiles = self.tiles[axis];
        let place = (at as f64 + 0.5) * tiles as f64 / self.shape.sides[axis] as f64 - 0.5;
        let first = (place as usize).min(tiles.saturating_sub(2));
        let share = if tiles > 1 { place - first as f64 } else { 0.0 };
        [(first, 1.0 - share), ((first + 1).min(tiles - 1), share)]
    }

    /// The index of the first tile in a row of them.
    fn row_of(&self, plane: usize, row: usize) -> usize {
        (plane * self.tiles[1] + row) * self.tiles[2]
    }

    /// Completes the totals up to a row of tiles. `line` is room for a row of pixels.
    fn sum_to(&mut self, read: &Reader<'_>, last: [usize; 2], line: &mut [f64]) {
        let stop =
            |axis: usize| ((last[axis] + 1) * self.shape.sides[axis]).div_ceil(self.tiles[axis]);
        let end = ((stop(0) - 1) * self.shape.sides[1] + stop(1)) * line.len();
        while self.summed < end {
            read(self.summed, line);
            let [plane, row, _] = self.shape.pixel_at(self.summed);
            let first = self.row_of(self.own(0, plane), self.own(1, row));
            for (tile, total) in self.totals[first..][..self.tiles[2]].iter_mut().enumerate() {
                let [start, stop] =
                    [tile, tile + 1].map(|tile| (tile * line.len()).div_ceil(self.tiles[2]));
                let known = line[start..stop].iter().filter(|value| value.is_finite());
                *total = known.fold(*total, |[sum, count], value| [sum + value, count + 1.0]);
            }
            self.summed += line.len();
        }
    }

    /// Writes the row that starts at an index, less its light. Beside a tile with no data, the light
    /// is the mean of the pixel's own.
    pub fn level(&mut self, read: &Reader<'_>, first: usize, line: &mut [f64]) {
        let [plane, row, _] = self.shape.pixel_at(first);
        let (planes, rows) = (self.nearest(0, plane), self.nearest(1, row));
        self.sum_to(read, [planes[1].0, rows[1].0], line);
        let mean = |[sum, count]: [f64; 2]| sum / count;
        self.lights.fill(0.0);
        for (plane, plane_share) in planes {
            for (row, row_share) in rows {
                let totals = &self.totals[self.row_of(plane, row)..];
                for (light, &total) in self.lights.iter_mut().zip(totals) {
                    *light += plane_share * row_share * mean(total);
                }
            }
        }
        let own = &self.totals[self.row_of(self.own(0, plane), self.own(1, row))..];
        read(first, line);
        for (pixel, &(tile, nearest)) in line.iter_mut().zip(&self.cols) {
            let light: f64 = nearest.iter().map(|&(tile, share)| share * self.lights[tile]).sum();
            *pixel -= if light.is_nan() { mean(own[tile]) } else { light };
        }
    }
}
