//! What the memory limit needs of the C library.
#![allow(unsafe_code)]

use std::sync::OnceLock;

/// Has blocks from `_bytes` on mapped by themselves. They then go back to the system when they are
/// freed, and grow without being copied. Left alone, glibc may keep blocks of up to 32 MiB, which
/// would count for nothing here, or give back each file's memory and fault it in again for the next.
///
/// It also has the smallest blocks merged as they are freed. glibc would keep those for the thread
/// that had them, so that one file's would stay in memory beside the next file's.
pub fn tune_allocator(_bytes: usize) {
    // SAFETY: these only tune the allocator, and no other thread has been started yet.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_MXFAST, 0);
        let bytes = _bytes.min((32 << 20) - 1) as libc::c_int;
        libc::mallopt(libc::M_MMAP_THRESHOLD, bytes);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * bytes);
    }
}

/// Gives back the pages of freed blocks that lie between live ones, where they serve no other thread.
#[cold]
pub fn release_freed() {
    // SAFETY: this leaves every live block as it is, and takes the allocator's own locks.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}

/// How a run ends that cannot go on.
#[derive(Clone, Copy)]
struct Ending {
    status: i32,
    last_words: fn() -> Option<&'static str>,
}

/// It is set only where an abort raises no signal. On Windows it ends the process at once.
static IN_PLACE_OF_ABORT: OnceLock<Ending> = OnceLock::new();

impl Ending {
    fn end(self, usual_words: &str) {
        let words = (self.last_words)().unwrap_or(usual_words);
        // SAFETY: the pointer and the length are those of a string.
        unsafe { libc::write(2, words.as_ptr().cast(), words.len() as _) };
        signal_hook::low_level::exit(self.status);
    }
}

/// Makes an abort end the run with `status`, and with the `last_words` if there are any. Finding
/// those must take no lock and no memory.
///
/// Where a handler cannot be set, the signal merely ends the run.
pub fn on_abort(status: i32, last_words: fn() -> Option<&'static str>) {
    let ending = Ending { status, last_words };
    if cfg!(unix) {
        // Rust has already said why it aborts.
        let handler = move || ending.end("");
        // SAFETY: the handler calls only `write` and `_exit`, which a signal handler may.
        let _ = unsafe { signal_hook::low_level::register(signal_hook::consts::SIGABRT, handler) };
    } else {
        let _ = IN_PLACE_OF_ABORT.set(ending);
    }
}

/// Ends the run, if the request that this thread is being refused may lead to an abort that cannot
/// be caught.
#[cold]
pub fn forestall_abort() {
    if let Some(ending) = IN_PLACE_OF_ABORT.get().filter(|_| !isles_core::is_refusable()) {
        ending.end("error: the run needs more memory than the system gives\n");
    }
}
