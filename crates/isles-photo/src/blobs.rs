//! Step 1: regions that might be pips.
//!
//! No single threshold suits both a die in the light and a die in the shade, so each octave is cut
//! into tiles and each tile is labelled at many thresholds, above and below. A pip is a small,
//! compact region at some of them. So is much else, which the next step sorts out.

use std::ops::Range;

use isles_core::{Result, Tally};

use crate::bars::{self, Bar};
use crate::colour::{chroma, luminance};
use crate::geometry::{Blob, Point};
use crate::pyramid::{Octave, Pyramid};
use crate::regions::{self, FOUR};

/// The widths of blob that an octave looks for, in its own pixels. The range spans more than a
/// factor of two, so that most pips get a second chance on the next octave.
pub(crate) const NARROWEST: usize = 5;
const WIDEST: usize = 14;
/// The photograph itself has no finer octave to leave smaller blobs to.
const NARROWEST_AT_FULL_SIZE: usize = 2;

/// The side of a tile. Tiles overlap so that every blob lies clear of the border in one of them.
const TILE: usize = 192;
const OVERLAP: usize = WIDEST + 2;

/// The most intervals into which thresholds divide a tile's range of values.
const INTERVALS: u8 = 12;
/// The least distance between thresholds. Chroma is noisier, and needed only for strong colours.
const LUMINANCE_STEP: u8 = 12;
const CHROMA_STEP: u8 = 40;

/// On a large octave, a tile with no step of this many grey levels is passed over.
const SHARP_STEP: u8 = 56;

/// A disc fills 79% of its box, and this leaves room for a glint.
const LEAST_FILL: f32 = 0.55;

/// What the thresholds of one tile show. Most things appear several times over.
#[derive(Default)]
pub(crate) struct Sightings {
    pub blobs: Vec<Blob>,
    pub bars: Vec<[Bar; 2]>,
}

/// Searches one octave, a tile at a time.
pub(crate) fn by_tile(
    pyramid: &Pyramid,
    octave: &Octave,
) -> impl Iterator<Item = Result<Sightings>> {
    let tiles = spans(octave.rows).flat_map(move |rows| {
        spans(octave.cols).map(move |cols| Tile { octave, rows: rows.clone(), cols })
    });
    let half = pyramid.for_step(2.0 * octave.scale);
    tiles.filter(move |tile| !octave.is_large() || tile.has_sharp_detail(half)).map(|tile| {
        let mut sightings = Sightings::default();
        tile.sweep(&tile.values(luminance), LUMINANCE_STEP, &mut sightings)?;
        tile.sweep(&tile.values(chroma), CHROMA_STEP, &mut sightings)?;
        Ok(sightings)
    })
}

fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    (0..length.saturating_sub(OVERLAP).max(1))
        .step_by(TILE - OVERLAP)
        .map(move |start| start..length.min(start + TILE))
}

struct Tile<'a> {
    octave: &'a Octave<'a>,
    rows: Range<usize>,
    cols: Range<usize>,
}

impl Tile<'_> {
    /// Whether any channel steps sharply within two pixels of `half`, the next smaller octave, which
    /// has less noise. Pips are round, so it is enough to look along the rows.
    fn has_sharp_detail(&self, half: &Octave) -> bool {
        (self.rows.start / 2..self.rows.end / 2).any(|row| {
            let bytes = half.row(row)[self.cols.start / 2..self.cols.end / 2].as_flattened();
            let steps = bytes.iter().zip(&bytes[2 * 3..]).map(|(a, b)| a.abs_diff(*b));
            steps.fold(0, u8::max) >= SHARP_STEP
        })
    }

    fn values(&self, value: impl Fn([u8; 3]) -> u8) -> Vec<u8> {
        let mut values = Vec::with_capacity(self.rows.len() * self.cols.len());
        for row in self.rows.clone() {
            values
                .extend(self.octave.row(row)[self.cols.clone()].iter().map(|&pixel| value(pixel)));
        }
        values
    }

    fn sweep(&self, values: &[u8], least_step: u8, sightings: &mut Sightings) -> Result<()> {
        for threshold in thresholds(values, least_step) {
            for chosen in [0..=threshold, threshold + 1..=u8::MAX] {
                // Pips that nearly touch stay apart longest when corners do not join.
                let regions = regions::label(values, self.shape(), chosen, FOUR)?;
                let table = regions.tallies()?;
                sightings.blobs.extend(table.iter().filter_map(|region| self.blob(region)));
                sightings.bars.extend(bars::pairs(&regions, &table, self.octave, self.origin())?);
            }
        }
        Ok(())
    }

    fn shape(&self) -> [usize; 2] {
        [self.rows.len(), self.cols.len()]
    }

    fn origin(&self) -> Point {
        Point::new(self.rows.start as f32, self.cols.start as f32)
    }

    fn blob(&self, region: &Tally) -> Option<Blob> {
        let [height, width] = regions::sides(region);
        let (short, long) = (height.min(width), height.max(width));
        let narrowest = if self.octave.scale > 1.0 { NARROWEST } else { NARROWEST_AT_FULL_SIZE };
        let compact = short >= narrowest
            && long <= WIDEST
            && 2 * long <= 3 * short + 1
            && region.area as f32 >= LEAST_FILL * (height * width) as f32;
        (compact && !regions::touches_border(region, self.shape())).then(|| {
            // A glint moves the centroid, but not the box.
            let middle = |axis: usize| (region.start[axis] + region.stop[axis] - 1) as f32 / 2.0;
            let centre = self.origin() + Point::new(middle(1), middle(2));
            Blob {
                centre: self.octave.in_photo(centre),
                radius: (height + width) as f32 / 4.0 * self.octave.scale,
            }
        })
    }
}

/// Evenly spaced thresholds, none within a step of the extremes. A plain tile gets none.
fn thresholds(values: &[u8], least_step: u8) -> impl Iterator<Item = u8> {
    let (low, high) =
        values.iter().fold((u8::MAX, 0), |(low, high), &value| (low.min(value), high.max(value)));
    let range = high.saturating_sub(low);
    let intervals = (range / least_step).min(INTERVALS);
    (1..intervals)
        .map(move |index| low + (u16::from(range) * u16::from(index) / u16::from(intervals)) as u8)
}
