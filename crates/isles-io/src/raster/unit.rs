//! The units in which files give the size of a pixel.

use std::fmt;
use std::str::FromStr;

/// A unit of length. It is displayed in its one spelling, such as `um`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    /// `nm`
    Nanometre,
    /// `um`
    Micrometre,
    /// `mm`
    Millimetre,
    /// `cm`
    Centimetre,
    /// `m`
    Metre,
    /// `km`
    Kilometre,
    /// `in`
    Inch,
    /// `ft`
    Foot,
    /// The foot of maps of the United States, which is longer by two millionths, and also `ft`.
    SurveyFoot,
}

/// The units that a user may name.
const NAMED: [Unit; 8] = {
    use Unit::*;
    [Nanometre, Micrometre, Millimetre, Centimetre, Metre, Kilometre, Inch, Foot]
};

impl Unit {
    /// The spelling.
    pub fn symbol(self) -> &'static str {
        self.entry().0
    }

    /// The name in full, as OME-Zarr spells it.
    pub(super) fn word(self) -> &'static str {
        self.entry().1
    }

    /// A `length` of this unit in `other`.
    pub fn convert(self, length: f64, other: Self) -> f64 {
        if self == other { length } else { length * self.entry().2 / other.entry().2 }
    }

    /// The symbol, the name, and the length in nanometres, where it is whole if it can be.
    fn entry(self) -> (&'static str, &'static str, f64) {
        match self {
            Self::Nanometre => ("nm", "nanometer", 1.0),
            Self::Micrometre => ("um", "micrometer", 1e3),
            Self::Millimetre => ("mm", "millimeter", 1e6),
            Self::Centimetre => ("cm", "centimeter", 1e7),
            Self::Metre => ("m", "meter", 1e9),
            Self::Kilometre => ("km", "kilometer", 1e12),
            Self::Inch => ("in", "inch", 25.4e6),
            Self::Foot => ("ft", "foot", 304.8e6),
            Self::SurveyFoot => ("ft", "foot", 1200e9 / 3937.0),
        }
    }
}

impl FromStr for Unit {
    type Err = &'static str;

    /// A symbol, in which `µ` may stand for `u`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let symbol = text.trim().replace(['µ', 'μ'], "u");
        let unit = NAMED.into_iter().find(|unit| unit.symbol() == symbol);
        unit.ok_or("expected nm, um, mm, cm, m, km, in or ft")
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.symbol())
    }
}

/// What a file's coordinates count.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scale {
    /// Lengths of this many units each: a kilometre is 1,000 metres.
    Length(f64, Unit),
    #[default]
    Unnamed,
    /// Something else, such as degrees or pixels.
    Other(String),
}

impl Scale {
    pub fn of(unit: Unit) -> Self {
        Self::Length(1.0, unit)
    }

    /// The scale of a map whose unit has this many `metres`.
    pub fn of_metres(metres: f64) -> Self {
        let is_it = |unit: &Unit| (unit.convert(1.0, Unit::Metre) / metres - 1.0).abs() < 1e-7;
        match [Unit::Metre, Unit::Foot, Unit::SurveyFoot].into_iter().find(is_it) {
            Some(unit) => Self::of(unit),
            None if metres > 0.0 => Self::Length(metres, Unit::Metre),
            None => Self::Unnamed,
        }
    }

    /// The scale that a person or a program means by `name`.
    pub fn named(name: &str) -> Self {
        // The micro sign, the Greek letter, and a micro sign that was not valid UTF-8.
        let plain = name.trim().to_lowercase().replace(['µ', 'μ', '\u{fffd}'], "u");
        let plain = plain.replace("metre", "meter");
        let (times, unit) = match plain.strip_suffix('s').unwrap_or(&plain) {
            "" => return Self::Unnamed,
            "pm" | "picometer" => (1e-3, Unit::Nanometre),
            "å" | "angstrom" => (0.1, Unit::Nanometre),
            "nm" | "nanometer" => (1.0, Unit::Nanometre),
            "um" | "micron" | "micrometer" => (1.0, Unit::Micrometre),
            "mm" | "millimeter" => (1.0, Unit::Millimetre),
            "cm" | "centimeter" => (1.0, Unit::Centimetre),
            "dm" | "decimeter" => (0.1, Unit::Metre),
            "m" | "meter" => (1.0, Unit::Metre),
            "km" | "kilometer" => (1e3, Unit::Metre),
            "in" | "inch" | "inche" => (1.0, Unit::Inch),
            "ft" | "foot" | "feet" => (1.0, Unit::Foot),
            "yd" | "yard" => (3.0, Unit::Foot),
            "mi" | "mile" => (5280.0, Unit::Foot),
            "px" | "pixel" => return Self::Other("pixels".into()),
            _ => return Self::Other(name.trim().into()),
        };
        Self::Length(times, unit)
    }

    /// `size` of this scale in `other`, if the two can be compared.
    pub fn convert(&self, size: f64, other: &Self) -> Option<f64> {
        match (self, other) {
            _ if self == other => Some(size),
            (Self::Length(from, unit), Self::Length(to, other)) => {
                Some(unit.convert(size * from, *other) / to)
            }
            _ => None,
        }
    }
}
