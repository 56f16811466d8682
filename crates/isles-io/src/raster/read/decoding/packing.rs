//! From samples as files pack them to plain samples in native byte order.

use super::rows::{self, Rows};
use crate::raster::memory::Limit;
use crate::raster::{Error, Header, Result, SampleType};

/// The eight samples in each byte of a 1-bit row, high bit first.
static BITS: [[u8; 8]; 256] = spread();
static PAIRS: [[u8; 4]; 256] = spread();
static NIBBLES: [[u8; 2]; 256] = spread();

const fn spread<const N: usize>() -> [[u8; N]; 256] {
    let (mut table, bits) = ([[0; N]; 256], 8 / N);
    let mut index = 0;
    while index < 256 * N {
        let (byte, place) = (index / N, index % N);
        table[byte][place] = ((byte >> (8 - bits * (place + 1))) & ((1 << bits) - 1)) as u8;
        index += 1;
    }
    table
}

/// How samples are stored. Rows start on a byte, and narrow samples fill it from the high bit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Packing {
    /// The type that holds a sample once it is unpacked.
    pub sample: SampleType,
    pub bits: usize,
    pub big_endian: bool,
    /// Whether white is stored as 0.
    pub inverted: bool,
}

impl Packing {
    /// Big-endian samples of a NumPy kind: `u`, `i` or `f`.
    pub fn new(kind: char, bits: usize) -> Result<Self> {
        let name = if kind == 'f' { "float" } else { "integer" };
        let sample = SampleType::holding(kind, bits)
            .filter(|_| bits > 0 && (kind != 'f' || [16, 32, 64].contains(&bits)))
            .ok_or_else(|| Error::unsupported(format!("a {name} of {bits} bits")))?;
        Ok(Self { sample, bits, big_endian: true, inverted: false })
    }

    /// The header of a grey picture with these samples.
    pub fn header(self, height: usize, width: usize) -> Result<Header> {
        if height == 0 || width == 0 {
            return Err(Error::damaged(format!("its size is {width} x {height}")));
        }
        let mut header = Header::new(&[height, width], self.sample)?;
        header.max_value = (self.sample.kind() == 'u').then(|| u64::MAX >> (64 - self.bits));
        header.is_inverted = self.inverted;
        Ok(header)
    }

    pub fn row_bytes(self, samples: usize) -> usize {
        (samples * self.bits).div_ceil(8)
    }

    /// Unpacks the rows of `packed`, which have `samples` samples each.
    pub fn unpack(self, mut packed: Rows, samples: usize, limit: Limit) -> Rows {
        let size = self.sample.size();
        if self.bits == 8 * size {
            return rows::then(packed, move |bytes| {
                self.invert(bytes);
                swap_bytes(bytes, size, self.big_endian);
                Ok(())
            });
        }
        let (mut buffer, row_bytes) = (Vec::new(), self.row_bytes(samples));
        Box::new(move |out| {
            limit.resize(&mut buffer, out.len() / (samples * size) * row_bytes)?;
            packed(&mut buffer)?;
            self.invert(&mut buffer);
            let targets = out.chunks_exact_mut(samples * size);
            for (row, target) in buffer.chunks_exact(row_bytes).zip(targets) {
                self.widen(row, target);
            }
            Ok(())
        })
    }

    fn invert(self, bytes: &mut [u8]) {
        if self.inverted {
            bytes.iter_mut().for_each(|byte| *byte = !*byte);
        }
    }

    fn widen(self, row: &[u8], out: &mut [u8]) {
        match (self.sample, self.bits) {
            (SampleType::U8, 1) => look_up(&BITS, row, out),
            (SampleType::U8, 2) => look_up(&PAIRS, row, out),
            (SampleType::U8, 4) => look_up(&NIBBLES, row, out),
            _ => self.widen_any(row, out),
        }
    }

    fn widen_any(self, row: &[u8], out: &mut [u8]) {
        let (size, kind, spare) = (self.sample.size(), self.sample.kind(), 64 - self.bits);
        let mut bytes = row.iter();
        let (mut window, mut held) = (0u128, 0);
        for target in out.chunks_exact_mut(size) {
            while held < self.bits {
                window = window << 8 | u128::from(*bytes.next().unwrap_or(&0));
                held += 8;
            }
            held -= self.bits;
            let mut high = ((window >> held) as u64) << spare;
            // Odd widths are a stream of bits, to which byte order does not apply.
            if !self.big_endian && kind == 'f' {
                high = high.swap_bytes() << spare;
            }
            let value = match kind {
                'u' => high >> spare,
                'i' => (high.cast_signed() >> spare).cast_unsigned(),
                _ => from_half((high >> spare) as u16).to_bits().into(),
            };
            target.copy_from_slice(&value.to_le_bytes()[..size]);
        }
        swap_bytes(out, size, false);
    }
}

fn look_up<const N: usize>(table: &[[u8; N]; 256], row: &[u8], out: &mut [u8]) {
    let (groups, rest) = out.as_chunks_mut::<N>();
    for (group, &byte) in groups.iter_mut().zip(row) {
        *group = table[usize::from(byte)];
    }
    if let Some(&byte) = row.get(groups.len()) {
        rest.copy_from_slice(&table[usize::from(byte)][..rest.len()]);
    }
}

/// The value of an IEEE half-precision float.
pub fn from_half(half: u16) -> f32 {
    let (sign, rest) = (u32::from(half & 0x8000) << 16, u32::from(half & 0x7FFF) << 13);
    // In an `f32` the same bits have an exponent that is 112 too small, subnormals included.
    let magnitude = match half & 0x7C00 {
        0x7C00 => rest | f32::INFINITY.to_bits(),
        _ => (f32::from_bits(rest) * (1u128 << 112) as f32).to_bits(),
    };
    f32::from_bits(sign | magnitude)
}

/// Converts samples of `size` bytes between native order and the given one, in either direction.
pub fn swap_bytes(bytes: &mut [u8], size: usize, big_endian: bool) {
    macro_rules! swap {
        ($type:ty) => {
            for sample in bytes.as_chunks_mut().0 {
                *sample = <$type>::from_le_bytes(*sample).to_be_bytes();
            }
        };
    }
    match size {
        _ if big_endian == cfg!(target_endian = "big") => {}
        2 => swap!(u16),
        4 => swap!(u32),
        8 => swap!(u64),
        _ => {}
    }
}

/// Replaces native samples of `size` bytes by their running sums, channel by channel.
pub fn accumulate(row: &mut [u8], size: usize, channels: usize) {
    macro_rules! sums {
        ($type:ty) => {
            for channel in 0..channels {
                let mut sum: $type = 0;
                for sample in row.as_chunks_mut().0[channel..].iter_mut().step_by(channels) {
                    sum = sum.wrapping_add(<$type>::from_ne_bytes(*sample));
                    *sample = sum.to_ne_bytes();
                }
            }
        };
    }
    match size {
        1 => sums!(u8),
        2 => sums!(u16),
        4 => sums!(u32),
        _ => sums!(u64),
    }
}
