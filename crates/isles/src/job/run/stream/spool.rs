//! A grid that one pass makes for the later ones, such as the mask after the filters.
//!
//! It is kept as runs of equal pixels, in memory while those are few and else in a temporary file that
//! has no name. A run is two numbers of 7 bits to a byte: twice its length, plus 1 if it has no data,
//! and its value.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

use super::windows::{Layers, slab_layers};
use crate::job::messages::Refusal;
use crate::job::source::Block;
use crate::lists::{push, reserve, resize};
use crate::sample_type::{SampleType, with_typed};
use crate::shape::Shape;
use crate::{Error, Result, Sample};

/// The most bytes that stay in memory.
const MOST_HELD: u64 = 8 << 20;
/// The bytes that are written or read at once, and a few more.
const RECORD: usize = 1 << 16;
/// The pixels that are compared at once.
const LANES: usize = 32;

pub struct Spool {
    shape: Shape,
    /// The layers of a slab.
    pub height: usize,
    /// The type in which it is read. Integers may be written in another.
    pub sample: SampleType,
    file: Mutex<SpooledTempFile>,
    /// The length of each record in the file. The last record is not there, but here.
    records: Vec<usize>,
    last: Vec<u8>,
}

impl Spool {
    pub fn new(shape: Shape, sample: SampleType, limit: u64) -> Self {
        let file = Mutex::new(SpooledTempFile::new(MOST_HELD.min(limit / 64) as usize));
        let (height, records, last) = (slab_layers(shape, limit), Vec::new(), Vec::new());
        Self { shape, height, sample, file, records, last }
    }

    /// Adds the next pixels. `missing` is empty, or true for each that has no data.
    pub fn push<T: Sample>(&mut self, pixels: &[T], missing: &[bool]) -> Result<()> {
        let (mut at, mut alike) = (0, 0);
        while at < pixels.len() {
            if alike <= at {
                alike = if missing.is_empty() { pixels.len() } else { at + run(&missing[at..]) };
            }
            let len = run(&pixels[at..alike]);
            self.add([
                2 * len as u64 + u64::from(missing.get(at) == Some(&true)),
                pixels[at].to_raw(),
            ])?;
            at += len;
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, numbers: [u64; 2]) -> Result<()> {
        if self.last.len() >= RECORD {
            let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
            file.write_all(&self.last).map_err(failed)?;
            push(&mut self.records, self.last.len())?;
            self.last.clear();
        }
        reserve(&mut self.last, 20)?;
        for mut number in numbers {
            while number >= 0x80 {
                self.last.push(number as u8 | 0x80);
                number >>= 7;
            }
            self.last.push(number as u8);
        }
        Ok(())
    }

    /// Starts to read it, once all is written.
    pub fn reader(&self) -> Reader<'_> {
        let runs =
            Runs { spool: self, records: 0, offset: 0, bytes: Vec::new(), at: 0, run: [0; 2] };
        Reader { runs, layers: Layers::new(self.shape, self.sample) }
    }

    pub fn pass(&self, visit: &mut dyn FnMut(Block<'_>) -> Result<()>) -> Result<()> {
        let (mut reader, layers) = (self.reader(), self.shape.as_slice()[0]);
        (0..layers).step_by(self.height).try_for_each(|first| {
            isles_core::checkpoint();
            visit(reader.next(self.height.min(layers - first))?)
        })
    }
}

/// How many pixels have the same bits as the first.
#[inline]
fn run<T: Sample>(pixels: &[T]) -> usize {
    let is_same = |pixel: &T| pixel.to_raw() == pixels[0].to_raw();
    let blocks = pixels.as_chunks::<LANES>().0.iter();
    let whole = blocks.take_while(|block| block.iter().fold(true, |all, it| all & is_same(it)));
    let len = LANES * whole.count();
    len + pixels[len..].iter().take_while(|pixel| is_same(pixel)).count()
}

fn failed(error: io::Error) -> Error {
    Refusal::NoSpool { cause: error.to_string() }.into()
}

pub struct Reader<'s> {
    runs: Runs<'s>,
    layers: Layers,
}

impl Reader<'_> {
    pub fn next(&mut self, layers: usize) -> Result<Block<'_>> {
        let Layers { shape, pixels, missing } = &mut self.layers;
        *shape = shape.with_layers(layers);
        missing.clear();
        with_typed!(Values, pixels, pixels => {
            resize(pixels, shape.pixels())?;
            self.runs.expand(pixels, missing)?;
        });
        self.layers.block(0..layers)
    }
}

struct Runs<'s> {
    spool: &'s Spool,
    /// The records that have been read, and their bytes in all.
    records: usize,
    offset: u64,
    /// The latest record, and how much of it is used up.
    bytes: Vec<u8>,
    at: usize,
    /// What is left of the latest run.
    run: [u64; 2],
}

impl Runs<'_> {
    fn expand<T: Sample>(&mut self, pixels: &mut [T], missing: &mut Vec<bool>) -> Result<()> {
        pixels.fill(T::default());
        let mut at = 0;
        while at < pixels.len() {
            if self.run[0] < 2 {
                self.run = [self.number()?, self.number()?];
            }
            let len = ((self.run[0] / 2) as usize).min(pixels.len() - at);
            if self.run[1] != 0 {
                pixels[at..at + len].fill(T::from_raw(self.run[1]));
            }
            if self.run[0] % 2 == 1 {
                resize(missing, pixels.len())?;
                missing[at..at + len].fill(true);
            }
            self.run[0] -= 2 * len as u64;
            at += len;
        }
        Ok(())
    }

    #[inline]
    fn number(&mut self) -> Result<u64> {
        if self.at == self.bytes.len() {
            self.read_record()?;
        }
        let mut number = 0;
        for (shift, &byte) in (0..u64::BITS).step_by(7).zip(&self.bytes[self.at..]) {
            number |= u64::from(byte & 0x7f) << shift;
            self.at += 1;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Error::Changed)
    }

    #[cold]
    fn read_record(&mut self) -> Result<()> {
        let Spool { file, records, last, .. } = self.spool;
        match records.get(self.records) {
            Some(&len) => {
                resize(&mut self.bytes, len)?;
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(self.offset)).map_err(failed)?;
                file.read_exact(&mut self.bytes).map_err(failed)?;
                self.offset += len as u64;
            }
            None if self.records == records.len() => self.bytes.clone_from(last),
            None => return Err(Error::Changed),
        }
        (self.records, self.at) = (self.records + 1, 0);
        Ok(())
    }
}
