//! What a stored sample stands for, how it is displayed, and how it is marked as transparent.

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

    /// Whether this is a palette in which each index is its own grey value.
    pub(super) fn is_grey_ramp(&self) -> bool {
        let is_own = |(colour, index): (&[u8; 4], u8)| colour[..3] == [index; 3];
        matches!(self, Self::Palette(colours) if colours.iter().zip(0..=255).all(is_own))
    }
}

/// How a file marks cells as transparent.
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
    /// Through a lookup table, which has an entry for every cell.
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
    /// A scaling, unless it says nothing.
    pub fn new(scale: Option<f64>, offset: Option<f64>, unit: Option<&str>) -> Option<Self> {
        let (scale, offset) = (scale.unwrap_or(1.0), offset.unwrap_or(0.0));
        let scaling = Self { scale, offset, unit: unit.unwrap_or_default().trim().into() };
        (scaling.changes_values() || !scaling.unit.is_empty()).then_some(scaling)
    }

    pub fn changes_values(&self) -> bool {
        (self.scale, self.offset) != (1.0, 0.0)
    }

    pub fn warning(&self) -> Option<String> {
        let Self { scale, offset, .. } = self;
        (self.changes_values())
            .then(|| format!("its scale of {scale} and offset of {offset} are not applied"))
    }
}
