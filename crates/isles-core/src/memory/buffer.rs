//! Working memory, whose large blocks are used again.
//!
//! The system allocator gives large blocks back to the kernel, and faulting them in again costs
//! about as much as labelling does. A dropped buffer therefore waits in a bounded pool.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use crate::memory::allocation::{most_spare, reserve};
use crate::work::interrupt::checkpoint;
use crate::{Fault, Result};

/// Smaller blocks are served well by the allocator itself.
const LEAST_POOLED_BYTES: usize = 32 << 10;
/// The most that the pool of each element type keeps.
const MOST_POOLED_BYTES: usize = 32 << 20;

/// An element type with a pool of its own.
pub(crate) trait Pooled: Copy + Default + 'static {
    fn pool() -> &'static Mutex<Vec<Vec<Self>>>;
}

macro_rules! pooled {
    ($($element:ty),*) => {$(
        impl Pooled for $element {
            fn pool() -> &'static Mutex<Vec<Vec<Self>>> {
                static POOL: Mutex<Vec<Vec<$element>>> = Mutex::new(Vec::new());
                &POOL
            }
        }
    )*};
}
pooled!(u32, u64);

/// A `Vec` that comes from the pool and returns to it.
///
/// The pool is only ever tried, never waited for: a child process may inherit it locked.
#[derive(Debug, Default)]
pub(crate) struct Buffer<T: Pooled>(Vec<T>);

impl<T: Pooled> Buffer<T> {
    #[inline(always)]
    pub fn with_capacity(capacity: usize) -> Result<Self> {
        let mut buffer = Self::used(capacity)?;
        buffer.clear();
        Ok(buffer)
    }

    #[inline(always)]
    pub fn zeroed(len: usize) -> Result<Self> {
        let mut buffer = Self::with_capacity(len)?;
        buffer.resize(len, T::default());
        Ok(buffer)
    }

    /// Items of any value, for a caller that sets them all.
    #[inline(always)]
    pub fn stale(len: usize) -> Result<Self> {
        let mut buffer = Self::used(len)?;
        buffer.resize(len, T::default());
        Ok(buffer)
    }

    /// A block with this capacity, which may hold what its last user left.
    #[inline(always)]
    fn used(capacity: usize) -> Result<Self> {
        if capacity < LEAST_POOLED_BYTES / size_of::<T>() {
            let mut items = Vec::new();
            crate::refusable(|| items.try_reserve_exact(capacity))
                .map_err(|_| Fault::OutOfMemory)?;
            return Ok(Self(items));
        }
        Self::large(capacity)
    }

    #[inline(never)]
    fn large(capacity: usize) -> Result<Self> {
        checkpoint();
        if let Some(items) = Self::take(capacity) {
            return Ok(Self(items));
        }
        let mut items = Vec::new();
        reserve(&mut items, capacity)?;
        Ok(Self(items))
    }

    /// Makes room for `more`.
    #[inline(always)]
    pub fn make_room(&mut self, more: usize) -> Result<()> {
        if self.capacity() - self.len() < more {
            self.grow(more)?;
        }
        Ok(())
    }

    /// Moves to a far larger block, which the pool may have, if that much memory can be spared.
    #[inline(never)]
    fn grow(&mut self, more: usize) -> Result<()> {
        let capacity = 4 * (self.len() + more);
        if capacity > most_spare() / size_of::<T>() {
            return reserve(self, more);
        }
        let mut larger = Self::with_capacity(capacity)?;
        larger.extend_from_slice(self);
        *self = larger;
        Ok(())
    }

    /// The smallest pooled block that is large enough.
    fn take(capacity: usize) -> Option<Vec<T>> {
        let mut pool = T::pool().try_lock().ok()?;
        let fitting = (0..pool.len()).filter(|&at| pool[at].capacity() >= capacity);
        let best = fitting.min_by_key(|&at| pool[at].capacity())?;
        Some(pool.remove(best))
    }

    /// Pools this block, and frees the oldest ones if there is no room for it.
    fn give_back(&mut self) {
        let Ok(mut pool) = T::pool().try_lock() else {
            return;
        };
        pool.push(std::mem::take(&mut self.0));
        let mut held: usize = pool.iter().map(Vec::capacity).sum();
        while held * size_of::<T>() > MOST_POOLED_BYTES.min(most_spare() / 2) {
            held -= pool.remove(0).capacity();
        }
    }
}

impl<T: Pooled> Drop for Buffer<T> {
    #[inline]
    fn drop(&mut self) {
        if (LEAST_POOLED_BYTES..=MOST_POOLED_BYTES).contains(&(self.capacity() * size_of::<T>())) {
            self.give_back();
        }
    }
}

impl<T: Pooled> Deref for Buffer<T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T: Pooled> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}
