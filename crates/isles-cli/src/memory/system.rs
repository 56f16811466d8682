//! What the memory limit needs of the C library.
#![allow(unsafe_code)]

/// Has blocks from this size on mapped by themselves. They then go back to the system when they are
/// freed, and grow without being copied. Left alone, glibc does that only from 32 MiB on, and what
/// it keeps of smaller blocks would count for nothing here.
pub fn map_blocks_from(_bytes: usize) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Ok(bytes @ ..0x200_0000) = libc::c_int::try_from(_bytes) {
        // SAFETY: these only tune the allocator, and no other thread has been started yet.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, bytes);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * bytes);
        }
    }
}

/// Makes an abort end the run with `status`, and with the `last_words` if there are any. Finding
/// those must take no lock and no memory.
///
/// Where a handler cannot be set, the signal merely ends the run.
pub fn on_abort(status: i32, last_words: fn() -> Option<&'static str>) {
    let handler = move || {
        if let Some(words) = last_words() {
            // SAFETY: the pointer and the length are those of a string.
            unsafe { libc::write(2, words.as_ptr().cast(), words.len() as _) };
        }
        signal_hook::low_level::exit(status);
    };
    // SAFETY: the handler calls only `write` and `_exit`, which a signal handler may.
    let _ = unsafe { signal_hook::low_level::register(signal_hook::consts::SIGABRT, handler) };
}
