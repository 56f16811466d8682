//! The threads that help a caller with its parts.
//!
//! They are kept between calls, because a new thread tends to start on its creator's core and wait
//! there for longer than a labelling takes. A forked child inherits none of them, so the pool
//! remembers which process made it, and its lock is only ever tried, never waited for.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::{mem, process, thread};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

/// The number of cores, remembered because asking reads several files.
pub(crate) fn cores() -> usize {
    static CORES: AtomicUsize = AtomicUsize::new(0);
    if CORES.load(Ordering::Relaxed) == 0 {
        let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
        CORES.store(cores, Ordering::Relaxed);
    }
    CORES.load(Ordering::Relaxed)
}

/// Runs `work` on this thread and on up to `helpers` others. If none can be had, it runs here
/// alone.
pub(crate) fn share(helpers: usize, work: &(dyn Fn() + Sync)) {
    // More threads than this could only idle, however many were asked for.
    let helpers = helpers.min(2 * cores());
    let Some(pool) = pool(helpers) else {
        return work();
    };
    pool.in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}

fn pool(threads: usize) -> Option<Arc<ThreadPool>> {
    let mut slot = POOL.try_lock().ok()?;
    // Dropping a parent's pool would wait on locks that its threads may have held.
    mem::forget(slot.take_if(|(maker, _)| *maker != process::id()));
    if slot.as_ref().is_none_or(|(_, pool)| pool.current_num_threads() < threads) {
        let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "isles".into());
        *slot = Some((process::id(), Arc::new(builder.build().ok()?)));
    }
    slot.as_ref().map(|(_, pool)| Arc::clone(pool))
}
