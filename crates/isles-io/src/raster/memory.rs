//! Allocation that respects the caller's limit and fails without aborting.

use bytemuck::Zeroable;

use super::error::{Error, Result};

/// The most bytes that a buffer, or a decoder as a whole, may take.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit(pub u64);

impl Limit {
    /// Checks `needed` against the limit alone.
    pub fn allow(self, needed: u64) -> Result<()> {
        match self {
            Self(limit) if needed > limit => Err(Error::OverLimit { needed, limit }),
            _ => Ok(()),
        }
    }

    /// A buffer whose pages cost nothing until they are written.
    pub fn zeroed<T: Zeroable>(self, len: usize) -> Result<Vec<T>> {
        let needed = (len as u64).saturating_mul(size_of::<T>() as u64);
        self.allow(needed)?;
        isles_core::refusable(|| bytemuck::allocation::try_zeroed_vec(len))
            .map_err(|()| Error::OutOfMemory(needed))
    }

    /// Gives `buffer` the length `len`, with any content, and reuses its memory if it can.
    pub fn resize<T: Zeroable + Copy>(self, buffer: &mut Vec<T>, len: usize) -> Result<()> {
        if len <= buffer.capacity() {
            buffer.resize(len, T::zeroed());
        } else {
            *buffer = Vec::new();
            *buffer = self.zeroed(len)?;
        }
        Ok(())
    }

    /// Tries an allocation on behalf of code that would abort if it failed.
    pub fn probe(self, needed: u64) -> Result<()> {
        let len = usize::try_from(needed).unwrap_or(usize::MAX);
        std::hint::black_box(self.zeroed::<u8>(len)?);
        Ok(())
    }
}
