//! The back end for any processor, in plain Rust that the compiler vectorises where it can.

use std::cell::Cell;
use std::hint::select_unpredictable;

use super::tables::{LANE_MASKS, LANE_TRUTHS};
use super::words::{Adoption, set_bits, up_to_lowest, window};

#[inline(always)]
pub(super) fn gather(flags: &[u8; 64]) -> u64 {
    // Each eight flags keep one bit of their bytes, which gives the answer as a transposed matrix.
    let mut bits = 0;
    for (nth, eight) in flags.as_chunks().0.iter().enumerate() {
        bits |= u64::from_le_bytes(*eight) & 0x0101_0101_0101_0101 << nth;
    }
    for (distance, corners) in
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)]
    {
        let swapped = (bits ^ bits >> distance) & corners;
        bits ^= swapped ^ swapped << distance;
    }
    bits
}

#[inline(always)]
pub(super) fn spread(bits: u64) -> [bool; 64] {
    let mut lanes = [false; 64];
    for (eight, byte) in lanes.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
        *eight = LANE_TRUTHS[usize::from(byte)];
    }
    lanes
}

#[inline(always)]
pub(super) fn deposit(bits: u64, places: u64) -> u64 {
    set_bits(places).enumerate().fold(0, |word, (nth, place)| word | (bits >> nth & 1) << place)
}

/// Lists `item` of each word that is left as the set bits are cleared from the lowest up. Working
/// in fours lists a few items too many, and mispredicts far fewer branches.
#[inline(always)]
pub(super) fn for_bits(mut bits: u64, out: &mut [u32; 64], item: impl Fn(u64) -> u32) {
    for four in out.as_chunks_mut::<4>().0 {
        for slot in four {
            *slot = item(bits);
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
}

#[inline(always)]
pub(super) fn adopt(word: Adoption, parents: &mut [u32]) {
    let parents = Cell::from_mut(parents).as_slice_of_cells();
    let [ours, theirs] = [word.before, word.their_before].map(|at| window::<_, 65>(parents, at));
    let mut contacts = word.contacts;
    while contacts != 0 {
        let rank = |bits: u64| (bits & up_to_lowest(contacts)).count_ones() as usize;
        ours[rank(word.probes)].set(theirs[rank(word.their_starts)].get());
        contacts &= contacts - 1;
    }
}

#[inline(always)]
pub(super) fn number(nodes: &mut [u32], first: usize, mut count: u32) -> u32 {
    let nodes = &mut nodes[..first + 16];
    for node in first..first + 16 {
        let parent = nodes[node] as usize;
        count += u32::from(parent == node);
        nodes[node] = select_unpredictable(parent == node, count, nodes[parent]);
    }
    count
}

#[inline(always)]
pub(super) fn paint(pixels: u64, starts: u64, labels: &[u32; 65], out: &mut [u32; 64]) {
    if pixels == 0 {
        return out.fill(0);
    }
    let mut run = 0;
    for (byte, eight) in (0..8).zip(out.as_chunks_mut::<8>().0) {
        let (pixels, starts) = ((pixels >> (8 * byte)) as u8, (starts >> (8 * byte)) as u8);
        let before_start = starts.wrapping_sub(1);
        if starts & before_start == 0 {
            // At most one run ends and one starts, as in most bytes.
            let [earlier, later] = [pixels & before_start, pixels & !before_start]
                .map(|pixels| &LANE_MASKS[usize::from(pixels)]);
            let [old, new] = *window(labels, run);
            for lane in 0..8 {
                eight[lane] = old & earlier[lane] | new & later[lane];
            }
            run += usize::from(starts != 0);
        } else {
            for (lane, label) in eight.iter_mut().enumerate() {
                run += usize::from(starts >> lane & 1);
                *label = labels[run] & LANE_MASKS[usize::from(pixels)][lane];
            }
        }
    }
}
