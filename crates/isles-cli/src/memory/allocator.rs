//! The system's allocator, with a count of what is held and a ceiling on it.
//!
//! # Safety
//!
//! Every request goes to [`System`] unchanged or is answered with null, so each contract is the one
//! that the caller has already met. Nothing here allocates or unwinds.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::system::{forestall_abort, release_freed};

/// What the system's allocator adds to a block, which matters if there are millions.
const OVERHEAD: usize = 16;
/// Blocks under this size are mostly asked for by code that aborts if it is refused.
const SMALL: usize = 128 << 10;
/// How far small blocks may pass the ceiling. It is thus a large one that is refused, and there is
/// room left to say so.
pub const GRACE: usize = 1 << 20;

#[global_allocator]
pub static HEAP: Counted = Counted::new();

pub struct Counted {
    held: AtomicUsize,
    /// The least that was held since freed memory last went back to the system.
    low: AtomicUsize,
    ceiling: AtomicUsize,
    has_refused: AtomicBool,
}

impl Counted {
    const fn new() -> Self {
        Self {
            held: AtomicUsize::new(0),
            low: AtomicUsize::new(0),
            ceiling: AtomicUsize::new(usize::MAX),
            has_refused: AtomicBool::new(false),
        }
    }

    pub fn set_ceiling(&self, bytes: usize) {
        self.ceiling.store(bytes, Relaxed);
    }

    /// Whether the ceiling has stopped a request since [`Self::forget_refusal`].
    pub fn has_refused(&self) -> bool {
        self.has_refused.load(Relaxed)
    }

    pub fn forget_refusal(&self) {
        self.has_refused.store(false, Relaxed);
    }

    /// Counts `more` bytes and lets `allocate` get them for a block of `size`, if they fit.
    #[inline]
    fn grant(&self, more: usize, size: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
        let ceiling = self.ceiling.load(Relaxed).saturating_add(GRACE * usize::from(size < SMALL));
        let fitting = |held: usize| held.checked_add(more).filter(|&held| held <= ceiling);
        let Ok(before) = self.held.fetch_update(Relaxed, Relaxed, fitting) else {
            self.has_refused.store(true, Relaxed);
            forestall_abort();
            return ptr::null_mut();
        };
        // What was freed is no longer counted, so it must not stay in memory beside what follows.
        let low = self.low.load(Relaxed);
        if before + more - low.min(before) > ceiling / 16 {
            self.low.store(before + more, Relaxed);
            release_freed();
        } else if before < low {
            self.low.store(before, Relaxed);
        }
        let block = allocate();
        if block.is_null() {
            self.held.fetch_sub(more, Relaxed);
            forestall_abort();
        }
        block
    }
}

// SAFETY: see the module's contract.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the request is passed on unchanged.
        self.grant(layout.size() + OVERHEAD, layout.size(), || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the request is passed on unchanged.
        let allocate = || unsafe { System.alloc_zeroed(layout) };
        self.grant(layout.size() + OVERHEAD, layout.size(), allocate)
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the request is passed on unchanged.
        let resize = || unsafe { System.realloc(block, layout, size) };
        if size > layout.size() {
            return self.grant(size - layout.size(), size, resize);
        }
        let shrunk = resize();
        if !shrunk.is_null() {
            self.held.fetch_sub(layout.size() - size, Relaxed);
        }
        shrunk
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the request is passed on unchanged.
        unsafe { System.dealloc(block, layout) };
        self.held.fetch_sub(layout.size() + OVERHEAD, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_freed_can_be_had_again_and_small_blocks_outlast_a_refusal() {
        let heap = Counted::new();
        heap.set_ceiling(3 * SMALL + OVERHEAD);
        let of = |size| Layout::array::<u8>(size).unwrap();
        // SAFETY: each block is resized and freed with its latest layout.
        unsafe {
            let block = heap.realloc(heap.alloc(of(SMALL)), of(SMALL), 3 * SMALL);
            assert!(!block.is_null() && !heap.has_refused());
            assert!(heap.alloc_zeroed(of(SMALL)).is_null() && heap.has_refused());
            assert!(heap.realloc(block, of(3 * SMALL), 3 * SMALL + 1).is_null());
            let small = heap.alloc(of(100));
            assert!(!small.is_null());
            heap.dealloc(small, of(100));
            heap.dealloc(heap.realloc(block, of(3 * SMALL), SMALL), of(SMALL));
        }
        assert_eq!(heap.held.load(Relaxed), 0);
    }
}
