//! A supply of rows, and the ways to build one from another.

use std::io::Read;

use crate::raster::memory::Limit;
use crate::raster::{Error, Result};

/// Fills a buffer with the next whole rows of a grid. It is never asked for none, or for more
/// than the grid has left.
///
/// The rows of a decoder hold samples of the header's type in native byte order, with the
/// channels of a pixel side by side.
pub type Rows = Box<dyn FnMut(&mut [u8]) -> Result<()> + Send>;

/// The rows are the bytes of `input`.
pub fn from_reader(mut input: impl Read + Send + 'static) -> Rows {
    Box::new(move |out| Ok(input.read_exact(out)?))
}

/// The rows of a decoder that can only deliver all `total` bytes at once, and runs on demand.
pub fn at_once(
    total: usize,
    limit: Limit,
    decode: impl FnOnce(&mut [u8]) -> Result<()> + Send + 'static,
) -> Rows {
    let mut decode = Some(decode);
    let mut decoded = std::io::Cursor::new(Vec::new());
    Box::new(move |out| {
        if let Some(decode) = decode.take() {
            if out.len() == total {
                return decode(out);
            }
            *decoded.get_mut() = limit.zeroed(total)?;
            decode(decoded.get_mut())?;
        }
        Ok(decoded.read_exact(out)?)
    })
}

/// The rows of `inner` after `step` has checked or changed them.
pub fn then(mut inner: Rows, step: impl Fn(&mut [u8]) -> Result<()> + Send + 'static) -> Rows {
    Box::new(move |out| {
        inner(out)?;
        step(out)
    })
}

/// Makes 1 of each byte that is not 0. Any such is true in NumPy, and Pillow's is 255.
pub fn truths(inner: Rows) -> Rows {
    then(inner, |bytes| {
        bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
        Ok(())
    })
}

/// Refuses unsigned samples of `size` bytes, 1 or 2, that are above `max`.
pub fn at_most(inner: Rows, size: usize, max: u16, what: &'static str) -> Rows {
    if u32::from(max) + 1 == 1 << (8 * size) {
        return inner;
    }
    then(inner, move |bytes| {
        let pairs = bytes.as_chunks().0.iter();
        let largest = match size {
            1 => bytes.iter().fold(0, |max, &byte| byte.max(max)).into(),
            _ => pairs.fold(0, |max, &pair| u16::from_ne_bytes(pair).max(max)),
        };
        if largest > max {
            return Err(Error::damaged(format!(
                "{what} is {largest}, and the largest allowed is {max}"
            )));
        }
        Ok(())
    })
}

/// Joins channels that are stored apart, with samples of `size` bytes.
pub fn interleave(mut channels: Vec<Rows>, size: usize, limit: Limit) -> Rows {
    if channels.len() == 1 {
        return channels.remove(0);
    }
    let mut plane = Vec::new();
    Box::new(move |out| {
        let count = channels.len();
        limit.resize(&mut plane, out.len() / count)?;
        for (index, channel) in channels.iter_mut().enumerate() {
            channel(&mut plane)?;
            copy_samples(&mut out[index * size..], count * size, &plane, size, size);
        }
        Ok(())
    })
}

/// One supply after another: `next(i)` gives the i-th with its number of bytes, when it is due.
pub fn chain(mut next: impl FnMut(usize) -> Result<(Rows, usize)> + Send + 'static) -> Rows {
    let mut current: Option<(Rows, usize)> = None;
    let mut opened = 0;
    Box::new(move |mut out| {
        while !out.is_empty() {
            let (mut rows, left) = match current.take() {
                Some(unfinished) => unfinished,
                None => {
                    opened += 1;
                    next(opened - 1)?
                }
            };
            let count = left.min(out.len());
            let (part, rest) = out.split_at_mut(count);
            rows(part)?;
            current = (count < left).then_some((rows, left - count));
            out = rest;
        }
        Ok(())
    })
}

/// Keeps the samples at `picked` of the `total` that each pixel of `inner` has. A sample has `size`
/// bytes, and a row `width` pixels.
pub fn pick(
    mut inner: Rows,
    picked: Vec<usize>,
    [width, total, size]: [usize; 3],
    limit: Limit,
) -> Rows {
    if picked.iter().copied().eq(0..total) {
        return inner;
    }
    let (mut row, pixel) = (Vec::new(), picked.len() * size);
    Box::new(move |out| {
        limit.resize(&mut row, width * total * size)?;
        for target in out.chunks_exact_mut(width * pixel) {
            inner(&mut row)?;
            for (place, band) in picked.iter().enumerate() {
                let (to, from) = (&mut target[place * size..], &row[band * size..]);
                copy_samples(to, pixel, from, total * size, size);
            }
        }
        Ok(())
    })
}

/// Copies samples of `size` bytes that lie so many bytes apart.
pub fn copy_samples(to: &mut [u8], to_step: usize, from: &[u8], from_step: usize, size: usize) {
    for byte in 0..size {
        let targets = to[byte..].iter_mut().step_by(to_step);
        targets.zip(from[byte..].iter().step_by(from_step)).for_each(|(to, from)| *to = *from);
    }
}
