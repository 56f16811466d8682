//! What the engine asks of a source of pixels, and the bits that it gets back.

use std::ops::Range;

use crate::Result;
use crate::bits::bitmap::{Bitmap, all_or_none};
use crate::grid::layout::{BitLayout, Frame};
use crate::isa::SimdLevel;
use crate::memory::buffer::Buffer;

/// Something that can be labelled.
pub trait Packable: Sync {
    /// Whether neighbours join only where their values are equal.
    fn by_value(&self) -> bool;
    /// Writes the requested layers as bits.
    fn pack(&self, job: Packing<'_>) -> Result<()>;
}

/// A request to pack some layers of a [`Packable`].
pub struct Packing<'a> {
    pub(crate) level: SimdLevel,
    pub(crate) frame: &'a Frame,
    pub(crate) layers: Range<usize>,
    /// The layout of `pixels`.
    pub(crate) into: BitLayout,
    /// The position in `pixels` of the first pixel to pack.
    pub(crate) at: usize,
    pub(crate) pixels: &'a mut Bitmap,
    /// Where runs of equal value go, if they are wanted.
    pub(crate) values: Option<&'a mut ValueRuns>,
}

/// What is known of a source that is by value, beyond its pixels and its starts.
#[derive(Debug)]
pub(crate) struct Values {
    /// Each run's value, after a dummy for run 0.
    pub of_run: Buffer<u64>,
    /// The pixels that equal the one above them.
    pub repeats: Bitmap,
    /// The position from which `repeats` is right. A slab cannot see the samples before it.
    pub compared_from: usize,
}

/// Where packing puts the runs of equal value.
pub(crate) struct ValueRuns {
    pub starts: Bitmap,
    pub values: Values,
    /// All ones if pixels side by side may share a run.
    pub joins: u64,
}

impl ValueRuns {
    pub fn new(layout: &BitLayout, joins_sideways: bool) -> Result<Self> {
        // A guess at the number of runs. The list grows if there are more.
        let mut of_run = Buffer::with_capacity(layout.bits() / 16 + 65)?;
        of_run.push(0);
        let values = Values { of_run, repeats: Bitmap::clear(layout)?, compared_from: 0 };
        Ok(Self { starts: Bitmap::clear(layout)?, values, joins: all_or_none(joins_sideways) })
    }
}
