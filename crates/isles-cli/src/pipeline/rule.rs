//! Turns slabs into the library's [`Input`], with the user's numbers in the slab's own type.

use isles::internal::extremes;
use isles::{Grid, Input};
use isles_io::raster::{self, Header, Meaning, Number, SampleType, Samples, Slab, View};
use isles_io::text::quoted;
use isles_io::with_samples;

use super::explain::explain;
use crate::failure::{Failure, Outcome};

/// A number that files hold and the library takes.
pub trait Sample: raster::Sample + isles::Sample {}

impl<T: raster::Sample + isles::Sample> Sample for T {}

/// Which cells of one grid make up regions.
#[derive(Clone, Copy)]
pub enum Rule {
    /// The reader has made the mask already.
    NonZero,
    Threshold {
        threshold: Number,
        dark: bool,
    },
    /// Above the one number, and at most the other.
    Range([Number; 2]),
    Values {
        background: Option<Number>,
        by_label: bool,
    },
}

impl Rule {
    /// By value or by label, with the `--background` that was typed or else the file's default.
    pub fn of_values(typed: Option<&str>, by_label: bool, header: &Header) -> Outcome<Self> {
        let digits;
        let header = match header.meaning {
            Meaning::Characters if by_label => {
                digits = Header::new(&header.shape, SampleType::U8).map_err(explain)?;
                &digits
            }
            _ => header,
        };
        let background = match typed {
            None if header.no_data.is_some() => None,
            None => header.parse_value("0"),
            Some(text) if text.eq_ignore_ascii_case("none") => None,
            Some(text) => Some(background(text, header)?),
        };
        Ok(Self::Values { background, by_label })
    }

    /// The foreground of a row-major slab.
    pub fn input(self, slab: &Slab) -> isles::Result<Input<'_>> {
        let input =
            with_samples!(&slab.cells, cells => self.select(Grid::new(cells, &slab.shape)?))?;
        absent(slab)?.into_iter().try_fold(input, Input::no_data)
    }

    fn select<'a, T: Sample>(self, grid: Grid<'a, T>) -> isles::Result<Input<'a>> {
        Ok(match self {
            Self::NonZero => grid.nonzero(),
            Self::Values { background, by_label } => {
                // NaN belongs to no region as it is, and equals no value.
                let background = background.and_then(T::from_number);
                let background = background.filter(|value| !value.to_f64().is_nan());
                if by_label { grid.by_label(background) } else { grid.by_value(background) }
            }
            Self::Range([low, high]) => match (least_above(low), greatest_not_above(high)) {
                (Some(low), Some(high)) => grid.between(low, high),
                _ => nothing(grid),
            },
            Self::Threshold { threshold, dark } => match (cut(threshold), dark) {
                (Cut::At(cut), false) => grid.above(cut),
                (Cut::At(cut), true) => grid.at_most(cut),
                (Cut::BelowAll, false) | (Cut::AboveAll, true) => {
                    grid.near(T::zeroed(), f64::INFINITY)?
                }
                (Cut::BelowAll, true) | (Cut::AboveAll, false) => nothing(grid),
            },
        })
    }
}

/// The cells of a row-major slab that have no data, if any.
pub fn absent(slab: &Slab) -> isles::Result<Option<Input<'_>>> {
    slab.absent.as_ref().map(|absent| Ok(Grid::new(absent, &slab.shape)?.nonzero())).transpose()
}

fn nothing<'a, T: Sample>(grid: Grid<'a, T>) -> Input<'a> {
    let one = T::from_number(Number::Integer(1));
    grid.between(one.unwrap_or_default(), T::zeroed())
}

/// Where a threshold falls among the values of a type.
#[derive(Debug, PartialEq)]
enum Cut<T> {
    BelowAll,
    /// The greatest value that is not above the threshold.
    At(T),
    AboveAll,
}

fn cut<T: Sample>(threshold: Number) -> Cut<T> {
    let rounded = match (T::TYPE, threshold) {
        (SampleType::F32, _) => Number::Float(single_cut(threshold.to_f64()).into()),
        (SampleType::F64, _) | (_, Number::Integer(_)) => threshold,
        (_, Number::Float(float)) => Number::Integer(float.floor() as i128),
    };
    match T::from_number(rounded) {
        Some(cut) => Cut::At(cut),
        None if threshold.to_f64() < 0.0 => Cut::BelowAll,
        None => Cut::AboveAll,
    }
}

fn least_above<T: Sample>(threshold: Number) -> Option<T> {
    match (cut::<T>(threshold), T::TYPE, threshold) {
        (Cut::BelowAll, ..) => Some(extremes()[0]),
        (Cut::AboveAll, ..) => None,
        (Cut::At(cut), SampleType::F32, _) => {
            T::from_number(Number::Float((cut.to_f64() as f32).next_up().into()))
        }
        (Cut::At(cut), SampleType::F64, _) => T::from_number(Number::Float(cut.to_f64().next_up())),
        (.., Number::Integer(whole)) => T::from_number(Number::Integer(whole + 1)),
        (.., Number::Float(float)) => T::from_number(Number::Integer(float.floor() as i128 + 1)),
    }
}

fn greatest_not_above<T: Sample>(threshold: Number) -> Option<T> {
    match cut(threshold) {
        Cut::BelowAll => None,
        Cut::At(cut) => Some(cut),
        Cut::AboveAll => Some(extremes()[1]),
    }
}

/// The `f32` that prints as 0.1 is a little more than 0.1, but nobody expects it to be above that.
fn single_cut(threshold: f64) -> f32 {
    let nearest = threshold as f32;
    let as_printed = nearest.to_string().parse().unwrap_or(threshold);
    if f64::from(nearest).min(as_printed) > threshold { nearest.next_down() } else { nearest }
}

/// A background that no cell could have is a mistake, and `clean` could not write it.
fn background(text: &str, header: &Header) -> Outcome<Number> {
    let cells = Samples::empty(View::Value.sample_type(header).map_err(explain)?);
    let most = match &header.meaning {
        Meaning::Palette(colours) => Some(colours.len().saturating_sub(1) as u64),
        Meaning::Grey => header.max_value,
        Meaning::Colour | Meaning::Characters => None,
    };
    let is_meant = header.meaning != Meaning::Colour || text.starts_with('#') || text == "0";
    let value = header.parse_value(text).filter(|&value| {
        let is_in_range = most.is_none_or(|most| value.to_f64() <= most as f64);
        is_meant && is_in_range && with_samples!(&cells, cells => fits(value, cells))
    });
    value.ok_or_else(|| {
        let values = match (&header.meaning, most) {
            (Meaning::Characters, _) => "single characters".into(),
            (Meaning::Colour, _) => {
                format!("colours such as #{}", "ff".repeat(3 * header.sample.size()))
            }
            (Meaning::Palette(_), Some(most)) => format!("palette indices from 0 to {most}"),
            (_, Some(most)) => format!("whole numbers from 0 to {most}"),
            (_, None) => format!("numbers of type {}", header.sample),
        };
        let text = quoted(text);
        Failure::input(format!("--background {text} is not among its values, which are {values}"))
    })
}

fn fits<T: Sample>(number: Number, _cells: &[T]) -> bool {
    T::from_number(number)
        .is_some_and(|value| value.to_f64().is_finite() == number.to_f64().is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut_at<T: Sample>(text: &str) -> Cut<T> {
        cut(text.parse().unwrap())
    }

    #[test]
    fn no_threshold_wraps_round_an_integer_type() {
        assert_eq!(cut_at::<u8>("127.9"), Cut::At(127));
        assert_eq!(cut_at::<i8>("-0.5"), Cut::At(-1));
        assert_eq!(cut_at::<u8>("-0.5"), Cut::BelowAll);
        assert_eq!(cut_at::<i16>("-inf"), Cut::BelowAll);
        assert_eq!(cut_at::<u8>("256"), Cut::AboveAll);
        assert_eq!(cut_at::<i64>("1e300"), Cut::AboveAll);
        assert_eq!(cut_at::<u64>("18446744073709551614"), Cut::At(u64::MAX - 1));
    }

    #[test]
    fn a_single_is_above_a_threshold_only_if_it_is_so_as_printed_too() {
        assert_eq!(cut_at("0.1"), Cut::At(0.1_f32));
        assert_eq!(cut_at("0.699999988079071"), Cut::At(0.7_f32));
        assert_eq!(cut_at("0.0999999999"), Cut::At(0.1_f32.next_down()));
        assert_eq!(cut_at("-1e-60"), Cut::At(0_f32.next_down()));
        assert_eq!(cut_at("1e300"), Cut::At(f32::MAX));
    }
}
