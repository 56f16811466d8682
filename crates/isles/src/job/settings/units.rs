//! The units in which a table may be asked for.

use std::str::FromStr;

use isles_io::raster::Unit;

/// The units that are no power of a length: each with its number of squares or cubes of one.
const NAMED: [AreaUnit; 7] = {
    const fn of(symbol: &'static str, times: f64, length: Unit, power: usize) -> AreaUnit {
        AreaUnit { symbol, times, length, power }
    }
    [
        of("ha", 1e4, Unit::Metre, 2),
        of("l", 1e3, Unit::Centimetre, 3),
        of("ml", 1.0, Unit::Centimetre, 3),
        of("ul", 1.0, Unit::Millimetre, 3),
        of("nl", 1e6, Unit::Micrometre, 3),
        of("pl", 1e3, Unit::Micrometre, 3),
        of("fl", 1.0, Unit::Micrometre, 3),
    ]
};

const POWERS: [&str; 16] = [
    "nm2", "um2", "mm2", "cm2", "m2", "km2", "in2", "ft2", "nm3", "um3", "mm3", "cm3", "m3", "km3",
    "in3", "ft3",
];

/// A unit of area or of volume. It is parsed from `um2`, `mm3`, `ha`, `ml` and their like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AreaUnit {
    symbol: &'static str,
    /// It is so many times this length to this power.
    pub(super) times: f64,
    pub(super) length: Unit,
    pub(in crate::job) power: usize,
}

impl AreaUnit {
    /// The square or the cube of a length.
    pub(in crate::job) fn power_of(length: Unit, power: usize) -> Option<Self> {
        let symbol = POWERS.into_iter().find(|&known| known == format!("{length}{power}"))?;
        Some(Self { symbol, times: 1.0, length, power })
    }

    /// The spelling.
    pub fn symbol(self) -> &'static str {
        self.symbol
    }

    /// The number of squares or cubes of `length` that make one of this unit.
    pub(in crate::job) fn size_in(self, length: Unit) -> f64 {
        self.times * self.length.convert(1.0, length).powi(self.power as i32)
    }
}

impl FromStr for AreaUnit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().replace(['µ', 'μ'], "u").replace('²', "2").replace('³', "3");
        let text = text.replace('^', "").to_lowercase();
        let powers = || {
            let (length, power) = text.split_at_checked(text.len().checked_sub(1)?)?;
            Self::power_of(length.parse().ok()?, power.parse().ok()?)
        };
        let named = NAMED.into_iter().find(|unit| unit.symbol == text);
        named.or_else(powers).ok_or("a unit of area or volume, such as um2, ha or ml")
    }
}

/// The unit of a table. It is parsed from the symbol of either kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TableUnit {
    /// Lengths and positions are in this unit, and areas in its square or its cube.
    Length(Unit),
    /// Areas are in this unit, and the rest in that of the spacing.
    Area(AreaUnit),
}

impl TableUnit {
    /// The spelling.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Length(unit) => unit.symbol(),
            Self::Area(unit) => unit.symbol(),
        }
    }
}

impl From<Unit> for TableUnit {
    fn from(unit: Unit) -> Self {
        Self::Length(unit)
    }
}

impl From<AreaUnit> for TableUnit {
    fn from(unit: AreaUnit) -> Self {
        Self::Area(unit)
    }
}

impl FromStr for TableUnit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let unit = text.parse().map(Self::Length).or_else(|_| text.parse().map(Self::Area));
        unit.map_err(|_| "nm, um, mm, cm, m, km, in or ft; one of those with 2 or 3; ha; or l, ml, ul, nl, pl or fl")
    }
}
