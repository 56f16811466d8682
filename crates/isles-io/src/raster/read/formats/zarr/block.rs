//! Gathering a box of pixels from the chunks that it meets.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::array::{Array, Shards};
use super::codec::{self, Codec};
use crate::raster::memory::Limit;
use crate::raster::read::bytes::shared_file::SharedFile;
use crate::raster::read::decoding::threads::{self, Batching, Layers};
use crate::raster::{Error, Result};
use crate::text::quoted;

/// A chunk is held as stored and as decoded. A window, or Blosc's two blocks, take up to twice its size.
const CHUNKS_HELD: u64 = 4;

/// An entry in the index of a shard: an offset and a length.
const ENTRY: usize = 16;

/// How to decode `count` layers of chunks, the first of which has these `ranges`.
pub fn batching(array: &Array, ranges: &[Range<usize>], count: usize, threads: usize) -> Batching {
    let chunks = covering(ranges, &array.chunk).iter().map(Range::len).product();
    let bytes = array.chunk_bytes() as u64;
    let layers = Layers { count, chunks, bytes, scratch: CHUNKS_HELD * bytes };
    Batching::new(threads, array.store.limit, layers)
}

/// The bytes that [`read`] takes.
pub fn memory(array: &Array, ranges: &[Range<usize>], threads: usize) -> u64 {
    let chunks = CHUNKS_HELD * array.chunk_bytes() as u64 * threads as u64;
    (bytes(array, ranges) as u64).saturating_add(chunks)
}

fn bytes(array: &Array, ranges: &[Range<usize>]) -> usize {
    ranges.iter().map(Range::len).product::<usize>() * array.fill.len()
}

/// The stored bytes of the pixels in `ranges`, in the order of the axes of `space`, from the slowest
/// on. Along any other axis there is one pixel.
pub fn read(
    array: &Array,
    ranges: &[Range<usize>],
    space: &[usize],
    threads: usize,
) -> Result<Vec<u8>> {
    let others = (0..ranges.len()).filter(|axis| !space.contains(axis));
    let parts = others.clone().map(|axis| array.chunk[axis].min(array.shape[axis])).product();
    let shared = array.shared.is_worthwhile(parts, array.chunk_bytes()).then_some(parts);
    let order = Vec::from_iter(others.chain(space.iter().copied()));
    let mut block: Vec<u8> = array.store.limit.zeroed(bytes(array, ranges))?;
    if array.fill.iter().any(|&byte| byte != 0) {
        block
            .chunks_exact_mut(array.fill.len())
            .for_each(|pixel| pixel.copy_from_slice(&array.fill));
    }
    let chunks = covering(ranges, &array.chunk);
    let ones = vec![1; ranges.len()];
    let per_file = array.shards.as_ref().map_or(&ones, |shards| &shards.chunks);
    let (files, block) = (covering(&chunks, per_file), Mutex::new(block));
    // The threads share the files, or else the chunks of each.
    let has_many = array.shards.is_none() || indices(&files).nth(2 * threads).is_some();
    let (on_files, on_chunks) = if has_many { (threads, 1) } else { (1, threads) };
    threads::each(on_files, indices(&files), |place| {
        let key = array.key(&place);
        let Some(file) = array.store.file(&key)? else {
            return Ok(());
        };
        let wanted = overlap(&chunks, &place, per_file);
        read_file(array, &file, &wanted, on_chunks, shared, |chunk, pixels| {
            let mut block = block.lock().unwrap_or_else(PoisonError::into_inner);
            copy(array, chunk, pixels, ranges, &order, &mut block)
        })
        .map_err(|error| match error {
            Error::Cut => Error::damaged(format!("{} is cut short", quoted(key.display()))),
            Error::Damaged(why) => Error::damaged(format!("{}: {why}", quoted(key.display()))),
            other => other,
        })
    })?;
    Ok(block.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Gives `take` the indices and the pixels of each of the `wanted` chunks that `file` has. A chunk
/// may be `shared` among so many channels and frames.
fn read_file(
    array: &Array,
    file: &SharedFile,
    wanted: &[Range<usize>],
    threads: usize,
    shared: Option<usize>,
    take: impl Fn(&[usize], &[u8]) -> Result<()> + Sync,
) -> Result<()> {
    let (limit, size) = (array.store.limit, array.chunk_bytes());
    let index = array.shards.as_ref().map(|shards| Index::read(file, shards, limit)).transpose()?;
    threads::each(threads, indices(wanted), |chunk| {
        let Some([offset, length]) = index.as_ref().map_or(Some([0, file.len]), |i| i.find(&chunk))
        else {
            return Ok(());
        };
        let decode =
            || codec::decode(&array.codecs, file.bytes(offset, length, limit)?, size, limit);
        let Some(parts) = shared else { return take(&chunk, &decode()?) };
        let key = chunk.iter().map(|&index| index as u64).collect();
        take(&chunk, &array.shared.get(key, parts, decode)?)
    })
}

struct Index<'a> {
    shards: &'a Shards,
    entries: Vec<u8>,
}

impl<'a> Index<'a> {
    fn read(file: &SharedFile, shards: &'a Shards, limit: Limit) -> Result<Self> {
        let size = ENTRY * shards.chunks.iter().product::<usize>();
        let codecs = &[Codec::CRC32C][..shards.has_checksum.into()];
        let length = (size + codecs.len() * size_of::<u32>()) as u64;
        let offset = if shards.is_index_first { 0 } else { file.len.saturating_sub(length) };
        let entries = codec::decode(codecs, file.bytes(offset, length, limit)?, size, limit)?;
        Ok(Self { shards, entries })
    }

    /// The offset and the length of a chunk, unless it is absent.
    fn find(&self, chunk: &[usize]) -> Option<[u64; 2]> {
        let axes = chunk.iter().zip(&self.shards.chunks);
        let at = axes.fold(0, |at, (index, count)| at * count + index % count);
        let words = self.entries[ENTRY * at..].as_chunks().0;
        let number =
            if self.shards.is_big_endian { u64::from_be_bytes } else { u64::from_le_bytes };
        Some([words[0], words[1]].map(number)).filter(|&entry| entry != [u64::MAX; 2])
    }
}

/// Copies what `block`, the box of `ranges`, has of the `pixels` of one chunk.
fn copy(
    array: &Array,
    chunk: &[usize],
    pixels: &[u8],
    ranges: &[Range<usize>],
    order: &[usize],
    block: &mut [u8],
) -> Result<()> {
    let size = array.fill.len();
    let from_steps = steps(array.order.iter().map(|&axis| (axis, array.chunk[axis])), size);
    let to_steps = steps(order.iter().map(|&axis| (axis, ranges[axis].len())), size);
    let mut lines = overlap(ranges, chunk, &array.chunk);
    // A line runs along the last axis on which the block is more than one pixel long.
    let along = order.iter().copied().rfind(|&axis| ranges[axis].len() > 1).unwrap_or(0);
    let (count, step) = (lines[along].len(), from_steps[along]);
    lines[along].end = lines[along].start + 1;
    let Some(mut first) = first_index(&lines) else { return Ok(()) };
    loop {
        let (mut from, mut to) = (0, 0);
        for (axis, index) in first.iter().enumerate() {
            from += (index - chunk[axis] * array.chunk[axis]) * from_steps[axis];
            to += (index - ranges[axis].start) * to_steps[axis];
        }
        let line = &mut block[to..][..count * size];
        match step == size {
            true => line.copy_from_slice(&pixels[from..][..count * size]),
            false => (line.chunks_exact_mut(size).zip(pixels[from..].chunks(step)))
                .for_each(|(pixel, stored)| pixel.copy_from_slice(&stored[..size])),
        }
        if !advance(&mut first, &lines) {
            return Ok(());
        }
    }
}

/// The bytes from a pixel to the next along each axis, for axes and lengths from the slowest on.
fn steps(
    axes: impl DoubleEndedIterator<Item = (usize, usize)> + ExactSizeIterator,
    size: usize,
) -> Vec<usize> {
    let (mut steps, mut step) = (vec![0; axes.len()], size);
    for (axis, length) in axes.rev() {
        (steps[axis], step) = (step, step * length);
    }
    steps
}

/// The tiles of this `shape` that `ranges` meet.
fn covering(ranges: &[Range<usize>], shape: &[usize]) -> Vec<Range<usize>> {
    let axes = ranges.iter().zip(shape);
    axes.map(|(range, &side)| range.start / side..range.end.div_ceil(side)).collect()
}

/// The part of `ranges` in the tile of this `shape` at `place`.
fn overlap(ranges: &[Range<usize>], place: &[usize], shape: &[usize]) -> Vec<Range<usize>> {
    let axes = ranges.iter().zip(place).zip(shape);
    axes.map(|((range, at), side)| range.start.max(at * side)..range.end.min((at + 1) * side))
        .collect()
}

/// The indices in `ranges`, in row-major order.
fn indices(ranges: &[Range<usize>]) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(first_index(ranges), |index| {
        let mut next = index.clone();
        advance(&mut next, ranges).then_some(next)
    })
}

fn first_index(ranges: &[Range<usize>]) -> Option<Vec<usize>> {
    ranges.iter().map(|range| range.clone().next()).collect()
}

/// Moves on to the next index in `ranges`, if there is one.
fn advance(index: &mut [usize], ranges: &[Range<usize>]) -> bool {
    let Some(axis) = (0..index.len()).rfind(|&axis| index[axis] + 1 < ranges[axis].end) else {
        return false;
    };
    index[axis] += 1;
    (axis + 1..index.len()).for_each(|later| index[later] = ranges[later].start);
    true
}
