//! Reads dice from a photograph taken from above.
//!
//! A die may be no brighter than its table, but its pips are made to be seen. So the search starts
//! from the pips and works outwards:
//!
//! 1. [`blobs`]: compact regions, at many thresholds and on each level of a [`pyramid`].
//! 2. [`pip`]: the blobs that are round, sharp and on an even ground, and [`bars`] of pips.
//! 3. [`layout`]: the groups of matching pips that could be a face.
//! 4. [`patch`]: how far the face's [`ground`] reaches around each group, up to its neighbours' [`shares`].
//! 5. [`outline`]: whether that is the shape of a die.
//! 6. [`faces`]: the groups that are believable, each with a score.
//! 7. [`choice`]: the best set of those, with no pip used twice.
//! 8. [`overlooked`]: a second look for pips that a glint or a smear hid.
//!
//! Lengths are relative to the pips, and colour differences to their contrast or to the noise.

mod atlas;
mod bars;
mod blobs;
mod choice;
mod colour;
mod faces;
mod geometry;
mod ground;
mod layout;
mod outline;
mod overlooked;
mod patch;
mod pip;
mod pyramid;
mod rim;
mod shares;
mod throw;

pub use throw::{DieWarning, PhotoDie, PhotoThrow};

use crate::{Grid, Result};
use faces::Face;
use pip::Pips;
use pyramid::{Level, Pyramid};

/// The pips in one throw are taken to differ in width by no more than this factor.
const PIP_VARIETY: f32 = 2.5;

/// Reads the top faces of the dice in a photograph taken from above.
///
/// `image` has the shape `[rows, cols]` or `[rows, cols, channels]`, with 1 channel (grey), 3 (red,
/// green, blue) or 4 (the last is opacity). Dice may be of any colour, and from about 30 pixels
/// wide to nearly the whole frame. Check each die's [warnings](PhotoDie::warnings) before you
/// rely on its value.
///
/// # Errors
///
/// [`Error::Channels`](crate::Error::Channels) for any other number of channels.
///
/// # Examples
///
/// ```
/// // A white die on a grey table, with three black pips.
/// let pixel = |row: i32, col: i32| {
///     let on_pip = |at: i32| (row - at).pow(2) + (col - at).pow(2) < 25;
///     match (row, col) {
///         _ if [35, 50, 65].into_iter().any(on_pip) => 0,
///         (20..80, 20..80) => 255,
///         _ => 90,
///     }
/// };
/// let pixels: Vec<u8> = (0..100 * 100).map(|index| pixel(index / 100, index % 100)).collect();
///
/// let throw = isles::dice_photo(&isles::Grid::new(&pixels, &[100, 100])?)?;
/// assert_eq!(throw.pips(), [3]);
/// assert!(throw.dice()[0].warnings().is_empty());
/// # Ok::<(), isles::Error>(())
/// ```
pub fn dice_photo(image: &Grid<'_, u8>) -> Result<PhotoThrow> {
    let pyramid = Pyramid::new(image)?;
    let mut pips = Pips::default();
    let mut levels = pyramid.levels().iter().rev().peekable();
    let mut faces = Vec::new();
    while let Some(level) = levels.next() {
        pips.search(&pyramid, level)?;
        if levels.peek().is_none_or(|next| next.is_large()) {
            faces = choice::choose(faces::candidates(&pyramid, &pips)?);
            if is_fine_enough(level, &faces) {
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

/// Whether there are dice, and `level` would have shown much smaller pips than theirs.
fn is_fine_enough(level: &Level, faces: &[Face]) -> bool {
    let trusted = faces.iter().filter(|face| face.is_trusted());
    let narrowest = trusted.map(|face| 2.0 * face.layout.model.radius).reduce(f32::min);
    narrowest.is_some_and(|width| width / PIP_VARIETY >= blobs::NARROWEST as f32 * level.scale)
}
