//! Tiled's maps, in XML (`.tmx`) and in JSON (`.tmj`).

mod objects;
mod tile_data;

use std::path::Path;
use std::sync::Arc;

use isles_io::text::{Diagnostic, quoted};
use objects::Library;

use super::document::{Document, Element, within};
use super::draft::{Draft, Layer, Sprite, Tiles};

pub fn is_map(root: Element<'_>) -> bool {
    match root {
        Element::Xml(node) => node.has_tag_name("map"),
        Element::Json(_) => root.member("layers").is_array(),
    }
}

pub fn read(
    document: &Document<'_>,
    folder: &Path,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Draft, Diagnostic> {
    let map = document.root();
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
    // An isometric map measures both of its axes in heights of a tile.
    let cell = map.sizes(["tileheight", if is_isometric { "tileheight" } else { "tilewidth" }])?;
    let cell = cell.map(|side| side as f64);
    let mut reader = Reader {
        cell,
        shape: if is_infinite { None } else { Some(map.sizes(["height", "width"])?) },
        is_isometric,
        library: Library::new(map, folder, cell, is_isometric)?,
        line_starts: document.line_starts(),
        draft: Draft::default(),
    };
    reader.group(map, &[], [0.0; 2])?;
    warnings.append(&mut reader.library.warnings);
    Ok(reader.draft)
}

struct Reader<'a> {
    cell: [f64; 2],
    shape: Option<[usize; 2]>,
    is_isometric: bool,
    library: Library<'a>,
    line_starts: Vec<usize>,
    draft: Draft,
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
            let own =
                if self.is_isometric { [0.0; 2] } else { layer.pair(["offsety", "offsetx"])? };
            let offset = [0, 1].map(|axis| offset[axis] + own[axis]);
            let tiles = match kind {
                "layer" | "tilelayer" => self.tiles(layer, offset).map(Some),
                "objectgroup" => self.objects(layer, offset).map(|()| None),
                "imagelayer" => Ok(None),
                "group" => {
                    self.group(layer, &path, offset)?;
                    continue;
                }
                _ => continue,
            };
            let tiles = tiles.map_err(|fault| within("layer", name, &fault))?;
            self.draft.layers.push(Layer { path, tiles });
        }
        Ok(())
    }

    fn tiles(&mut self, layer: Element<'_>, offset: [f64; 2]) -> Result<Tiles, Diagnostic> {
        let chunks = tile_data::read(layer, self.shape, &mut self.draft)?;
        Ok(Tiles { cell: self.cell, offset, shape: self.shape, chunks })
    }

    fn objects(&mut self, layer: Element<'_>, offset: [f64; 2]) -> Result<(), Diagnostic> {
        for object in layer.children("object", "objects") {
            let (names, corners) = self.library.resolve(object)?;
            let corners = corners.map(|corner| [0, 1].map(|axis| corner[axis] + offset[axis]));
            let line = self.line_starts.partition_point(|&start| start <= object.offset());
            let position = (line, object.offset() - self.line_starts[line - 1] + 1);
            self.draft.objects.push(Sprite { names, corners, position });
        }
        Ok(())
    }
}
