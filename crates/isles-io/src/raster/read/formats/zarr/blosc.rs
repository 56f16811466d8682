//! Blosc's container, in which each block is shuffled and then compressed.
//!
//! ```text
//! version, version, flags, element size: u8;  bytes, bytes in a block, stored bytes: u32
//! the offset of each block: u32
//! a block: one stream, or one for each byte of an element; each has its length before it
//! ```

use flate2::bufread::ZlibDecoder;

use crate::raster::memory::Limit;
use crate::raster::read::bytes::inflate;
use crate::raster::read::bytes::zstd::Zstd;
use crate::raster::{Error, Result};

const HEADER: usize = 16;

/// The flags. The three highest bits name the compressor.
const BYTES_SHUFFLED: u8 = 1;
const COPIED: u8 = 2;
const BITS_SHUFFLED: u8 = 4;
const UNSPLIT: u8 = 16;

/// A block is split only if its elements are this small, and this many.
const MOST_STREAMS: usize = 16;
const LEAST_STREAM: usize = 128;

pub fn decode(stored: &[u8], most: usize, limit: Limit) -> Result<Vec<u8>> {
    let part = |at: usize, length: usize| stored.get(at..at + length).ok_or(Error::Cut);
    let word = |at| part(at, 4).map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as usize);
    let (total, block_size) = (word(4)?, word(8)?);
    let (version, flags, size) = (stored[0], stored[2], usize::from(stored[3]));
    if !(1..=2).contains(&version) || size == 0 || block_size == 0 {
        return Err(Error::damaged("it does not begin as Blosc's chunks do"));
    }
    if total > most {
        return Err(inflate::too_long());
    }
    part(0, word(12)?)?;
    let mut out = limit.zeroed(total)?;
    if flags & COPIED != 0 {
        out.copy_from_slice(part(HEADER, total)?);
        return Ok(out);
    }
    let is_split =
        flags & UNSPLIT == 0 && size <= MOST_STREAMS && block_size / size >= LEAST_STREAM;
    let mut shuffled = Vec::new();
    for (index, block) in out.chunks_mut(block_size).enumerate() {
        limit.resize(&mut shuffled, block.len())?;
        let streams = if is_split && block.len() == block_size { size } else { 1 };
        let mut at = word(HEADER + 4 * index)?;
        for stream in shuffled.chunks_mut(block.len() / streams) {
            let packed = part(at + 4, word(at)?)?;
            decompress(flags >> 5, packed, stream)?;
            at += 4 + packed.len();
        }
        if flags & BYTES_SHUFFLED != 0 && size > 1 {
            unshuffle(&shuffled, size, block);
        } else if flags & BITS_SHUFFLED != 0 && (block.len() / size).is_multiple_of(8) {
            unshuffle_bits(&shuffled, size, block);
        } else {
            block.copy_from_slice(&shuffled);
        }
    }
    Ok(out)
}

fn decompress(compressor: u8, packed: &[u8], out: &mut [u8]) -> Result<()> {
    let count = match compressor {
        _ if packed.len() == out.len() => {
            out.copy_from_slice(packed);
            out.len()
        }
        0 => blosc_lz(packed, out).ok_or_else(|| Error::damaged("its BloscLZ data is invalid"))?,
        1 => lz4_flex::decompress_into(packed, out).map_err(Error::damaged)?,
        2 => return Err(Error::unsupported("Blosc with Snappy")),
        3 => inflate::into(ZlibDecoder::new(packed), out)?,
        4 => inflate::into(Zstd::new(packed, out.len() as u64)?, out)?,
        other => return Err(Error::unsupported(format!("Blosc's compressor {other}"))),
    };
    if count == out.len() { Ok(()) } else { Err(Error::Cut) }
}

/// Blosc's own compressor. The top three bits of a token are 0 before literal bytes, and else the
/// length of a match. Its other five bits are their number, or the top of its distance.
fn blosc_lz(packed: &[u8], out: &mut [u8]) -> Option<usize> {
    const FAR: usize = (1 << 13) - 1;
    let mut bytes = packed.iter().map(|&byte| usize::from(byte));
    let (mut token, mut done) = (bytes.next()? & 31, 0);
    loop {
        let mut length = token >> 5;
        if length == 0 {
            length = token + 1;
            for byte in out.get_mut(done..done + length)? {
                *byte = bytes.next()? as u8;
            }
        } else {
            let mut goes_on = length == 7;
            while goes_on {
                let more = bytes.next()?;
                (length, goes_on) = (length + more, more == 255);
            }
            length += 2;
            let mut distance = (token & 31) << 8 | bytes.next()?;
            if distance == FAR {
                distance += bytes.next()? << 8 | bytes.next()?;
            }
            let span = out.get_mut(done.checked_sub(distance + 1)?..done + length)?;
            // A match may overlap itself.
            (0..length).for_each(|at| span[at + distance + 1] = span[at]);
        }
        done += length;
        match bytes.next() {
            Some(next) => token = next,
            None => return Some(done),
        }
    }
}

/// `shuffled` has the first bytes of all elements of `size` bytes, then the second, and so on.
pub fn unshuffle(shuffled: &[u8], size: usize, out: &mut [u8]) {
    fn gather<const SIZE: usize>(shuffled: &[u8], count: usize, out: &mut [u8]) {
        let planes: [&[u8]; SIZE] = std::array::from_fn(|byte| &shuffled[byte * count..][..count]);
        for (index, element) in out.as_chunks_mut::<SIZE>().0[..count].iter_mut().enumerate() {
            *element = std::array::from_fn(|byte| planes[byte][index]);
        }
    }
    let count = shuffled.len() / size;
    match size {
        2 => gather::<2>(shuffled, count, out),
        4 => gather::<4>(shuffled, count, out),
        8 => gather::<8>(shuffled, count, out),
        _ => (0..count * size).for_each(|at| out[at] = shuffled[at % size * count + at / size]),
    }
    out[count * size..].copy_from_slice(&shuffled[count * size..]);
}

/// `shuffled` has a row for each bit of an element, with eight elements to a byte.
fn unshuffle_bits(shuffled: &[u8], size: usize, out: &mut [u8]) {
    let row = shuffled.len() / size / 8;
    for (group, elements) in out.chunks_exact_mut(8 * size).enumerate() {
        for byte in 0..size {
            let bits = std::array::from_fn(|bit| shuffled[(8 * byte + bit) * row + group]);
            let bytes = transposed(u64::from_le_bytes(bits)).to_le_bytes();
            (0..8).for_each(|element| elements[element * size + byte] = bytes[element]);
        }
    }
    out[8 * row * size..].copy_from_slice(&shuffled[8 * row * size..]);
}

/// Mirrors a square of 8 by 8 bits, by swapping the corners of its squares of 2, 4 and 8.
fn transposed(square: u64) -> u64 {
    let corners = [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0xF0F0_F0F0)];
    corners.into_iter().fold(square, |square, (shift, mask)| {
        let changed = (square ^ square >> shift) & mask;
        square ^ changed ^ changed << shift
    })
}
