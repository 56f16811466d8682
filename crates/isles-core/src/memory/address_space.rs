//! Keeps clear of a limit on address space, such as `ulimit -v` sets on a cluster.
//!
//! A large request can be refused with an error. A small one aborts the process if it is refused,
//! and so does a thread that cannot start, so nothing large may take the last of the space.
#![allow(unsafe_code)]

/// What is left over for small requests.
const HEADROOM: usize = 1 << 20;

/// Whether this many more bytes would leave the headroom. Only Linux is asked.
pub fn has_room_for(bytes: usize) -> bool {
    can_map(bytes.saturating_add(HEADROOM))
}

#[cfg(target_os = "linux")]
fn can_map(bytes: usize) -> bool {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call writes only to `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    if limit.rlim_cur == libc::RLIM_INFINITY {
        return true;
    }
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: the system chooses where the mapping lies, and nothing uses it before it is removed.
    unsafe {
        let start = libc::mmap(std::ptr::null_mut(), bytes, libc::PROT_NONE, flags, -1, 0);
        start != libc::MAP_FAILED && libc::munmap(start, bytes) == 0
    }
}

#[cfg(not(target_os = "linux"))]
fn can_map(_bytes: usize) -> bool {
    true
}
