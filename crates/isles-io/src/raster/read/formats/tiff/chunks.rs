//! From strips and tiles, here both called chunks, to rows.
//!
//! On one thread, a strip is decompressed as its rows are asked for, and tiles one row of tiles at a
//! time. Several threads decompress a batch of either. If the channels are stored apart, each has a
//! run of chunks and a supply of its own.

use std::sync::Arc;

use super::codec::Codec;
use super::directory::{Container, Directory};
use super::extent::Extent;
use super::predictor::Predictor;
use crate::raster::memory::Limit;
use crate::raster::read::bytes::zstd;
use crate::raster::read::decoding::packing::{Packing, swap_bytes};
use crate::raster::read::decoding::rows::{self, Rows};
use crate::raster::read::decoding::threads::{self, Batching, Layers};
use crate::raster::{Error, Header, Number, Result, Sample, Samples, tags};
use crate::with_samples;

/// The chunks of one page.
pub struct Chunks {
    file: Container,
    codec: Codec,
    predictor: Predictor,
    packing: Packing,
    height: usize,
    width: usize,
    /// The size of a chunk. Tiles are padded to it, and the last strip is not.
    chunk: Extent,
    tiled: bool,
    /// How many runs of chunks there are: 1, or one for each channel.
    runs: usize,
    offsets: Vec<u64>,
    lengths: Vec<u64>,
    /// The stored bytes of a sample in a chunk that a sparse file leaves out.
    blank: Vec<u8>,
    batching: Batching,
}

impl Chunks {
    pub fn new(
        directory: &Directory,
        header: &Header,
        packing: Packing,
        photometric: u64,
        bands: usize,
    ) -> Result<Self> {
        let (height, width) = (header.shape[0], header.shape[1]);
        let tiled = directory.has(tags::TILE_WIDTH);
        let (rows, cols) = if tiled {
            let side = |tag| directory.length(tag, "tile size");
            (side(tags::TILE_HEIGHT)?, side(tags::TILE_WIDTH)?)
        } else {
            let rows = directory.number(tags::ROWS_PER_STRIP)?.filter(|&rows| rows > 0);
            (rows.map_or(height, |rows| height.min(rows as usize)), width)
        };
        Header::new(&[bands, rows, cols], header.sample)?;
        Header::new(&[bands, height, width], header.sample)?;
        let apart = directory.number(tags::PLANAR_CONFIGURATION)? == Some(2);
        let runs = if apart { bands } else { 1 };
        let channels = bands / runs;
        let either =
            |tile, strip| directory.numbers(if directory.has(tile) { tile } else { strip });
        let codec = Codec::new(directory, packing, channels, photometric)?;
        Ok(Self {
            file: directory.file.clone(),
            predictor: Predictor::new(directory, packing, &codec)?,
            codec,
            packing,
            height,
            width,
            chunk: Extent {
                rows,
                full_rows: rows,
                cols,
                channels,
                row_bytes: packing.row_bytes(cols * channels),
            },
            tiled,
            runs,
            offsets: either(tags::TILE_OFFSETS, tags::STRIP_OFFSETS)?,
            lengths: either(tags::TILE_BYTE_COUNTS, tags::STRIP_BYTE_COUNTS)?,
            blank: blank(header.no_data, packing),
            batching: Batching::SERIAL,
        })
    }

    fn across(&self) -> usize {
        self.width.div_ceil(self.chunk.cols)
    }

    fn per_run(&self) -> usize {
        self.across() * self.height.div_ceil(self.chunk.rows)
    }

    fn extent(&self, index: usize) -> Extent {
        let mut extent = self.chunk;
        if !self.tiled {
            extent.rows = extent.rows.min(self.height - index % self.per_run() * extent.rows);
        }
        extent
    }

    fn is_sparse(&self, index: usize) -> bool {
        self.offsets[index] == 0 && self.lengths[index] == 0
    }

    /// Moves on by `skipped` pages, and checks that each chunk lies in the file and could hold its
    /// pixels.
    pub fn locate(&mut self, skipped: usize) -> Result<()> {
        let count = self.per_run() * self.runs;
        if self.codec.is_raw() && self.offsets.len() >= count {
            self.mend_lengths(count);
        }
        if self.offsets.len() < count || self.lengths.len() < count {
            return Err(Error::damaged(format!(
                "its size calls for {count} strips or tiles, and it lists fewer"
            )));
        }
        if self.across() > 1
            && !(self.chunk.cols * self.chunk.channels * self.packing.bits).is_multiple_of(8)
        {
            return Err(Error::unsupported("a tile whose rows end inside a byte"));
        }
        if skipped > 0 {
            let page: usize = (0..count).map(|index| self.extent(index).bytes()).sum();
            let shift = (page as u64).saturating_mul(skipped as u64);
            (self.offsets.iter_mut()).for_each(|offset| *offset = offset.saturating_add(shift));
        }
        for index in (0..count).filter(|&index| !self.is_sparse(index)) {
            self.file.source.section(self.offsets[index], self.lengths[index])?;
            if !self.codec.could_hold(self.lengths[index], self.extent(index)) {
                return Err(Error::Cut);
            }
        }
        Ok(())
    }

    /// The longest chunk tells, since an empty one may be exact at any setting.
    pub fn is_lossy(&self) -> Result<bool> {
        let stored = (0..self.per_run() * self.runs).filter(|&index| !self.is_sparse(index));
        let Some(index) = stored.max_by_key(|&index| self.lengths[index]) else {
            return Ok(false);
        };
        self.codec.is_lossy(
            &self.file,
            self.offsets[index],
            self.lengths[index],
            self.extent(index),
        )
    }

    /// Raw chunks have a known length, which some writers omit or overstate.
    fn mend_lengths(&mut self, count: usize) {
        self.lengths.resize(count, 0);
        for index in 0..count {
            let needed = self.extent(index).bytes() as u64;
            if !self.is_sparse(index) && !(1..needed).contains(&self.lengths[index]) {
                self.lengths[index] = needed;
            }
        }
    }

    /// Plans for up to so many threads, and gives the bytes that reading so many bands then takes: a
    /// batch of chunks, and what the codecs hold.
    pub fn share_out(&mut self, threads: usize, bands: usize) -> Result<u64> {
        let longest = self.lengths.iter().copied().max().unwrap_or(0);
        let codec = self.codec.memory(longest, self.chunk).saturating_add(self.window()?);
        let (bytes, runs) = (self.chunk.bytes() as u64, self.runs.min(bands) as u64);
        if !self.codec.is_raw() {
            // A strip is held only for the sake of the threads.
            let scratch = codec.saturating_add(if self.tiled { 0 } else { bytes });
            let count = self.height.div_ceil(self.chunk.rows);
            let layers = Layers { count, chunks: self.across(), bytes, scratch };
            self.batching = Batching::new(threads, Limit(self.file.limit.0 / runs), layers);
        }
        let Batching { threads, layers } = self.batching;
        let held =
            if self.is_batched() { layers * self.across() + usize::from(self.tiled) } else { 0 };
        let codecs = codec.saturating_mul(threads as u64);
        Ok((held as u64).saturating_mul(bytes).saturating_add(codecs).saturating_mul(runs))
    }

    fn is_batched(&self) -> bool {
        self.tiled || self.batching.threads > 1
    }

    /// The memory for the largest window of zstd. Only large chunks are worth a look at theirs.
    fn window(&self) -> Result<u64> {
        let bytes = self.chunk.bytes() as u64;
        if !self.codec.is_zstd() || bytes <= zstd::SMALL_WINDOW {
            return Ok(0);
        }
        let mut chunks = self.offsets.iter().zip(&self.lengths).take(self.per_run() * self.runs);
        chunks.try_fold(0, |most, (&offset, &length)| {
            let header =
                self.file.source.bytes(offset, length.min(zstd::START), self.file.limit)?;
            Ok(zstd::memory(&header, bytes).max(most))
        })
    }

    /// The unpacked rows of the `picked` bands.
    pub fn into_rows(self, picked: Vec<usize>) -> Rows {
        let (size, limit) = (self.packing.sample.size(), self.file.limit);
        let chunks = Arc::new(self);
        if chunks.runs > 1 {
            let runs = picked.into_iter().map(|run| chunks.rows_of_run(run));
            return rows::interleave(runs.collect(), size, limit);
        }
        chunks.file.chunks.ask_for(picked[0], 0);
        // By the first row, the readers of the other bands have been opened.
        let mut rows = None;
        Box::new(move |out| rows.get_or_insert_with(|| chunks.rows_of_bands(picked.clone()))(out))
    }

    fn rows_of_run(self: &Arc<Self>, run: usize) -> Rows {
        let (first, chunks) = (run * self.per_run(), Arc::clone(self));
        let packed = if self.is_batched() {
            chunks.batched_rows(first, self.chunk.channels, |chunks, index, bytes| {
                chunks.open(index)?(bytes)
            })
        } else {
            rows::chain(move |strip| {
                Ok((chunks.open(first + strip)?, chunks.extent(first + strip).bytes()))
            })
        };
        self.packing.unpack(packed, self.width * self.chunk.channels, self.file.limit)
    }

    /// The rows of some of the bands that lie side by side.
    fn rows_of_bands(self: &Arc<Self>, picked: Vec<usize>) -> Rows {
        let (bands, limit) = (self.chunk.channels, self.file.limit);
        let layer = self.chunk.bytes().saturating_mul(self.across());
        if !(self.packing.bits.is_multiple_of(8) && self.file.chunks.is_worthwhile(bands, layer)) {
            let sizes = [self.width, bands, self.packing.sample.size()];
            return rows::pick(self.rows_of_run(0), picked, sizes, limit);
        }
        let (count, size) = (picked.len(), self.packing.bits / 8);
        let packed = Arc::clone(self).batched_rows(0, count, move |chunks, index, out| {
            let bytes = chunks.extent(index).bytes();
            let key = vec![chunks.offsets[index], chunks.lengths[index], bytes as u64];
            let all = chunks.file.chunks.get(key, bands, || {
                let mut all = limit.zeroed(bytes)?;
                chunks.open(index)?(&mut all).map(|()| all)
            })?;
            for (place, band) in picked.iter().enumerate() {
                let (to, from) = (&mut out[place * size..], &all[band * size..]);
                rows::copy_samples(to, count * size, from, bands * size, size);
            }
            Ok(())
        });
        self.packing.unpack(packed, self.width * count, limit)
    }

    /// The stored rows of one chunk.
    fn open(&self, index: usize) -> Result<Rows> {
        if self.is_sparse(index) {
            let blank = self.blank.clone();
            return Ok(Box::new(move |out| {
                (out.iter_mut().zip(blank.iter().cycle())).for_each(|(to, from)| *to = *from);
                Ok(())
            }));
        }
        let extent = self.extent(index);
        let rows =
            (self.codec).open(&self.file, self.offsets[index], self.lengths[index], extent)?;
        Ok(self.predictor.undo(rows, self.packing, extent))
    }

    /// The rows of the run of chunks from number `next` on, of which `fill` gives so many `bands`.
    fn batched_rows(
        self: Arc<Self>,
        mut next: usize,
        bands: usize,
        fill: impl Fn(&Self, usize, &mut [u8]) -> Result<()> + Send + Sync + 'static,
    ) -> Rows {
        let row_bytes = self.packing.row_bytes(self.width * bands);
        let part = self.packing.row_bytes(self.chunk.cols * bands);
        let (size, end) = (part * self.chunk.rows, next + self.per_run());
        let Batching { threads, layers } = self.batching;
        // The batch holds one whole chunk after another.
        let (mut batch, mut row) = (Vec::new(), 0);
        Box::new(move |out| {
            for target in out.chunks_exact_mut(row_bytes) {
                if row == 0 {
                    let count = (layers * self.across()).min(end - next);
                    self.file.limit.resize(&mut batch, size.saturating_mul(count))?;
                    threads::each(
                        threads,
                        (next..).zip(batch.chunks_mut(size)),
                        |(index, bytes)| {
                            fill(&self, index, &mut bytes[..part * self.extent(index).rows])
                        },
                    )?;
                    next += count;
                }
                let layer = batch[row / self.chunk.rows * self.across() * size..].chunks(size);
                for (piece, chunk) in target.chunks_mut(part).zip(layer) {
                    piece.copy_from_slice(&chunk[row % self.chunk.rows * part..][..piece.len()]);
                }
                row = (row + 1) % (layers * self.chunk.rows);
            }
            Ok(())
        })
    }
}

/// GDAL reads a chunk that is left out as the no-data value, or else as 0.
fn blank(no_data: Option<Number>, packing: Packing) -> Vec<u8> {
    let mut sample = Samples::empty(packing.sample);
    if let Some(number) = no_data {
        with_samples!(&mut sample, pixels => push(pixels, number));
    }
    let mut bytes = sample.bytes().to_vec();
    swap_bytes(&mut bytes, packing.sample.size(), packing.big_endian);
    match bytes[..] {
        [value] if 8usize.is_multiple_of(packing.bits) => {
            vec![(0..8).step_by(packing.bits).fold(0, |byte, shift| byte | value << shift)]
        }
        _ if 8 * bytes.len() == packing.bits => bytes,
        _ => vec![0],
    }
}

fn push<T: Sample>(pixels: &mut Vec<T>, number: Number) {
    pixels.extend(T::from_number(number));
}
