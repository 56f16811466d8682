//! Asks Linux for huge pages, as NumPy does. Faulting in small ones takes most of the time that a
//! large table or label image costs.
#![allow(unsafe_code)]

/// The size of a huge page on common systems, and a multiple of every small page's size.
const HUGE_PAGE: usize = 2 << 20;

/// Advises that the whole huge pages within a vector's allocation be backed as such.
#[inline]
pub(crate) fn advise<T>(items: &mut Vec<T>) {
    let bytes = items.capacity() * size_of::<T>();
    if bytes >= 2 * HUGE_PAGE {
        let start = items.as_mut_ptr().cast::<u8>();
        let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let (_first, _len) =
            (start.wrapping_add(skipped), (bytes - skipped) / HUGE_PAGE * HUGE_PAGE);
        // SAFETY: the range lies within an allocation that we hold mutably, and this advice changes
        // neither its contents nor its validity. If it is refused, small pages serve.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::madvise(_first.cast(), _len, libc::MADV_HUGEPAGE);
        }
    }
}
