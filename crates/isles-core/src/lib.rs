//! The engine behind `isles`. Internal: it may change in any release.
//!
//! The engine works on runs of pixels, and data flows one way:
//!
//! ```text
//! samples -> pack -> runs -> links -> contacts -> forest -> seams -> paint or tally
//! ```
//!
//! A grid is cut into parts of whole layers (the rows of a picture, the planes of a volume). Each
//! part is labelled alone and then stitched to the one before it, whether the parts come from
//! threads or from a stream. [`Mask::reached_from_outside`] uses the same parts to find holes.
//! `docs/architecture.md` explains the method.

mod bits;
mod euclid;
mod fault;
mod flood;
mod grid;
mod isa;
mod join;
mod labelling;
mod memory;
mod segments;
mod stream;
mod work;

pub use bits::mask::Mask;
pub use bits::packable::Packable;
pub use euclid::{Search, Ties, distance, nearest};
pub use fault::{Fault, Result};
pub use flood::Patch;
pub use grid::canvas::Canvas;
pub use grid::layout::{Frame, Pixel};
pub use grid::neighbourhood::Neighbourhood;
pub use grid::sample_type::{Number, SampleType};
pub use grid::samples::{Band, Lane, Samples, Selection};
pub use isa::SimdLevel;
pub use join::forest::Forest;
pub use join::part::Run;
pub use join::seams::Merge;
pub use join::small::SmallMask;
pub use labelling::Labelling;
pub use labelling::by_id::AddRuns;
pub use labelling::paint::Ink;
pub use labelling::tally::Tally;
pub use memory::address_space::has_room_for;
pub use memory::allocation::{
    collected, filled, is_refusable, limit_spare_memory, refusable, reserve, zeros,
};
pub use memory::prefetch::prefetch;
pub use segments::{Ring, Rings, Segments, Touch};
pub use stream::chain::{Chain, Pieces};
pub use stream::{CountStream, NumberStream, PaintStream, TallyStream};
pub use work::dense::widen;
pub use work::interrupt::{Pace, checkpoint, interruptible, sort_by_key};
pub use work::plan::Plan;
