//! Asks Linux for huge pages, as NumPy does. Faulting in small ones takes most of the time that a
//! large table or label image costs.
#![allow(unsafe_code)]

/// A smaller block may not hold one whole huge page of the usual size.
const LEAST_BYTES: usize = 4 << 20;

/// Advises that a vector's allocation be backed by huge pages.
#[inline]
pub(crate) fn advise<T>(items: &mut Vec<T>) {
    let bytes = items.capacity() * size_of::<T>();
    if cfg!(target_os = "linux") && bytes >= LEAST_BYTES {
        advise_pages(items.as_mut_ptr().cast(), bytes);
    }
}

/// The advice covers every page that the block touches. Less would split the block's mapping, which
/// could then grow only by being copied, in twice the memory.
fn advise_pages(_start: *mut u8, _bytes: usize) {
    // SAFETY: these pages are mapped, since a live allocation lies on them, and this advice changes
    // neither their contents nor their validity. If it is refused, small pages serve.
    #[cfg(target_os = "linux")]
    unsafe {
        let before = _start.addr() % libc::sysconf(libc::_SC_PAGESIZE).max(1) as usize;
        libc::madvise(_start.wrapping_sub(before).cast(), before + _bytes, libc::MADV_HUGEPAGE);
    }
}
