//! The engine, as the steps here need it: one thread, on a small picture of bytes.

use std::ops::RangeInclusive;

use isles_core::{Band, Labelling, Neighbourhood, Plan, Result, Samples, Selection, Tally};

pub(crate) const FOUR: Neighbourhood = Neighbourhood::within(1, false);
pub(crate) const EIGHT: Neighbourhood = Neighbourhood::within(2, false);

/// The regions of the cells whose values are `chosen`.
pub(crate) fn label(
    values: &[u8],
    [rows, cols]: [usize; 2],
    chosen: RangeInclusive<u8>,
    neighbourhood: Neighbourhood,
) -> Result<Labelling> {
    let selection = Selection {
        samples: Samples::U8(values),
        offset: 0,
        strides: [0, cols as isize, 1],
        shape: [1, rows, cols],
        volume: false,
        band: Band { low: (*chosen.start()).into(), high: (*chosen.end()).into(), outside: false },
        by_value: false,
        no_data: Vec::new(),
    };
    Labelling::new(&Plan::new(neighbourhood, 1), &selection, selection.row_major_frame()?)
}

/// The height and the width of a region's box.
pub(crate) fn sides(region: &Tally) -> [usize; 2] {
    [1, 2].map(|axis| (region.stop[axis] - region.start[axis]) as usize)
}

pub(crate) fn touches_border(region: &Tally, shape: [usize; 2]) -> bool {
    (1..)
        .zip(shape)
        .any(|(axis, side)| region.start[axis] == 0 || region.stop[axis] as usize == side)
}
