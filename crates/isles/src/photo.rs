//! Dice in photographs. The method is in the crate `isles-photo`.

use isles_core::reserve;
pub use isles_photo::{DieWarning, PhotoDie, PhotoThrow};

use crate::{Error, Grid, Result};

/// Reads the top faces of the dice in a photograph.
///
/// `image` has the shape `[rows, cols]` or `[rows, cols, channels]`, with 1 channel (grey), 3 (red,
/// green, blue) or 4 (the last is opacity). Dice may be of any colour, and from about 20 pixels
/// wide to nearly the whole frame. Check each die's [warnings](PhotoDie::warnings), and what is
/// [left out](PhotoThrow::left_out), before you rely on the values.
///
/// # Errors
///
/// [`Error::Channels`] for any other number of channels, and [`Error::OutOfMemory`].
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
    let shape = match *image.shape() {
        [rows, cols] => [rows, cols, 1],
        [rows, cols, channels @ (1 | 3 | 4)] => [rows, cols, channels],
        _ => return Err(Error::Channels { found: image.shape()[2] }),
    };
    if let Some(samples) = image.as_slice() {
        return Ok(isles_photo::read(samples, shape)?);
    }
    // A view with strides of zero can be far larger than memory.
    let mut samples = Vec::new();
    reserve(&mut samples, shape.into_iter().fold(1, usize::saturating_mul))?;
    image.iter().for_each(|sample| samples.push(sample));
    Ok(isles_photo::read(&samples, shape)?)
}
