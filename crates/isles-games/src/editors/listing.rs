//! What a file from an editor holds, so that a person can find the names to check it by.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use isles_io::text::{Diagnostic, counted, quoted};

use super::draft::{Content, Draft, Layer};
use super::walls::{spelled, tiles_of, true_properties, values_of};
use crate::scene::{Traits, listed};
use crate::window::Window;

/// For each level in a file of [`Format::Editor`](crate::Format::Editor), facts after their
/// headings: its layers, their values, and its objects with their fields.
pub fn list_levels(
    window: Window<'_>,
    folder: &Path,
) -> Result<Vec<(&'static str, String)>, Diagnostic> {
    let worlds = super::read_worlds(window, folder)?;
    let levels =
        worlds.iter().flat_map(|world| world.levels.iter().map(move |level| (world, level)));
    let list = |(world, level): (&super::World, &Draft)| {
        let names = [("world", &world.name), ("level", &level.name)];
        let mut facts: Vec<_> =
            names.into_iter().filter_map(|(kind, name)| Some((kind, name.clone()?))).collect();
        if level.depth != 0 {
            facts.push(("depth", level.depth.to_string()));
        }
        for layer in &level.layers {
            facts.push(("layer", describe(layer)));
            facts.extend(objects(layer).map(|line| ("object", line)));
        }
        let properties = true_properties(&tiles_of(&level.layers.iter().collect::<Vec<_>>()));
        if !properties.is_empty() {
            facts.push(("tiles", format!("with the properties {}", listed(properties))));
        }
        facts
    };
    Ok(levels.flat_map(list).collect())
}

fn describe(layer: &Layer) -> String {
    let size =
        layer.grid.shape.map_or(String::new(), |[rows, cols]| format!(" in {rows} x {cols} cells"));
    let values = values_of([layer].into_iter());
    let used = spelled(values.values().filter(|(_, count)| *count > 0).map(|(entry, _)| entry));
    let content = match &layer.content {
        Content::Tiles(..) => counted(layer.cells(&layer.grid).count(), "tile") + &size,
        Content::Values(..) if used.is_empty() => format!("no value{size}"),
        Content::Values(..) => format!("the values {used}{size}"),
        Content::Objects(sprites) => counted(sprites.len(), "object"),
    };
    format!("{}: {content}", quoted(layer.name()))
}

/// A line for each name of objects, with their number and the values of their fields.
fn objects(layer: &Layer) -> impl Iterator<Item = String> {
    let mut named: BTreeMap<&str, Vec<&Traits>> = BTreeMap::new();
    for sprite in layer.sprites() {
        for name in BTreeSet::from_iter(&sprite.traits.names) {
            named.entry(name).or_default().push(&sprite.traits);
        }
    }
    named.into_iter().map(|(name, objects)| {
        let fields: BTreeSet<_> =
            objects.iter().flat_map(|one| one.fields()).map(|field| &field.name).collect();
        let mut line = format!("{} x {}", objects.len(), quoted(name));
        for field in fields {
            let values: BTreeSet<_> = objects.iter().flat_map(|one| one.values(field)).collect();
            let values = if values.is_empty() { "nothing".into() } else { listed(values) };
            line += &format!("; {} is {values}", quoted(field));
        }
        line
    })
}
