//! For each byte of a word, what a vector of its eight pixels needs to know.
#![cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]

/// A table with a row for each byte, whose eight lanes are a function of the two.
macro_rules! by_byte {
    ($zero:literal, |$byte:ident, $lane:ident| $value:expr) => {{
        let mut table = [[$zero; 8]; 256];
        let mut entry = 0;
        while entry < 256 * 8 {
            let ($byte, $lane) = (entry / 8, entry % 8);
            table[$byte][$lane] = $value as _;
            entry += 1;
        }
        table
    }};
}

/// For each byte of run starts: how many of them, the first lane's aside, lie at or before each lane.
pub(super) static LANE_RUNS: [[u8; 8]; 256] =
    by_byte!(0, |starts, lane| (starts & ((2 << lane) - 2)).count_ones());

/// For each byte: the indices of its set bits, and then zeros.
pub(super) static SET_LANES: [[u8; 8]; 256] = by_byte!(0, |bits, nth| nth_set_bit(bits, nth));

/// For each byte: all ones in the lanes whose bit is set.
pub(super) static LANE_MASKS: [[u32; 8]; 256] =
    by_byte!(0, |bits, lane| (bits >> lane & 1) * u32::MAX as usize);

/// For each byte: its bits.
pub(super) static LANE_TRUTHS: [[bool; 8]; 256] =
    by_byte!(false, |bits, lane| bits >> lane & 1 != 0);

const fn nth_set_bit(bits: usize, nth: usize) -> u32 {
    match (bits, nth) {
        (0, _) => 0,
        (_, 0) => bits.trailing_zeros(),
        _ => nth_set_bit(bits & (bits - 1), nth - 1),
    }
}
