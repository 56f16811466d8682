//! XML and JSON behind one interface, since Tiled writes the same things in either.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use roxmltree::{Node, ParsingOptions};
use serde_json::Value;

use isles_io::text::{Diagnostic, decode, expect_plain_xml, lines, quoted};

/// The largest file. Parsed JSON can take twenty times its size.
const MOST_BYTES: u64 = 256 << 20;
/// The greatest size or position, in cells or in pixels.
const FARTHEST: f64 = 1e9;

pub fn text_of(file: impl Read) -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    if file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        let message = format!("an editor's file may have no more than {} MiB", MOST_BYTES >> 20);
        return Err(Diagnostic::new(message));
    }
    Ok(decode(&bytes)?.into_owned())
}

/// Lets `read` look at a file that another one refers to. A fault gives no line of that file, since
/// the user did not choose it.
pub fn with_file<T>(
    path: &Path,
    read: impl FnOnce(&Document<'_>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    // Opening a pipe or a device could wait for ever.
    if !path.metadata()?.is_file() {
        return Err(Diagnostic::new("it is not a regular file"));
    }
    let outcome = text_of(File::open(path)?).and_then(|text| read(&Document::parse(&text)?));
    outcome.map_err(|fault| match fault.position() {
        Some((line, column)) => Diagnostic::new(format!("{line}:{column}: {}", fault.message())),
        None => fault,
    })
}

pub enum Document<'a> {
    Xml(roxmltree::Document<'a>),
    Json(Value),
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Diagnostic> {
        let damaged = |line: usize, column: usize, cause: &str| {
            let message = format!("the file is cut off or damaged: {cause}");
            match text.split('\n').nth(line.wrapping_sub(1)).and_then(|text| lines(text).next()) {
                Some(mut found) => {
                    found.number = line;
                    found.error(column.saturating_sub(1).min(found.text.chars().count()), message)
                }
                None => Diagnostic::new(message),
            }
        };
        if text.trim_start().is_empty() {
            return Err(Diagnostic::new("expected a level, but the file is empty"));
        }
        if !text.trim_start().starts_with('<') {
            return serde_json::from_str(text).map(Self::Json).map_err(|error| {
                let cause = error.to_string();
                damaged(error.line(), error.column(), cause.split(" at line").next().unwrap_or(""))
            });
        }
        expect_plain_xml(text)?;
        // Old versions of Tiled name a DTD, which is never fetched.
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let parsed = roxmltree::Document::parse_with_options(text.trim_start(), options);
        parsed.map(Self::Xml).map_err(|error| {
            let (place, cause) = (error.pos(), error.to_string());
            match cause.strip_suffix(&format!(" at {place}")) {
                Some(cause) => damaged(place.row as usize, place.col as usize, cause),
                None => damaged(0, 0, &cause),
            }
        })
    }

    pub fn root(&self) -> Element<'_> {
        match self {
            Self::Xml(document) => Element::Xml(document.root_element()),
            Self::Json(value) => Element::Json(value),
        }
    }

    /// The offset at which each line starts. The values of JSON do not know their place.
    pub fn line_starts(&self) -> Vec<usize> {
        let text = if let Self::Xml(document) = self { document.input_text() } else { "" };
        [0].into_iter().chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect()
    }
}

/// An element of XML with its attributes, or an object of JSON with its members.
#[derive(Clone, Copy)]
pub enum Element<'a> {
    Xml(Node<'a, 'a>),
    Json(&'a Value),
}

impl<'a> Element<'a> {
    pub fn text(self, key: &str) -> Option<&'a str> {
        match self {
            Self::Xml(node) => node.attribute(key),
            Self::Json(value) => value[key].as_str(),
        }
    }

    /// A member of a JSON object.
    pub fn member(self, key: &str) -> &'a Value {
        match self {
            Self::Xml(_) => &Value::Null,
            Self::Json(value) => &value[key],
        }
    }

    /// The child elements with this `tag`, or the objects in the member `key`.
    pub fn children(self, tag: &'a str, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        let nodes = if let Self::Xml(node) = self { Some(node.children()) } else { None };
        let nodes = nodes
            .into_iter()
            .flatten()
            .filter(move |node| node.is_element() && (tag.is_empty() || node.has_tag_name(tag)));
        let values = match self.member(key) {
            Value::Array(values) => values,
            value @ Value::Object(_) => std::slice::from_ref(value),
            _ => &[],
        };
        nodes.map(Self::Xml).chain(values.iter().map(Self::Json))
    }

    /// The objects in a member of a JSON object.
    pub fn each(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.children("", key)
    }

    /// The offset of an element in its text.
    pub fn offset(self) -> usize {
        if let Self::Xml(node) = self { node.range().start } else { 0 }
    }

    /// A number of any size, if the key is there.
    pub fn any_number(self, key: &str) -> Result<Option<f64>, Diagnostic> {
        let number = match (self.text(key), self.member(key)) {
            (Some(text), _) => text.trim().parse().ok(),
            (None, Value::Null) => return Ok(None),
            (None, value) => value.as_f64(),
        };
        number.map(Some).ok_or_else(|| expected(key, "a number"))
    }

    pub fn number(self, key: &str) -> Result<Option<f64>, Diagnostic> {
        self.any_number(key)?.map(|number| bounded(key, number)).transpose()
    }

    /// Two numbers, which are 0 unless they are there.
    pub fn pair(self, keys: [&str; 2]) -> Result<[f64; 2], Diagnostic> {
        Ok([self.number(keys[0])?.unwrap_or(0.0), self.number(keys[1])?.unwrap_or(0.0)])
    }

    /// Two whole numbers above 0.
    pub fn sizes(self, keys: [&str; 2]) -> Result<[usize; 2], Diagnostic> {
        let size = |key| match self.number(key)? {
            Some(size) if size >= 1.0 && size.fract() == 0.0 => Ok(size as usize),
            _ => Err(expected(key, "a whole number above 0")),
        };
        Ok([size(keys[0])?, size(keys[1])?])
    }

    /// The `[x, y]` in a member of a JSON object, with y first.
    pub fn point(self, key: &str) -> Result<[f64; 2], Diagnostic> {
        match [1, 0].map(|axis| self.member(key)[axis].as_f64()) {
            [Some(y), Some(x)] => Ok([bounded(key, y)?, bounded(key, x)?]),
            _ => Err(expected(key, "a pair of numbers")),
        }
    }
}

/// The values of a field as text. An array has several, and a reference is the id of its entity.
pub fn spellings(value: &Value) -> Vec<String> {
    match value {
        Value::Array(values) => values.iter().flat_map(spellings).collect(),
        Value::String(text) => vec![text.clone()],
        _ if value["entityIid"].is_string() => spellings(&value["entityIid"]),
        _ => vec![value.to_string()],
    }
}

pub fn bounded(key: &str, number: f64) -> Result<f64, Diagnostic> {
    if number.abs() <= FARTHEST { Ok(number) } else { Err(expected(key, "at most a billion")) }
}

pub fn expected(key: &str, what: &str) -> Diagnostic {
    Diagnostic::new(format!("the file is damaged: expected {} to be {what}", quoted(key)))
}

/// The same fault, said to be in a layer, a level or a file of this name.
pub fn within(kind: &str, name: &str, fault: &Diagnostic) -> Diagnostic {
    Diagnostic::new(format!("{kind} {}: {}", quoted(name), fault.message()))
}
