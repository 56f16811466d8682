//! Buffers of pixels whose type is known only once a file is open.

use std::fmt;
use std::str::FromStr;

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
    ($($name:ident $type:ident $convert:expr;)*) => {
        /// The type of a pixel.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum SampleType {
            $(#[doc = concat!("`", stringify!($type), "`")] $name,)*
        }

        /// Pixels of one type. [`with_samples!`](crate::with_samples) reaches them generically.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Samples {
            $(#[doc = concat!("Pixels of `", stringify!($type), "`")] $name(Vec<$type>),)*
        }

        impl SampleType {
            const ALL: &[Self] = &[$(Self::$name),*];

            /// The size of one sample in bytes.
            pub fn size(self) -> usize {
                match self { $(Self::$name => size_of::<$type>(),)* }
            }

            /// Whether a sample of this type can be `number`.
            pub fn holds(self, number: Number) -> bool {
                match self { $(Self::$name => <$type>::from_number(number).is_some(),)* }
            }

            fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($type),)* }
            }
        }

        impl Samples {
            /// No pixels, of the given type.
            pub fn empty(sample: SampleType) -> Self {
                match sample { $(SampleType::$name => Self::$name(Vec::new()),)* }
            }

            /// The type of the pixels.
            pub fn sample_type(&self) -> SampleType {
                match self { $(Self::$name(_) => SampleType::$name,)* }
            }
        }

        $(impl Sample for $type {
            const TYPE: SampleType = SampleType::$name;

            fn from_number(number: Number) -> Option<Self> {
                $convert(number)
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

samples! {
    U8 u8 Number::to_integer;
    U16 u16 Number::to_integer;
    U32 u32 Number::to_integer;
    U64 u64 Number::to_integer;
    I8 i8 Number::to_integer;
    I16 i16 Number::to_integer;
    I32 i32 Number::to_integer;
    I64 i64 Number::to_integer;
    F32 f32 |number: Number| Some(number.to_f64() as f32);
    F64 f64 |number: Number| Some(number.to_f64());
}

impl SampleType {
    /// The narrowest type of a [`kind`](Self::kind) that has at least `bits` bits.
    pub(super) fn holding(kind: char, bits: usize) -> Option<Self> {
        let fits = |sample: &Self| sample.kind() == kind && sample.size() * 8 >= bits;
        Self::ALL.iter().copied().find(fits)
    }

    /// `u`, `i` or `f`, as in NumPy.
    pub fn kind(self) -> char {
        char::from(self.name().as_bytes()[0])
    }
}

impl fmt::Display for SampleType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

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

/// A value of any sample type, held exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// An integer.
    Integer(i128),
    /// A float, which may be NaN or infinite.
    Float(f64),
}

impl Number {
    pub(super) fn to_integer<T: TryFrom<i128>>(self) -> Option<T> {
        match self {
            Self::Integer(integer) => integer.try_into().ok(),
            Self::Float(float) if float.fract() == 0.0 => (float as i128).try_into().ok(),
            Self::Float(_) => None,
        }
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }
}

impl FromStr for Number {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let integer = text.parse().map(Self::Integer);
        integer.or_else(|_| text.parse().map(Self::Float))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::Float(float) if float.is_nan() => f.write_str("nan"),
            Self::Float(float) => write!(f, "{float:?}"),
        }
    }
}
