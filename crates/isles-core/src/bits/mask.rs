//! A whole grid at one bit a pixel, for building one labelling from others.

use crate::Result;
use crate::bits::bitmap::{Bitmap, Group, low_bits};
use crate::bits::packable::{Packable, Packing};
use crate::grid::canvas::Canvas;
use crate::grid::layout::{Frame, Pixel};
use crate::isa::{Isa, SimdLevel, dispatch, set_bits};
use crate::work::interrupt::Pace;

/// A set of pixels. Masks that are combined must have the same frame.
#[derive(Debug)]
pub struct Mask {
    pub(crate) frame: Frame,
    pub(crate) bits: Bitmap,
}

impl Mask {
    #[inline(always)]
    pub(crate) fn empty(frame: Frame) -> Result<Self> {
        let mut layout = frame.layout;
        if layout.is_empty() {
            layout.shape = [0; 3];
        }
        Ok(Self { frame, bits: Bitmap::clear(&layout)? })
    }

    /// The pixels that a source selects.
    #[inline]
    pub fn of(source: &dyn Packable, frame: Frame) -> Result<Self> {
        let mut mask = Self::empty(frame)?;
        let (into, pixels) = (frame.layout, &mut mask.bits);
        if !into.is_empty() {
            let (level, layers) = (SimdLevel::best(), 0..into.layers());
            source.pack(Packing {
                level,
                frame: &frame,
                layers,
                into,
                at: 0,
                pixels,
                values: None,
            })?;
        }
        Ok(mask)
    }

    /// Every pixel of a grid.
    #[inline]
    pub fn full(frame: Frame) -> Result<Self> {
        let (mut mask, layout) = (Self::empty(frame)?, frame.layout);
        if layout.is_empty() {
            return Ok(mask);
        }
        let mut writer = mask.bits.writer(0);
        let (planes, rows) = layout.span(0..layout.layers());
        let tail = layout.cols() % 64;
        for _ in planes {
            for _ in rows.clone() {
                writer.extend(std::iter::repeat_n(u64::MAX, layout.cols() / 64));
                writer.push(low_bits(tail), tail + 1);
            }
            writer.skip(layout.plane_gap());
        }
        Ok(mask)
    }

    /// A copy, if there is memory for it.
    #[inline]
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { frame: self.frame, bits: self.bits.try_clone()? })
    }

    /// The grid's frame.
    #[inline]
    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// The same pixels as a grid whose axes are in the order of the scan: see [`Frame::turn`]. Its
    /// regions need no sorting to be numbered.
    #[must_use]
    pub fn in_scan_order(self) -> Self {
        Self { frame: Frame { transposed: false, ..self.frame }, ..self }
    }

    /// The number of pixels in the set.
    pub fn area(&self) -> u64 {
        dispatch!(SimdLevel::best(), _isa => {
            self.bits.body().iter().map(|word| u64::from(word.count_ones())).sum()
        })
    }

    /// Whether a pixel is in the set.
    #[inline]
    pub fn contains(&self, pixel: Pixel) -> bool {
        let position = self.frame.locate(pixel).map(|pixel| self.frame.layout.position(pixel));
        position.is_some_and(|position| self.bits.get(position))
    }

    /// The pixels in either mask.
    #[must_use]
    #[inline]
    pub fn or(self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours | theirs)
    }

    /// The pixels in both masks.
    #[must_use]
    pub fn and(self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & theirs)
    }

    /// The pixels that are not in the other mask.
    #[must_use]
    #[inline]
    pub fn minus(self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours & !theirs)
    }

    #[inline]
    fn combine(mut self, other: &Self, rule: impl Fn(Group, Group) -> Group) -> Self {
        dispatch!(SimdLevel::best(), _isa => {
            self.bits.update(#[inline(always)] |index, ours| rule(ours, other.bits.group(index)));
        });
        self
    }

    /// The pixels of a picture's mask that have no pixel of `other` on or beside them, corners
    /// included.
    #[must_use]
    #[inline]
    pub fn away_from(mut self, other: &Self) -> Self {
        if self.frame.layout.is_empty() {
            return self;
        }
        let (theirs, row) = (&other.bits, self.frame.layout.row_bits());
        dispatch!(SimdLevel::best(), _isa => self.bits.update(#[inline(always)] |index, ours| {
            let mut near = theirs.group(index);
            for distance in [1, row - 1, row, row + 1] {
                near = near | theirs.behind(index, distance) | theirs.ahead(index, distance);
            }
            ours & !near
        }));
        self
    }

    /// The set with each pixel drawn out over so many further pixels along each of the owner's axes,
    /// as far as the grid goes. Each pass over the bits doubles the length.
    #[must_use]
    pub fn smeared(mut self, lengths: Pixel) -> Self {
        let (layout, mut pace) = (self.frame.layout, Pace::default());
        if layout.is_empty() {
            return self;
        }
        let [planes, rows, _] = layout.shape;
        let strides = [layout.layer_bits(), layout.row_bits(), 1];
        for (axis, length) in self.frame.turn(lengths).into_iter().enumerate() {
            let (side, stride) = (layout.shape[axis], strides[axis]);
            let length = length.min(side - 1);
            // The whole grid, each plane or each row: no bit may leave its own.
            let [planes, rows] = [[1, 1], [planes, 1], [planes, rows]][axis];
            for plane in (0..planes).take_while(|_| length > 0) {
                for first in (0..rows).map(|row| layout.position([plane, row, 0])) {
                    let mut done = 0;
                    while done < length {
                        let step = (done + 1).min(length - done);
                        self.bits.smear(first..first + side * stride, step * stride);
                        pace.advance(side * stride);
                        done += step;
                    }
                }
            }
        }
        self
    }

    /// Sets the pixels of the set to true, and leaves the others as they are.
    pub fn mark(&self, canvas: Canvas<'_, bool>) {
        let layout = self.frame.layout;
        if layout.is_empty() {
            return;
        }
        let mut canvas = canvas.turned(&self.frame);
        let ([planes, rows, cols], mut pace) = (layout.shape, Pace::default());
        dispatch!(SimdLevel::best(), isa => {
            for first in (0..planes).flat_map(|plane| (0..rows).map(move |row| [plane, row, 0])) {
                let (position, (out, stride)) = (layout.position(first), canvas.row(first));
                for col in (0..cols).step_by(64) {
                    let (word, left) = (self.bits.word_at(position + col), cols - col);
                    let word = if left < 64 { word & low_bits(left) } else { word };
                    mark_word(isa, word, &mut out[col * stride..], stride);
                }
                pace.advance(cols);
            }
        });
    }
}

/// Sets the pixels of `out` that the bits of a word stand for.
#[inline(always)]
pub(crate) fn mark_word(isa: impl Isa, word: u64, out: &mut [bool], stride: usize) {
    match out.first_chunk_mut::<64>() {
        _ if word == 0 => {}
        Some(out) if stride == 1 => {
            let marks = isa.spread(word);
            for lane in 0..64 {
                out[lane] |= marks[lane];
            }
        }
        _ => set_bits(word).for_each(|col| out[col * stride] = true),
    }
}

impl Packable for Mask {
    fn by_value(&self) -> bool {
        false
    }

    fn pack(&self, job: Packing<'_>) -> Result<()> {
        let layer = self.frame.layout.layer_bits();
        job.pixels.copy(job.at, &self.bits, job.layers.start * layer..job.layers.end * layer);
        Ok(())
    }
}
