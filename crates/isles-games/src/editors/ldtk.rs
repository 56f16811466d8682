//! LDtk's projects, and the files that hold one level of a project each.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use isles_io::text::Diagnostic;
use serde_json::Value;

use super::document::{Element, expected, spellings, with_file, within};
use super::draft::{Budget, Chunk, Content, Draft, Lattice, Layer, Legend, Sprite, World};
use super::shape::{Outline, Shape, UPRIGHT};
use super::tilesets::{Tileset, Tilesets};
use crate::scene::{Field, Traits};

pub fn is_project(root: Element<'_>) -> bool {
    ["levels", "worlds", "layerInstances"].iter().any(|key| root.member(key).is_array())
}

pub fn read(
    root: Element<'_>,
    folder: &Path,
    budget: &mut Budget,
) -> Result<Vec<World>, Diagnostic> {
    let mut reader = Reader::new(root, budget);
    let (has_several, mut worlds) = (root.each("worlds").count() > 1, Vec::new());
    for world in [root].into_iter().chain(root.each("worlds")) {
        // A linear layout stores no places: each level follows the one before.
        let layouts = ["LinearVertical", "LinearHorizontal"];
        let along = layouts.iter().position(|&layout| world.text("worldLayout") == Some(layout));
        let (mut levels, mut next) = (Vec::new(), [0.0; 2]);
        let itself = world.member("layerInstances").is_array().then_some(world);
        for level in world.each("levels").chain(itself) {
            let name = level.text("identifier").unwrap_or_default();
            let layers =
                reader.level(level, folder).map_err(|fault| within("level", name, &fault))?;
            let mut corner = level.pair(["worldY", "worldX"])?;
            if let Some(axis) = along {
                corner = next;
                next[axis] += level.pair(["pxHei", "pxWid"])?[axis];
            }
            let depth = level.number("worldDepth")?.unwrap_or(0.0) as i64;
            levels.push(Draft { name: Some(name.into()), corner: Some(corner), depth, layers });
        }
        let name = world.text("identifier").filter(|_| has_several).map(Into::into);
        worlds.push(World { name, levels });
    }
    Ok(worlds)
}

struct Reader<'a> {
    /// The names of each layer's values, by the layer's name.
    legends: HashMap<&'a str, Rc<[Legend]>>,
    tilesets: HashMap<Option<i64>, Rc<Tilesets>>,
    budget: &'a mut Budget,
}

impl<'a> Reader<'a> {
    fn new(root: Element<'a>, budget: &'a mut Budget) -> Self {
        let defined = |kind: &'static str| root.each("defs").flat_map(move |defs| defs.each(kind));
        let legends =
            defined("layers").filter_map(|layer| Some((layer.text("identifier")?, legend(layer))));
        let tilesets =
            defined("tilesets").map(|one| (one.member("uid").as_i64(), Rc::new(tagged(one))));
        Self { legends: legends.collect(), tilesets: tilesets.collect(), budget }
    }

    fn level(&mut self, level: Element<'_>, folder: &Path) -> Result<Vec<Layer>, Diagnostic> {
        match level.text("externalRelPath") {
            Some(path) if level.member("layerInstances").is_null() => {
                let layers = with_file(&folder.join(path), |file| self.layers(file.root()));
                layers.map_err(|fault| within("file", path, &fault))
            }
            _ => self.layers(level),
        }
    }

    fn layers(&mut self, level: Element<'_>) -> Result<Vec<Layer>, Diagnostic> {
        if !level.member("layerInstances").is_array() {
            return Err(expected("layerInstances", "a list of layers"));
        }
        let read = |layer: Element<'_>| {
            let name = layer.text("__identifier").unwrap_or_default();
            self.layer(layer, name).map_err(|fault| within("layer", name, &fault))
        };
        level.each("layerInstances").map(read).collect()
    }

    fn layer(&mut self, layer: Element<'_>, name: &str) -> Result<Layer, Diagnostic> {
        let offset = layer.pair(["__pxTotalOffsetY", "__pxTotalOffsetX"])?;
        let (shape, side) = (layer.sizes(["__cHei", "__cWid"]), layer.sizes(["__gridSize"; 2]));
        let cell = side.clone().unwrap_or([1; 2]).map(|side| side as f64);
        let grid = Lattice { cell, offset, shape: shape.clone().ok() };
        let items = ["entityInstances", "gridTiles", "autoLayerTiles", "intGrid"]
            .map(|key| layer.each(key).count());
        self.budget.spend([1 + items.iter().sum::<usize>(), Budget::PER_ITEM])?;
        let content = match layer.text("__type") {
            Some("Entities") => {
                let sprites = layer.each("entityInstances").map(|entity| sprite(entity, offset));
                Content::Objects(sprites.collect::<Result<_, _>>()?)
            }
            // The tiles that rules draw over the values are decoration.
            Some("IntGrid") => {
                let shape = side.and(shape)?;
                self.budget.spend(shape)?;
                Content::Values(
                    values(layer, shape)?,
                    self.legends.get(name).cloned().unwrap_or_default(),
                )
            }
            _ => {
                side.and(shape)?;
                let tileset = self.tilesets.get(&layer.member("__tilesetDefUid").as_i64());
                Content::Tiles(tiles(layer, cell)?, tileset.cloned().unwrap_or_default())
            }
        };
        Ok(Layer { path: vec![name.into()], grid, content })
    }
}

fn legend(layer: Element<'_>) -> Rc<[Legend]> {
    let entry = |(index, value): (u32, Element<'_>)| {
        let is_group = |group: &Element<'_>| group.member("uid") == value.member("groupUid");
        let group = layer.each("intGridValuesGroups").find(is_group);
        Legend {
            // Old versions number the values by their order.
            value: value.member("value").as_u64().map_or(index, |value| value as u32),
            name: value.text("identifier").map(Into::into),
            group: group.and_then(|group| group.text("identifier")).map(Into::into),
        }
    };
    (1..).zip(layer.each("intGridValues")).map(entry).collect()
}

/// A tileset, in which each tag of a tile is a property that is true.
fn tagged(tileset: Element<'_>) -> Tilesets {
    let mut tiles: HashMap<u32, Traits> = HashMap::new();
    for tag in tileset.each("enumTags") {
        let name = tag.text("enumValueId").unwrap_or_default().into();
        let fields = Arc::from([Field { name, values: vec!["true".into()] }]);
        for id in tag.member("tileIds").as_array().into_iter().flatten().filter_map(Value::as_u64) {
            tiles.entry(id as u32).or_default().field_lists.push(Arc::clone(&fields));
        }
    }
    Tilesets(vec![(1, Ok(Rc::new(Tileset { tiles, ..Tileset::default() })))])
}

fn values(layer: Element<'_>, [rows, cols]: [usize; 2]) -> Result<Vec<Chunk>, Diagnostic> {
    let whole = |value: &Value| u32::try_from(value.as_u64()?).ok();
    let mut ids = Vec::new();
    match layer.member("intGridCsv") {
        Value::Array(values) if values.len() == rows * cols => {
            let values: Option<_> = values.iter().map(whole).collect();
            ids = values.ok_or_else(|| expected("intGridCsv", "whole numbers"))?;
        }
        // Before version 0.8, the cells with a value were listed, and values counted from 0.
        Value::Null if layer.member("intGrid").is_array() => {
            ids.resize(rows * cols, 0);
            for listed in layer.each("intGrid") {
                let cell =
                    whole(listed.member("coordId")).and_then(|index| ids.get_mut(index as usize));
                let value = whole(listed.member("v")).unwrap_or(0).saturating_add(1);
                *cell.ok_or_else(|| expected("coordId", "a cell of the layer"))? = value;
            }
        }
        _ => return Err(expected("intGridCsv", &format!("{} values", rows * cols))),
    }
    Ok(vec![Chunk { corner: [0, 0], cols, ids }])
}

/// Tiles may lie on each other, so each is a chunk of its own.
fn tiles(layer: Element<'_>, cell: [f64; 2]) -> Result<Vec<Chunk>, Diagnostic> {
    let chunk = |tile: Element<'_>| {
        // Rules may nudge a tile off its cell, so its middle counts.
        let place = tile.point("px")?;
        let corner = [0, 1].map(|axis| (place[axis] / cell[axis] + 0.5).floor() as i64);
        let id = (tile.number("t")?.unwrap_or(0.0) as u32).saturating_add(1);
        Ok(Chunk { corner, cols: 1, ids: vec![id] })
    };
    layer.each("gridTiles").chain(layer.each("autoLayerTiles")).map(chunk).collect()
}

/// An entity's place is that of its pivot, which is a share of its size.
fn sprite(entity: Element<'_>, offset: [f64; 2]) -> Result<Sprite, Diagnostic> {
    let (place, size) = (entity.point("px")?, entity.pair(["height", "width"])?);
    let pivot =
        if entity.member("__pivot").is_null() { [0.0; 2] } else { entity.point("__pivot")? };
    let shape = Shape {
        outline: Outline::Rectangle,
        corners: [0.0, 1.0].map(|end| [0, 1].map(|axis| (end - pivot[axis]) * size[axis])),
        origin: [0, 1].map(|axis| offset[axis] + place[axis]),
        axes: UPRIGHT,
    };
    let tags = entity.member("__tags").as_array().into_iter().flatten().filter_map(Value::as_str);
    let fields = entity.each("fieldInstances").map(|field| Field {
        name: field.text("__identifier").unwrap_or_default().into(),
        values: spellings(field.member("__value")),
    });
    let traits = Traits {
        names: entity.text("__identifier").into_iter().chain(tags).map(Into::into).collect(),
        id: entity.text("iid").map(Into::into),
        field_lists: vec![fields.collect()],
    };
    Ok(Sprite { traits, shape, is_tile: false, position: (1, 1) })
}
