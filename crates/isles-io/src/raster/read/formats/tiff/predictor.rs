//! Predictors, which store each sample of a row as its difference from the one before.

use super::codec::Codec;
use super::directory::Directory;
use super::extent::Extent;
use crate::raster::read::decoding::packing::{Packing, accumulate, swap_bytes};
use crate::raster::read::decoding::rows::{self, Rows};
use crate::raster::{Error, Result, tags};

#[derive(Clone, Copy)]
pub enum Predictor {
    None,
    /// Differences of whole samples.
    Horizontal,
    /// Differences of bytes, after the row is sorted by significance: all high bytes come first.
    Float,
}

impl Predictor {
    pub fn new(directory: &Directory, packing: Packing, codec: &Codec) -> Result<Self> {
        match (directory.number(tags::PREDICTOR)?.unwrap_or(1), packing.bits) {
            _ if !codec.takes_predictor(directory)? => Ok(Self::None),
            (0 | 1, _) => Ok(Self::None),
            (2, 8 | 16 | 32 | 64) => Ok(Self::Horizontal),
            (3, 16 | 32 | 64) => Ok(Self::Float),
            (code, bits) => {
                Err(Error::unsupported(format!("TIFF predictor {code} on samples of {bits} bits")))
            }
        }
    }

    /// The rows as they would be stored without a predictor.
    pub fn undo(self, mut rows: Rows, packing: Packing, extent: Extent) -> Rows {
        let (size, channels) = (packing.bits / 8, extent.channels);
        match self {
            Self::None => rows,
            Self::Horizontal => rows::then(rows, move |bytes| {
                swap_bytes(bytes, size, packing.big_endian);
                for row in bytes.chunks_exact_mut(extent.row_bytes) {
                    accumulate(row, size, channels);
                }
                swap_bytes(bytes, size, packing.big_endian);
                Ok(())
            }),
            Self::Float => {
                let mut sorted = Vec::new();
                Box::new(move |out| {
                    rows(out)?;
                    for row in out.chunks_exact_mut(extent.row_bytes) {
                        accumulate(row, 1, channels);
                        sorted.clear();
                        sorted.extend_from_slice(row);
                        for (rank, bytes) in sorted.chunks_exact(row.len() / size).enumerate() {
                            let place = if packing.big_endian { rank } else { size - 1 - rank };
                            (row.chunks_exact_mut(size).zip(bytes))
                                .for_each(|(sample, &byte)| sample[place] = byte);
                        }
                    }
                    Ok(())
                })
            }
        }
    }
}
