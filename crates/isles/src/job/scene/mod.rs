//! A grid and its regions in forms that can be looked at anywhere, for a viewer and for pictures.
//! It serves the command, and may change in any release.
//!
//! | Type | Is |
//! | --- | --- |
//! | [`Backdrop`] | The pixels, which can be looked at while they are read |
//! | [`Marks`] | The region at each pixel |
//! | [`Window`] | A part of one plane of either, at some scale |

mod backdrop;
mod histogram;
mod marks;
mod opening;
mod preview;
mod recent;
mod upright;
mod window;

pub use backdrop::{Axes, Backdrop, Feed, Shown};
pub use histogram::Histogram;
pub use marks::Marks;
pub use opening::{Guess, Opening};
pub use recent::Recent;
pub use upright::Upright;
pub use window::Window;
