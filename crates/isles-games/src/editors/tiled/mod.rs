//! Tiled's maps, in XML (`.tmx`) and in JSON (`.tmj`).

mod library;
mod objects;
mod tile_data;
mod world;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use isles_io::text::{Diagnostic, quoted};
use library::TilesetFiles;
use objects::Objects;
pub use world::{is_world, read_world};

use super::document::{Document, Element, within};
use super::draft::{Budget, Content, Draft, Lattice, Layer, Sprite, World};

pub fn is_map(root: Element<'_>) -> bool {
    match root {
        Element::Xml(node) => node.has_tag_name("map"),
        Element::Json(_) => root.member("layers").is_array(),
    }
}

/// A map as a world of its own.
pub fn read_map(
    document: &Document<'_>,
    folder: &Path,
    budget: &mut Budget,
) -> Result<World, Diagnostic> {
    let files = &mut TilesetFiles::new();
    let draft = map_draft(document.root(), document.line_starts(), folder, files, budget)?;
    Ok(World { name: None, levels: vec![draft] })
}

/// The objects get their positions from the `line_starts`, if there are any.
fn map_draft(
    map: Element<'_>,
    line_starts: Vec<usize>,
    folder: &Path,
    files: &mut TilesetFiles,
    budget: &mut Budget,
) -> Result<Draft, Diagnostic> {
    let is_isometric = match map.text("orientation").unwrap_or("orthogonal") {
        // An oblique map is an orthogonal one that is drawn with a slant.
        "orthogonal" | "oblique" => false,
        "isometric" => true,
        other => {
            return Err(Diagnostic::new(format!(
                "the map is {}, and only orthogonal and isometric maps are grids of squares",
                quoted(other)
            )));
        }
    };
    let is_infinite =
        matches!(map.text("infinite"), Some("1" | "true")) || *map.member("infinite") == true;
    let [height, width] = map.sizes(["tileheight", "tilewidth"])?.map(|side| side as f64);
    let objects = Objects {
        folder,
        // An isometric map measures both of its axes in heights of a tile.
        cell: [height, if is_isometric { height } else { width }],
        slant: is_isometric.then_some(width / height),
        tilesets: Rc::new(library::tilesets(map, "tilesets", folder, files)?),
        files,
        templates: Default::default(),
    };
    let shape = if is_infinite { None } else { Some(map.sizes(["height", "width"])?) };
    let mut reader = Reader { shape, objects, line_starts, budget, layers: Vec::new() };
    reader.group(map, &[], [0.0; 2])?;
    let corner = (!is_isometric).then_some([0.0; 2]);
    Ok(Draft { corner, layers: reader.layers, ..Draft::default() })
}

struct Reader<'a> {
    shape: Option<[usize; 2]>,
    objects: Objects<'a>,
    line_starts: Vec<usize>,
    budget: &'a mut Budget,
    layers: Vec<Layer>,
}

impl Reader<'_> {
    /// Reads the layers of a map or a group. The parsers limit how deep groups go.
    fn group(
        &mut self,
        group: Element<'_>,
        path: &[Arc<str>],
        offset: [f64; 2],
    ) -> Result<(), Diagnostic> {
        for layer in group.each("layers") {
            let kind = match layer {
                Element::Xml(node) => node.tag_name().name(),
                Element::Json(_) => layer.text("type").unwrap_or_default(),
            };
            let name = layer.text("name").unwrap_or_default();
            let path = [path, &[name.into()]].concat();
            // The offsets of an isometric map are on the screen, where they stand for height.
            let own = if self.objects.slant.is_some() {
                [0.0; 2]
            } else {
                layer.pair(["offsety", "offsetx"])?
            };
            let offset = [0, 1].map(|axis| offset[axis] + own[axis]);
            let (content, offset) = match kind {
                "layer" | "tilelayer" => (self.tiles(layer), offset),
                // Objects are moved by the offset, but their cells are the map's.
                "objectgroup" => (self.sprites(layer, offset).map(Content::Objects), [0.0; 2]),
                "group" => {
                    self.group(layer, &path, offset)?;
                    continue;
                }
                _ => continue,
            };
            self.budget.spend([1, Budget::PER_ITEM])?;
            let content = content.map_err(|fault| within("layer", name, &fault))?;
            let grid = Lattice { cell: self.objects.cell, offset, shape: self.shape };
            self.layers.push(Layer { path, grid, content });
        }
        Ok(())
    }

    fn tiles(&mut self, layer: Element<'_>) -> Result<Content, Diagnostic> {
        let chunks = tile_data::read(layer, self.shape, self.budget)?;
        Ok(Content::Tiles(chunks, Rc::clone(&self.objects.tilesets)))
    }

    fn sprites(&mut self, layer: Element<'_>, offset: [f64; 2]) -> Result<Vec<Sprite>, Diagnostic> {
        let read = |object: Element<'_>| {
            self.budget.spend([1, Budget::PER_ITEM])?;
            let position = match self.line_starts.partition_point(|&start| start <= object.offset())
            {
                0 => (1, 1),
                line => (line, object.offset() - self.line_starts[line - 1] + 1),
            };
            self.objects.read(object, offset, position)
        };
        layer.children("object", "objects").map(read).collect()
    }
}
