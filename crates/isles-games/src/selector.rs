//! The objects that a name stands for: `Door`, or only those with some field, as in `Door[lock=Red]`.

use std::collections::BTreeSet;

use isles_io::text::quoted;

use super::scene::{Traits, listed};

pub(super) struct Selector<'a> {
    name: &'a str,
    /// Each field with the value that it must have.
    conditions: Vec<(&'a str, &'a str)>,
}

impl<'a> Selector<'a> {
    /// Brackets with no `=` in them are a part of the name.
    pub fn new(mut name: &'a str) -> Self {
        let mut conditions = Vec::new();
        while let Some((before, inside)) =
            name.strip_suffix(']').and_then(|rest| rest.rsplit_once('['))
            && let Some((field, value)) = inside.split_once('=')
        {
            conditions.insert(0, (field.trim(), value.trim()));
            name = before;
        }
        Self { name, conditions }
    }

    pub fn matches(&self, object: &Traits) -> bool {
        let holds = |&(field, wanted): &(&str, &str)| {
            object.values(field).any(|value| is_same(value, wanted))
        };
        object.is_called(self.name) && self.conditions.iter().all(holds)
    }

    /// What there is among `objects`, for a message that says that none of them matches.
    pub fn alternatives<'o>(&self, objects: impl Iterator<Item = &'o Traits> + Clone) -> String {
        let namesakes = objects.clone().filter(|object| object.is_called(self.name));
        if namesakes.clone().next().is_none() || self.conditions.is_empty() {
            return inventory(objects);
        }
        let of_field = |&(field, _): &(&str, &str)| {
            let values: BTreeSet<_> =
                namesakes.clone().flat_map(|object| object.values(field)).collect();
            if values.is_empty() {
                return fields_of(self.name, namesakes.clone());
            }
            format!("the values of {} are {}", quoted(field), listed(values))
        };
        self.conditions.iter().map(of_field).collect::<Vec<_>>().join("; ")
    }
}

fn is_same(value: &str, wanted: &str) -> bool {
    // Whole numbers are compared as they are written, since a float would round long ones.
    let number = |text: &str| text.parse::<f64>().ok();
    let has_point = value.contains('.') || wanted.contains('.');
    value == wanted
        || (has_point && number(value).is_some_and(|value| Some(value) == number(wanted)))
}

/// What the objects are called, for a message.
pub(super) fn inventory<'o>(objects: impl Iterator<Item = &'o Traits>) -> String {
    let names: BTreeSet<_> = objects.flat_map(|object| &object.names).collect();
    if names.is_empty() {
        return "no object has a name or a class".into();
    }
    format!("the objects are {}", listed(names))
}

/// The fields of the objects called `name`, for a message.
pub(super) fn fields_of<'o>(name: &str, objects: impl Iterator<Item = &'o Traits>) -> String {
    let fields: BTreeSet<_> = objects.flat_map(Traits::fields).map(|field| &field.name).collect();
    if fields.is_empty() {
        return format!("{} has no field or property", quoted(name));
    }
    format!("the fields of {} are {}", quoted(name), listed(fields))
}

/// The offsets at which `separator` stands in `text` outside all brackets.
pub(super) fn separators(text: &str, separator: char) -> impl Iterator<Item = usize> {
    let mut depth = 0_usize;
    text.char_indices().filter_map(move |(offset, character)| {
        depth =
            (depth + usize::from(character == '[')).saturating_sub(usize::from(character == ']'));
        (depth == 0 && character == separator).then_some(offset)
    })
}
