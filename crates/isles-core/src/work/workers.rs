//! The threads that help a caller with its parts.
//!
//! They are kept between calls, because a new thread tends to start on its creator's core and wait
//! there for longer than a labelling takes. A forked child inherits none of them, so the pool
//! remembers which process made it, and its lock is only ever tried, never waited for.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{mem, process, thread};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::memory::address_space::has_room_for;
use crate::work::interrupt::{checkpoint, interruptible, is_watched};

/// How long a caller waits for its helpers between two checkpoints.
const PATIENCE: Duration = Duration::from_millis(10);

/// The size that Rust gives to the stack of a new thread.
const STACK_BYTES: usize = 2 << 20;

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
/// alone. `work` must not return on this thread while any of it is yet to be begun.
pub(crate) fn share(helpers: usize, work: &(dyn Fn() + Sync)) {
    // More threads than this could only idle, however many were asked for.
    let helpers = helpers.min(2 * cores());
    let Some(pool) = pool(helpers) else {
        return work();
    };
    if is_watched() {
        return share_watched(&pool, helpers, work);
    }
    pool.in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}

/// Shares work that can be [stopped](interruptible). Only the caller learns of a stop, so it passes
/// checkpoints for as long as a helper is busy, and the helpers stop once it has left.
fn share_watched(pool: &ThreadPool, helpers: usize, work: &(dyn Fn() + Sync)) {
    let (caller, busy) = (thread::current(), AtomicUsize::new(0));
    let has_left = Arc::new(AtomicBool::new(false));
    let help = || {
        busy.fetch_add(1, Ordering::SeqCst);
        let _done = OnDrop(|| {
            busy.fetch_sub(1, Ordering::SeqCst);
            caller.unpark();
        });
        let has_left = Arc::clone(&has_left);
        let _ = interruptible(move || has_left.load(Ordering::SeqCst).then_some(()), work);
    };
    pool.in_place_scope(|scope| {
        let _leaving = OnDrop(|| has_left.store(true, Ordering::SeqCst));
        (0..helpers).for_each(|_| scope.spawn(|_| help()));
        work();
        while busy.load(Ordering::SeqCst) > 0 {
            thread::park_timeout(PATIENCE);
            checkpoint();
        }
    });
}

/// Runs at the end of a scope, however that is left.
pub(crate) struct OnDrop<F: Fn()>(pub F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

fn pool(threads: usize) -> Option<Arc<ThreadPool>> {
    let mut slot = POOL.try_lock().ok()?;
    // Dropping a parent's pool would wait on locks that its threads may have held.
    mem::forget(slot.take_if(|(maker, _)| *maker != process::id()));
    if slot.as_ref().is_none_or(|(_, pool)| pool.current_num_threads() < threads) {
        if !has_room_for(threads * STACK_BYTES) {
            return None;
        }
        let builder = ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "isles".into());
        *slot = Some((process::id(), Arc::new(builder.build().ok()?)));
    }
    slot.as_ref().map(|(_, pool)| Arc::clone(pool))
}
