//! A strided view of samples and the rule that selects pixels from it, with the sample type erased
//! so that the engine is compiled once.

use crate::Result;
use crate::grid::layout::{Frame, Pixel};

/// A type in which samples are compared. Booleans and signed integers use the unsigned type of
/// their width: a wrapping subtraction tests a range of either sign.
pub trait Lane: Copy + Default + PartialEq {
    /// The low bits as a sample.
    fn from_raw(raw: u64) -> Self;
    /// Bits that are equal exactly where the samples are.
    fn to_raw(self) -> u64;
    /// Whether the sample is from `low` to `high` inclusive.
    fn within(self, low: Self, high: Self) -> bool;
    /// Whether the sample is not a number.
    fn is_nan(self) -> bool;
    /// Erases the type.
    fn erase(samples: &[Self]) -> Samples<'_>;
}

macro_rules! lane {
    ($lane:ty, $variant:ident, integer) => {
        lane!(
            $lane,
            $variant,
            |raw| raw as $lane,
            |value| u64::from(value),
            |_| false,
            |value: $lane, low, high: $lane| value.wrapping_sub(low) <= high.wrapping_sub(low)
        );
    };
    ($lane:ty, $variant:ident, float) => {
        // Adding zero turns -0.0 into 0.0.
        lane!(
            $lane,
            $variant,
            |raw| <$lane>::from_bits(raw as _),
            |value: $lane| u64::from((value + 0.0).to_bits()),
            <$lane>::is_nan,
            |value, low, high| (low <= value) & (value <= high)
        );
    };
    ($lane:ty, $variant:ident, $from_raw:expr, $to_raw:expr, $is_nan:expr, $within:expr) => {
        impl Lane for $lane {
            #[inline(always)]
            fn from_raw(raw: u64) -> Self {
                $from_raw(raw)
            }
            #[inline(always)]
            fn to_raw(self) -> u64 {
                $to_raw(self)
            }
            #[inline(always)]
            fn within(self, low: Self, high: Self) -> bool {
                $within(self, low, high)
            }
            #[inline(always)]
            fn is_nan(self) -> bool {
                $is_nan(self)
            }
            #[inline(always)]
            fn erase(samples: &[Self]) -> Samples<'_> {
                Samples::$variant(samples)
            }
        }
    };
}
lane!(u8, U8, integer);
lane!(u16, U16, integer);
lane!(u32, U32, integer);
lane!(u64, U64, integer);
lane!(f32, F32, float);
lane!(f64, F64, float);

/// A slice of any [`Lane`] type.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Samples<'a> {
    U8(&'a [u8]),
    U16(&'a [u16]),
    U32(&'a [u32]),
    U64(&'a [u64]),
    F32(&'a [f32]),
    F64(&'a [f64]),
}

/// The values that are selected. NaN never is.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    /// The least value, as [`Lane::to_raw`] gives it.
    pub low: u64,
    /// The greatest value, likewise.
    pub high: u64,
    /// Whether it is the values outside those two that are selected.
    pub outside: bool,
}

/// Pixels selected from a strided view, which must lie within its samples.
#[derive(Clone)]
pub struct Selection<'a> {
    /// The memory behind the view.
    pub samples: Samples<'a>,
    /// The index of the first pixel's sample.
    pub offset: usize,
    /// The step along each axis, in samples.
    pub strides: [isize; 3],
    /// The length of each axis.
    pub shape: Pixel,
    /// Whether the grid has three axes.
    pub volume: bool,
    /// The values that belong to a region.
    pub band: Band,
    /// Whether neighbours join only where their values are equal.
    pub by_value: bool,
    /// Selections of the same shape, whose pixels are left out of this one.
    pub no_data: Vec<Selection<'a>>,
}

impl Selection<'_> {
    /// The frame that scans the samples closest to their order in memory.
    #[inline]
    pub fn fastest_frame(&self) -> Result<Frame> {
        let first = usize::from(!self.volume);
        let (outer, inner) = (self.strides[first].unsigned_abs(), self.strides[2].unsigned_abs());
        Frame::new(self.shape, self.volume, self.shape[first] > 1 && outer != 0 && outer < inner)
    }

    /// The frame that scans the pixels in row-major order.
    #[inline]
    pub fn row_major_frame(&self) -> Result<Frame> {
        Frame::new(self.shape, self.volume, false)
    }

    /// The box of this `shape` whose first pixel is `origin`. It must lie within the grid.
    pub fn window(&self, origin: Pixel, shape: Pixel) -> Self {
        Self {
            offset: index(self.offset, self.strides, origin),
            shape,
            no_data: self.no_data.iter().map(|other| other.window(origin, shape)).collect(),
            ..*self
        }
    }

    /// A mask of the pixels that would join a given one of the grid, if they touched it.
    pub fn joinable_with(&self, pixel: Pixel) -> Self {
        fn alike<T: Lane>(sample: T, Band { low, high, outside }: Band) -> Option<u64> {
            let is_within = sample.within(T::from_raw(low), T::from_raw(high));
            (is_within != outside && !sample.is_nan()).then(|| sample.to_raw())
        }
        let at = index(self.offset, self.strides, pixel);
        let value = match self.samples {
            _ if !self.by_value => None,
            Samples::U8(samples) => alike(samples[at], self.band),
            Samples::U16(samples) => alike(samples[at], self.band),
            Samples::U32(samples) => alike(samples[at], self.band),
            Samples::U64(samples) => alike(samples[at], self.band),
            Samples::F32(samples) => alike(samples[at], self.band),
            Samples::F64(samples) => alike(samples[at], self.band),
        };
        let band =
            value.map_or(self.band, |value| Band { low: value, high: value, outside: false });
        Self { band, by_value: false, ..self.clone() }
    }

    /// Every pixel that holds data: neither NaN nor marked as no-data. `None` stands for all pixels.
    pub fn known(&self) -> Option<Self> {
        let (low, high) = match self.samples {
            Samples::F32(_) => (f32::NEG_INFINITY.to_raw(), f32::INFINITY.to_raw()),
            Samples::F64(_) => (f64::NEG_INFINITY.to_raw(), f64::INFINITY.to_raw()),
            _ if self.no_data.is_empty() => return None,
            _ => (0, u64::MAX),
        };
        Some(Self { band: Band { low, high, outside: false }, by_value: false, ..self.clone() })
    }
}

/// The index of a pixel's sample.
#[inline(always)]
pub(crate) fn index(offset: usize, strides: [isize; 3], pixel: Pixel) -> usize {
    (0..3)
        .fold(offset, |at, axis| at.wrapping_add(pixel[axis].wrapping_mul(strides[axis] as usize)))
}
