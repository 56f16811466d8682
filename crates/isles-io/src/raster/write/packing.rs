//! From plain samples to samples as files pack them.

use crate::raster::Header;
use crate::raster::read::decoding::packing::swap_bytes;

/// The bits that a sample takes in PNG or TIFF.
pub fn bits(header: &Header) -> usize {
    match header.max_value {
        Some(max @ (1 | 3 | 15)) if header.channels() == 1 => max.count_ones() as usize,
        _ => 8 * header.sample.size(),
    }
}

/// Packs rows of samples of one width.
pub struct Packer {
    bits: usize,
    big_endian: bool,
    /// The bytes in a row before it is packed.
    pub row_bytes: usize,
}

impl Packer {
    pub fn new(header: &Header, bits: usize, big_endian: bool) -> Self {
        let row_bytes = header.row_pixels() * header.pixel_bytes();
        Self { bits, big_endian, row_bytes }
    }

    /// Appends whole `rows` to `out`.
    pub fn pack(&self, rows: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        for row in rows.chunks_exact(self.row_bytes) {
            match self.bits {
                1 => narrow::<8>(row, out),
                2 => narrow::<4>(row, out),
                4 => narrow::<2>(row, out),
                _ => out.extend_from_slice(row),
            }
        }
        swap_bytes(&mut out[start..], self.bits / 8, self.big_endian);
    }
}

/// Puts `N` samples in each byte, from the high bit on.
pub fn narrow<const N: usize>(row: &[u8], out: &mut Vec<u8>) {
    let join = |group: &[u8; N]| group.iter().fold(0, |byte, &sample| byte << (8 / N) | sample);
    let (groups, rest) = row.as_chunks();
    out.extend(groups.iter().map(join));
    if !rest.is_empty() {
        let mut last = [0; N];
        last[..rest.len()].copy_from_slice(rest);
        out.push(join(&last));
    }
}
