//! Packs samples into bits, 64 at a time. This is the only step that reads the caller's memory.

use std::ops::Range;

use crate::Result;
use crate::bits::bitmap::{Bitmap, Writer, all_or_none, low_bits};
use crate::bits::packable::{Packable, Packing, ValueRuns};
use crate::flood::tile;
use crate::grid::layout::{BitLayout, Frame, Pixel};
use crate::grid::samples::{Band, Lane, Samples, Selection, index};
use crate::isa::{Isa, SimdLevel, dispatch, window};
use crate::memory::buffer::Buffer;
use crate::memory::prefetch::prefetch;
use crate::work::interrupt::{PIXELS_PER_CHECKPOINT, checkpoint};

/// Evaluates an expression with `$view` bound to the selection's samples in their own type.
macro_rules! typed {
    ($selection:expr, $frame:expr, $view:ident => $body:expr) => {
        typed!(@ $selection, $frame, $view, $body, U8 U16 U32 U64 F32 F64)
    };
    (@ $selection:expr, $frame:expr, $view:ident, $body:expr, $($variant:ident)*) => {
        match $selection.samples {
            $(Samples::$variant(samples) => {
                let $view = View::new(samples, $selection, $frame);
                $body
            })*
        }
    };
}

impl Packable for Selection<'_> {
    fn by_value(&self) -> bool {
        self.by_value
    }

    fn pack(&self, job: Packing<'_>) -> Result<()> {
        let Packing { level, frame, layers, into, at, pixels, mut values } = job;
        let mut missing: Option<Bitmap> = None;
        for other in &self.no_data {
            let mut more = Bitmap::clear(&into)?;
            let layers = layers.clone();
            other.pack(Packing {
                level,
                frame,
                layers,
                into,
                at,
                pixels: &mut more,
                values: None,
            })?;
            if let Some(missing) = &missing {
                more.update(|index, more| more | missing.group(index));
            }
            missing = Some(more);
        }
        let mut next = layers.start;
        while next < layers.end {
            let position = at + (next - layers.start) * into.layer_bits();
            let stretch = stretch(&into, next..layers.end);
            next = stretch.end;
            if let Some(values) = values.as_deref_mut() {
                let missing = missing.as_ref();
                typed!(self, frame, view => dispatch!(level, isa => {
                    view.pack_values(isa, stretch, pixels.writer(position), values, missing)
                }))?;
            } else {
                typed!(self, frame, view => dispatch!(level, isa => {
                    view.pack_mask(isa, stretch, pixels.writer(position))
                }));
            }
            if next < layers.end {
                checkpoint();
            }
        }
        if let (Some(missing), None) = (missing, values) {
            pixels.update(|index, pixels| pixels & !missing.group(index));
        }
        Ok(())
    }
}

impl Selection<'_> {
    /// Sets the selected pixels of the flood's tile that begins at `origin`, in scan order.
    pub(crate) fn pack_tile(
        &self,
        level: SimdLevel,
        frame: &Frame,
        origin: Pixel,
        bits: &mut tile::Bits,
    ) {
        typed!(self, frame, view => dispatch!(level, isa => view.pack_tile(isa, origin, bits)));
        for other in &self.no_data {
            let mut missing = tile::Bits::default();
            other.pack_tile(level, frame, origin, &mut missing);
            let words = bits.as_flattened_mut().iter_mut().zip(missing.as_flattened());
            words.for_each(|(word, missing)| *word &= !missing);
        }
    }
}

/// The first of `layers`, as many as are packed between two checkpoints.
#[inline(always)]
fn stretch(layout: &BitLayout, layers: Range<usize>) -> Range<usize> {
    if layout.bits() <= PIXELS_PER_CHECKPOINT {
        return layers;
    }
    layers.start..layers.end.min(layers.start + PIXELS_PER_CHECKPOINT.div_ceil(layout.layer_bits()))
}

/// How far ahead bytes are fetched. Wider samples were slower for it.
const AHEAD: usize = 2048;

/// A word's samples, and the next one for comparing each with its neighbour.
type Chunk<T> = [T; 65];

/// A selection with its type restored and its axes in scan order.
#[derive(Clone, Copy)]
struct View<'a, T> {
    samples: &'a [T],
    offset: usize,
    strides: [isize; 3],
    layout: BitLayout,
    low: T,
    high: T,
    /// All ones if the selected values are those outside `low..=high`.
    flip: u64,
}

impl<'a, T: Lane> View<'a, T> {
    #[inline(always)]
    fn new(samples: &'a [T], selection: &Selection<'_>, frame: &Frame) -> Self {
        let Band { low, high, outside } = selection.band;
        Self {
            samples,
            offset: selection.offset,
            strides: frame.turn(selection.strides),
            layout: frame.layout,
            low: T::from_raw(low),
            high: T::from_raw(high),
            flip: all_or_none(outside),
        }
    }

    /// The samples of a row from `col` on. What lies past the row's end is arbitrary.
    #[inline(always)]
    fn chunk<'b>(&'b self, row: usize, col: usize, spare: &'b mut Chunk<T>) -> &'b Chunk<T> {
        let in_place = self.samples.get(row.wrapping_add(col)..).and_then(<[T]>::first_chunk);
        match in_place {
            Some(chunk) if self.strides[2] == 1 => chunk,
            _ => {
                let wanted = spare.len().min(self.layout.cols() - col);
                let first = index(row, self.strides, [0, 0, col]);
                copy_strided(self.samples, first, self.strides[2], &mut spare[..wanted]);
                spare
            }
        }
    }

    #[inline(always)]
    fn selected<const N: usize>(&self, isa: impl Isa, chunk: &[T; N]) -> u64 {
        let within = isa.test::<T>(|lane| chunk[lane].within(self.low, self.high));
        (within ^ self.flip) & !isa.test::<T>(|lane| chunk[lane].is_nan())
    }

    #[inline(always)]
    fn pack_mask(self, isa: impl Isa, layers: Range<usize>, mut pixels: Writer<'_>) {
        let spare = &mut [T::default(); 65];
        let (whole, tail) = (self.layout.cols() / 64 * 64, self.layout.cols() % 64);
        let (planes, rows) = self.layout.span(layers);
        for plane in planes {
            for row in rows.clone() {
                let row = index(self.offset, self.strides, [plane, row, 0]);
                if whole > 0 && self.strides[2] == 1 {
                    let chunks = self.samples[row..][..whole].as_chunks::<64>().0;
                    pixels.extend(chunks.iter().map(
                        #[inline(always)]
                        |chunk| {
                            if size_of::<T>() == 1 {
                                prefetch(chunk.as_ptr().wrapping_add(AHEAD).cast());
                            }
                            self.selected(isa, chunk)
                        },
                    ));
                } else {
                    for col in (0..whole).step_by(64) {
                        pixels.push(self.selected(isa, self.chunk(row, col, spare)), 64);
                    }
                }
                let last = self.selected(isa, self.chunk(row, whole, spare));
                pixels.push(last & low_bits(tail), tail + 1);
            }
            pixels.skip(self.layout.plane_gap());
        }
    }

    #[inline(always)]
    fn pack_tile(self, isa: impl Isa, [plane, top, left]: Pixel, bits: &mut tile::Bits) {
        let (spare, [_, rows, cols]) = (&mut [T::default(); 65], self.layout.shape);
        for (row, words) in (top..rows).zip(bits) {
            let row = index(self.offset, self.strides, [plane, row, 0]);
            if self.strides[2] == 1 && cols - left >= tile::SIDES[2] {
                let chunks =
                    window::<_, { tile::SIDES[2] }>(self.samples, row + left).as_chunks::<64>().0;
                for (word, chunk) in words.iter_mut().zip(chunks) {
                    // The tile below is likely to be next.
                    prefetch(
                        chunk
                            .as_ptr()
                            .wrapping_offset(self.strides[1].wrapping_mul(tile::ROWS as isize))
                            .cast(),
                    );
                    *word = self.selected(isa, chunk);
                }
                continue;
            }
            for (col, word) in (left..cols).step_by(64).zip(words) {
                let within = u64::MAX >> 64_usize.saturating_sub(cols - col);
                *word = self.selected(isa, self.chunk(row, col, spare)) & within;
            }
        }
    }

    /// Also marks where each run of equal values starts and lists its value, and marks the pixels
    /// that equal the one above.
    #[inline(always)]
    fn pack_values(
        self,
        isa: impl Isa,
        layers: Range<usize>,
        mut pixels: Writer<'_>,
        runs: &mut ValueRuns,
        missing: Option<&Bitmap>,
    ) -> Result<()> {
        let [spare, spare_above] = &mut [[T::default(); 65]; 2];
        let ValueRuns { starts, values, joins } = runs;
        let mut starts = starts.writer(pixels.position());
        let mut repeats = values.repeats.writer(pixels.position());
        let cols = self.layout.cols();
        let (planes, rows) = self.layout.span(layers);
        for plane in planes {
            for row in rows.clone() {
                let [above, row] = [row.saturating_sub(1), row]
                    .map(|row| index(self.offset, self.strides, [plane, row, 0]));
                let mut carry = 0;
                for col in (0..=cols).step_by(64) {
                    let (chunk, above) =
                        (self.chunk(row, col, spare), self.chunk(above, col, spare_above));
                    let left = cols - col;
                    let mut set = self.selected(isa, chunk);
                    set &= if left < 64 { low_bits(left) } else { u64::MAX };
                    set &= !missing.map_or(0, |missing| missing.word_at(pixels.position()));
                    // A run starts at each set pixel whose left neighbour does not go on into it:
                    //
                    //   samples   5 5 5 7 0 7 7
                    //   set       # # # # . # #
                    //   goes_on   # # . . . # .
                    //   fresh     # . . # . # .
                    let goes_on =
                        set & *joins & isa.test::<T>(|lane| chunk[lane] == chunk[lane + 1]);
                    let fresh = set & !(goes_on << 1 | carry);
                    carry = goes_on >> 63;
                    list_values(chunk, fresh, &mut values.of_run)?;
                    let count = (left + 1).min(64);
                    pixels.push(set, count);
                    starts.push(fresh, count);
                    repeats.push(set & isa.test::<T>(|lane| chunk[lane] == above[lane]), count);
                }
            }
            let gap = self.layout.plane_gap();
            pixels.skip(gap);
            starts.skip(gap);
            repeats.skip(gap);
        }
        Ok(())
    }
}

/// Appends the values at the set bits. Working in eights spares most mispredicted branches. Once
/// the bits run out, the index is 64, the chunk's spare sample, and what it lists is cut off again.
#[inline(always)]
fn list_values<T: Lane>(chunk: &Chunk<T>, mut bits: u64, values: &mut Buffer<u64>) -> Result<()> {
    values.make_room(64)?;
    let len = values.len() + bits.count_ones() as usize;
    while bits != 0 {
        let mut eight = [0; 8];
        for value in &mut eight {
            *value = chunk[bits.trailing_zeros() as usize].to_raw();
            bits &= bits.wrapping_sub(1);
        }
        values.extend_from_slice(&eight);
    }
    values.truncate(len);
    Ok(())
}

#[inline(never)]
fn copy_strided<T: Copy>(samples: &[T], first: usize, stride: isize, out: &mut [T]) {
    if out.is_empty() {
        return;
    }
    match stride {
        1 => out.copy_from_slice(&samples[first..][..out.len()]),
        _ => {
            for (col, slot) in out.iter_mut().enumerate() {
                *slot = samples[index(first, [0, 0, stride], [0, 0, col])];
            }
        }
    }
}
