//! Colours, compared in grey levels.

use isles_core::Result;

use crate::geometry::median;
use crate::lists::collect;

/// Each channel's share of luminance (Rec. 601). Weighing differences by it trusts each channel
/// about as far as cameras and JPEG preserve it.
const WEIGHTS: [f32; 3] = [0.299, 0.587, 0.114];

/// Red, green and blue from 0 to 255.
#[derive(Clone, Copy)]
pub(crate) struct Colour(pub [f32; 3]);

impl Colour {
    /// The median of each channel, or black if there are no colours.
    pub fn median(colours: impl Iterator<Item = Self> + Clone) -> Result<Self> {
        let channel = |c: usize| {
            Ok(median(&mut collect(colours.clone().map(|colour| colour.0[c]))?).unwrap_or(0.0))
        };
        Ok(Self([channel(0)?, channel(1)?, channel(2)?]))
    }

    /// Whether this is more like `one` than like `other`.
    pub fn is_nearer(self, one: Self, other: Self) -> bool {
        let square =
            |to: Self| (0..3).map(|c| WEIGHTS[c] * (self.0[c] - to.0[c]).powi(2)).sum::<f32>();
        square(one) < square(other)
    }
}
