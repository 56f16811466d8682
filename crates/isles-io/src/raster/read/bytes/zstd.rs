//! A frame of zstd (RFC 8878), decoded within a known amount of memory.
//!
//! The decoder keeps the last *window* of its output. The sixth byte of a frame gives its size,
//! unless a flag in the fifth says that the window is the whole content.

use std::io::{self, Cursor, Read};

use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::raster::{Error, Result};

/// A block holds at most this many bytes.
const BLOCK: u64 = 128 << 10;

/// A window of this many bytes is not worth counting.
pub const SMALL_WINDOW: u64 = 256 << 10;

/// The bytes at the start of a frame that tell its window.
pub const START: u64 = 6;

/// The window that the frame asks for, if it names one.
fn window(start: &[u8]) -> Option<u64> {
    let &[_, _, _, _, flags, window] = start else {
        return None;
    };
    let base = 1u64 << (10 + (window >> 3));
    (flags & 0x20 == 0).then_some(base + base / 8 * u64::from(window & 7))
}

/// No chunk of so many `bytes` can refer further back than this.
fn widest(bytes: u64) -> u64 {
    bytes.max(SMALL_WINDOW).next_power_of_two()
}

/// The memory for a frame with this `start` in a chunk of so many `bytes`.
pub fn memory(start: &[u8], bytes: u64) -> u64 {
    let window = window(start).unwrap_or(bytes).min(widest(bytes));
    // The window is in a ring that grows by doubling, and meanwhile the old ring is there too.
    let ring = (window + BLOCK).next_power_of_two();
    ring + ring / 2
}

/// The decoder's own messages are those of a debugger.
const DAMAGED: &str = "a zstd stream is cut short or cannot be decoded";

pub struct Zstd<R: Read>(StreamingDecoder<io::Chain<Cursor<Vec<u8>>, R>, FrameDecoder>);

impl<R: Read> Zstd<R> {
    /// A window that is wider than a chunk of so many `bytes` needs is narrowed.
    pub fn new(mut input: R, bytes: u64) -> Result<Self> {
        let (mut start, widest) = (vec![0; START as usize], widest(bytes));
        input.read_exact(&mut start)?;
        if window(&start).is_some_and(|window| window > widest) {
            start[5] = (widest.ilog2() as u8 - 10) << 3;
        }
        let decoder =
            StreamingDecoder::new_with_max_window_size(Cursor::new(start).chain(input), widest);
        decoder.map(Self).map_err(Error::damaged)
    }
}

impl<R: Read> Read for Zstd<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(out).map_err(|_| io::Error::other(DAMAGED))?;
        let frame = &self.0.decoder;
        let is_wrong = |stored| Some(stored) != frame.get_calculated_checksum();
        if count == 0 && !out.is_empty() && frame.get_checksum_from_data().is_some_and(is_wrong) {
            return Err(io::Error::other("a checksum is wrong"));
        }
        Ok(count)
    }
}
