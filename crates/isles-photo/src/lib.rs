//! Reads dice in photographs for `isles`. Internal: it may change in any release.
//!
//! Two small networks do the seeing. `scripts/train_dice` trains them on rendered pictures alone.
//!
//! ```text
//! pyramid -> finder -> reader -> choice -> pips -> throw
//! ```
//!
//! The finder proposes places on each octave of the pyramid, and the reader gives each a value or
//! rejects it. The choice settles overlaps, and the engine then measures the pips.

mod choice;
mod colour;
mod convolve;
mod finder;
mod geometry;
mod lists;
mod network;
mod outline;
mod pips;
mod pyramid;
mod reader;
mod search;
mod spatial_hash;
mod throw;

use isles_core::Result;

use pyramid::Pyramid;
pub use throw::{DieWarning, PhotoDie, PhotoThrow};

/// Reads the dice in `samples`, which are in row-major order with 1, 3 or 4 channels last.
pub fn read(samples: &[u8], shape: [usize; 3]) -> Result<PhotoThrow> {
    let pyramid = Pyramid::new(samples, shape)?;
    let (dice, left_out) = choice::choose(search::readings(&pyramid)?, pyramid.shape())?;
    PhotoThrow::new(&pyramid, &dice, &left_out)
}
