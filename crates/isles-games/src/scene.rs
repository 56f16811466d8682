//! What a level from an editor has besides its cells.

use std::ops::Range;
use std::sync::Arc;

use isles_io::text::quoted;

use super::atlas::{Atlas, Plot};

/// The most cells in a level from an editor, where a few bytes can claim any size.
pub const MOST_CELLS: usize = 1 << 26;

/// The most names that a message lists.
const MOST_LISTED: usize = 30;

/// One level, or all levels of a world.
#[derive(Debug)]
pub struct Scene {
    /// What messages call it, as in "level `Cave`", if its file may hold several.
    pub title: Option<String>,
    pub is_world: bool,
    /// Each level's name and place.
    pub levels: Vec<(Option<String>, Plot)>,
    pub objects: Vec<Object>,
    pub atlas: Atlas,
}

#[derive(Debug)]
pub struct Object {
    pub traits: Traits,
    /// The index of its level.
    pub level: usize,
    /// The rows and the columns of the world that it covers, which may lie outside its level.
    pub span: [Range<i64>; 2],
    pub middle: [i64; 2],
    /// The 1-based line and column in the file.
    pub position: (usize, usize),
}

/// What an object or a tile is known by.
#[derive(Clone, Debug, Default)]
pub struct Traits {
    /// Its name and its class, or its identifier and its tags.
    pub names: Vec<Arc<str>>,
    /// What a link calls it. Tiled counts from 1 in each map, and LDtk's ids are unique.
    pub id: Option<String>,
    /// Its own fields, and then those that it inherits.
    pub field_lists: Vec<Arc<[Field]>>,
}

/// A field of LDtk, or a property of Tiled. An array has any number of values.
#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub values: Vec<String>,
}

impl Traits {
    pub fn is_called(&self, wanted: &str) -> bool {
        self.names.iter().any(|name| **name == *wanted)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.field_lists.iter().flat_map(|fields| fields.iter())
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        let field = self.fields().find(|field| field.name == name);
        field.into_iter().flat_map(|field| field.values.iter().map(String::as_str))
    }

    /// Whether one of `properties` is true. Old maps have no types, and write it as text or as 1.
    pub fn has_any(&self, properties: &[String]) -> bool {
        let mut values = properties.iter().flat_map(|name| self.values(name));
        values.any(|value| value == "1" || value.eq_ignore_ascii_case("true"))
    }
}

impl Scene {
    pub fn traits(&self) -> impl Iterator<Item = &Traits> + Clone {
        self.objects.iter().map(|object| &object.traits)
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
