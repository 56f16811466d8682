//! Buffers of pixels whose type is known only once a file is open.

use std::fmt;

use isles_core::for_number_types;
pub use isles_core::{Number, SampleType};

use super::error::Result;
use super::memory::Limit;

/// Evaluates an expression with the vector inside a [`Samples`], whatever its type.
///
/// ```
/// use isles_io::{raster::Samples, with_samples};
///
/// let samples = Samples::U16(vec![7, 8]);
/// assert_eq!(with_samples!(&samples, pixels => pixels[1].to_string()), "8");
/// ```
#[macro_export]
macro_rules! with_samples {
    ($samples:expr, $pixels:ident => $body:expr) => {
        $crate::with_samples!(@each [U8 U16 U32 U64 I8 I16 I32 I64 F32 F64] $samples, $pixels, $body)
    };
    (@each [$($name:ident)*] $samples:expr, $pixels:ident, $body:expr) => {
        match $samples {
            $($crate::raster::Samples::$name($pixels) => $body,)*
        }
    };
}

/// A number that a pixel can hold.
pub trait Sample: bytemuck::Pod + PartialOrd + fmt::Display + fmt::Debug + Send + Sync {
    /// The name of this type.
    const TYPE: SampleType;

    /// The same number, if this type can hold it. Floats round to the nearest.
    fn from_number(number: Number) -> Option<Self>;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;

    /// The pixels of `samples`, if they are of this type.
    fn slice(samples: &Samples) -> Option<&[Self]>;
}

macro_rules! samples {
    ($($name:ident $type:ident),*) => {
        /// Pixels of one type. [`with_samples!`](crate::with_samples) reaches them generically.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Samples {
            $(#[doc = concat!("Pixels of `", stringify!($type), "`")] $name(Vec<$type>),)*
        }

        impl Samples {
            /// No pixels, of the given type.
            pub fn empty(sample: SampleType) -> Self {
                match sample {
                    SampleType::Bool => Self::default(),
                    $(SampleType::$name => Self::$name(Vec::new()),)*
                }
            }

            /// The type of the pixels.
            pub fn sample_type(&self) -> SampleType {
                match self { $(Self::$name(_) => SampleType::$name,)* }
            }
        }

        $(impl Sample for $type {
            const TYPE: SampleType = SampleType::$name;

            fn from_number(number: Number) -> Option<Self> {
                match Self::TYPE.kind() {
                    'f' => Some(number.to_f64() as Self),
                    _ if Self::TYPE.holds(number) => number.to_integer::<i128>().map(|it| it as Self),
                    _ => None,
                }
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }

            fn slice(samples: &Samples) -> Option<&[Self]> {
                match samples {
                    Samples::$name(pixels) => Some(pixels),
                    _ => None,
                }
            }
        })*
    };
}

for_number_types!(samples!());

impl Default for Samples {
    fn default() -> Self {
        Self::U8(Vec::new())
    }
}

impl Samples {
    pub(super) fn bytes(&self) -> &[u8] {
        with_samples!(self, pixels => bytemuck::cast_slice(pixels))
    }

    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        with_samples!(self, pixels => bytemuck::cast_slice_mut(pixels))
    }

    /// Makes room for `len` pixels of the type `sample`, with any content.
    pub(super) fn reset(&mut self, sample: SampleType, len: usize, limit: Limit) -> Result<()> {
        if self.sample_type() != sample {
            *self = Self::empty(sample);
        }
        with_samples!(self, pixels => limit.resize(pixels, len))
    }
}
