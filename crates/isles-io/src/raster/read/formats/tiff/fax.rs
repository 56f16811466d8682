//! Modified Huffman, Group 3 and Group 4 compression.
//!
//! The decoder pushes all rows of a chunk in one call. So that a large chunk is never held
//! decoded, it runs on a thread of its own there, a few batches of rows ahead of the reader.

use std::io::Cursor;
use std::sync::mpsc;
use std::thread;

use hayro_ccitt::{DecodeError, DecodeSettings, EncodingMode};

use super::directory::Directory;
use super::extent::Extent;
use crate::raster::read::decoding::rows::{self, Rows};
use crate::raster::read::guard::guarded;
use crate::raster::{Error, Result, tags};

/// The packed rows in a batch take about this many bytes.
const BATCH: usize = 256 << 10;

#[derive(Clone, Copy)]
pub struct Fax {
    mode: EncodingMode,
    byte_aligned: bool,
}

impl Fax {
    /// The scheme with the compression code 2, 3 or 4.
    pub fn new(code: u64, directory: &Directory) -> Result<Self> {
        let mode = match (code, directory.number(tags::T4_OPTIONS)?.unwrap_or(0) & 1) {
            (4, _) => EncodingMode::Group4,
            (3, 1) => EncodingMode::Group3_2D,
            _ => EncodingMode::Group3_1D,
        };
        Ok(Self { mode, byte_aligned: code == 2 })
    }

    /// The bytes that the batches under way take.
    pub fn memory(extent: Extent) -> u64 {
        4 * (BATCH + extent.row_bytes) as u64
    }

    pub fn open(self, bytes: Vec<u8>, extent: Extent) -> Result<Rows> {
        if extent.bytes() <= BATCH {
            let mut all = Vec::new();
            self.decode(&bytes, extent, &mut |batch| all = batch)?;
            return Ok(rows::from_reader(Cursor::new(all)));
        }
        let (sender, batches) = mpsc::sync_channel(2);
        // Sending fails only when the reader is gone, and then nobody is left to tell.
        thread::Builder::new().spawn(move || {
            let mut deliver = |batch| drop(sender.send(Ok(batch)));
            if let Err(error) = guarded(|| self.decode(&bytes, extent, &mut deliver)) {
                drop(sender.send(Err(error)));
            }
        })?;
        Ok(rows::chain(move |_| {
            let batch: Vec<u8> = batches.recv().map_err(|_| Error::Cut)??;
            let length = batch.len();
            Ok((rows::from_reader(Cursor::new(batch)), length))
        }))
    }

    fn decode(self, bytes: &[u8], extent: Extent, deliver: &mut dyn FnMut(Vec<u8>)) -> Result<()> {
        let settings = DecodeSettings {
            columns: extent.cols as u32,
            rows: extent.rows as u32,
            end_of_block: true,
            end_of_line: false,
            rows_are_byte_aligned: self.byte_aligned,
            encoding: self.mode,
            strict: true,
            cancel: None,
        };
        let mut packer = Packer { extent, rows_left: extent.rows, batch: Vec::new(), deliver };
        match hayro_ccitt::decode(bytes, &mut packer, &settings) {
            _ if packer.rows_left == 0 => Ok(()),
            Ok(_) | Err(DecodeError::UnexpectedEof) => Err(Error::Cut),
            Err(error) => Err(Error::damaged(error)),
        }
    }
}

/// Turns the places where a row changes colour into bits.
struct Packer<'a> {
    extent: Extent,
    rows_left: usize,
    batch: Vec<u8>,
    deliver: &'a mut dyn FnMut(Vec<u8>),
}

impl hayro_ccitt::Decoder for Packer<'_> {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.batch.len();
        self.batch.resize(start + self.extent.row_bytes, 0);
        let row = &mut self.batch[start..];
        // Each change flips the rest of its byte. A byte that ends black then flips the next.
        for &change in changes {
            row[change as usize / 8] ^= 0xFF >> (change % 8);
        }
        let mut flip = 0;
        for byte in row {
            *byte ^= flip;
            flip = (*byte & 1).wrapping_neg();
        }
        self.rows_left -= 1;
        if self.rows_left == 0 || self.batch.len() > BATCH {
            (self.deliver)(std::mem::take(&mut self.batch));
        }
    }
}
