//! Several threads that each work on a grid, and share the job's threads and its limit on memory.

use std::sync::{Condvar, Mutex, PoisonError};

/// Those who work on the grids of one job at once. Each must finish one grid before it starts another.
#[derive(Debug)]
pub struct Crew {
    pub(super) workers: usize,
    taken: Mutex<u64>,
    returned: Condvar,
}

/// A part of the memory, which goes back when this is dropped.
pub(super) struct Share<'a> {
    crew: &'a Crew,
    bytes: u64,
}

impl Crew {
    /// A crew of so many threads.
    pub fn new(workers: usize) -> Self {
        Self { workers: workers.max(1), taken: Mutex::new(0), returned: Condvar::new() }
    }

    /// Waits until `bytes` are free under the `limit`, or until nobody else holds any.
    pub(super) fn take(&self, bytes: u64, limit: u64) -> Share<'_> {
        let bytes = bytes.min(limit);
        let taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = self.returned.wait_while(taken, |taken| limit.saturating_sub(*taken) < bytes);
        *taken.unwrap_or_else(PoisonError::into_inner) += bytes;
        Share { crew: self, bytes }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let Crew { taken, returned, .. } = self.crew;
        *taken.lock().unwrap_or_else(PoisonError::into_inner) -= self.bytes;
        returned.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
    use std::thread;

    use super::*;

    #[test]
    fn shares_never_add_up_to_more_than_the_limit() {
        let (crew, held) = (Crew::new(4), AtomicU64::new(0));
        let hold = |bytes| {
            for _ in 0..200 {
                let _share = crew.take(bytes, 10);
                assert!(held.fetch_add(bytes, SeqCst) + bytes <= 10);
                thread::yield_now();
                held.fetch_sub(bytes, SeqCst);
            }
        };
        thread::scope(|scope| {
            for bytes in [3, 4, 6, 10] {
                scope.spawn(move || hold(bytes));
            }
        });
    }
}
