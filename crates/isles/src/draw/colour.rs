//! Colours, and one for every label.

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    pub const WHITE: Self = Self([255; 3]);
    /// The near-black of text, mines, pips and walls.
    pub const INK: Self = Self::hex(0x22272e);

    /// The colour that CSS writes as `#rrggbb`.
    pub const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red, green, blue])
    }

    /// A bright colour that differs clearly from those of nearby labels.
    ///
    /// Each step turns the hue by the golden angle, which never comes back to an earlier hue, and
    /// the tone alternates to part the hues that come closest.
    pub fn of_label(label: u64) -> Self {
        const GOLDEN_TURN: u64 = 0x61c8_8646_80b5_83eb;
        const TONES: [(f32, f32); 3] = [(0.80, 0.82), (0.68, 0.96), (0.52, 0.90)];
        let turn = (label.wrapping_mul(GOLDEN_TURN) >> 48) as f32 / 65536.0;
        let (saturation, value) = TONES[(label % 3) as usize];
        // The usual conversion from HSV, with the hue in sixths of a turn; label 1 is blue.
        Self([5.0, 3.0, 1.0].map(|offset| {
            let sector = (offset + 1.2 + 6.0 * turn) % 6.0;
            let dip = sector.min(4.0 - sector).clamp(0.0, 1.0);
            (255.0 * value * (1.0 - saturation * dip)).round() as u8
        }))
    }

    /// This colour moved towards `other` by a `share` from 0 to 1.
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * share + 0.5) as u8
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearby_labels_differ_clearly() {
        for label in 1..500 {
            for other in label + 1..label + 8 {
                let (Rgb(a), Rgb(b)) = (Rgb::of_label(label), Rgb::of_label(other));
                let distance: u32 = a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
                assert!(distance > 50, "{label} and {other} are {distance} apart");
            }
        }
    }
}
