//! Step 1: places that might be the top face of a die.
//!
//! A small network looks over each octave for dice from 10 to 24 of its pixels wide. It is quick
//! and credulous, and the [reader](crate::reader) sorts out what it finds.

use std::cmp::Reverse;
use std::ops::Range;

use isles_core::Result;

use crate::geometry::{Point, Pose};
use crate::lists::{collect, push};
use crate::network::{Maps, Network};
use crate::pyramid::{BACKDROP, Octave, Pyramid};

/// The network answers once for each square of this many pixels.
const CELL: usize = 8;
/// The narrowest die that it looks for, and the width that it compares others to.
pub(crate) const NARROWEST: f32 = 10.0;
const USUAL_WIDTH: f32 = 16.0;
/// The logarithm of the least odds that are worth a closer look.
const LEAST_ODDS: f32 = -3.5;

/// The side of a tile, and how much of its surroundings the network sees with it.
const TILE: usize = 28 * CELL;
const MARGIN: usize = 2 * CELL;
/// On a large octave, a tile with no step of this many grey levels is passed over.
const SHARP_STEP: u8 = 56;

/// Rows and columns of an octave.
pub(crate) type Tile = [Range<usize>; 2];

pub(crate) struct Candidate {
    pub pose: Pose,
    /// The logarithm of the odds that it is a die.
    pub odds: f32,
}

pub(crate) struct Finder(Network);

impl Finder {
    pub fn new() -> Result<Self> {
        Network::take(&mut &include_bytes!("finder.bin")[..]).map(Self)
    }

    /// The candidates on some tiles of an octave, the likeliest first.
    pub fn search(
        &mut self,
        octave: &Octave,
        tiles: impl IntoIterator<Item = Tile>,
    ) -> Result<Vec<Candidate>> {
        let mut found = Vec::new();
        tiles.into_iter().try_for_each(|tile| self.search_tile(octave, tile, &mut found))?;
        found.sort_unstable_by(|a, b| b.odds.total_cmp(&a.odds));
        Ok(found)
    }

    fn search_tile(
        &mut self,
        octave: &Octave,
        tile: Tile,
        found: &mut Vec<Candidate>,
    ) -> Result<()> {
        let [rows, cols] = &tile;
        let [top, left] = [rows, cols].map(|span| span.start.saturating_sub(MARGIN));
        let (bottom, right) =
            (octave.rows.min(rows.end + MARGIN), octave.cols.min(cols.end + MARGIN));
        // A cell is centred on its first pixel, so the last pixels need one more.
        let [height, width] = [bottom - top, right - left].map(|side| side + CELL / 2);
        let mut input = Maps::zeros([height, width, 3])?;
        for (row, line) in (top..bottom).zip(input.samples.chunks_exact_mut(3 * width)) {
            for (sample, &byte) in line.iter_mut().zip(octave.row(row)[left..right].as_flattened())
            {
                *sample = (f32::from(byte) - f32::from(BACKDROP)) / 64.0;
            }
        }
        let answers = self.0.run(&input)?;
        let cells = |axis: usize, first: usize| {
            let end = (tile[axis].end - first) / CELL + 1;
            (tile[axis].start - first) / CELL..end.min(answers.shape[axis])
        };
        for row in cells(0, top) {
            for col in cells(1, left) {
                if let [odds, across, down, growth, ..] = *answers.at(row, col)
                    && odds > LEAST_ODDS
                {
                    let corner = Point::new(top as f32 + 0.5, left as f32 + 0.5);
                    let cells = Point::new(row as f32 + down, col as f32 + across);
                    let pose = Pose {
                        centre: octave.in_photo(corner + cells * CELL as f32),
                        width: USUAL_WIDTH * (growth.clamp(-2.0, 2.0) / 2.0).exp() * octave.scale,
                    };
                    push(found, Candidate { pose, odds })?;
                }
            }
        }
        Ok(())
    }
}

pub(crate) fn tiles(octave: &Octave) -> impl Iterator<Item = Tile> {
    let spans = |side: usize| (0..side).step_by(TILE).map(move |at| at..side.min(at + TILE));
    spans(octave.rows)
        .flat_map(move |rows| spans(octave.cols).map(move |cols| [rows.clone(), cols]))
}

/// The tiles of a large octave that have sharp detail, the sharpest first.
pub(crate) fn sharp_tiles(
    pyramid: &Pyramid,
    octave: &Octave,
) -> Result<impl Iterator<Item = Tile>> {
    let half = pyramid.for_step(2.0 * octave.scale);
    let graded = tiles(octave).map(|tile| (sharpness(half, &tile), tile));
    let mut sharp = collect(graded.filter(|&(step, _)| step >= SHARP_STEP))?;
    sharp.sort_unstable_by_key(|&(step, _)| Reverse(step));
    Ok(sharp.into_iter().map(|(_, tile)| tile))
}

/// The greatest step of any channel within two pixels of `half`, the next smaller octave, which has
/// less noise. Pips are round, so it is enough to look along the rows.
fn sharpness(half: &Octave, [rows, cols]: &Tile) -> u8 {
    let along = |row| {
        let bytes = half.row(row)[cols.start / 2..cols.end / 2].as_flattened();
        let later = bytes.get(2 * 3..).unwrap_or_default();
        bytes.iter().zip(later).map(|(a, b)| a.abs_diff(*b)).fold(0, u8::max)
    };
    (rows.start / 2..rows.end / 2).map(along).fold(0, u8::max)
}
