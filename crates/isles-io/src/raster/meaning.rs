//! What a stored sample stands for, how it is displayed, and how it is marked as transparent.

use super::samples::SampleType;

/// What the samples of a grid stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A grey value with black as 0, or a plain number.
    Grey,
    /// An index into these colours: red, green, blue and alpha.
    Palette(Vec<[u8; 4]>),
    /// Red, green and blue.
    Colour,
    /// The code point of a character. Only digits have a grey value.
    Characters,
}

impl Meaning {
    /// A palette of three bytes for each colour, with the alpha that `alpha` gives for its index.
    pub(super) fn palette(rgb: &[u8], alpha: impl Fn(usize) -> u8) -> Self {
        let colours = rgb.as_chunks().0.iter().enumerate();
        Self::Palette(colours.map(|(index, &[r, g, b])| [r, g, b, alpha(index)]).collect())
    }
}

/// How a file marks pixels as transparent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transparency {
    /// It does not.
    None,
    /// By a last channel, in which 0 is fully transparent.
    Alpha,
    /// By one grey value or colour, given channel by channel.
    Key(Vec<u16>),
}

/// How a file displays samples that are read as plain numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shading {
    /// From black to white.
    Plain,
    WhiteIsZero,
    /// Through a lookup table, which has an entry for every pixel.
    Palette(Vec<[u8; 4]>),
}

impl Shading {
    /// Whether it only ever gets darker as the values rise.
    pub fn is_inverting(&self) -> bool {
        let Self::Palette(colours) = self else {
            return *self == Self::WhiteIsZero;
        };
        let lights = colours.iter().map(|colour| colour[..3].iter().map(|&c| u32::from(c)).sum());
        let lights: Vec<u32> = lights.collect();
        lights.first() > lights.last() && lights.is_sorted_by(|one, next| one >= next)
    }
}

/// A physical value is `offset + scale * sample`, in `unit`.
#[derive(Clone, Debug, PartialEq)]
pub struct Scaling {
    pub scale: f64,
    pub offset: f64,
    pub unit: String,
}

impl Scaling {
    /// A scaling, unless it says nothing. Writers mean no scale by 0 or NaN.
    pub fn new(scale: Option<f64>, offset: Option<f64>, unit: Option<&str>) -> Option<Self> {
        let (scale, offset) = (
            scale.filter(|scale| scale.is_normal()).unwrap_or(1.0),
            offset.filter(|offset| offset.is_finite()).unwrap_or(0.0),
        );
        let scaling = Self { scale, offset, unit: unit.unwrap_or_default().trim().into() };
        (scaling.changes_values() || !scaling.unit.is_empty()).then_some(scaling)
    }

    pub fn changes_values(&self) -> bool {
        (self.scale, self.offset) != (1.0, 0.0)
    }

    pub fn value(&self, sample: f64) -> f64 {
        sample * self.scale + self.offset
    }

    /// The type of the values. A whole scale and offset keep narrow integers whole, as a CT's are.
    pub fn sample_type(&self, stored: SampleType) -> SampleType {
        let is_whole = stored.size() <= 2
            && [self.scale, self.offset].iter().all(|number| number.fract() == 0.0)
            && 65_535.0 * self.scale.abs() + self.offset.abs() <= i32::MAX.into();
        if is_whole { SampleType::I32 } else { SampleType::F64 }
    }
}
