//! Sizes that may have a unit: those of a pixel, and limits on areas.

use std::str::FromStr;

use isles_io::raster::Unit;

use super::AreaUnit;
use crate::Spacing;

/// The size of a pixel, in which a job gives its areas, lengths and positions.
///
/// It is parsed from `file`, or from one to three numbers with commas, which a unit may follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PixelSizes {
    /// These sizes, in this unit if one is named.
    Given(Spacing, Option<Unit>),
    /// Each file's own.
    OfFile,
}

impl From<Spacing> for PixelSizes {
    fn from(spacing: Spacing) -> Self {
        Self::Given(spacing, None)
    }
}

impl FromStr for PixelSizes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("file") {
            return Ok(Self::OfFile);
        }
        let parse = || {
            let parts: Vec<_> = text.split(',').map(quantity).collect::<Option<_>>()?;
            let (sizes, unit) = (Vec::from_iter(parts.iter().map(|part| part.0)), parts.last()?.1);
            // The unit may follow the last number, or each.
            parts.iter().all(|part| part.1.is_empty() || part.1 == unit).then_some(())?;
            let unit = if unit.is_empty() { None } else { Some(unit.parse().ok()?) };
            Some(Self::Given(Spacing::new(&sizes).ok()?, unit))
        };
        parse().ok_or(
            "1, 2 or 3 positive numbers with commas, and perhaps a unit as in 0.5um; or `file`",
        )
    }
}

/// A limit on the area of a region, or on its volume.
///
/// It is parsed from `20`, `20px`, `5um2`, `1ha`, `2mm3`, `1ml` and their like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Area {
    /// A number with no unit. It counts pixels, unless a spacing leaves that in doubt.
    Bare(f64),
    /// A number of pixels.
    Pixels(u64),
    /// So many of this unit to the power of 2 or 3.
    Real(f64, Unit, usize),
}

impl Area {
    /// The number of pixels and 0, or else the number in metres and their power.
    pub(super) fn magnitude(self) -> (f64, usize) {
        match self {
            Self::Bare(number) => (number, 0),
            Self::Pixels(pixels) => (pixels as f64, 0),
            Self::Real(number, unit, power) => {
                (number * unit.convert(1.0, Unit::Metre).powi(power as i32), power)
            }
        }
    }
}

impl FromStr for Area {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (number, unit) =
                quantity(text).filter(|part| part.0 >= 0.0 && part.0.is_finite())?;
            match &*unit.to_lowercase() {
                "" => Some(Self::Bare(number)),
                "px" => (number.fract() == 0.0).then_some(Self::Pixels(number as u64)),
                _ => {
                    let unit: AreaUnit = unit.parse().ok()?;
                    Some(Self::Real(number * unit.times, unit.length, unit.power))
                }
            }
        };
        parse()
            .ok_or("a whole number that is not negative, or an area such as 20px, 5um2, 1ha or 2ml")
    }
}

/// The longest number that `text` begins with, and the rest.
fn quantity(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let mut cuts = (1..=text.len()).rev().filter_map(|end| text.split_at_checked(end));
    cuts.find_map(|(number, unit)| Some((number.parse().ok()?, unit.trim())))
}
