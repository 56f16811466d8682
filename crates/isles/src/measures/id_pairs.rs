//! The pixels that each pair of ids shares in two label images, straight from their samples.
//!
//! Ids need no labelling. If both images lie in memory alike they are two flat lists, and one
//! comparison with the sample before finds where either changes.
//!
//! ```text
//! one       4 4 4 0 0
//! other     0 7 7 7 7
//! changes   . # . # .     (4, 0): 1, (4, 7): 2, (0, 7): 2
//! ```

use isles_core::{Lane, Pace, Samples, Selection, SimdLevel};
use rustc_hash::FxHashMap;

use crate::input::Joining;
use crate::{Error, Input, Result};

/// The samples that are compared and then read while they are in the cache.
const BLOCK: usize = 2048;

/// The ids of a label image of integers, in the order of its memory.
pub(super) struct FlatIds<'a> {
    samples: Samples<'a>,
    offset: usize,
    /// The bits of the value that belongs to no region.
    pub background: Option<u64>,
}

/// Evaluates `$body` with the samples from the first pixel on.
macro_rules! with_ids {
    ($flat:expr, $ids:ident => $body:expr) => {
        with_ids!(@each [U8 U16 U32 U64] $flat, $ids, $body)
    };
    (@each [$($lane:ident)*] $flat:expr, $ids:ident, $body:expr) => {
        match $flat.samples {
            $(Samples::$lane(samples) => {
                let $ids = &samples[$flat.offset..];
                $body
            })*
            Samples::F32(_) | Samples::F64(_) => {}
        }
    };
}

impl<'a> FlatIds<'a> {
    /// Both inputs, if they are label images of integers with no gap and no pixel left out, and have
    /// the same shape and order.
    pub fn of_both(one: &Input<'a>, other: &Input<'a>) -> Option<[Self; 2]> {
        let is_dense = |input: &Input<'_>, axes: [usize; 3]| {
            let (Selection { shape, strides, .. }, mut length) = (&input.selection, 1_usize);
            axes.into_iter().all(|axis| {
                let follows = shape[axis] == 1 || usize::try_from(strides[axis]) == Ok(length);
                length = length.saturating_mul(shape[axis]);
                follows
            })
        };
        let mut orders = [[2, 1, 0], [0, 1, 2]].into_iter();
        let are_alike = one.sides() == other.sides()
            && one.sides().pixels() > 0
            && orders.any(|axes| is_dense(one, axes) && is_dense(other, axes));
        are_alike.then_some([Self::of(one)?, Self::of(other)?])
    }

    fn of(input: &Input<'a>) -> Option<Self> {
        let Selection { samples, offset, band, ref no_data, .. } = input.selection;
        let is_float = matches!(samples, Samples::F32(_) | Samples::F64(_));
        (input.joining == Joining::ByLabel && !is_float && no_data.is_empty()).then_some(Self {
            samples,
            offset,
            background: band.outside.then_some(band.low),
        })
    }
}

/// The bits of the two ids of some pixels, with the number of those. A background counts as an id.
pub(super) fn id_pairs(
    images: &[FlatIds<'_>; 2],
    pixels: usize,
    level: SimdLevel,
) -> Result<FxHashMap<(u64, u64), u64>> {
    let (mut pairs, mut pace) = (FxHashMap::default(), Pace::default());
    let (mut starts, mut ids) = ([0_u16; BLOCK + 1], [[0; BLOCK]; 2]);
    for first in (0..pixels).step_by(BLOCK) {
        let (len, mut changes) = (BLOCK.min(pixels - first), [0; BLOCK]);
        changes[0] = 1;
        for image in images {
            with_ids!(image, all => level.run(
                #[inline(always)]
                || mark_changes(&all[first..][..len], &mut changes),
            ));
        }
        let count = level.run(
            #[inline(always)]
            || list_marks(&changes, &mut starts),
        );
        starts[count] = len as u16;
        for (image, ids) in images.iter().zip(&mut ids) {
            with_ids!(image, all => (ids.iter_mut().zip(&starts[..count]))
                .for_each(|(id, &start)| *id = all[first + usize::from(start)].to_raw()));
        }
        pairs.try_reserve(count).map_err(|_| Error::OutOfMemory)?;
        for (at, ends) in starts[..=count].windows(2).enumerate() {
            *pairs.entry((ids[0][at], ids[1][at])).or_default() += u64::from(ends[1] - ends[0]);
        }
        pace.advance(len);
    }
    Ok(pairs)
}

#[inline(always)]
fn mark_changes<T: Lane>(ids: &[T], marks: &mut [u8]) {
    for ((mark, id), before) in marks[1..].iter_mut().zip(&ids[1..]).zip(ids) {
        *mark |= u8::from(id != before);
    }
}

/// Lists the places of the marks, which are 0 or 1, and gives their number.
#[inline(always)]
fn list_marks(marks: &[u8; BLOCK], places: &mut [u16]) -> usize {
    // The product has the lowest bit of each of eight bytes in its highest byte, with no carry.
    let bits =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let mut count = 0;
    for (nth, marks) in marks.as_chunks::<64>().0.iter().enumerate() {
        let mut word = marks.as_chunks().0.iter().rfold(0, |word, bytes| word << 8 | bits(bytes));
        while word != 0 {
            places[count] = (64 * nth) as u16 + word.trailing_zeros() as u16;
            (count, word) = (count + 1, word & (word - 1));
        }
    }
    count
}
