//! The engine behind `isles`. Internal: it may change in any release.
//!
//! The engine works on runs of cells, and data flows one way:
//!
//! ```text
//! samples -> pack -> runs -> links -> contacts -> forest -> seams -> paint or tally
//! ```
//!
//! A grid is cut into parts of whole layers (the rows of a picture, the planes of a volume). Each
//! part is labelled alone and then stitched to the one before it, whether the parts come from
//! threads or from a stream. [`Mask::reached_from_outside`] uses the same parts to find holes.
//! `docs/architecture.md` explains the method.

mod address_space;
mod allocation;
mod bitmap;
mod buffer;
mod canvas;
mod chain;
mod contacts;
mod dense;
mod euclid;
mod fault;
mod flood;
mod forest;
mod huge_pages;
mod interrupt;
mod isa;
mod labelling;
mod layout;
mod links;
mod mask;
mod neighbourhood;
mod outside;
mod pack;
mod packable;
mod paint;
mod part;
mod plan;
mod prefetch;
mod runs;
mod samples;
mod seams;
mod segments;
mod small;
mod spans;
mod stream;
mod tally;
mod workers;

pub use address_space::has_room_for;
pub use allocation::{
    collected, filled, is_refusable, limit_spare_memory, refusable, reserve, zeros,
};
pub use canvas::Canvas;
pub use chain::{Chain, Pieces};
pub use dense::{Strip, widen};
pub use euclid::{Search, Ties, distance, nearest};
pub use fault::{Fault, Result};
pub use flood::Patch;
pub use forest::Forest;
pub use interrupt::{Pace, checkpoint, interruptible, sort_by_key};
pub use isa::SimdLevel;
pub use labelling::Labelling;
pub use layout::{Cell, Frame};
pub use mask::Mask;
pub use neighbourhood::Neighbourhood;
pub use packable::Packable;
pub use paint::Ink;
pub use part::Run;
pub use plan::Plan;
pub use prefetch::prefetch;
pub use samples::{Band, Lane, Samples, Selection};
pub use seams::Merge;
pub use segments::{Ring, Rings, Segments, Touch};
pub use small::SmallMask;
pub use stream::{CountStream, NumberStream, PaintStream, TallyStream};
pub use tally::Tally;
