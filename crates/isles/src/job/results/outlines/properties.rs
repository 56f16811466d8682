//! The row of a table that a feature carries.

use isles_io::raster::Number;

use crate::job::results::{Constant, Sheet};
use crate::{Column, Kind, Values};

/// One entry of a row.
#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    Signed(i64),
    Unsigned(u64),
    Single(f32),
    Double(f64),
    Flag(bool),
    Text(String),
    Missing,
}

/// A column, or what is the same in every row.
pub enum Field<'a> {
    Each(&'a Column),
    Same(Property),
}

/// The columns of a sheet with their names, in the order of a table, after `file` unless that is empty.
pub fn fields<'a>(file: &str, sheet: &'a Sheet) -> Vec<(&'a str, Field<'a>)> {
    let mut fields = Vec::from_iter(sheet.columns.iter().map(|it| (&*it.name, Field::Each(it))));
    let constants = sheet.constants.iter().map(|&(name, ref constant)| {
        let property = match constant.clone() {
            Constant::Flags(text) => Property::Text(text),
            Constant::Text(text) => Property::Text(text.into()),
            Constant::Number(Number::Integer(whole)) => Property::Signed(whole as i64),
            Constant::Number(Number::Float(float)) => Property::Double(float),
        };
        (name, Field::Same(property))
    });
    fields.splice(sheet.before..sheet.before, constants);
    if !file.is_empty() {
        fields.insert(0, ("file", Field::Same(Property::Text(file.into()))));
    }
    fields
}

/// The column that puts regions into classes, if there is one.
pub fn classes(sheet: &Sheet) -> Option<&Column> {
    sheet.get("value").or(sheet.get("within"))
}

impl Field<'_> {
    #[inline]
    pub fn at(&self, row: usize) -> Property {
        match self {
            Self::Same(property) => property.clone(),
            Self::Each(column) => {
                let stored = stored(column, row);
                let code = match column.kind {
                    Kind::Character | Kind::Colour { .. } => stored.whole(),
                    _ => None,
                };
                code.and_then(|code| column.kind.text(code as f64)).map_or(stored, Property::Text)
            }
        }
    }
}

/// An entry as a number, even if that is the code of a character or a colour.
#[inline]
pub fn stored(column: &Column, row: usize) -> Property {
    match &column.values {
        _ if column.missing.as_ref().is_some_and(|missing| missing[row]) => Property::Missing,
        Values::Bool(list) => Property::Flag(list[row]),
        Values::U8(list) => Property::Signed(list[row].into()),
        Values::U16(list) => Property::Signed(list[row].into()),
        Values::U32(list) => Property::Signed(list[row].into()),
        Values::U64(list) => Property::Unsigned(list[row]),
        Values::I8(list) => Property::Signed(list[row].into()),
        Values::I16(list) => Property::Signed(list[row].into()),
        Values::I32(list) => Property::Signed(list[row].into()),
        Values::I64(list) => Property::Signed(list[row]),
        Values::F32(list) => Property::Single(list[row]),
        Values::F64(list) => Property::Double(list[row]),
    }
}

impl Property {
    /// The number, if it is a whole one. True is 1.
    pub fn whole(&self) -> Option<i128> {
        match *self {
            Self::Signed(number) => Some(number.into()),
            Self::Unsigned(number) => Some(number.into()),
            Self::Flag(flag) => Some(flag.into()),
            Self::Single(float) => Self::Double(float.into()).whole(),
            Self::Double(float) => {
                (float.fract() == 0.0 && float.abs() < 1e18).then_some(float as i128)
            }
            Self::Text(_) | Self::Missing => None,
        }
    }

    /// The entry as a table in CSV spells it, with no quotes.
    pub fn to_text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Flag(flag) => u8::from(*flag).to_string(),
            Self::Missing => "nan".into(),
            Self::Single(float) if !float.is_finite() => float.to_string().to_lowercase(),
            Self::Double(float) if !float.is_finite() => float.to_string().to_lowercase(),
            number => {
                let mut text = Vec::new();
                number.put(&mut text);
                String::from_utf8_lossy(&text).into()
            }
        }
    }
}
