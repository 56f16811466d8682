//! The pixels at the edge of a flood: lowest first, and of equal ones the earliest.
//!
//! The water never falls, which allows a radix heap. A pixel waits in a bucket named by the highest
//! byte in which its height differs from the water's level, and by its value in that byte. When
//! the level rises into a bucket, its pixels move to finer ones, at most once for each byte. Equal
//! heights always share a bucket, and so keep their order.

use std::collections::VecDeque;
use std::mem::take;

use isles_core::{Fault, Result, reserve};

const BUCKETS: usize = 8 * 256;
/// A bucket that has held more than this gives its memory back.
const MOST_KEPT: usize = 256;

/// How many pixels ahead of their turn are announced.
const NOTICE: usize = 8;
/// A bucket of up to this many pixels is announced all at once.
const SOON: usize = 64;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Waiting {
    height: u64,
    pixel: u32,
}

pub(super) struct Queue {
    level: u64,
    /// The pixels up to this height have been announced.
    announced: u64,
    /// The pixels at or below the level.
    ready: VecDeque<u32>,
    buckets: Vec<Vec<Waiting>>,
    /// A bit for each bucket that is not empty, and a bit for each word of those that is not 0.
    used: [u64; BUCKETS / 64],
    used_words: u32,
}

impl Queue {
    pub fn new() -> Self {
        let buckets = vec![Vec::new(); BUCKETS];
        Self {
            level: 0,
            announced: 0,
            ready: VecDeque::new(),
            buckets,
            used: [0; _],
            used_words: 0,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, height: u64, pixel: u32) -> Result<()> {
        if height <= self.level {
            if self.ready.len() == self.ready.capacity() {
                self.ready.try_reserve(1).map_err(|_| Fault::OutOfMemory)?;
            }
            self.ready.push_back(pixel);
            return Ok(());
        }
        let byte = (height ^ self.level).ilog2() as usize / 8;
        let bucket = 256 * byte + usize::from((height >> (8 * byte)) as u8);
        reserve(&mut self.buckets[bucket], 1)?;
        self.buckets[bucket].push(Waiting { height, pixel });
        self.used[bucket / 64] |= 1 << (bucket % 64);
        self.used_words |= 1 << (bucket / 64);
        Ok(())
    }

    /// The next pixel. When there is none, the queue is as new. Most pixels are given to `announce`
    /// shortly before their turn.
    #[inline(always)]
    pub fn pop(&mut self, announce: impl Fn(u32)) -> Result<Option<u32>> {
        if self.ready.is_empty() {
            self.rise(&announce)?;
        }
        if let Some(&pixel) = self.ready.get(NOTICE) {
            announce(pixel);
        }
        Ok(self.ready.pop_front())
    }

    fn rise(&mut self, announce: &impl Fn(u32)) -> Result<()> {
        if self.used_words == 0 {
            (self.level, self.announced) = (0, 0);
            return Ok(());
        }
        let word = self.used_words.trailing_zeros() as usize;
        let bucket = 64 * word + self.used[word].trailing_zeros() as usize;
        self.used[word] &= self.used[word] - 1;
        self.used_words ^= u32::from(self.used[word] == 0) << word;
        let mut lowest = take(&mut self.buckets[bucket]);
        self.level = lowest.iter().fold(u64::MAX, |level, waiting| level.min(waiting.height));
        if lowest.len() <= SOON && self.level > self.announced {
            for waiting in &lowest {
                announce(waiting.pixel);
                self.announced = self.announced.max(waiting.height);
            }
        }
        for waiting in lowest.drain(..) {
            self.push(waiting.height, waiting.pixel)?;
        }
        if lowest.capacity() <= MOST_KEPT {
            self.buckets[bucket] = lowest;
        }
        Ok(())
    }
}
