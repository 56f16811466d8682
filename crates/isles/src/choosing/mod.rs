//! Choosing the foreground of a grey picture.

#[cfg(feature = "io")]
pub(crate) mod auto;
pub(crate) mod bands;
pub(crate) mod brightness;
mod choose;
pub(crate) mod counting;
#[cfg(all(feature = "draw", feature = "io"))]
mod filtered;
mod filters;
mod global;
pub(crate) mod ground;
pub(crate) mod histogram;
mod li;
mod noise;
pub(crate) mod otsu;
mod peaks;
pub(crate) mod picture;
mod sauvola;
mod settings;
mod shading;
mod triangle;

pub use choose::Chosen;
#[cfg(all(feature = "draw", feature = "io"))]
pub(crate) use filtered::filtered;
pub use li::li;
pub use noise::NoiseTest;
pub use otsu::{otsu, try_otsu};
pub use settings::{Choosing, Settled, Threshold};
pub use triangle::triangle;
