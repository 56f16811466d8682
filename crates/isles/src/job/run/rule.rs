//! Turns blocks into an [`Input`], with the user's numbers in the block's own type.

use isles_io::raster::{self, Header, Meaning, Number, SampleType, Samples, View};
use isles_io::with_samples;

use crate::input::Joining;
use crate::job::messages::Refusal;
use crate::job::settings::Select;
use crate::job::source::Block;
use crate::sample_type::with_typed;
use crate::{Error, Grid, Input, Opt, Result, Sample};

/// Which pixels of one grid make up regions.
#[derive(Clone, Copy)]
pub enum Rule {
    NonZero,
    /// Above the first number and at most the second, where each is given.
    Band(Option<Number>, Option<Number>),
    Zero,
    Nothing,
    Values {
        background: Option<Number>,
        by_label: bool,
    },
}

impl Rule {
    /// Whether every pixel that has data belongs to a region.
    pub fn takes_all(self) -> bool {
        matches!(self, Self::Values { background: None, .. })
    }

    /// That of a label image in which 0 is no region.
    pub const IDS: Self = Self::Values { background: Some(Number::Integer(0)), by_label: true };

    /// That of the pieces of a split, which are numbered within each region.
    pub const PIECES: Self = Self::Values { background: Some(Number::Integer(0)), by_label: false };

    /// One side of a threshold.
    pub fn side(threshold: Number, dark: bool) -> Self {
        if dark { Self::Band(None, Some(threshold)) } else { Self::Band(Some(threshold), None) }
    }

    /// By value or by label, with the background that was typed or else the default for the file.
    ///
    /// An array's background may be any number, as in NumPy, also one that its type cannot hold.
    pub fn of_values(
        typed: Option<&str>,
        by_label: bool,
        header: &Header,
        is_array: bool,
    ) -> Result<Self> {
        let digits;
        let header = match header.meaning {
            Meaning::Characters if by_label => {
                digits = Header::new(&header.shape, SampleType::U8)?;
                &digits
            }
            _ => header,
        };
        let background = match typed {
            // In a map of classes, 0 may be a class like any other.
            None if header.no_data.is_some() && !by_label => None,
            None => header.parse_value("0"),
            Some(text) if text.eq_ignore_ascii_case("none") => None,
            Some(text) => match (background(text, header), text.parse()) {
                (Err(_), Ok(number)) if is_array && header.meaning == Meaning::Grey => Some(number),
                (value, _) => Some(value?),
            },
        };
        Ok(Self::Values { background, by_label })
    }

    pub fn joining(self) -> Joining {
        match self {
            Self::Values { by_label: true, .. } => Joining::ByLabel,
            Self::Values { .. } => Joining::ByValue,
            _ => Joining::Mask,
        }
    }

    /// By value or by label, the value that belongs to no region.
    pub fn background(self) -> Option<Number> {
        if let Self::Values { background, .. } = self { background } else { None }
    }

    pub fn input(self, block: Block<'_>) -> Result<Input<'_>> {
        block.known(with_typed!(AnyGrid, block.grid, grid => self.select(grid)))
    }

    fn select<'a, T: Sample>(self, grid: Grid<'a, T>) -> Input<'a> {
        let nothing = || grid.between(T::GREATEST, T::LEAST);
        match self {
            Self::NonZero => grid.nonzero(),
            Self::Zero => grid.equal(T::default()),
            Self::Nothing => nothing(),
            Self::Band(low, high) => {
                let ends = low
                    .map_or(Some(T::LEAST), least_above)
                    .zip(high.map_or(Some(T::GREATEST), not_above));
                ends.map_or_else(nothing, |(low, high)| grid.between(low, high))
            }
            Self::Values { background, by_label: true } => {
                grid.by_label(background.and_then(exactly))
            }
            Self::Values { background, .. } => grid.by_value(background.and_then(exactly)),
        }
    }
}

/// How the pixels of a grid must be read.
pub fn view<'a>(select: &'a Select, joining: Joining, header: &Header) -> Result<View<'a>> {
    let tolerance = select.tolerance.filter(|&tolerance| tolerance > 0.0);
    let is_exact = select.foreground.is_some() && tolerance.is_none();
    if header.is_lossy && (joining != Joining::Mask || is_exact) {
        return Err(Refusal::Lossy { is_second: false }.into());
    }
    Ok(match (joining, &select.foreground) {
        // The id that a digit stands for is its number.
        (Joining::ByLabel, _) if header.meaning == Meaning::Characters => View::Grey,
        (Joining::ByLabel | Joining::ByValue, _) => View::Value,
        (_, Some(values)) => any_of(values, tolerance, header)?,
        _ if select.choosing().is_some() => View::Grey,
        _ => View::Mask { dark: select.dark },
    })
}

/// A value that a grid happens to lack is no fault: another file may have it.
fn any_of<'a>(typed: &'a str, tolerance: Option<f64>, header: &Header) -> Result<View<'a>> {
    let is_value = |text: &str| {
        (header.meaning != Meaning::Colour || text.starts_with('#'))
            && header.parse_value(text).is_some_and(|value| !value.to_f64().is_nan())
    };
    if tolerance.is_some() && header.meaning == Meaning::Characters {
        let expected = "left out for a grid of characters";
        return Err(Error::OptionValue { option: Opt::Tolerance, expected });
    }
    if header.meaning == Meaning::Characters
        || typed.split_terminator(',').map(str::trim).all(is_value)
    {
        return Ok(tolerance.map_or(View::AnyOf(typed), |it| View::Near(typed, it)));
    }
    let values = format!("{}; give those, with commas between them", values_of(header));
    Err(Refusal::NoSuchValue { option: Opt::Foreground, typed: typed.into(), values }.into())
}

/// A background that no pixel could have is a mistake, and could not be written.
fn background(text: &str, header: &Header) -> Result<Number> {
    fn fits<T: raster::Sample>(number: Number, _: &[T]) -> bool {
        T::from_number(number)
            .is_some_and(|it| it.to_f64().is_finite() == number.to_f64().is_finite())
    }
    let none = Samples::empty(View::Value.sample_type(header)?);
    let is_meant = header.meaning != Meaning::Colour || text.starts_with('#') || text == "0";
    let value = header.parse_value(text).filter(|&value| {
        let is_in_range = greatest_value(header).is_none_or(|most| value.to_f64() <= most as f64);
        is_meant && is_in_range && with_samples!(&none, none => fits(value, none))
    });
    let (option, typed) = (Opt::Background, text.into());
    value.ok_or_else(|| Refusal::NoSuchValue { option, typed, values: values_of(header) }.into())
}

fn greatest_value(header: &Header) -> Option<u64> {
    match &header.meaning {
        Meaning::Palette(colours) => Some(colours.len().saturating_sub(1) as u64),
        Meaning::Grey => header.max_value,
        Meaning::Colour | Meaning::Characters => None,
    }
}

fn values_of(header: &Header) -> String {
    match (&header.meaning, greatest_value(header)) {
        (Meaning::Characters, _) => "single characters".into(),
        (Meaning::Colour, _) => {
            format!("colours such as #{}", "ff".repeat(3 * header.sample.size()))
        }
        (Meaning::Palette(_), Some(most)) => format!("palette indices from 0 to {most}"),
        (_, Some(most)) => format!("whole numbers from 0 to {most}"),
        (_, None) => format!("numbers of type {}", header.sample),
    }
}

/// The sample that equals a number, if there is one. A float is the nearest, and NaN equals none.
pub fn exactly<T: Sample>(number: Number) -> Option<T> {
    let whole = match number {
        Number::Integer(whole) => Some(whole),
        Number::Float(float) if float.is_nan() => return None,
        Number::Float(float) => (float.fract() == 0.0).then_some(float as i128),
    };
    match T::LEAST.to_integer() {
        Some(_) => whole.map(T::from_integer).filter(|sample| sample.to_integer() == whole),
        None => Some(T::from_float(number.to_f64())),
    }
}

/// The greatest sample that is not above a number, if there is one.
fn not_above<T: Sample>(number: Number) -> Option<T> {
    match (T::LEAST.to_integer(), number) {
        (Some(least), Number::Integer(whole)) => (whole >= least).then(|| T::from_integer(whole)),
        (Some(_), Number::Float(float)) => not_above(Number::Integer(float.floor() as i128)),
        (None, _) if size_of::<T>() == 4 => Some(T::from_float(single_cut(number.to_f64()).into())),
        (None, _) => Some(T::from_float(number.to_f64())),
    }
}

fn least_above<T: Sample>(number: Number) -> Option<T> {
    let Some(cut) = not_above::<T>(number) else { return Some(T::LEAST) };
    (cut < T::GREATEST).then(|| match cut.to_integer() {
        Some(whole) => T::from_integer(whole + 1),
        None if size_of::<T>() == 4 => T::from_float((cut.to_float() as f32).next_up().into()),
        None => T::from_float(cut.to_float().next_up()),
    })
}

/// The `f32` that prints as 0.1 is a little more than 0.1, but nobody expects it to be above that.
fn single_cut(threshold: f64) -> f32 {
    let nearest = threshold as f32;
    let as_printed = nearest.to_string().parse().unwrap_or(threshold);
    if f64::from(nearest).min(as_printed) > threshold { nearest.next_down() } else { nearest }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut<T: Sample>(text: &str) -> Option<T> {
        not_above(text.parse().unwrap())
    }

    #[test]
    fn no_threshold_wraps_round_an_integer_type() {
        assert_eq!(cut("127.9"), Some(127_u8));
        assert_eq!(cut("-0.5"), Some(-1_i8));
        assert_eq!(cut::<u8>("-0.5"), None);
        assert_eq!(cut::<i16>("-inf"), None);
        assert_eq!(cut("256"), Some(u8::MAX));
        assert_eq!(cut("1e300"), Some(i64::MAX));
        assert_eq!(cut("18446744073709551614"), Some(u64::MAX - 1));
    }

    #[test]
    fn a_single_is_above_a_threshold_only_if_it_is_so_as_printed_too() {
        assert_eq!(cut("0.1"), Some(0.1_f32));
        assert_eq!(cut("0.699999988079071"), Some(0.7_f32));
        assert_eq!(cut("0.0999999999"), Some(0.1_f32.next_down()));
        assert_eq!(cut("-1e-60"), Some(0_f32.next_down()));
        assert_eq!(cut("1e300"), Some(f32::MAX));
    }
}
