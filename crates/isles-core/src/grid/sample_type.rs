//! The one set of types that a pixel can have, in a file or in memory.

use std::fmt;
use std::str::FromStr;

/// Calls a macro with its own arguments, and then the variant and the Rust type of each number.
#[macro_export]
macro_rules! for_number_types {
    ($then:ident!($($first:tt)*)) => {
        $then!($($first)* U8 u8, U16 u16, U32 u32, U64 u64, I8 i8, I16 i16, I32 i32, I64 i64, F32 f32, F64 f64);
    };
}

macro_rules! declare {
    ($($variant:ident $type:ident),*) => {
        /// The type of a pixel. Files hold booleans as bytes, so only an array has `Bool`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum SampleType {
            $(#[doc = concat!("`", stringify!($type), "`")] $variant,)*
        }

        impl SampleType {
            /// Every type, the narrow before the wide.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The size of one sample in bytes.
            #[inline]
            pub fn size(self) -> usize {
                match self { $(Self::$variant => size_of::<$type>(),)* }
            }

            #[inline]
            fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!($type),)* }
            }
        }
    };
}
for_number_types!(declare!(Bool bool,));

impl SampleType {
    /// `b`, `u`, `i` or `f`, as in NumPy.
    #[inline]
    pub fn kind(self) -> char {
        char::from(self.name().as_bytes()[0])
    }

    /// The narrowest type of a [`kind`](Self::kind) that has at least `bits` bits.
    pub fn holding(kind: char, bits: usize) -> Option<Self> {
        let fits = |sample: &Self| sample.kind() == kind && sample.size() * 8 >= bits;
        Self::ALL.iter().copied().find(fits)
    }

    /// Whether a sample of this type can be `number`. Floats round to the nearest.
    #[inline]
    pub fn holds(self, number: Number) -> bool {
        let values = 1_i128 << (8 * self.size());
        let range = match self.kind() {
            'b' => 0..2,
            'u' => 0..values,
            'i' => -values / 2..values / 2,
            _ => return true,
        };
        number.to_integer().is_some_and(|whole| range.contains(&whole))
    }

    /// The type in which a file holds this one.
    pub fn stored(self) -> Self {
        if self == Self::Bool { Self::U8 } else { self }
    }
}

impl fmt::Display for SampleType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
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
    /// The same number, if it is whole and the type can hold it.
    pub fn to_integer<T: TryFrom<i128>>(self) -> Option<T> {
        match self {
            Self::Integer(integer) => integer.try_into().ok(),
            Self::Float(float) if float.fract() == 0.0 => (float as i128).try_into().ok(),
            Self::Float(_) => None,
        }
    }

    /// The nearest `f64`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }
}

impl FromStr for Number {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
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
