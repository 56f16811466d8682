//! The pixels that the page shows, which are read while it already asks for them.

use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::thread;
use std::time::{Duration, Instant};

use isles::Found;
use isles::job::scene::{Backdrop, Feed, Shown};

use super::latest::lock;
use super::reply::{Answer, Reply};

/// How long a request waits for the rest of the pixels, before it makes do with those so far.
const PATIENCE: Duration = Duration::from_millis(250);

/// The input as the job reads it, and any other channel or file that is shown in its place.
#[derive(Default)]
pub struct Backdrops(Mutex<Slots>);

#[derive(Default)]
struct Slots {
    held: [Option<Arc<Loading>>; 2],
    last_id: u64,
}

pub struct Loading {
    pub id: u64,
    pub backdrop: Backdrop,
    key: String,
    failure: OnceLock<isles::Error>,
}

impl Backdrops {
    /// Starts to read these pixels, unless they are held. The input may take half of the job's memory,
    /// and other pixels a quarter.
    pub fn open(&self, found: &mut Found<'_>, shown: Shown, limit: u64) -> Answer<Arc<Loading>> {
        let key = format!("{} {shown:?}", found.identity());
        let (slot, bytes) = if shown == Shown::Input { (0, limit / 2) } else { (1, limit / 4) };
        let mut slots = lock(&self.0);
        let is_sound = |held: &Arc<Loading>| held.key == key && held.failure.get().is_none();
        if let Some(held) = slots.held[slot].clone().filter(is_sound) {
            return Ok(held);
        }
        slots.held[slot..].fill(None);
        let (backdrop, feed) = found.backdrop(shown, bytes)?;
        slots.last_id += 1;
        let loading =
            Arc::new(Loading { id: slots.last_id, backdrop, key, failure: OnceLock::new() });
        let weak = Arc::downgrade(&loading);
        let reader = thread::Builder::new().spawn(move || read(&weak, feed));
        reader.map_err(|error| Reply::error(500, &error.to_string()))?;
        Ok(Arc::clone(slots.held[slot].insert(loading)))
    }

    /// The pixels of this id, once all are read or after a short wait.
    pub fn get(&self, id: u64) -> Answer<Arc<Loading>> {
        let held = lock(&self.0).held.iter().flatten().find(|held| held.id == id).cloned();
        let (loading, start) = (held.ok_or_else(Reply::gone)?, Instant::now());
        while loading.backdrop.progress() < 1.0 && start.elapsed() < PATIENCE {
            if let Some(error) = loading.failure.get() {
                return Err(error.clone().into());
            }
            thread::sleep(Duration::from_millis(2));
        }
        Ok(loading)
    }
}

/// Fills a backdrop for as long as it is held.
fn read(loading: &Weak<Loading>, mut feed: Feed) {
    while let Some(loading) = loading.upgrade() {
        match loading.backdrop.fill(&mut feed) {
            Ok(true) => {}
            Ok(false) => return,
            Err(error) => return drop(loading.failure.set(error)),
        }
    }
}
