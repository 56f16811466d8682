//! What the memory limit needs of the C library.
#![allow(unsafe_code)]

use std::sync::OnceLock;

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
