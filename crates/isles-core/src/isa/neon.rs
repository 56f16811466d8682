//! The back end for 64-bit Arm processors.
//!
//! # Safety
//!
//! This module is compiled only for targets that always have NEON. That is all that any `unsafe`
//! block here relies on: none touches a pointer.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::must_cast;

use super::operations::Isa;
use super::tables::{LANE_MASKS, LANE_RUNS};
use super::words::window;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon;

/// [`LANE_RUNS`] as indices of the bytes of eight labels.
static LANE_BYTES: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        table[entry / 8][entry % 8] =
            0x0302_0100 + 0x0404_0404 * LANE_RUNS[entry / 8][entry % 8] as u32;
        entry += 1;
    }
    table
};

impl Isa for Neon {
    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn gather(self, flags: &[u8; 64]) -> u64 {
        let [a, b, c, d]: [uint8x16_t; 4] = must_cast(*flags);
        let own_bit = must_cast([0x8040_2010_0804_0201_u64; 2]);
        // SAFETY: the target has NEON.
        unsafe {
            // Each flag keeps its own bit, and three rounds of adding pairs sum eight into a byte.
            let low = vpaddq_u8(vandq_u8(a, own_bit), vandq_u8(b, own_bit));
            let high = vpaddq_u8(vandq_u8(c, own_bit), vandq_u8(d, own_bit));
            let nibbles = vpaddq_u8(low, high);
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(nibbles, nibbles)))
        }
    }

    #[inline(always)]
    fn paint(self, pixels: u64, starts: u64, labels: &[u32; 65], out: &mut [u32; 64]) {
        if pixels == 0 {
            return out.fill(0);
        }
        // SAFETY: the target has NEON.
        let counts: u64 = must_cast(unsafe { vcnt_u8(must_cast(starts)) });
        // In each byte, the number of starts up to and including its first pixel.
        let first_runs =
            counts.wrapping_mul(0x0101_0101_0101_0100) + (starts & 0x0101_0101_0101_0101);
        for (byte, eight) in (0..8).zip(out.as_chunks_mut::<8>().0) {
            let at = |bits: u64| usize::from((bits >> (8 * byte)) as u8);
            let [low, high] = must_cast(*window::<_, 8>(labels, at(first_runs).min(57)));
            let lanes: [uint8x16_t; 2] = must_cast(LANE_BYTES[at(starts)]);
            let set: [uint8x16_t; 2] = must_cast(LANE_MASKS[at(pixels)]);
            // SAFETY: the target has NEON.
            *eight = must_cast([0, 1].map(|half| unsafe {
                vandq_u8(vqtbl2q_u8(uint8x16x2_t(low, high), lanes[half]), set[half])
            }));
        }
    }
}
