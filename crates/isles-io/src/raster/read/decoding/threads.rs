//! Decoding several chunks at once.

use std::sync::{Mutex, PoisonError};

use isles_core::{Neighbourhood, Plan};

use crate::raster::memory::Limit;
use crate::raster::read::guard::guarded;
use crate::raster::{Error, Result};

/// The decoded bytes that a thread is given at once, if the chunks are smaller.
const SHARE: u64 = 1 << 20;
/// Fewer decoded bytes than this are not worth waking a thread for.
const LEAST_SHARE: u64 = 128 << 10;
/// The most memory that is spent on threads: so many bytes, and one part in so many of the limit.
const MOST_SPENT: (u64, u64) = (64 << 20, 16);

/// How the chunks of a grid are decoded. They lie in *layers*, such as a row of tiles.
#[derive(Clone, Copy)]
pub struct Batching {
    pub threads: usize,
    /// The layers that are decoded together.
    pub layers: usize,
}

/// The chunks of a grid.
pub struct Layers {
    pub count: usize,
    /// The chunks in a layer.
    pub chunks: usize,
    /// The decoded bytes of a chunk.
    pub bytes: u64,
    /// The memory that a thread takes to decode one.
    pub scratch: u64,
}

impl Batching {
    pub const SERIAL: Self = Self { threads: 1, layers: 1 };

    /// Uses up to so many `threads`, or for 0 one on each core.
    pub fn new(threads: usize, limit: Limit, layers: Layers) -> Self {
        let Layers { count, chunks, bytes, scratch } = layers;
        let (count, chunks, bytes) = (count as u64, chunks.max(1) as u64, bytes.max(1));
        let (all, spare) = (count.saturating_mul(chunks), MOST_SPENT.0.min(limit.0 / MOST_SPENT.1));
        let worthwhile = all.min(all.saturating_mul(bytes) / LEAST_SHARE);
        let most = (plan(threads).workers() as u64).min(worthwhile).min(spare / SHARE + 1);
        for threads in (2..=most).rev() {
            let layers = (threads * SHARE.div_ceil(bytes)).div_ceil(chunks).min(count);
            let ahead = ((layers - 1) * chunks).saturating_mul(bytes);
            if ahead.saturating_add(scratch.saturating_mul(threads - 1)) <= spare {
                return Self { threads: threads as usize, layers: layers as usize };
            }
        }
        Self::SERIAL
    }
}

fn plan(threads: usize) -> Plan {
    Plan::new(Neighbourhood::within(1, false), threads)
}

/// Does `work` on each item. The error is that of the first item that fails, as on one thread.
pub fn each<T>(
    threads: usize,
    mut items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    if threads < 2 {
        return items.try_for_each(work);
    }
    let queue = Mutex::new(Some(items.enumerate()));
    let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || queue().as_mut()?.next();
    let failures = plan(threads).map(0..threads, |_| {
        while let Some((nth, item)) = next() {
            if let Err(error) = guarded(|| work(item)) {
                *queue() = None;
                return Ok(Some((nth, error)));
            }
        }
        Ok(None)
    });
    let failures = failures.map_err(|_| Error::OutOfMemory(0))?.into_iter().flatten();
    failures.min_by_key(|&(nth, _)| nth).map_or(Ok(()), |(_, error)| Err(error))
}
