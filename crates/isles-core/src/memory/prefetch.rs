//! Asks for memory ahead of its use. A flood visits pixels in an order that no processor foresees,
//! and would spend most of its time waiting for them.
#![allow(unsafe_code)]

/// Starts to bring the byte at an address into the cache. Any address will do.
#[inline(always)]
pub fn prefetch(_address: *const u8) {
    // SAFETY: every x86-64 processor has the instruction, which reads nothing and never faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}
