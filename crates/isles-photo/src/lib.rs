//! Reads dice from a photograph taken from above. Internal: it may change in any release.
//!
//! A die may be no brighter than its table, but its pips are made to be seen. So the search starts
//! from the pips and works outwards:
//!
//! 1. `blobs`: compact regions, at many thresholds and on each octave of a `pyramid`.
//! 2. `pip`: the blobs that are round, sharp and on an even ground, and `bars` of pips.
//! 3. `group`: the groups of matching pips that could be a face.
//! 4. `patch`: how far the face's `ground` reaches around each group, up to its neighbours' `shares`.
//! 5. `outline`: whether that is the shape of a die.
//! 6. `faces`: the groups that are believable, each with a score.
//! 7. `choice`: the best set of those, with no pip used twice.
//! 8. `overlooked`: a second look for pips that a glint or a smear hid.
//!
//! Lengths are relative to the pips, and colour differences to their contrast or to the noise.

mod bars;
mod blobs;
mod choice;
mod colour;
mod faces;
mod geometry;
mod ground;
mod group;
mod outline;
mod overlooked;
mod patch;
mod pip;
mod pips;
mod pyramid;
mod regions;
mod rim;
mod shares;
mod spatial_hash;
mod throw;

pub use throw::{DieWarning, PhotoDie, PhotoThrow};

use isles_core::Result;

use faces::Face;
use pips::Pips;
use pyramid::{Octave, Pyramid};

/// The pips in one throw are taken to differ in width by no more than this factor.
const PIP_VARIETY: f32 = 2.5;

/// Reads the dice in `samples`, which are in row-major order with 1, 3 or 4 channels last.
pub fn read(samples: &[u8], shape: [usize; 3]) -> Result<PhotoThrow> {
    let pyramid = Pyramid::new(samples, shape)?;
    let mut pips = Pips::default();
    let mut octaves = pyramid.octaves().iter().rev().peekable();
    let mut faces = Vec::new();
    while let Some(octave) = octaves.next() {
        pips.search(&pyramid, octave)?;
        if octaves.peek().is_none_or(|next| next.is_large()) {
            faces = choice::choose(faces::candidates(&pyramid, &pips)?);
            if is_fine_enough(octave, &faces) {
                break;
            }
        }
    }
    let overlooked: Vec<_> =
        faces.iter().flat_map(|face| overlooked::pips_of(face, &pips, &pyramid)).collect();
    if !overlooked.is_empty() {
        pips.add(overlooked);
        faces = choice::choose(faces::candidates(&pyramid, &pips)?);
    }
    Ok(PhotoThrow::new(&faces, &pips, pyramid.shape()))
}

/// Whether there are dice, and `octave` would have shown much smaller pips than theirs.
fn is_fine_enough(octave: &Octave, faces: &[Face]) -> bool {
    let trusted = faces.iter().filter(|face| face.is_trusted());
    let narrowest = trusted.map(|face| 2.0 * face.group.model.radius).reduce(f32::min);
    narrowest.is_some_and(|width| width / PIP_VARIETY >= blobs::NARROWEST as f32 * octave.scale)
}
