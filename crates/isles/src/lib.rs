//! Find, count and measure connected regions in 2-D and 3-D grids.
//!
//! A [`Grid`] views your samples. One of its methods chooses the foreground and gives an [`Input`].
//! A [`Labeller`] turns that into [`Regions`], which can be measured, filtered or painted.
//!
//! ```
//! use isles::{Connectivity, Grid, Labeller};
//!
//! let pixels = b"\
//!     XX..X\
//!     .X..X\
//!     ..X..";
//! let land = Grid::new(pixels, &[3, 5])?.equal(b'X');
//!
//! let regions = Labeller::new().connectivity(Connectivity::FOUR).label(&land)?;
//! assert_eq!(regions.to_vec::<u8>()?, [
//!     1, 1, 0, 0, 2,
//!     0, 1, 0, 0, 2,
//!     0, 0, 3, 0, 0,
//! ]);
//! let areas: Vec<u64> = regions.measure()?.iter().map(|region| region.area()).collect();
//! assert_eq!(areas, [3, 2, 1]);
//! # Ok::<(), isles::Error>(())
//! ```
//!
//! # Conventions
//!
//! - Axes are (row, col), or (plane, row, col). Positions count from 0 and boxes are half-open.
//! - Regions are numbered from 1 by their first pixel in row-major order, and 0 is the background.
//!   Threads, the processor, strides and streaming never change a result. The regions of a
//!   [label image](Grid::by_label) are numbered in the order of their ids.
//! - A list with an entry for each region is in label order, so label `n` is at index `n - 1`.
//! - NaN belongs to no region.
//! - A bad argument gives an [`Error`], never a panic.
//!
//! The solvers [`mines`], [`dice`] and [`reach`] answer three classic problems with the same
//! engine, and `dice_photo` reads real dice from a photograph.

// Much of what streams a grid serves only the job.
#![cfg_attr(not(feature = "io"), allow(dead_code, unused_imports))]

mod by_label;
mod choosing;
pub mod chunks;
mod connectivity;
#[cfg(feature = "draw")]
pub mod draw;
mod error;
mod flood;
mod graticule;
mod grid;
mod holes;
mod input;
#[cfg(feature = "io")]
pub mod job;
mod labeller;
mod lists;
mod measures;
mod minus;
mod options;
mod outline;
#[cfg(feature = "photo")]
mod photo;
mod redrawing;
mod regions;
mod sample;
mod sample_type;
mod separating;
mod shape;
mod solvers;
mod spacing;
mod steps;
mod stream;
mod touching;
#[cfg(any(feature = "image", feature = "ndarray"))]
mod views;
mod wrap;

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Manual;

pub use choosing::{Choosing, Chosen, Threshold, li, otsu, triangle, try_otsu};
pub use connectivity::Connectivity;
pub use error::{Error, Need, Result};
pub use flood::Flood;
pub use grid::Grid;
pub use input::Input;
#[cfg(feature = "io")]
pub use job::{Found, Job, Select, Source, open};
pub use labeller::Labeller;
pub use measures::{
    Column, Columns, Condition, GreyValues, Kind, Measure, Measuring, Nesting, Region, Score, Table,
};
pub use options::{Opt, Spelling};
pub use outline::Outlines;
#[cfg(feature = "photo")]
pub use photo::{DieWarning, PhotoDie, PhotoThrow, dice_photo};
pub use regions::Regions;
pub use sample::{Label, Sample};
pub use sample_type::Values;
pub use shape::Order;
#[doc(hidden)]
pub use solvers::SmallGrid;
pub use solvers::{
    Chords, Door, Link, LockedDoor, Mines, Move, Reach, Throw, dice, mines, reach,
    reach_with_doors, reach_with_links,
};
pub use spacing::Spacing;
pub use steps::{Cleaned, Dropped, SplitBy, Steps};
pub use stream::{CountStream, LabelStream, MeasureStream, Painter};
pub use wrap::Wrap;

/// The version and the level of vector code, as lines of text.
pub fn configuration() -> String {
    use isles_core::SimdLevel;
    let available: Vec<_> = SimdLevel::available().map(SimdLevel::name).collect();
    let (version, level) = (env!("CARGO_PKG_VERSION"), SimdLevel::best().name());
    format!("isles {version}\nsimd: {level}\nsimd available: {}\n", available.join(" "))
}
