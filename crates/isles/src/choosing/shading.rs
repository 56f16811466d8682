//! The slow changes of light across a picture, as the means of tiles with straight lines between them.
//!
//! The opening that flattens a picture follows the dips of its noise. These means do not, so noise
//! that they are taken from is still noise.

use super::sauvola::Reader;
use crate::Result;
use crate::lists::filled;
use crate::shape::Shape;

/// Narrower tiles would have noisy means.
const NARROWEST: u64 = 16;

pub(super) struct Shading {
    sides: [usize; 3],
    tiles: [usize; 3],
    /// The sum of each tile's pixels that have data, and their number.
    totals: Vec<[f64; 2]>,
}

impl Shading {
    /// The shading of a grid that is not empty, in tiles that are at least so wide.
    pub fn new(shape: Shape, width: u64, read: &Reader<'_>) -> Result<Self> {
        let sides = shape.sides;
        let tiles = sides.map(|side| (side as u64 / width.max(NARROWEST)).max(1) as usize);
        let mut totals = filled([0.0; 2], tiles.iter().product())?;
        let mut line = filled(0.0, sides[2])?;
        for first in (0..shape.cells()).step_by(sides[2]) {
            read(first, &mut line);
            let [plane, row] =
                [0, 1].map(|axis| shape.cell_at(first)[axis] * tiles[axis] / sides[axis]);
            let totals = &mut totals[(plane * tiles[1] + row) * tiles[2]..][..tiles[2]];
            for (tile, total) in totals.iter_mut().enumerate() {
                let [start, stop] =
                    [tile, tile + 1].map(|tile| (tile * sides[2]).div_ceil(tiles[2]));
                let known = line[start..stop].iter().filter(|value| value.is_finite());
                *total = known.fold(*total, |[sum, count], value| [sum + value, count + 1.0]);
            }
        }
        Ok(Self { sides, tiles, totals })
    }

    /// The light at a pixel that has data. Beside a tile with none, it is the mean of the pixel's own.
    pub fn at(&self, pixel: [usize; 3]) -> f64 {
        let mean = |[plane, row, col]: [usize; 3]| {
            let [sum, count] = self.totals[(plane * self.tiles[1] + row) * self.tiles[2] + col];
            sum / count
        };
        // Along each axis, the two nearest tiles and their weights. The line runs on past the last.
        let [planes, rows, cols] = [0, 1, 2].map(|axis| {
            let tiles = self.tiles[axis];
            let place = (pixel[axis] as f64 + 0.5) * tiles as f64 / self.sides[axis] as f64 - 0.5;
            let first = (place as usize).min(tiles.saturating_sub(2));
            let share = if tiles > 1 { place - first as f64 } else { 0.0 };
            [(first, 1.0 - share), (first + 1, share)].into_iter().take(tiles)
        });
        let mut light = 0.0;
        for (plane, plane_share) in planes {
            for (row, row_share) in rows.clone() {
                for (col, col_share) in cols.clone() {
                    light += plane_share * row_share * col_share * mean([plane, row, col]);
                }
            }
        }
        if light.is_nan() {
            mean([0, 1, 2].map(|axis| pixel[axis] * self.tiles[axis] / self.sides[axis]))
        } else {
            light
        }
    }
}
