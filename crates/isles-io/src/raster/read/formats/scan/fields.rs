//! The named fields of a header of text.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Take};
use std::str::FromStr;

use crate::raster::read::bytes::shared_file::{Cursor, SharedFile};
use crate::raster::{Error, Result};
use crate::text::quoted;

/// The longest header. Slicer's take a few hundred bytes for each segment.
const MOST_BYTES: u64 = 4 << 20;

/// The lines of a header.
pub struct Lines(Take<BufReader<Cursor>>);

impl Lines {
    pub fn new(source: &SharedFile) -> Self {
        Self(source.reader().take(MOST_BYTES))
    }

    /// The next line without the white space at its ends, or `None` at the end of the file.
    pub fn next(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line)?;
        if self.0.limit() == 0 {
            return Err(Error::damaged("its header does not end"));
        }
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).trim().into()))
    }

    /// The bytes of the lines so far.
    pub fn position(&self) -> u64 {
        MOST_BYTES - self.0.limit()
    }
}

/// Names are compared without their spaces and their case.
#[derive(Default)]
pub struct Fields(BTreeMap<String, String>);

fn key(name: &str) -> String {
    name.replace(' ', "").to_ascii_lowercase()
}

impl Fields {
    pub fn insert(&mut self, name: &str, value: &str) {
        self.0.insert(key(name), value.trim().into());
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(&key(name)).map(String::as_str)
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        self.text(name).ok_or_else(|| lacks(name))
    }

    /// The first of several names for one field that the header uses.
    pub fn name_among<'n>(&self, names: &[&'n str]) -> &'n str {
        names.iter().find(|name| self.text(name).is_some()).unwrap_or(&names[0])
    }

    /// A field of `count` items with white space between them.
    pub fn list<T: FromStr>(&self, name: &str, count: usize) -> Result<Option<Vec<T>>> {
        let parse = |text: &str| {
            let items = text.split_whitespace().map(|item| item.parse().ok());
            let items: Option<Vec<T>> = items.take(count + 1).collect();
            items.filter(|items| items.len() == count).ok_or_else(|| self.wrong(name))
        };
        self.text(name).map(parse).transpose()
    }

    pub fn one<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.list(name, 1)?.and_then(|mut list| list.pop()))
    }

    /// The length of each axis, from the fields that give their number and their lengths.
    pub fn sizes(&self, count: &str, sizes: &str) -> Result<Vec<usize>> {
        let axes = self.one(count)?.ok_or_else(|| lacks(count))?;
        if !(1..=16).contains(&axes) {
            return Err(self.wrong(count));
        }
        let lengths = self.list(sizes, axes)?.ok_or_else(|| lacks(sizes))?;
        if lengths.contains(&0) { Err(self.wrong(sizes)) } else { Ok(lengths) }
    }

    /// The error for a field that makes no sense.
    pub fn wrong(&self, name: &str) -> Error {
        let text = quoted(self.text(name).unwrap_or_default());
        Error::damaged(format!("its field `{name}` cannot be {text}"))
    }
}

fn lacks(name: &str) -> Error {
    Error::damaged(format!("its header lacks the field `{name}`"))
}
