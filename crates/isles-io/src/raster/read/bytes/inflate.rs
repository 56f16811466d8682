//! Reading from a decompressor, whose output a damaged file must not make endless.

use std::io::{self, Read};

use crate::raster::memory::Limit;
use crate::raster::{Error, Result};

/// Some decompressors report bad data as errors of no particular kind.
pub fn classify(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::Other => Error::damaged(error),
        _ => error.into(),
    }
}

/// Fills as much of `out` as `input` has, and takes it through its checksum. More is an error.
pub fn into(mut input: impl Read, out: &mut [u8]) -> Result<usize> {
    let mut filled = 0;
    while filled < out.len() {
        match input.read(&mut out[filled..]).map_err(classify)? {
            0 => return Ok(filled),
            count => filled += count,
        }
    }
    match input.read(&mut [0]).map_err(classify)? {
        0 => Ok(filled),
        _ => Err(too_long()),
    }
}

/// All of `input`, which may have `most` bytes.
pub fn at_most(input: impl Read, most: usize, limit: Limit) -> Result<Vec<u8>> {
    let mut out = limit.zeroed(most)?;
    let count = into(input, &mut out)?;
    out.truncate(count);
    Ok(out)
}

pub fn too_long() -> Error {
    Error::damaged("a chunk holds more than its shape has room for")
}
