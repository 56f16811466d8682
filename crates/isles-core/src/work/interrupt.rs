//! Lets a caller stop a long job, as Python does at Ctrl-C.
//!
//! Long loops pass a [`checkpoint`] every few million pixels. A stop unwinds from there to
//! [`interruptible`], so no function in between needs to know of it, and all that the job holds is
//! freed. It is no panic: nothing is printed. Outside [`interruptible`] a checkpoint does nothing.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// About how many pixels a loop takes between two checkpoints: a few milliseconds at the slowest.
pub(crate) const PIXELS_PER_CHECKPOINT: usize = 1 << 21;

/// What a stop unwinds with.
struct Stop<R>(R);

type Watcher = Box<dyn FnMut() -> Option<Box<dyn Any + Send>>>;

thread_local! {
    static WATCHER: Cell<Option<Watcher>> = const { Cell::new(None) };
}

/// Does `work`, unless `reason_to_stop` gives one at a checkpoint. It is asked on this thread alone,
/// and the threads that help with the work stop with it.
pub fn interruptible<T, R: Send + 'static>(
    mut reason_to_stop: impl FnMut() -> Option<R> + 'static,
    work: impl FnOnce() -> T,
) -> Result<T, R> {
    let watcher: Watcher = Box::new(move || Some(Box::new(Stop(reason_to_stop()?))));
    let outer = WATCHER.replace(Some(watcher));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    WATCHER.set(outer);
    outcome.map_err(|payload| match payload.downcast::<Stop<R>>() {
        Ok(stop) => stop.0,
        Err(panic) => resume_unwind(panic),
    })
}

/// A place where a job may be stopped. No lock may be held here.
#[cold]
#[inline(never)]
pub fn checkpoint() {
    // The watcher is taken out while it runs, since it may start jobs of its own.
    if let Some(mut watcher) = WATCHER.take() {
        match watcher() {
            Some(stop) => resume_unwind(stop),
            None => WATCHER.set(Some(watcher)),
        }
    }
}

/// A checkpoint at the last of each `period` steps of a loop, so that a short loop has none.
#[inline(always)]
pub(crate) fn checkpoint_every(period: usize, step: usize) {
    if step % period == period - 1 {
        checkpoint();
    }
}

/// Whether this thread's job can be stopped.
pub(crate) fn is_watched() -> bool {
    let watcher = WATCHER.take();
    let is_watched = watcher.is_some();
    WATCHER.set(watcher);
    is_watched
}

/// Passes checkpoints in a loop over rows of any length.
#[derive(Default)]
pub struct Pace {
    pixels: usize,
}

impl Pace {
    /// Counts some more pixels as done.
    #[inline(always)]
    pub fn advance(&mut self, pixels: usize) {
        self.pixels += pixels;
        if self.pixels >= PIXELS_PER_CHECKPOINT {
            self.pixels = 0;
            checkpoint();
        }
    }

    /// Counts steps that each take as long as dozens of pixels, as a miss of the cache does.
    #[inline(always)]
    pub fn steps(&mut self, steps: usize) {
        self.advance(32 * steps);
    }
}

/// `sort_unstable_by_key`, with checkpoints if the list is long.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    if items.len() < PIXELS_PER_CHECKPOINT / 4 {
        return items.sort_unstable_by_key(key);
    }
    let mut pace = Pace::default();
    items.sort_unstable_by(|one, other| {
        pace.advance(1);
        key(one).cmp(&key(other))
    });
}
