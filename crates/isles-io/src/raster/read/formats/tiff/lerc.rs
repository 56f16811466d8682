//! Esri's LERC, which GDAL may wrap in deflate or zstd. A chunk is decoded whole.

use flate2::bufread::ZlibDecoder;
use lerc_core::PixelData;

use super::directory::Directory;
use super::extent::Extent;
use crate::raster::memory::Limit;
use crate::raster::read::bytes::inflate::at_most;
use crate::raster::read::bytes::zstd::Zstd;
use crate::raster::read::decoding::packing::{Packing, swap_bytes};
use crate::raster::{Error, Result, SampleType, tags};

/// Room for a blob's header, beside its mask and its pixels at their worst.
const HEADER: usize = 4 << 10;

#[derive(Clone, Copy)]
pub struct Lerc {
    /// 0 for none, 1 for deflate and 2 for zstd.
    wrapper: u64,
    sample: SampleType,
}

impl Lerc {
    pub fn new(directory: &Directory, packing: Packing) -> Result<Self> {
        let wrapper = directory.numbers(tags::LERC_PARAMETERS)?.get(1).copied().unwrap_or(0);
        if wrapper > 2 || packing.bits != 8 * packing.sample.size() {
            return Err(Error::unsupported("this kind of LERC"));
        }
        Ok(Self { wrapper, sample: packing.sample })
    }

    /// The bytes for a blob, its pixels and mask, and their copy.
    pub fn memory(extent: Extent) -> u64 {
        5 * extent.padded_bytes()
    }

    fn blob(self, stored: Vec<u8>, extent: Extent, limit: Limit) -> Result<Vec<u8>> {
        limit.probe(Self::memory(extent))?;
        let most = 2 * extent.padded_bytes() as usize + HEADER;
        match self.wrapper {
            0 => Ok(stored),
            1 => at_most(ZlibDecoder::new(&stored[..]), most, limit),
            _ => at_most(Zstd::new(&stored[..], most as u64)?, most, limit),
        }
    }

    /// A blob states its greatest error. One of a half keeps whole numbers as they are.
    pub fn is_lossy(self, stored: Vec<u8>, extent: Extent, limit: Limit) -> Result<bool> {
        let info = lerc_reader::inspect_first(&self.blob(stored, extent, limit)?);
        Ok(![0.0, 0.5].contains(&info.map_err(Error::damaged)?.max_z_error))
    }

    pub fn decode(self, stored: Vec<u8>, extent: Extent, limit: Limit) -> Result<Vec<u8>> {
        let blob = self.blob(stored, extent, limit)?;
        let info = lerc_reader::inspect_first(&blob).map_err(Error::damaged)?;
        let [cols, rows, depth] = [info.width, info.height, info.depth].map(|side| side as usize);
        if cols != extent.cols || !(extent.rows..=extent.full_rows).contains(&rows) {
            return Err(Error::damaged("a LERC strip or tile has the wrong size"));
        }
        // libtiff stores an alpha band of only 0 and 255 as the mask.
        let has_alpha = self.sample == SampleType::U8 && depth + 1 == extent.channels;
        if depth != extent.channels && !has_alpha {
            return Err(Error::unsupported("LERC with a mask for each band"));
        }
        let decoded = lerc_reader::decode_first(&blob).map_err(Error::damaged)?;
        let (sample, pixels, missing) = parts(&decoded.pixels);
        if sample != self.sample {
            return Err(Error::damaged("a LERC strip or tile has the wrong type"));
        }
        let mut out = limit.zeroed(rows * extent.row_bytes)?;
        let size = sample.size();
        let pairs = out.chunks_exact_mut(extent.channels * size).zip(pixels.chunks(depth * size));
        for (index, (target, pixel)) in pairs.enumerate() {
            let (samples, alpha) = target.split_at_mut(pixel.len());
            if decoded.mask.as_ref().is_none_or(|mask| mask[index] != 0) {
                samples.copy_from_slice(pixel);
                alpha.fill(255);
            } else {
                samples.iter_mut().zip(missing.iter().cycle()).for_each(|(to, from)| *to = *from);
            }
        }
        // As in libtiff, these bytes then count as the file's own.
        swap_bytes(&mut out, size, false);
        Ok(out)
    }
}

/// The type and the bytes of the pixels, and those of a sample under the mask: NaN, or else 0.
fn parts(pixels: &PixelData) -> (SampleType, &[u8], Vec<u8>) {
    use bytemuck::cast_slice;

    match pixels {
        PixelData::I8(samples) => (SampleType::I8, cast_slice(samples), vec![0]),
        PixelData::U8(samples) => (SampleType::U8, samples, vec![0]),
        PixelData::I16(samples) => (SampleType::I16, cast_slice(samples), vec![0]),
        PixelData::U16(samples) => (SampleType::U16, cast_slice(samples), vec![0]),
        PixelData::I32(samples) => (SampleType::I32, cast_slice(samples), vec![0]),
        PixelData::U32(samples) => (SampleType::U32, cast_slice(samples), vec![0]),
        PixelData::F32(samples) => {
            (SampleType::F32, cast_slice(samples), f32::NAN.to_ne_bytes().into())
        }
        PixelData::F64(samples) => {
            (SampleType::F64, cast_slice(samples), f64::NAN.to_ne_bytes().into())
        }
    }
}
