//! What a level from an editor has besides its cells.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use isles_io::text::quoted;

/// The most cells in a level from an editor, where a few bytes can claim any size.
pub const MOST_CELLS: usize = 1 << 26;

/// The most names that a message lists.
const MOST_LISTED: usize = 30;

#[derive(Debug)]
pub struct Scene {
    /// The level's name, if its file may hold several.
    pub name: Option<String>,
    pub objects: Vec<Object>,
}

#[derive(Debug)]
pub struct Object {
    /// Its name and its class, or its identifier and its tags.
    pub names: Vec<Arc<str>>,
    /// The rows and the columns that it covers, which may lie outside the level.
    pub span: [Range<i64>; 2],
    pub middle: [i64; 2],
    /// The 1-based line and column in the file.
    pub position: (usize, usize),
}

impl Object {
    pub fn is_called(&self, wanted: &str) -> bool {
        self.names.iter().any(|name| **name == *wanted)
    }
}

impl Scene {
    /// What the objects are called, for a message.
    pub fn inventory(&self) -> String {
        let names = self.objects.iter().flat_map(|object| &object.names);
        let names: BTreeSet<&str> = names.map(|name| &**name).collect();
        match names.is_empty() {
            true => "no object has a name or a class".into(),
            false => format!("the objects are {}", listed(names)),
        }
    }
}

/// Names in backticks, with commas.
pub fn listed(names: impl IntoIterator<Item: std::fmt::Display>) -> String {
    let mut names = names.into_iter();
    let first: Vec<_> = names.by_ref().take(MOST_LISTED).map(quoted).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
