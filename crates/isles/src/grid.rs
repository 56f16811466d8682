//! A view of the caller's samples, and the rules that choose pixels from it.

use std::fmt;

use isles_core::{Band, Lane, Pixel, Selection};

use crate::input::Joining;
use crate::shape::Shape;
use crate::{Error, Input, Result, Sample};

/// A borrowed 2-D or 3-D array. Nothing is copied.
///
/// A side must be under 2<sup>32</sup> pixels, a row or a plane of a volume under 2<sup>31</sup>,
/// and the number of pixels times the longest side under 2<sup>64</sup>. Labelling a larger grid
/// gives [`Error::TooLarge`].
///
/// ```
/// use isles::{Grid, Labeller};
///
/// let heights = [
///     0.0, 0.7, 0.0, 0.2,
///     0.9, 0.8, 0.0, 0.6,
/// ];
/// let grid = Grid::new(&heights, &[2, 4])?;
/// assert_eq!(Labeller::new().count(&grid.above(0.5))?, 2);
/// assert_eq!(Labeller::new().count(&grid.by_value(Some(0.0)))?, 5);
/// # Ok::<(), isles::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Grid<'a, T> {
    samples: &'a [T],
    pub(crate) shape: Shape,
    strides: [isize; 3],
    offset: usize,
}

impl<'a, T: Sample> Grid<'a, T> {
    /// Views samples in row-major order. The shape is `[rows, cols]` or `[planes, rows, cols]`.
    #[inline]
    pub fn new(samples: &'a [T], shape: &[usize]) -> Result<Self> {
        let shape = Shape::new(shape)?;
        shape.require_length(samples.len())?;
        let [_, rows, cols] = shape.sides;
        let strides = [rows.wrapping_mul(cols) as isize, cols as isize, 1];
        Ok(Self { samples, shape, strides, offset: 0 })
    }

    /// Views samples in any order. The first pixel is `samples[offset]`, and a step along an axis
    /// moves by that axis's stride, counted in samples. A stride may be negative or zero.
    ///
    /// ```
    /// // Text as it is, with its line ends.
    /// let grid = isles::Grid::strided(b"ab\ncd\n", &[2, 2], &[3, 1], 0)?;
    /// assert_eq!(grid.get(&[1, 0]), Some(b'c'));
    /// # Ok::<(), isles::Error>(())
    /// ```
    #[inline]
    pub fn strided(
        samples: &'a [T],
        shape: &[usize],
        strides: &[isize],
        offset: usize,
    ) -> Result<Self> {
        let shape = Shape::new(shape)?;
        let strides = match (strides, shape.volume) {
            (&[row, col], false) => [0, row, col],
            (&[plane, row, col], true) => [plane, row, col],
            _ => return Err(Error::Strides),
        };
        let (mut lowest, mut highest) = (offset as i128, offset as i128);
        for (side, stride) in shape.sides.into_iter().zip(strides) {
            let reach = side.saturating_sub(1) as i128 * stride as i128;
            lowest = lowest.saturating_add(reach.min(0));
            highest = highest.saturating_add(reach.max(0));
        }
        if shape.pixels() > 0 && (lowest < 0 || highest >= samples.len() as i128) {
            return Err(Error::Strides);
        }
        Ok(Self { samples, shape, strides, offset })
    }

    /// The length of each axis.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        self.shape.as_slice()
    }

    /// The sample at a pixel, or `None` outside the grid.
    #[inline]
    pub fn get(&self, pixel: &[usize]) -> Option<T> {
        self.shape.pixel(pixel).map(|pixel| self.at(pixel))
    }

    /// The samples in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = T> + Clone + use<'a, T> {
        let grid = *self;
        let [planes, rows, cols] = if self.shape.pixels() == 0 { [0; 3] } else { self.shape.sides };
        (0..planes).flat_map(move |plane| {
            (0..rows).flat_map(move |row| grid.line([plane, row, 0], 2, cols))
        })
    }

    pub(crate) fn sample_type(&self) -> crate::sample_type::SampleType {
        T::TYPE
    }

    /// The same samples with the axes in the opposite order.
    pub(crate) fn transposed(mut self) -> Self {
        let first = self.shape.first_axis();
        self.shape.sides[first..].reverse();
        self.strides[first..].reverse();
        self
    }

    /// The samples, if they lie in row-major order with no gaps.
    pub(crate) fn as_slice(&self) -> Option<&'a [T]> {
        let mut length = 1_usize;
        for (side, stride) in self.shape.sides.into_iter().zip(self.strides).rev() {
            if side > 1 && usize::try_from(stride) != Ok(length) {
                return None;
            }
            length = length.checked_mul(side)?;
        }
        self.samples.get(self.offset..)?.get(..length)
    }

    #[inline]
    pub(crate) fn at(&self, pixel: Pixel) -> T {
        let step = |axis: usize| pixel[axis].wrapping_mul(self.strides[axis] as usize);
        self.samples[(0..3).map(step).fold(self.offset, usize::wrapping_add)]
    }

    /// All the memory behind the view, the index of the first pixel in it, and the strides.
    #[inline]
    pub(crate) fn memory(&self) -> (&'a [T], usize, [isize; 3]) {
        (self.samples, self.offset, self.strides)
    }

    /// `len` samples along an axis, all of which must be in the grid.
    #[inline]
    pub(crate) fn line(
        &self,
        first: Pixel,
        axis: usize,
        len: usize,
    ) -> impl Iterator<Item = T> + Clone + use<'a, T> {
        let grid = *self;
        let step: Pixel = std::array::from_fn(|other| usize::from(other == axis));
        (0..len).map(move |nth| grid.at(std::array::from_fn(|axis| first[axis] + nth * step[axis])))
    }

    /// A mask of the pixels that are not zero, or that are true.
    #[inline]
    pub fn nonzero(&self) -> Input<'a> {
        self.not_equal(T::default())
    }

    /// A mask of the pixels that equal `value`.
    #[inline]
    pub fn equal(&self, value: T) -> Input<'a> {
        self.between(value, value)
    }

    /// A mask of the pixels that differ from `value`.
    #[inline]
    pub fn not_equal(&self, value: T) -> Input<'a> {
        self.select(value, value, true)
    }

    /// A mask of the pixels that are greater than `threshold`.
    #[inline]
    pub fn above(&self, threshold: T) -> Input<'a> {
        if threshold >= T::LEAST { self.select(T::LEAST, threshold, true) } else { self.nothing() }
    }

    /// A mask of the pixels that are less than or equal to `threshold`.
    #[inline]
    pub fn at_most(&self, threshold: T) -> Input<'a> {
        self.between(T::LEAST, threshold)
    }

    /// A mask of the pixels from `low` to `high`, both included.
    #[inline]
    pub fn between(&self, low: T, high: T) -> Input<'a> {
        if low <= high { self.select(low, high, false) } else { self.nothing() }
    }

    /// A mask of the pixels that differ from `value` by at most `tolerance`. Nothing wraps round.
    pub fn near(&self, value: T, tolerance: f64) -> Result<Input<'a>> {
        if tolerance.is_nan() || tolerance < 0.0 {
            return Err(Error::Tolerance);
        }
        let (low, high) = match value.to_integer() {
            Some(value) => {
                let reach = tolerance as i128;
                (
                    T::from_integer(value.saturating_sub(reach)),
                    T::from_integer(value.saturating_add(reach)),
                )
            }
            None if tolerance.is_infinite() => (T::LEAST, T::GREATEST),
            None => (
                T::from_float(value.to_float() - tolerance),
                T::from_float(value.to_float() + tolerance),
            ),
        };
        Ok(self.between(low, high))
    }

    /// Regions of equal value. Pixels that equal `background` belong to none.
    ///
    /// Floats compare exactly, and -0.0 equals 0.0.
    #[inline]
    pub fn by_value(&self, background: Option<T>) -> Input<'a> {
        let mut input = match background {
            Some(background) => self.not_equal(background),
            None => self.between(T::LEAST, T::GREATEST),
        };
        input.selection.by_value = true;
        input.values = Some(T::TYPE);
        input.joining = Joining::ByValue;
        input
    }

    /// A label image: each value but `background` is one region, connected or not.
    ///
    /// The regions are numbered from 1 in ascending order of those values, which are their
    /// [ids](crate::Regions::ids). A float that is not a whole number is [`Error::Id`].
    #[inline]
    pub fn by_label(&self, background: Option<T>) -> Input<'a> {
        Input { joining: Joining::ByLabel, ..self.by_value(background) }
    }

    fn nothing(&self) -> Input<'a> {
        self.select(T::LEAST, T::GREATEST, true)
    }

    #[inline]
    fn select(&self, low: T, high: T, outside: bool) -> Input<'a> {
        let selection = Selection {
            samples: Lane::erase(T::lanes(self.samples)),
            offset: self.offset,
            strides: self.strides,
            shape: self.shape.sides,
            volume: self.shape.volume,
            band: Band { low: low.to_raw(), high: high.to_raw(), outside },
            by_value: false,
            no_data: Vec::new(),
        };
        Input { selection, values: None, joining: Joining::Mask, brightness: &[] }
    }
}

impl<T: Sample> fmt::Debug for Grid<'_, T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Grid").field("shape", &self.shape()).finish_non_exhaustive()
    }
}
