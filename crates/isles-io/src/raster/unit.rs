//! The units in which files give the size of a cell.

use std::fmt;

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
    /// `in`
    Inch,
    /// `ft`
    Foot,
}

impl Unit {
    /// The spelling.
    pub fn symbol(self) -> &'static str {
        self.entry().0
    }

    /// The name in full, as OME-Zarr spells it.
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Nanometre => "nanometer",
            Self::Micrometre => "micrometer",
            Self::Millimetre => "millimeter",
            Self::Centimetre => "centimeter",
            Self::Metre => "meter",
            Self::Inch => "inch",
            Self::Foot => "foot",
        }
    }

    /// How many of `other` make one of this.
    pub(super) fn ratio(self, other: Self) -> f64 {
        self.entry().1 / other.entry().1
    }

    /// The symbol and the length in nanometres, which is a whole number.
    fn entry(self) -> (&'static str, f64) {
        match self {
            Self::Nanometre => ("nm", 1.0),
            Self::Micrometre => ("um", 1e3),
            Self::Millimetre => ("mm", 1e6),
            Self::Centimetre => ("cm", 1e7),
            Self::Metre => ("m", 1e9),
            Self::Inch => ("in", 25.4e6),
            Self::Foot => ("ft", 304.8e6),
        }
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
            "ft" | "foot" | "feet" | "us survey foot" | "foot_u" => (1.0, Unit::Foot),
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
                Some(size * from * unit.ratio(*other) / to)
            }
            _ => None,
        }
    }
}
