//! The moments in which a process must not end.
//!
//! A file has a passing name while it is put in place, and a folder from its start. This library
//! sets no signal handler. A program that has one stores the signal in [`SIGNAL`], and then ends at
//! once if [`IS_IDLE`]. Otherwise the last output to be put in place, or to be given up, calls the
//! function of [`on_idle`].

use std::io::{self, ErrorKind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError::Timeout, Sender};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The signal that asks the process to end, or 0.
pub static SIGNAL: AtomicUsize = AtomicUsize::new(0);

/// Whether no output has a passing name.
pub static IS_IDLE: AtomicBool = AtomicBool::new(true);

static PLACING: Mutex<usize> = Mutex::new(0);
static END: OnceLock<fn(usize)> = OnceLock::new();

/// Sets the function that ends the process for a [`SIGNAL`] that had to wait.
pub fn on_idle(end: fn(usize)) {
    let _ = END.set(end);
}

/// Fails once a signal has come, so that long work on an output is given up.
pub(super) fn check() -> io::Result<()> {
    if SIGNAL.load(SeqCst) == 0 { Ok(()) } else { Err(ErrorKind::Interrupted.into()) }
}

/// A thread that looks out for a signal, while the one that writes an output may be busy for long.
pub(super) struct Watch(Option<(Sender<()>, JoinHandle<()>)>);

impl Watch {
    const PAUSE: Duration = Duration::from_millis(50);

    /// Calls `give_up` soon after a signal. If no thread can start, that waits for a [`check`].
    pub fn new(give_up: impl FnOnce() + Send + 'static) -> Self {
        let (stop, stopped) = mpsc::channel();
        let watch = move || {
            while stopped.recv_timeout(Self::PAUSE) == Err(Timeout) {
                if check().is_err() {
                    return give_up();
                }
            }
        };
        let thread = END.get().and_then(|_| thread::Builder::new().spawn(watch).ok());
        Self(thread.map(|thread| (stop, thread)))
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

/// Makes a signal wait for as long as it lives.
pub(super) struct Placing(());

impl Placing {
    pub fn begin() -> io::Result<Self> {
        let mut count = PLACING.lock().unwrap_or_else(PoisonError::into_inner);
        *count += 1;
        IS_IDLE.store(false, SeqCst);
        let is_first = *count == 1;
        drop(count);
        // A handler that still saw `IS_IDLE` had stored its signal before. A signal that waits
        // already must let a side file follow its output.
        let placing = Self(());
        if is_first {
            check()?;
        }
        Ok(placing)
    }
}

impl Drop for Placing {
    fn drop(&mut self) {
        let mut count = PLACING.lock().unwrap_or_else(PoisonError::into_inner);
        *count -= 1;
        IS_IDLE.store(*count == 0, SeqCst);
        if let (0, signal @ 1.., Some(end)) = (*count, SIGNAL.load(SeqCst), END.get()) {
            end(signal);
        }
    }
}
