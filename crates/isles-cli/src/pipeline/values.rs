//! The values that flags take, and how each is read.

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use isles::{Condition, Connectivity, Spacing};
use isles_io::raster::{Format, Number};

#[derive(Clone, Copy)]
pub enum Threshold {
    /// A number as it was typed, which may be beyond what a float holds.
    At(Number),
    Range([Number; 2]),
    Found(isles::Threshold),
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Pages {
    /// The planes of one volume, as a 3-D connectivity implies
    Volume,
    /// Separate pictures
    Each,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Frames {
    One(usize),
    Each,
}

#[derive(Clone, Copy)]
pub enum CellSizes {
    Given(Spacing),
    OfFile,
}

pub fn threshold(text: &str) -> Result<Threshold, &'static str> {
    match (text.parse(), text.parse()) {
        (Ok(Number::Float(float)), _) if float.is_nan() => Err("no value is above or below NaN"),
        (Ok(number), _) => Ok(Threshold::At(number)),
        (_, Ok(isles::Threshold::Band(..))) => range(text),
        (_, Ok(found)) => Ok(Threshold::Found(found)),
        _ => Err("expected a number, LO..HI, `otsu`, `li`, `triangle` or `sauvola`"),
    }
}

fn range(text: &str) -> Result<Threshold, &'static str> {
    let ends = text.split_once("..").map(|(low, high)| [low, high].map(|end| end.trim().parse()));
    match ends {
        Some([Ok(low @ Number::Integer(least)), Ok(high @ Number::Integer(most))])
            if least < most =>
        {
            Ok(Threshold::Range([low, high]))
        }
        Some([Ok(low), Ok(high)]) if low.to_f64() < high.to_f64() => {
            Ok(Threshold::Range([low, high]))
        }
        _ => Err("expected a range from a lower number to a higher one"),
    }
}

pub fn frames(text: &str) -> Result<Frames, &'static str> {
    match index(text) {
        Ok(frame) => Ok(Frames::One(frame)),
        Err(_) if text.eq_ignore_ascii_case("each") => Ok(Frames::Each),
        Err(_) => Err("expected a whole number that is not negative, or `each`"),
    }
}

pub fn cell_sizes(text: &str) -> Result<CellSizes, &'static str> {
    if text.eq_ignore_ascii_case("file") {
        return Ok(CellSizes::OfFile);
    }
    let sizes: Option<Vec<f64>> = text.split(',').map(|size| size.trim().parse().ok()).collect();
    let spacing = sizes.and_then(|sizes| Spacing::new(&sizes).ok()).map(CellSizes::Given);
    spacing.ok_or("expected 1, 2 or 3 positive numbers with commas between them, or `file`")
}

pub fn length(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&length| length >= 0.0)
        .ok_or("expected a number that is not negative")
}

pub fn connectivity(text: &str) -> Result<Connectivity, &'static str> {
    let known = text.parse().ok().and_then(|n| Connectivity::new(n).ok());
    known.ok_or("expected 4 or 8, or for a volume 6, 18 or 26")
}

pub fn whole_number(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "expected a whole number that is not negative")
}

pub fn whole_numbers(text: &str) -> Result<Vec<u64>, &'static str> {
    let numbers: Option<Vec<_>> =
        text.split(',').map(|number| number.trim().parse().ok()).collect();
    (numbers.filter(|numbers| numbers.len() <= 3))
        .ok_or("expected 1, 2 or 3 whole numbers that are not negative, with commas between them")
}

pub fn condition(text: &str) -> Result<Condition, String> {
    text.parse().map_err(|error| match error {
        isles::Error::OptionValue { expected, .. } => format!("expected {expected}"),
        _ => error.to_string(),
    })
}

pub fn index(text: &str) -> Result<usize, &'static str> {
    whole_number(text).map(|index| index.try_into().unwrap_or(usize::MAX))
}

pub fn format() -> impl TypedValueParser<Value = Format> {
    let names = Format::extensions()
        .map(|names| PossibleValue::new(names[0]).aliases(names[1..].iter().copied()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Format>())
}

/// A number of bytes. The units are powers of 1024, however they are spelled.
pub fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    match (amount.trim().parse::<f64>(), power) {
        (Ok(amount), Some(power)) if amount > 0.0 => {
            Ok((amount * 1024f64.powi(power as i32)) as u64)
        }
        _ => Err("expected a size such as 500M or 32G"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_their_usual_spellings() {
        for text in ["1536M", "1.5G", "1.5 GiB", "1.5gb", "1610612736"] {
            assert_eq!(size(text), Ok(3 << 29), "{text}");
        }
        for text in ["", "G", "-1G", "0", "2X", "inf", "2 Gigs"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
