//! The parts of JSON that several formats share. Files are written in pieces, since they can be long.

use isles_io::text::harmless_json;

use super::properties::{Field, Property};

/// A string in quotes.
pub fn string(text: &str) -> String {
    harmless_json(&serde_json::Value::from(text).to_string())
}

/// A float that is not finite is `null`.
#[inline]
pub fn put_float(float: f64, text: &mut Vec<u8>) {
    // No write to a list fails.
    let _ = serde_json::to_writer(text, &float);
}

impl Property {
    #[inline]
    pub fn put(&self, text: &mut Vec<u8>) {
        let _ = match self {
            Self::Signed(number) => serde_json::to_writer(text, number),
            Self::Unsigned(number) => serde_json::to_writer(text, number),
            Self::Single(float) => serde_json::to_writer(text, float),
            Self::Double(float) => serde_json::to_writer(text, float),
            Self::Flag(flag) => serde_json::to_writer(text, flag),
            Self::Missing => serde_json::to_writer(text, &()),
            Self::Text(own) => return text.extend(string(own).bytes()),
        };
    }
}

/// Writes rows as objects. What is the same in every row is spelled once.
pub struct Rows<'a>(Vec<(Vec<u8>, Option<Field<'a>>)>);

impl<'a> Rows<'a> {
    pub fn new(fields: Vec<(&str, Field<'a>)>) -> Self {
        let spell = |(name, field)| {
            let mut start = Vec::from(string(name) + ":");
            let Field::Same(property) = field else { return (start, Some(field)) };
            property.put(&mut start);
            (start, None)
        };
        Self(fields.into_iter().map(spell).collect())
    }

    /// `convert` gives what to write for an entry of a column, if anything.
    #[inline]
    pub fn put(
        &self,
        row: usize,
        text: &mut Vec<u8>,
        convert: impl Fn(Property) -> Option<Property>,
    ) {
        text.push(b'{');
        let empty = text.len();
        for (start, field) in &self.0 {
            let entry = field.as_ref().map(|field| convert(field.at(row)));
            if entry != Some(None) {
                text.extend((text.len() > empty).then_some(b','));
                text.extend_from_slice(start);
                entry.iter().flatten().for_each(|entry| entry.put(text));
            }
        }
        text.push(b'}');
    }
}
