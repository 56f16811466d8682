//! Colours, compared in grey levels.

use crate::geometry::median;

/// Each channel's share of luminance (Rec. 601). Weighing differences by it trusts each channel
/// about as far as cameras and JPEG preserve it.
const WEIGHTS: [f32; 3] = [0.299, 0.587, 0.114];

/// Red, green and blue from 0 to 255.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Colour(pub [f32; 3]);

impl Colour {
    /// The median of each channel.
    pub fn median<const N: usize>(colours: [Self; N]) -> Self {
        Self([0, 1, 2].map(|channel| median(&mut colours.map(|colour| colour.0[channel]))))
    }

    /// Between two greys, this is the difference of their levels.
    pub fn distance(self, other: Self) -> f32 {
        self.dot(self, other).sqrt()
    }

    /// Where this colour lies on the line from `start` (0) to `end` (1), which must differ.
    pub fn between(self, start: Self, end: Self) -> f32 {
        self.dot(end, start) / end.dot(end, start)
    }

    /// The product of the steps from `origin` to this colour and to `other`.
    fn dot(self, other: Self, origin: Self) -> f32 {
        (0..3).map(|c| WEIGHTS[c] * (self.0[c] - origin.0[c]) * (other.0[c] - origin.0[c])).sum()
    }
}

/// Brightness, with [`WEIGHTS`] in 256ths.
pub(crate) fn luminance([red, green, blue]: [u8; 3]) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue)) >> 8) as u8
}

/// How far a pixel is from grey. It shows the pips that are about as bright as their die.
pub(crate) fn chroma([red, green, blue]: [u8; 3]) -> u8 {
    red.max(green).max(blue) - red.min(green).min(blue)
}
