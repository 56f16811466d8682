//! The memory that a frame of zstd takes to decode.

/// A block holds at most this many bytes.
const BLOCK: u64 = 128 << 10;

/// The most bytes that the header of a frame has.
pub const HEADER: u64 = 18;

/// The decoder keeps the last window of its output, in a ring that grows by doubling.
///
/// `header` is the start of a frame that should hold `bytes`. By RFC 8878, its sixth byte is the
/// window, unless a flag in the fifth says that the window is the whole content.
pub fn memory(header: &[u8], bytes: u64) -> u64 {
    let window = match *header {
        [_, _, _, _, flags, window, ..] if flags & 0x20 == 0 => {
            let base = 1u64 << (10 + (window >> 3));
            base + base / 8 * u64::from(window & 7)
        }
        _ => bytes,
    };
    let ring = (window.min(bytes) + BLOCK).next_power_of_two();
    // While it grows, the old ring is there too.
    ring + ring / 2
}
