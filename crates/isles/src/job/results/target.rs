//! Where the pixels of a product go: into memory, or into a file.

use isles_io::raster;

use super::output::Output;
use crate::job::source::Block;
use crate::lists::resize;
use crate::{Error, Order, Result, Sample};

/// Takes the pixels of a product, block by block.
pub trait Target<T> {
    /// Room for the next block's pixels, and their order.
    fn room(&mut self, len: usize) -> Result<(&mut [T], Order)>;

    /// Takes those pixels. `absent`, in that order, says which have no data.
    fn take(&mut self, absent: Option<&[bool]>) -> Result<()>;

    /// Is told the number of regions before the first block.
    fn count(&mut self, _regions: u64) {}

    /// Whether it needs to be told of the pixels without data.
    fn marks(&self) -> bool;
}

pub struct Memory<'m, T> {
    pub pixels: &'m mut [T],
    pub missing: Option<&'m mut [bool]>,
    pub order: Order,
    /// The latest block.
    pub range: std::ops::Range<usize>,
}

impl<T> Target<T> for Memory<'_, T> {
    fn room(&mut self, len: usize) -> Result<(&mut [T], Order)> {
        self.range = self.range.end..self.range.end + len;
        Ok((self.pixels.get_mut(self.range.clone()).ok_or(Error::Changed)?, self.order))
    }

    fn take(&mut self, absent: Option<&[bool]>) -> Result<()> {
        if let (Some(missing), Some(absent)) = (&mut self.missing, absent) {
            missing[self.range.clone()].copy_from_slice(absent);
        }
        Ok(())
    }

    fn marks(&self) -> bool {
        self.missing.is_some()
    }
}

pub struct File<'f, 'o, T> {
    pub output: &'f mut Output<'o>,
    pub pixels: Vec<T>,
}

impl<T: Sample + bytemuck::NoUninit + Stored> Target<T> for File<'_, '_, T> {
    fn room(&mut self, len: usize) -> Result<(&mut [T], Order)> {
        resize(&mut self.pixels, len)?;
        Ok((&mut self.pixels, Order::RowMajor))
    }

    fn take(&mut self, absent: Option<&[bool]>) -> Result<()> {
        self.output.write::<T::As>(bytemuck::cast_slice(&self.pixels), absent)
    }

    fn count(&mut self, count: u64) {
        self.output.count(count);
    }

    fn marks(&self) -> bool {
        true
    }
}

/// The type in which a file holds a sample.
pub trait Stored {
    type As: raster::Sample;
}

impl Stored for bool {
    type As = u8;
}

macro_rules! stored {
    ($($type:ty)*) => {$(impl Stored for $type { type As = Self; })*};
}
stored!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);

/// Lets `fill` write the pixels of the next block.
pub fn paint<T>(
    target: &mut dyn Target<T>,
    block: Block<'_>,
    fill: impl FnOnce(&mut [T], Order) -> Result<()>,
) -> Result<()> {
    let (wants_absent, (out, order)) = (target.marks(), target.room(block.len())?);
    fill(out, order)?;
    target.take(if wants_absent { block.missing(order)? } else { None }.as_deref())
}
