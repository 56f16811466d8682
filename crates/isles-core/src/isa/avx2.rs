//! The back end for x86 processors with AVX2.
//!
//! # Safety
//!
//! An [`Avx2`] comes only from [`Avx2::detect`], so holding one proves that the instructions
//! exist. That is all that any `unsafe` block here relies on, but where it says more.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::operations::{Isa, Portable};
use super::portable;
use super::tables::{LANE_MASKS, LANE_RUNS, SET_LANES};
use super::words::{Adoption, flags, window, window_mut};
use crate::bits::bitmap::low_bits;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2 {
    /// Whether `pdep` and `pext` take a few cycles, and not a few for each bit.
    pub(super) moves_bits: bool,
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then(|| Self { moves_bits: !is_before_zen_3() })
    }

    /// Narrows lanes to bytes. Zero stays zero, all ones stay so, and nothing else becomes zero.
    /// Packing works within the halves of a vector, so the bytes are put in order afterwards.
    #[inline(always)]
    fn narrow_16(self, lanes: [__m256i; 4]) -> [__m256i; 2] {
        let mut bytes = [lanes[0]; 2];
        for (bytes, &[a, b]) in bytes.iter_mut().zip(lanes.as_chunks().0) {
            // SAFETY: `self` proves that the instructions exist.
            *bytes = unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(a, b)) };
        }
        bytes
    }

    #[inline(always)]
    fn narrow_32(self, lanes: [__m256i; 8]) -> [__m256i; 2] {
        let (mut bytes, order) = ([lanes[0]; 2], must_cast([0_u32, 4, 1, 5, 2, 6, 3, 7]));
        for (bytes, &[a, b, c, d]) in bytes.iter_mut().zip(lanes.as_chunks().0) {
            // SAFETY: `self` proves that the instructions exist.
            *bytes = unsafe {
                let packed = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
                _mm256_permutevar8x32_epi32(packed, order)
            };
        }
        bytes
    }

    #[inline(always)]
    fn narrow_64(self, lanes: [__m256i; 16]) -> [__m256i; 2] {
        let mut halves = [lanes[0]; 8];
        for (halves, &[a, b]) in halves.iter_mut().zip(lanes.as_chunks().0) {
            // SAFETY: `self` proves that the instructions exist.
            *halves =
                unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(a, b)) };
        }
        self.narrow_32(halves)
    }

    /// For the set bits of the byte `at`, how many of the byte `starts` lie at or before each, the
    /// first lane's aside.
    #[inline(always)]
    fn lane_runs(self, at: u8, starts: u8) -> __m256i {
        let [runs, lanes] = [LANE_RUNS[usize::from(starts)], SET_LANES[usize::from(at)]];
        // SAFETY: `self` proves that the instructions exist.
        unsafe {
            let (runs, lanes) =
                (_mm_cvtsi64_si128(must_cast(runs)), _mm_cvtsi64_si128(must_cast(lanes)));
            _mm256_cvtepu8_epi32(_mm_shuffle_epi8(runs, lanes))
        }
    }
}

/// Whether this is one of AMD's processors before family 25, or Hygon's copy of one.
fn is_before_zen_3() -> bool {
    let (vendor, signature) = (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax);
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    matches!(&vendor, b"Auth" | b"Hygo") && family < 25
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn enter<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

impl Isa for Avx2 {
    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves that the instructions exist.
        unsafe { enter(kernel) }
    }

    #[inline(always)]
    fn gather(self, flags: &[u8; 64]) -> u64 {
        let [low, high]: [__m256i; 2] = must_cast(*flags);
        // SAFETY: `self` proves that the instructions exist.
        let (low, high) = unsafe { (_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)) };
        u64::from(low as u32) | u64::from(high as u32) << 32
    }

    #[inline(always)]
    fn spread(self, bits: u64) -> [bool; 64] {
        let own_byte = must_cast([0, 1, 2, 3].map(|byte: u64| byte * 0x0101_0101_0101_0101));
        let own_bit = must_cast([0x8040_2010_0804_0201_u64; 4]);
        let mut halves = [own_bit; 2];
        for (nth, half) in halves.iter_mut().enumerate() {
            // SAFETY: `self` proves that the instructions exist.
            *half = unsafe {
                let bytes =
                    _mm256_shuffle_epi8(_mm256_set1_epi32((bits >> (32 * nth)) as i32), own_byte);
                _mm256_min_epu8(_mm256_and_si256(bytes, own_bit), _mm256_set1_epi8(1))
            };
        }
        // SAFETY: each byte is at most 1.
        unsafe { std::mem::transmute(halves) }
    }

    #[inline(always)]
    fn beside(self, words: [u64; 4]) -> [[u64; 4]; 2] {
        // SAFETY: `self` proves that the instructions exist.
        must_cast(unsafe {
            let (words, zero) = (must_cast(words), _mm256_setzero_si256());
            [
                _mm256_blend_epi32::<0b0000_0011>(
                    _mm256_permute4x64_epi64::<0b10_01_00_00>(words),
                    zero,
                ),
                _mm256_blend_epi32::<0b1100_0000>(
                    _mm256_permute4x64_epi64::<0b11_11_10_01>(words),
                    zero,
                ),
            ]
        })
    }

    // Left to itself, the compiler narrows wide flags four at a time.
    #[inline(always)]
    fn test<T>(self, test: impl FnMut(usize) -> bool) -> u64 {
        self.gather(&must_cast(match size_of::<T>() {
            1 => must_cast(flags::<u8>(test)),
            2 => self.narrow_16(must_cast(flags::<u16>(test))),
            4 => self.narrow_32(must_cast(flags::<u32>(test))),
            _ => self.narrow_64(must_cast(flags::<u64>(test))),
        }))
    }

    #[inline(always)]
    fn nonzero(self, words: &[u64; 64]) -> u64 {
        let bytes: [u8; 64] = must_cast(self.narrow_64(must_cast(*words)));
        self.test::<u8>(|word| bytes[word] != 0)
    }

    #[inline(always)]
    fn positions(self, bits: u64, base: u32, is_sparse: bool, out: &mut [u32; 64]) {
        if is_sparse {
            return Portable.positions(bits, base, true, out);
        }
        for byte in 0..8 {
            let lanes = u64::from_le_bytes(SET_LANES[usize::from((bits >> (8 * byte)) as u8)]);
            let lanes = lanes + 0x0808_0808_0808_0808 * byte as u64;
            let listed = (bits & low_bits(8 * byte)).count_ones() as usize;
            // SAFETY: `self` proves that the instructions exist.
            *window_mut::<_, 8>(out, listed) = must_cast(unsafe {
                _mm256_add_epi32(
                    _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(lanes as i64)),
                    _mm256_set1_epi32(base as i32),
                )
            });
        }
    }

    #[inline(always)]
    fn deposit(self, bits: u64, places: u64) -> u64 {
        if !self.moves_bits {
            return portable::deposit(bits, places);
        }
        // SAFETY: `self` proves that the instructions exist.
        unsafe { _pdep_u64(bits, places) }
    }

    #[inline(always)]
    fn adopt(self, word: Adoption, parents: &mut [u32]) {
        if !self.moves_bits || !word.is_crowded {
            return portable::adopt(word, parents);
        }
        // Without the pixels where nothing happens, most words shrink to a byte or two. The runs of
        // a byte then find their parents within one vector.
        let events = word.probes | word.their_starts;
        // SAFETY: `self` proves that the instructions exist.
        let (mut probes, mut starts, mut touching) = unsafe {
            (
                _pext_u64(word.probes, events),
                _pext_u64(word.their_starts, events),
                _pext_u64(word.contacts, word.probes),
            )
        };
        let (mut ours, mut theirs) = (word.before + 1, word.their_before);
        while probes != 0 {
            let nearby = must_cast(*window::<_, 8>(parents, theirs + (starts & 1) as usize));
            let own = window_mut::<_, 8>(parents, ours);
            let done = (probes & 0xff).count_ones();
            let touches =
                must_cast(LANE_MASKS[usize::from((touching & low_bits(done as usize)) as u8)]);
            // SAFETY: `self` proves that the instructions exist.
            *own = must_cast(unsafe {
                let lanes = must_cast([0_u32, 1, 2, 3, 4, 5, 6, 7]);
                let alone = _mm256_add_epi32(_mm256_set1_epi32(ours as i32), lanes);
                let runs = self.lane_runs(probes as u8, starts as u8);
                _mm256_blendv_epi8(alone, _mm256_permutevar8x32_epi32(nearby, runs), touches)
            });
            (ours, theirs) = (ours + done as usize, theirs + (starts & 0xff).count_ones() as usize);
            (probes, starts, touching) = (probes >> 8, starts >> 8, touching >> done);
        }
    }

    #[inline(always)]
    fn paint(self, pixels: u64, starts: u64, labels: &[u32; 65], out: &mut [u32; 64]) {
        if pixels == 0 {
            return out.fill(0);
        }
        for (byte, eight) in (0..8).zip(out.as_chunks_mut::<8>().0) {
            let first_run = (starts << (63 - 8 * byte)).count_ones() as usize;
            let nearby = must_cast(*window::<_, 8>(labels, first_run));
            let lane_runs = must_cast(LANE_RUNS[usize::from((starts >> (8 * byte)) as u8)]);
            let set = must_cast(LANE_MASKS[usize::from((pixels >> (8 * byte)) as u8)]);
            // SAFETY: `self` proves that the instructions exist.
            *eight = must_cast(unsafe {
                let lane_runs = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(lane_runs));
                _mm256_and_si256(_mm256_permutevar8x32_epi32(nearby, lane_runs), set)
            });
        }
    }

    #[inline(always)]
    fn bypass(self, labels: &[u32; 64], out: &mut [u32; 64]) {
        let Ok(out) = bytemuck::try_cast_mut::<_, [__m256i; 8]>(out) else {
            return *out = *labels;
        };
        for (out, eight) in out.iter_mut().zip(must_cast::<_, [__m256i; 8]>(*labels)) {
            // SAFETY: `self` proves that the instructions exist, the pointer is that of a reference,
            // and the caller fences.
            unsafe { _mm256_stream_si256(out, eight) };
        }
    }

    #[inline(always)]
    fn fence(self) {
        // SAFETY: every x86-64 processor has the instruction.
        unsafe { _mm_sfence() };
    }
}
