//! The back end for x86 processors with AVX-512, from Ice Lake and Zen 4 on.
//!
//! # Safety
//!
//! An [`Avx512`] comes only from [`Avx512::detect`], so holding one proves that the instructions
//! exist. That is all that any `unsafe` block here relies on: none touches a pointer.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::avx2::Avx2;
use super::operations::Isa;
use super::portable;
use super::words::{Adoption, window, window_mut};

/// A vector constant whose lanes are a function of their index.
macro_rules! lanes {
    ($count:literal x $lane:ty, |$index:ident| $value:expr) => {
        const {
            let mut lanes: [$lane; $count] = [0; $count];
            let mut $index = 0;
            while $index < $count {
                lanes[$index] = $value as $lane;
                $index += 1;
            }
            must_cast::<_, __m512i>(lanes)
        }
    };
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| present).map(Self)
    }

    /// For each of 64 pixels, the number of `starts` up to and including it: those in the bytes
    /// before its own, plus those up to it in its own.
    #[inline(always)]
    fn all_ranks(self, starts: u64) -> __m512i {
        let (before_byte, own_word) =
            (lanes!(8 x u64, |byte| (1_u64 << (8 * byte)) - 1), lanes!(64 x u8, |pixel| pixel & 8));
        let (own_byte, up_to_bit) =
            (lanes!(64 x u8, |pixel| pixel / 8), lanes!(64 x u8, |pixel| (2 << (pixel % 8)) - 1));
        // SAFETY: `self` proves that the instructions exist.
        unsafe {
            let starts = _mm512_set1_epi64(starts as i64);
            let earlier = _mm512_popcnt_epi64(_mm512_and_si512(starts, before_byte));
            let own = _mm512_and_si512(_mm512_shuffle_epi8(starts, own_byte), up_to_bit);
            _mm512_add_epi8(_mm512_shuffle_epi8(earlier, own_word), _mm512_popcnt_epi8(own))
        }
    }

    /// Gives `visit` those of the `bytes` whose bit is set in `at`, widened, sixteen at a time,
    /// each time with the number that it has had before.
    #[inline(always)]
    fn for_sixteens(self, at: u64, bytes: __m512i, mut visit: impl FnMut(usize, __m512i)) {
        // SAFETY: `self` proves that the instructions exist.
        unsafe {
            let mut rest = _mm512_maskz_compress_epi8(at, bytes);
            for done in [0, 16, 32, 48] {
                visit(done, _mm512_cvtepu8_epi32(_mm512_castsi512_si128(rest)));
                if at.count_ones() as usize <= done + 16 {
                    break;
                }
                rest = _mm512_alignr_epi32::<4>(rest, rest);
            }
        }
    }

    /// Lists `base` plus each of the `bytes` whose bit is set in `at`.
    #[inline(always)]
    fn list(self, at: u64, bytes: __m512i, base: u32, out: &mut [u32; 64]) {
        self.for_sixteens(
            at,
            bytes,
            #[inline(always)]
            |done, items| {
                *window_mut::<_, 16>(out, done) = self.add(items, base);
            },
        );
    }

    #[inline(always)]
    fn add<T: bytemuck::Pod>(self, items: __m512i, base: u32) -> T {
        // SAFETY: `self` proves that the instructions exist.
        must_cast(unsafe { _mm512_add_epi32(items, _mm512_set1_epi32(base as i32)) })
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
#[target_feature(enable = "avx512vbmi2,avx512bitalg,avx512vpopcntdq")]
fn enter<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}

impl Isa for Avx512 {
    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        // SAFETY: `self` proves that the instructions exist.
        unsafe { enter(kernel) }
    }

    #[inline(always)]
    fn gather(self, flags: &[u8; 64]) -> u64 {
        // SAFETY: `self` proves that the instructions exist.
        unsafe { _mm512_movepi8_mask(must_cast(*flags)) }
    }

    #[inline(always)]
    fn spread(self, bits: u64) -> [bool; 64] {
        self.0.spread(bits)
    }

    #[inline(always)]
    fn beside(self, words: [u64; 4]) -> [[u64; 4]; 2] {
        self.0.beside(words)
    }

    #[inline(always)]
    fn deposit(self, bits: u64, places: u64) -> u64 {
        self.0.deposit(bits, places)
    }

    #[inline(always)]
    fn bypass(self, labels: &[u32; 64], out: &mut [u32; 64]) {
        self.0.bypass(labels, out);
    }

    #[inline(always)]
    fn fence(self) {
        self.0.fence();
    }

    #[inline(always)]
    fn positions(self, bits: u64, base: u32, _is_sparse: bool, out: &mut [u32; 64]) {
        self.list(bits, lanes!(64 x u8, |pixel| pixel), base, out);
    }

    #[inline(always)]
    fn ranks(self, at: u64, starts: u64, base: u32, out: &mut [u32; 64]) {
        self.list(at, self.all_ranks(starts), base, out);
    }

    #[inline(always)]
    fn adopt(self, word: Adoption, parents: &mut [u32]) {
        // A word of a mask starts at most 32 runs, and the one before them may reach into it.
        if word.their_starts.count_ones() > 32 {
            return portable::adopt(word, parents);
        }
        let earlier: &[u32; 33] = window(parents, word.their_before);
        let ([low, high], last) = (must_cast(*window::<_, 32>(earlier, 0)), earlier[32]);
        let ranks = self.all_ranks(word.their_starts);
        self.for_sixteens(
            word.probes,
            ranks,
            #[inline(always)]
            |done, ranks| {
                let first = word.before + 1 + done;
                let own = self.add(lanes!(16 x u32, |run| run), first as u32);
                // SAFETY: `self` proves that the instructions exist.
                *window_mut::<_, 16>(parents, first) = must_cast(unsafe {
                    let touching = (_pext_u64(word.contacts, word.probes) >> done) as u16;
                    let is_last = _mm512_cmpeq_epi32_mask(ranks, _mm512_set1_epi32(32));
                    let theirs = _mm512_mask_set1_epi32(
                        _mm512_permutex2var_epi32(low, ranks, high),
                        is_last,
                        last as i32,
                    );
                    _mm512_mask_blend_epi32(touching, own, theirs)
                });
            },
        );
    }

    #[inline(always)]
    fn number(self, nodes: &mut [u32], first: usize, count: u32) -> u32 {
        // A root takes the next label, and any other node its parent's. One permutation fetches
        // those if all the parents lie among 32 nodes that are numbered already. They mostly do
        // where runs are densest, and otherwise the portable loop serves.
        let parents: [u32; 16] = *window(nodes, first);
        let base = first.saturating_sub(32).min(parents[0].min(parents[15]) as usize);
        let [low, high] = must_cast(*window::<_, 32>(nodes, base));
        let (own, up_to_lane) = (
            self.add(lanes!(16 x u32, |node| node), first as u32),
            lanes!(16 x u32, |lane| (2 << lane) - 1),
        );
        let places = self.add(must_cast(parents), (base as u32).wrapping_neg());
        // SAFETY: `self` proves that the instructions exist.
        unsafe {
            let roots = _mm512_cmpeq_epi32_mask(must_cast(parents), own);
            let near =
                _mm512_cmplt_epu32_mask(places, _mm512_set1_epi32((first - base).min(32) as i32));
            if roots | near != u16::MAX {
                return portable::number(nodes, first, count);
            }
            let fresh =
                _mm512_popcnt_epi32(_mm512_and_si512(_mm512_set1_epi32(roots.into()), up_to_lane));
            let inherited = _mm512_permutex2var_epi32(low, places, high);
            *window_mut::<_, 16>(nodes, first) =
                must_cast(_mm512_mask_blend_epi32(roots, inherited, self.add(fresh, count)));
            count + roots.count_ones()
        }
    }

    #[inline(always)]
    fn paint(self, pixels: u64, starts: u64, labels: &[u32; 65], out: &mut [u32; 64]) {
        // Counting from the run at the first lane keeps all sixteen within one vector of labels.
        let after_first = lanes!(16 x u32, |lane| ((2 << lane) - 2));
        for (nth, sixteen) in (0..4).zip(out.as_chunks_mut::<16>().0) {
            let first_run = (starts << (63 - 16 * nth)).count_ones() as usize;
            let nearby = must_cast(*window::<_, 16>(labels, first_run));
            // SAFETY: `self` proves that the instructions exist.
            *sixteen = must_cast(unsafe {
                let starts = _mm512_set1_epi32((starts >> (16 * nth)) as i32);
                let lane_runs = _mm512_popcnt_epi32(_mm512_and_si512(starts, after_first));
                _mm512_maskz_permutexvar_epi32((pixels >> (16 * nth)) as u16, lane_runs, nearby)
            });
        }
    }
}
