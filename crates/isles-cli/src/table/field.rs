//! One value of a table, and how each format spells it.

use std::io::Write;

use isles_io::text::harmless;

use super::Format;
use crate::json;

/// A spreadsheet takes a field that starts with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A value of a table.
#[derive(Clone)]
pub enum Field {
    Unsigned(u64),
    Signed(i64),
    Single(f32),
    Double(f64),
    /// A float that people are shown with two decimals. Programs get it in full.
    Estimate(f64),
    /// A float that people are shown with three digits and an exponent.
    Small(f64),
    /// A share from 0 to 1, which people are shown with four decimals.
    Share(f64),
    Flag(bool),
    Text(String),
    /// Words of our own that need no quotes and are no formula: the name `-`, or flags.
    Own(String),
}

impl Field {
    /// Appends the value to `out`. A float takes the fewest digits that give it back exactly.
    #[inline]
    pub fn spell(&self, format: Format, out: &mut Vec<u8>) {
        let mut put = |text: &str| out.extend_from_slice(text.as_bytes());
        match (self, format) {
            (&Self::Unsigned(number), _) => put(itoa::Buffer::new().format(number)),
            (&Self::Signed(number), _) => put(itoa::Buffer::new().format(number)),
            (&Self::Single(float), _) if float.is_finite() => {
                put(zmij::Buffer::new().format_finite(float))
            }
            (&Self::Estimate(float), Format::Table) if float.abs() < 1e15 => {
                spell_hundredths(float, out)
            }
            (&Self::Share(float), Format::Table) if float.is_finite() => {
                put(&format!("{float:.4}"))
            }
            (&Self::Share(float), _) => Self::Double(float).spell(format, out),
            (&Self::Small(float), Format::Table) if float.is_finite() => {
                put(&format!("{float:.2e}"))
            }
            (&(Self::Double(float) | Self::Estimate(float) | Self::Small(float)), _)
                if float.is_finite() =>
            {
                put(zmij::Buffer::new().format_finite(float));
            }
            (&Self::Single(float), _) => put(beyond_numbers(float.into(), format)),
            (&(Self::Double(float) | Self::Estimate(float) | Self::Small(float)), _) => {
                put(beyond_numbers(float, format))
            }
            (&Self::Flag(flag), Format::Jsonl) => put(if flag { "true" } else { "false" }),
            (&Self::Flag(flag), _) => put(if flag { "1" } else { "0" }),
            (Self::Own(text), Format::Table | Format::Csv | Format::Tsv) => put(text),
            (Self::Text(text), Format::Table) => put(&harmless(text)),
            (Self::Text(text), Format::Csv | Format::Tsv) => put(&csv_text(text)),
            (Self::Text(text) | Self::Own(text), Format::Jsonl) => {
                drop(write!(out, "{}", json::string(text)))
            }
        }
    }
}

fn beyond_numbers(float: f64, format: Format) -> &'static str {
    match float {
        _ if format == Format::Jsonl => "null",
        f64::INFINITY => "inf",
        f64::NEG_INFINITY => "-inf",
        _ => "nan",
    }
}

/// Several times as fast as `{:.2}`, and with no "-0.00".
fn spell_hundredths(float: f64, out: &mut Vec<u8>) {
    let hundredths = (float.abs() * 100.0).round() as u64;
    if float < 0.0 && hundredths > 0 {
        out.push(b'-');
    }
    out.extend_from_slice(itoa::Buffer::new().format(hundredths / 100).as_bytes());
    let digit = |digit: u64| b'0' + (digit % 10) as u8;
    out.extend([b'.', digit(hundredths / 10), digit(hundredths)]);
}

/// A field that stays text: an apostrophe disarms a formula, and no control character is left.
fn csv_text(text: &str) -> String {
    let text = harmless(text);
    let guard = if text.trim_start().starts_with(FORMULA_STARTS) { "'" } else { "" };
    // Some spreadsheets split at semicolons, and some readers trim bare spaces.
    if text.contains([',', ';', '"']) || text.trim() != text {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

macro_rules! from_numbers {
    ($($kind:ident: $($number:ty)*;)*) => {$($(
        impl From<$number> for Field {
            #[inline]
            fn from(number: $number) -> Self {
                Self::$kind(number.into())
            }
        }
    )*)*};
}

from_numbers! {
    Unsigned: u8 u16 u32 u64;
    Signed: i8 i16 i32 i64;
    Single: f32;
    Double: f64;
}

impl From<usize> for Field {
    #[inline]
    fn from(number: usize) -> Self {
        Self::Unsigned(number as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cell in a table, in CSV and in JSON.
    fn spellings(cell: Field) -> [String; 3] {
        [Format::Table, Format::Csv, Format::Jsonl].map(|format| {
            let mut out = Vec::new();
            cell.spell(format, &mut out);
            String::from_utf8(out).unwrap()
        })
    }

    #[test]
    fn floats_are_short_for_people_and_exact_for_programs() {
        let third = "-0.3333333333333333";
        assert_eq!(spellings(Field::Estimate(-1.0 / 3.0)), ["-0.33", third, third]);
        assert_eq!(spellings(Field::Estimate(9.999))[0], "10.00");
        assert_eq!(spellings(Field::Estimate(-1e-17))[0], "0.00");
        assert_eq!(spellings(Field::Single(0.1)), ["0.1"; 3]);
        assert_eq!(spellings(Field::Estimate(f64::NAN)), ["nan", "nan", "null"]);
        assert_eq!(spellings(Field::Single(f32::NEG_INFINITY)), ["-inf", "-inf", "null"]);
    }

    #[test]
    fn text_is_never_a_formula_or_a_second_field() {
        assert_eq!(csv_text("=1+1"), "'=1+1");
        assert_eq!(csv_text(" @a"), "\"' @a\"");
        assert_eq!(csv_text("a;=b"), "\"a;=b\"");
        assert_eq!(csv_text("say \"a\", b"), r#""say ""a"", b""#);
        assert!(!csv_text("\t=a\r\n\x1b[2J").contains(char::is_control));
    }
}
