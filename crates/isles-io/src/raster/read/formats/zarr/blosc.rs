//! Blosc's own C library, behind the checks that it leaves to its caller.
//!
//! ```text
//! version, version, flags, element size: u8;  bytes, bytes in a block, stored bytes: u32
//! ```
#![allow(unsafe_code)]

use crate::raster::memory::Limit;
use crate::raster::read::bytes::inflate;
use crate::raster::{Error, Result};

/// The compressor that the three highest bits of the flags name. It would need C++.
const SNAPPY: u8 = 2;

/// Gives no more than `most` bytes.
pub fn decode(stored: &[u8], most: usize, limit: Limit) -> Result<Vec<u8>> {
    let &[[version, _, flags, size], total, block, length, ..] = stored.as_chunks().0 else {
        return Err(Error::Cut);
    };
    let [total, block, length] = [total, block, length].map(|n| u32::from_le_bytes(n) as usize);
    // Of a block that ends inside an element, the library would pass on bytes that it never set.
    let is_whole = block < size.into() || block.is_multiple_of(size.into());
    if version != 2 || !is_whole || block > total || total.max(length) > i32::MAX as usize {
        return Err(Error::damaged("it does not begin as Blosc's chunks do"));
    }
    if total > most {
        return Err(inflate::too_long());
    }
    if !(16..=stored.len()).contains(&length) {
        return Err(Error::Cut);
    }
    let mut out = limit.zeroed::<u8>(total)?;
    // The library takes two blocks from `malloc`, and does not look whether it got them.
    limit.probe(2 * block as u64)?;
    // SAFETY: the library reads the header and no more than the `length` bytes that it names,
    // which `stored` has. It writes at most `total` bytes, and on one thread it keeps no state.
    let count = unsafe {
        blosc_src::blosc_decompress_ctx(stored.as_ptr().cast(), out.as_mut_ptr().cast(), total, 1)
    };
    match usize::try_from(count) {
        Ok(count) if count == total => Ok(out),
        _ if flags >> 5 == SNAPPY => Err(Error::unsupported("Blosc with Snappy")),
        _ => Err(Error::damaged("its Blosc data cannot be decoded")),
    }
}
