//! The types that grids and label images can hold.

use std::fmt::Debug;

use bytemuck::must_cast_slice;
use isles_core::{Ink, Lane};

/// A type that a [`Grid`](crate::Grid) can hold: `bool`, the integers of 8 to 64 bits, `f32` and
/// `f64`.
///
/// No other type can implement it, and how the engine reads a sample is private:
///
/// ```compile_fail,E0624
/// fn peek<T: isles::Sample>(sample: T) -> u64 {
///     sample.to_raw()
/// }
/// ```
#[expect(private_bounds, reason = "a public supertrait's items could be called")]
pub trait Sample:
    Copy + Default + PartialOrd + Debug + Send + Sync + 'static + sealed::Sample
{
}

/// A type that a label image can hold: the integers of 8 to 64 bits.
#[expect(private_bounds, reason = "a public supertrait's items could be called")]
pub trait Label: Copy + Default + sealed::Label {}

pub(crate) mod sealed {
    use super::{Ink, Lane};

    const SIGN: u64 = 1 << 63;

    pub(crate) trait Sample: Copy + crate::sample_type::Typed {
        /// The type in which the engine compares samples.
        type Lane: Lane;
        const LEAST: Self;
        const GREATEST: Self;

        fn lanes(samples: &[Self]) -> &[Self::Lane];
        fn from_raw(raw: u64) -> Self;
        fn to_raw(self) -> u64 {
            Self::lanes(&[self])[0].to_raw()
        }

        /// The exact value of an integer or a boolean, and `None` for a float.
        fn to_integer(self) -> Option<i128>;
        /// The nearest value to an integer.
        fn from_integer(value: i128) -> Self;
        fn to_float(self) -> f64;
        /// The nearest value to a float.
        fn from_float(value: f64) -> Self;

        /// The nearest value to a sample of another type.
        #[inline(always)]
        fn from_sample<S: Sample>(sample: S) -> Self {
            match sample.to_integer() {
                Some(whole) if Self::LEAST.to_integer().is_some() => Self::from_integer(whole),
                _ => Self::from_float(sample.to_float()),
            }
        }

        /// A number that orders samples as they compare, in one type for all.
        #[inline]
        fn rank(self) -> u64 {
            if let (Some(value), Some(least)) = (self.to_integer(), Self::LEAST.to_integer()) {
                return (value - least) as u64;
            }
            // The bits of a positive float grow with it, and those of a negative one shrink.
            // Adding zero turns -0.0 into 0.0.
            let bits = (self.to_float() + 0.0).to_bits();
            if bits & SIGN == 0 { bits | SIGN } else { !bits }
        }

        #[inline]
        fn from_rank(rank: u64) -> Self {
            match Self::LEAST.to_integer() {
                Some(least) => Self::from_integer(least + i128::from(rank)),
                None => Self::from_float(f64::from_bits(if rank & SIGN == 0 {
                    !rank
                } else {
                    rank ^ SIGN
                })),
            }
        }
    }

    pub(crate) trait Label: bytemuck::Zeroable {
        /// The unsigned type of the same width.
        type Ink: Ink;
        const MOST: u64;

        fn ink(labels: &mut [Self]) -> &mut [Self::Ink];
    }
}

macro_rules! sample {
    ($type:ty as $lane:ty, $range:expr, $from_raw:expr, $to_integer:expr, $from_integer:expr, $to_float:expr, $from_float:expr) => {
        impl Sample for $type {}

        impl sealed::Sample for $type {
            type Lane = $lane;
            const LEAST: Self = $range.0;
            const GREATEST: Self = $range.1;

            #[inline]
            fn lanes(samples: &[Self]) -> &[$lane] {
                must_cast_slice(samples)
            }
            #[inline]
            fn from_raw(raw: u64) -> Self {
                $from_raw(raw)
            }
            #[inline]
            fn to_integer(self) -> Option<i128> {
                $to_integer(self)
            }
            #[inline]
            fn from_integer(value: i128) -> Self {
                $from_integer(value)
            }
            #[inline]
            fn to_float(self) -> f64 {
                $to_float(self)
            }
            #[inline]
            fn from_float(value: f64) -> Self {
                $from_float(value)
            }
        }
    };
}

macro_rules! integers {
    ($($type:ty as $lane:ty),*) => {$(
        sample!($type as $lane, (<$type>::MIN, <$type>::MAX), |raw| raw as $type,
            |value| Some(i128::from(value)),
            |value: i128| value.clamp(<$type>::MIN.into(), <$type>::MAX.into()) as $type,
            |value| value as f64, |value| value as $type);

        impl Label for $type {}

        impl sealed::Label for $type {
            type Ink = $lane;
            const MOST: u64 = <$type>::MAX as u64;

            #[inline]
            fn ink(labels: &mut [Self]) -> &mut [$lane] {
                bytemuck::must_cast_slice_mut(labels)
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        sample!($type as $type, (<$type>::NEG_INFINITY, <$type>::INFINITY), <$type as Lane>::from_raw,
            |_| None, |value| value as $type, f64::from, |value| value as $type);
    )*};
}

integers!(
    u8 as u8, u16 as u16, u32 as u32, u64 as u64, i8 as u8, i16 as u16, i32 as u32, i64 as u64
);
floats!(f32, f64);
sample!(
    bool as u8,
    (false, true),
    |raw| raw != 0,
    |value| Some(i128::from(value)),
    |value| value > 0,
    f64::from,
    |value| value >= 1.0
);
