//! The tilesets that a map refers to, and the properties of their tiles.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use isles_io::text::{Diagnostic, quoted};

use crate::editors::document::{Element, spellings, with_file};
use crate::editors::tilesets::{Loaded, Tileset, Tilesets};
use crate::scene::{Field, Traits};

/// Each file is read once.
pub type TilesetFiles = HashMap<PathBuf, Loaded>;

/// The tilesets of a map or a template, which has them under `key` if it is JSON.
pub fn tilesets(
    holder: Element<'_>,
    key: &str,
    folder: &Path,
    files: &mut TilesetFiles,
) -> Result<Tilesets, Diagnostic> {
    let mut tilesets = Vec::new();
    for entry in holder.children("tileset", key) {
        let loaded = match entry.text("source") {
            None => Ok(tileset(entry)?),
            Some(name) => {
                let load = |path: &PathBuf| {
                    with_file(path, |file| tileset(file.root()))
                        .map_err(|fault| unreadable("tileset", name, &fault))
                };
                files.entry(folder.join(name)).or_insert_with_key(load).clone()
            }
        };
        tilesets.push((entry.number("firstgid")?.unwrap_or(1.0) as u32, loaded));
    }
    tilesets.sort_by_key(|&(first, _)| first);
    Ok(Tilesets(tilesets))
}

pub fn unreadable(kind: &str, name: &str, fault: &Diagnostic) -> Diagnostic {
    Diagnostic::new(format!("the {kind} {} is needed, but cannot be read: {fault}", quoted(name)))
}

fn tileset(source: Element<'_>) -> Loaded {
    let size = |element: Element<'_>, keys| {
        element.sizes(keys).ok().map(|sides| sides.map(|side| side as f64))
    };
    let mut tileset =
        Tileset { size: size(source, ["tileheight", "tilewidth"]), ..Tileset::default() };
    for tile in source.children("tile", "tiles") {
        let Some(id) = tile.number("id")? else { continue };
        let traits = Traits {
            names: class(tile).into_iter().collect(),
            id: None,
            field_lists: vec![properties(tile)],
        };
        tileset.tiles.insert(id as u32, traits);
        let own = size(tile, ["height", "width"])
            .or_else(|| size(tile, ["imageheight", "imagewidth"]))
            .or_else(|| size(tile.children("image", "").next()?, ["height", "width"]));
        tileset.sizes.extend(own.map(|size| (id as u32, size)));
    }
    // JSON before version 1.2 keeps the tiles' properties apart.
    for (id, map) in source.member("tileproperties").as_object().into_iter().flatten() {
        if let Ok(id) = id.parse() {
            tileset.tiles.entry(id).or_default().field_lists.push(members(map));
        }
    }
    if let Some(offset) = source.children("tileoffset", "tileoffset").next() {
        tileset.offset = offset.pair(["y", "x"])?;
    }
    let alignment = source.text("objectalignment").filter(|&name| name != "unspecified");
    tileset.anchor = alignment.map(|name| {
        [["top", "bottom"], ["left", "right"]].map(|sides| {
            sides.iter().position(|side| name.contains(side)).map_or(0.5, |end| end as f64)
        })
    });
    Ok(Rc::new(tileset))
}

/// Tiled 1.9 writes `class`, and the versions before and after it `type`.
pub fn class(element: Element<'_>) -> Option<Arc<str>> {
    let spellings = ["type", "class"].into_iter().filter_map(|key| element.text(key));
    spellings.into_iter().find(|class| !class.is_empty()).map(Into::into)
}

pub fn properties(holder: Element<'_>) -> Arc<[Field]> {
    let field = |property: Element<'_>| Field {
        name: property.text("name").unwrap_or_default().into(),
        values: match property {
            Element::Xml(node) => {
                vec![node.attribute("value").or(node.text()).unwrap_or_default().into()]
            }
            Element::Json(value) => spellings(&value["value"]),
        },
    };
    match (holder, holder.member("properties")) {
        (_, map @ serde_json::Value::Object(_)) => members(map),
        (Element::Json(_), _) => holder.each("properties").map(field).collect(),
        _ => holder
            .children("properties", "")
            .flat_map(|list| list.children("property", ""))
            .map(field)
            .collect(),
    }
}

/// Properties as JSON had them before version 1.2.
fn members(map: &serde_json::Value) -> Arc<[Field]> {
    let members = map.as_object().into_iter().flatten();
    members.map(|(name, value)| Field { name: name.clone(), values: spellings(value) }).collect()
}
