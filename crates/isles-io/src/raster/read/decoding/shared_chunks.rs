//! Keeps a decoded chunk for the readers of its other channels and frames.
//!
//! Each channel or frame, here a *part*, has a reader of its own. If each decoded the chunks that it
//! shares with the others, the time would grow with the square of their number.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::raster::Result;
use crate::raster::memory::Limit;

/// Up to so many parts decode for themselves, which takes no memory.
const FEW_PARTS: usize = 4;
/// The most that is kept: so many bytes, and one part in so many of the limit.
const MOST_KEPT: (u64, u64) = (1 << 30, 8);

/// The decoded chunks of one file.
pub struct SharedChunks {
    budget: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The first few parts that were asked for.
    parts: BTreeSet<[usize; 2]>,
    kept: HashMap<Vec<u64>, Kept>,
    by_age: BTreeMap<u64, Vec<u64>>,
    births: u64,
    bytes: usize,
}

struct Kept {
    pixels: Arc<Vec<u8>>,
    birth: u64,
    uses_left: usize,
}

impl SharedChunks {
    pub fn new(limit: Limit) -> Self {
        Self { budget: MOST_KEPT.0.min(limit.0 / MOST_KEPT.1) as usize, state: Mutex::default() }
    }

    /// Notes that a reader has been opened.
    pub fn ask_for(&self, channel: usize, frame: usize) {
        let parts = &mut self.state().parts;
        if parts.len() <= FEW_PARTS {
            parts.insert([channel, frame]);
        }
    }

    /// Whether to share chunks of so many `parts`, of which a reader takes so many `bytes` at once.
    pub fn is_worthwhile(&self, parts: usize, bytes: usize) -> bool {
        parts.min(self.state().parts.len()) > FEW_PARTS && bytes <= self.budget
    }

    /// A chunk, which is kept until each of its `parts` has had it, or newer ones need its room.
    pub fn get(
        &self,
        key: Vec<u64>,
        parts: usize,
        decode: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Arc<Vec<u8>>> {
        if let Some(pixels) = self.state().take(&key) {
            return Ok(pixels);
        }
        let pixels = Arc::new(decode()?);
        let mut state = self.state();
        // Another thread may have decoded it meanwhile.
        if let Some(pixels) = state.take(&key) {
            return Ok(pixels);
        }
        while state.bytes + pixels.len() > self.budget
            && let Some((_, oldest)) = state.by_age.pop_first()
        {
            state.remove(&oldest);
        }
        let birth = state.births;
        (state.births, state.bytes) = (birth + 1, state.bytes + pixels.len());
        state.by_age.insert(birth, key.clone());
        let uses_left = parts.saturating_sub(1);
        state.kept.insert(key, Kept { pixels: Arc::clone(&pixels), birth, uses_left });
        Ok(pixels)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn take(&mut self, key: &[u64]) -> Option<Arc<Vec<u8>>> {
        let kept = self.kept.get_mut(key)?;
        let pixels = Arc::clone(&kept.pixels);
        kept.uses_left = kept.uses_left.saturating_sub(1);
        if kept.uses_left == 0 {
            self.remove(key);
        }
        Some(pixels)
    }

    fn remove(&mut self, key: &[u64]) {
        if let Some(kept) = self.kept.remove(key) {
            self.by_age.remove(&kept.birth);
            self.bytes -= kept.pixels.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a chunk of 100 bytes and three parts had to be decoded.
    fn decodes(shared: &SharedChunks, key: u64) -> bool {
        let mut is_decoded = false;
        let decode = || {
            is_decoded = true;
            Ok(vec![key as u8; 100])
        };
        assert_eq!(shared.get(vec![key], 3, decode).unwrap()[0], key as u8);
        is_decoded
    }

    #[test]
    fn a_chunk_is_kept_until_all_parts_have_had_it() {
        let shared = SharedChunks::new(Limit(1 << 20));
        assert_eq!([7; 4].map(|key| decodes(&shared, key)), [true, false, false, true]);
    }

    #[test]
    fn the_oldest_chunk_makes_room() {
        let shared = SharedChunks::new(Limit(8 * 250));
        let decoded = [1, 2, 3, 2, 1].map(|key| decodes(&shared, key));
        assert_eq!(decoded, [true, true, true, false, true]);
    }
}
