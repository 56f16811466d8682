//! A frame of zstd (RFC 8878), decoded within a known amount of memory.
//!
//! The decoder keeps the last *window* of its output. The sixth byte of a frame gives its size,
//! unless a flag in the fifth says that the window is the whole content.

use std::io::{self, BufRead, Cursor, Read};

use zstd::Decoder;

use crate::raster::{Error, Result};

/// A block holds at most this many bytes.
const BLOCK: u64 = 128 << 10;

/// A window of this many bytes is not worth counting.
pub const SMALL_WINDOW: u64 = 256 << 10;

/// The widest window that the decoder has.
const WIDEST: u64 = if usize::BITS > 32 { 1 << 31 } else { 1 << 30 };

/// The bytes at the start of a frame that tell its window.
pub const START: u64 = 6;

/// Each earlier format has another.
const FIRST_BYTE: u8 = 0x28;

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
    bytes.clamp(SMALL_WINDOW, WIDEST).next_power_of_two()
}

/// The memory for a frame with this `start` in a chunk of so many `bytes`.
pub fn memory(start: &[u8], bytes: u64) -> u64 {
    let window = window(start).unwrap_or(bytes).min(widest(bytes));
    // Beside the window there is a block as it is stored, and two as they are decoded.
    window + 3 * BLOCK
}

/// The decoder's own messages are those of a debugger.
const DAMAGED: &str = "a zstd stream is cut short or cannot be decoded";

pub struct Zstd<R: BufRead>(Decoder<'static, io::Chain<Cursor<Vec<u8>>, R>>);

impl<R: BufRead> Zstd<R> {
    /// A window that is wider than a chunk of so many `bytes` needs is narrowed.
    pub fn new(mut input: R, bytes: u64) -> Result<Self> {
        // Blosc links in the decoders of zstd's early formats, which heed no limit on the window.
        if input.fill_buf()?.first().is_some_and(|&byte| byte != FIRST_BYTE) {
            return Err(Error::damaged(DAMAGED));
        }
        let (mut narrowed, widest) = (Vec::new(), widest(bytes));
        // A frame that is left in one piece can be decoded straight into the output.
        if let Some(start) = input.fill_buf()?.get(..START as usize)
            && window(start).is_some_and(|window| window > widest)
        {
            narrowed = [&start[..5], &[(widest.ilog2() as u8 - 10) << 3]].concat();
            input.consume(narrowed.len());
        }
        let mut decoder = Decoder::with_buffer(Cursor::new(narrowed).chain(input))?.single_frame();
        decoder.window_log_max(widest.ilog2()).map_err(Error::damaged)?;
        Ok(Self(decoder))
    }
}

impl<R: BufRead> Read for Zstd<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        // The decoder tells its errors apart by their words alone.
        self.0.read(out).map_err(|error| match error.to_string() {
            _ if error.raw_os_error().is_some() => error,
            text if text.contains("checksum") => io::Error::other("a checksum is wrong"),
            text if text.contains("not enough memory") => io::ErrorKind::OutOfMemory.into(),
            _ => io::Error::other(DAMAGED),
        })
    }
}
