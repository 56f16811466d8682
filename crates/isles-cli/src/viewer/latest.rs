//! Work of which only the newest request matters.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::reply::{Answer, Reply};

/// Lets one request at a time work with a `T`, and stops it when another comes.
#[derive(Default)]
pub struct Latest<T = ()> {
    newest: Arc<AtomicU64>,
    state: Mutex<T>,
}

/// A request's turn to work.
pub struct Turn<'a, T> {
    /// It is higher for a newer request.
    pub number: u64,
    pub state: MutexGuard<'a, T>,
    newest: &'a Arc<AtomicU64>,
}

impl<T> Latest<T> {
    /// Stops the work in hand, and waits until that has freed its memory.
    pub fn turn(&self) -> Turn<'_, T> {
        let number = self.newest.fetch_add(1, SeqCst) + 1;
        Turn { number, state: lock(&self.state), newest: &self.newest }
    }
}

impl<T> Turn<'_, T> {
    /// Does `work`, unless a newer request comes first.
    pub fn work<R>(&self, work: impl FnOnce() -> Answer<R>) -> Answer<R> {
        let (newest, number) = (Arc::clone(self.newest), self.number);
        let reason = move || {
            (newest.load(SeqCst) != number).then(|| Reply::error(409, "a newer request has come"))
        };
        match reason() {
            Some(stop) => Err(stop),
            None => isles_core::interruptible(reason, work)?,
        }
    }
}

/// No state of the viewer is left half changed, so a lock outlives a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn a_newer_request_stops_work_that_would_never_end() {
        let (latest, (started, wait)) = (Latest::<()>::default(), mpsc::channel());
        std::thread::scope(|scope| {
            let older = scope.spawn(|| {
                latest.turn().work::<()>(|| {
                    started.send(()).unwrap();
                    loop {
                        isles_core::checkpoint();
                    }
                })
            });
            wait.recv().unwrap();
            assert_eq!(latest.turn().work(|| Ok(7)).ok(), Some(7));
            assert_eq!(older.join().unwrap().err().map(|reply| reply.status), Some(409));
        });
    }
}
