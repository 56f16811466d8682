//! LDtk's projects, and the files that hold one level of a project each.

use std::path::Path;

use isles_io::text::Diagnostic;
use serde_json::Value;

use super::document::{Element, expected, with_file, within};
use super::draft::{Chunk, Draft, Layer, Sprite, Tiles};

pub fn is_project(root: Element<'_>) -> bool {
    ["levels", "worlds", "layerInstances"].iter().any(|key| root.member(key).is_array())
}

/// Hands each level to `visit`, world by world.
pub fn read<E: From<Diagnostic>>(
    root: Element<'_>,
    folder: &Path,
    mut visit: impl FnMut(Draft) -> Result<(), E>,
) -> Result<(), E> {
    let itself = root.member("layerInstances").is_array().then_some(root);
    let worlds = [root].into_iter().chain(root.each("worlds"));
    let mut levels = worlds.flat_map(|world| world.each("levels")).chain(itself).peekable();
    if levels.peek().is_none() {
        return Err(Diagnostic::new("the project has no level").into());
    }
    levels.try_for_each(|level| {
        let name = level.text("identifier").unwrap_or_default();
        let draft = match level.text("externalRelPath") {
            Some(path) if level.member("layerInstances").is_null() => {
                with_file(&folder.join(path), draft).map_err(|fault| within("file", path, &fault))
            }
            _ => draft(level),
        };
        let mut draft = draft.map_err(|fault| within("level", name, &fault))?;
        draft.name = Some(name.into());
        visit(draft)
    })
}

fn draft(level: Element<'_>) -> Result<Draft, Diagnostic> {
    if !level.member("layerInstances").is_array() {
        return Err(expected("layerInstances", "a list of layers"));
    }
    let mut draft = Draft::default();
    for layer in level.each("layerInstances") {
        let name = layer.text("__identifier").unwrap_or_default();
        let tiles = content(layer, &mut draft).map_err(|fault| within("layer", name, &fault))?;
        draft.layers.push(Layer { path: vec![name.into()], tiles });
    }
    Ok(draft)
}

/// Gives the tiles of a layer, or adds its entities to the draft.
fn content(layer: Element<'_>, draft: &mut Draft) -> Result<Option<Tiles>, Diagnostic> {
    let offset = layer.pair(["__pxTotalOffsetY", "__pxTotalOffsetX"])?;
    if layer.text("__type") == Some("Entities") {
        for entity in layer.each("entityInstances") {
            draft.objects.push(sprite(entity, offset)?);
        }
        return Ok(None);
    }
    let shape @ [rows, cols] = layer.sizes(["__cHei", "__cWid"])?;
    let cell = layer.sizes(["__gridSize"; 2])?.map(|side| side as f64);
    let mut has_tile = vec![false; draft.make_room(shape)?];
    match (layer.text("__type"), layer.member("intGridCsv")) {
        // The tiles that rules draw over the values are decoration.
        (Some("IntGrid"), Value::Array(values)) => {
            if values.len() != has_tile.len() {
                return Err(expected("intGridCsv", &format!("{} values", rows * cols)));
            }
            for (has_tile, value) in has_tile.iter_mut().zip(values) {
                *has_tile =
                    value.as_i64().ok_or_else(|| expected("intGridCsv", "whole numbers"))? != 0;
            }
        }
        // Before version 0.8, the cells with a value were listed.
        (Some("IntGrid"), _) if layer.member("intGrid").is_array() => {
            for listed in layer.each("intGrid") {
                let index = listed.member("coordId").as_u64().map(|index| index as usize);
                let cell = index.and_then(|index| has_tile.get_mut(index));
                *cell.ok_or_else(|| expected("coordId", "a cell of the layer"))? = true;
            }
        }
        (Some("IntGrid"), _) => return Err(expected("intGridCsv", "a list of values")),
        _ => {
            for tile in layer.each("gridTiles").chain(layer.each("autoLayerTiles")) {
                // Rules may nudge a tile off its cell, so its middle counts.
                let corner = tile.point("px")?;
                let [row, col] = [0, 1].map(|axis| (corner[axis] / cell[axis] + 0.5).floor());
                if (0.0..rows as f64).contains(&row) && (0.0..cols as f64).contains(&col) {
                    has_tile[row as usize * cols + col as usize] = true;
                }
            }
        }
    }
    let chunks = vec![Chunk { corner: [0, 0], cols, has_tile }];
    Ok(Some(Tiles { cell, offset, shape: Some(shape), chunks }))
}

/// An entity's place is that of its pivot, which is a share of its size.
fn sprite(entity: Element<'_>, offset: [f64; 2]) -> Result<Sprite, Diagnostic> {
    let (place, size) = (entity.point("px")?, entity.pair(["height", "width"])?);
    let pivot =
        if entity.member("__pivot").is_null() { [0.0; 2] } else { entity.point("__pivot")? };
    let corners = [0.0, 1.0].map(|end| {
        [0, 1].map(|axis| offset[axis] + place[axis] + (end - pivot[axis]) * size[axis])
    });
    let tags = entity.member("__tags").as_array().into_iter().flatten().filter_map(Value::as_str);
    let names = entity.text("__identifier").into_iter().chain(tags).map(Into::into).collect();
    Ok(Sprite { names, corners, position: (1, 1) })
}
