//! The back end for x86 processors with AVX2.
//!
//! # Safety
//!
//! An [`Avx2`] comes only from [`Avx2::detect`], so holding one proves that the instructions
//! exist. That is all that any `unsafe` block here relies on: none touches a pointer.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::operations::Isa;
use super::words::window;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn enter<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

/// For each byte of run starts: how many of them, the first aside, lie at or before each lane.
static LANE_RUNS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (starts, lane) = (entry / 8, entry % 8);
        table[starts][lane] = (starts & ((2 << lane) - 2)).count_ones() as u8;
        entry += 1;
    }
    table
};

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
    fn deposit(self, bits: u64, places: u64) -> u64 {
        // SAFETY: `self` proves that the instructions exist.
        unsafe { _pdep_u64(bits, places) }
    }

    #[inline(always)]
    fn paint(self, cells: u64, starts: u64, labels: &[u32; 65], out: &mut [u32]) {
        if cells == 0 {
            return out.fill(0);
        }
        let lane_bits: __m256i = must_cast([1_u32, 2, 4, 8, 16, 32, 64, 128]);
        for (byte, eight) in (0..8).zip(out.as_chunks_mut::<8>().0) {
            let first_run = (starts << (63 - 8 * byte)).count_ones() as usize;
            let nearby = must_cast(*window::<_, 8>(labels, first_run));
            let lane_runs = must_cast(LANE_RUNS[usize::from((starts >> (8 * byte)) as u8)]);
            // SAFETY: `self` proves that the instructions exist.
            *eight = must_cast(unsafe {
                let lane_runs = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(lane_runs));
                let set =
                    _mm256_and_si256(_mm256_set1_epi32((cells >> (8 * byte)) as i32), lane_bits);
                let set = _mm256_cmpeq_epi32(set, lane_bits);
                _mm256_and_si256(_mm256_permutevar8x32_epi32(nearby, lane_runs), set)
            });
        }
    }
}
