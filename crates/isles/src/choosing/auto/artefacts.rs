//! What is no part of the scene, and yet has steeper edges than any object: padding and hot pixels.

use super::excerpt::Tile;
use crate::Result;

/// A padded picture fills at least this share of its grid. Less may be one object on a blank ground.
const FILLED: f64 = 0.55;
/// At most this share of the picture itself has the padding's value.
const ALIKE: f64 = 0.01;
/// The step down to the padding is so many times that between neighbours. A clipped ground has none.
const CLIFF: f64 = 5.0;
/// Lone pixels are hot if they widen the range of the intensities by this factor.
const HOT: f32 = 2.0;

/// Takes away the border of one value that registering or stitching leaves, and gives that value.
/// It is the least or the greatest of all, which are 0 and 1.
pub(super) fn remove_padding(tiles: &mut [Tile]) -> Option<f32> {
    let value = [0.0, 1.0].into_iter().find(|&value| is_padding(tiles, value))?;
    for tile in tiles {
        for row in tile.pixels.chunks_mut(tile.sides[2]) {
            let inner = within(row, value);
            row[..inner.start].fill(f32::NAN);
            row[inner.end..].fill(f32::NAN);
        }
    }
    Some(value)
}

fn is_padding(tiles: &[Tile], value: f32) -> bool {
    let rows = || tiles.iter().flat_map(|tile| tile.pixels.chunks(tile.sides[2]));
    let (all, inner) = rows()
        .fold((0, 0), |(all, inner), row| (all + row.len(), inner + within(row, value).len()));
    // A strip that is one pixel wide has as many pixels as the shorter side.
    let side = tiles.first().map_or(1, |tile| tile.sides[1].min(tile.sides[2]));
    if all - inner < side || (inner as f64) < FILLED * all as f64 {
        return false;
    }
    let (mut alike, mut varied, mut grain, mut steps, mut ends) = (0, 0, 0.0, 0.0, 0);
    // NaN counts as no difference.
    let gap = |one: f32, other: f32| f64::from((one - other).abs().max(0.0));
    for row in rows().map(|row| &row[within(row, value)]) {
        if let [first, .., last] = *row {
            (steps, ends) = (steps + gap(first, value) + gap(last, value), ends + 2);
        }
        grain += row.windows(2).map(|pair| gap(pair[0], pair[1])).sum::<f64>();
        alike += row.iter().filter(|&&pixel| pixel == value).count();
        varied += row.windows(2).filter(|pair| pair[0] != pair[1]).count();
    }
    // A drawn shape is of one intensity.
    let is_drawn = 4 * varied <= inner;
    let is_cliff = steps * inner as f64 > CLIFF * grain * f64::from(ends);
    alike as f64 <= ALIKE * inner as f64 && is_cliff && !is_drawn
}

/// A row without the runs of this value at its ends.
fn within(row: &[f32], value: f32) -> std::ops::Range<usize> {
    let end = row.iter().rposition(|&pixel| pixel != value).map_or(0, |last| last + 1);
    row[..end].iter().position(|&pixel| pixel != value).unwrap_or(0)..end
}

/// Brings lone pixels that lie far beyond all others into the range of those.
pub(super) fn cool_hot_pixels(tiles: &mut [Tile]) -> Result<()> {
    let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
    for tile in tiles.iter().filter(|tile| tile.sides[1].min(tile.sides[2]) > 2) {
        let cols = tile.sides[2];
        let rows = tile.pixels.len() / cols;
        // A volume's planes are taken as one, which only makes their first and last rows neighbours.
        for row in tile.without_hot_pixels()?.pixels.chunks(cols).take(rows - 1).skip(1) {
            for &pixel in &row[1..cols - 1] {
                low = if pixel < low { pixel } else { low };
                high = if pixel > high { pixel } else { high };
            }
        }
    }
    if low < high && HOT * (high - low) < 1.0 {
        for pixel in tiles.iter_mut().flat_map(|tile| &mut tile.pixels) {
            *pixel = pixel.clamp(low, high);
        }
    }
    Ok(())
}
