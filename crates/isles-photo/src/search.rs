//! Runs the finder and the reader over the octaves, from the smallest, and spares them what it can.

use isles_core::Result;

use crate::choice::{Dice, is_sure};
use crate::finder::{Candidate, Finder, NARROWEST, sharp_tiles, tiles};
use crate::lists::{collect, push};
use crate::pyramid::{Octave, Pyramid};
use crate::reader::{Reader, Reading};
use crate::spatial_hash::SpatialHash;

/// The dice in a large picture are taken to differ in width by no more than this factor.
const WIDTH_VARIETY: f32 = 1.6;

/// A list of candidates is given up after this many that are no sure dice, on a whole octave and on
/// one tile, and each sure die earns some more. That bounds the time on a cloth with many dots.
const OCTAVE_PATIENCE: usize = 48;
const TILE_PATIENCE: usize = 4;
const PATIENCE_PER_DIE: usize = 6;
/// A large octave is given up after this many tiles in a row with no sure die.
const MOST_EMPTY_TILES: usize = 6;

/// Everything that may be a die. Some readings overlap.
pub(crate) fn readings(pyramid: &Pyramid) -> Result<Vec<Reading>> {
    let mut finder = Finder::new()?;
    let mut search =
        Search { pyramid, reader: Reader::new()?, sure: Dice::default(), unsure: Vec::new() };
    for octave in pyramid.octaves().iter().rev() {
        if !octave.is_large() {
            search.examine(&finder.search(octave, tiles(octave))?, OCTAVE_PATIENCE)?;
        } else if !is_too_fine(octave, search.sure.all()) {
            let mut empty = 0;
            for tile in sharp_tiles(pyramid, octave)? {
                let has_die = search.examine(&finder.search(octave, [tile])?, TILE_PATIENCE)?;
                empty = if has_die { 0 } else { empty + 1 };
                if empty == MOST_EMPTY_TILES {
                    break;
                }
            }
        }
    }
    collect(search.sure.into_vec().into_iter().chain(search.unsure))
}

struct Search<'a> {
    pyramid: &'a Pyramid<'a>,
    reader: Reader,
    sure: Dice,
    unsure: Vec<Reading>,
}

impl Search<'_> {
    /// Reads each place once, and tells whether any held a sure die, new or not.
    fn examine(&mut self, candidates: &[Candidate], mut patience: usize) -> Result<bool> {
        let (mut tried, mut has_die) = (SpatialHash::default(), false);
        for (index, candidate @ &Candidate { pose, .. }) in candidates.iter().enumerate() {
            if tried.near([pose.centre; 2]).any(|other| candidates[other].pose.is_at(pose.centre)) {
                continue;
            }
            if self.sure.all_near(pose).any(|die| die.pose.is_same(pose)) {
                has_die = true;
                continue;
            }
            tried.add(index, pose.corners())?;
            match self.reader.read(self.pyramid, candidate)? {
                Some(reading) if is_sure(&reading) => {
                    self.sure.add(reading)?;
                    (has_die, patience) = (true, patience + PATIENCE_PER_DIE);
                }
                reading => {
                    reading.map_or(Ok(()), |reading| push(&mut self.unsure, reading))?;
                    patience -= 1;
                }
            }
            if patience == 0 {
                break;
            }
        }
        Ok(has_die)
    }
}

/// Whether there are dice, and the octave before this one would have shown much smaller ones.
fn is_too_fine(octave: &Octave, dice: &[Reading]) -> bool {
    let narrowest = dice.iter().map(|die| die.pose.width).reduce(f32::min);
    narrowest.is_some_and(|width| width / WIDTH_VARIETY >= 2.0 * NARROWEST * octave.scale)
}
