//! What an object is called and where it lies.
//!
//! Tiled leaves out whatever an object inherits: from its template, and then from its tile. The
//! tileset also says where a tile is drawn from its object's place.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use isles_io::text::Diagnostic;

use super::library::{TilesetFiles, class, properties, tilesets, unreadable};
use super::tile_data::tile_id;
use crate::editors::document::{Element, bounded, expected, with_file};
use crate::editors::draft::Sprite;
use crate::editors::shape::{Outline, Point, Shape, UPRIGHT, box_round};
use crate::editors::tilesets::{Tileset, Tilesets};
use crate::scene::{Field, Traits};

/// What an object or a template says for itself.
#[derive(Clone, Default)]
struct Stated {
    name: Option<Arc<str>>,
    class: Option<Arc<str>>,
    size: [Option<f64>; 2],
    degrees: Option<f64>,
    tile: Option<(Rc<Tileset>, u32)>,
    outline: Option<Outline>,
    field_lists: Vec<Arc<[Field]>>,
}

/// Reads the objects of one map.
pub struct Objects<'a> {
    pub folder: &'a Path,
    pub cell: [f64; 2],
    /// In an isometric map, a tile's width over its height.
    pub slant: Option<f64>,
    pub tilesets: Rc<Tilesets>,
    pub files: &'a mut TilesetFiles,
    pub templates: Templates,
}

/// Each file is read once.
#[derive(Default)]
pub struct Templates(HashMap<String, Stated>);

impl Objects<'_> {
    /// An object of a layer with this `offset`, which stands at `position` in the file.
    pub fn read(
        &mut self,
        object: Element<'_>,
        offset: Point,
        position: (usize, usize),
    ) -> Result<Sprite, Diagnostic> {
        let inherited = object.text("template").map(|path| self.template(path)).transpose()?;
        let stated = Stated::of(object, &self.tilesets, inherited.unwrap_or_default())?;
        let place = object.pair(["y", "x"])?;
        let shape = Shape {
            corners: self.unturned_box(&stated),
            origin: [0, 1].map(|axis| place[axis] + offset[axis]),
            axes: self.turned_axes(&stated),
            outline: stated.outline.unwrap_or_default(),
        };
        let tile = stated.tile.as_ref().and_then(|(tileset, id)| tileset.tiles.get(id));
        let Traits { names, field_lists, .. } = tile.cloned().unwrap_or_default();
        let class = stated.class.or(names.into_iter().next());
        let traits = Traits {
            names: stated.name.into_iter().chain(class).filter(|name| !name.is_empty()).collect(),
            id: object.number("id")?.map(|id| id.to_string()),
            field_lists: [stated.field_lists, field_lists].concat(),
        };
        Ok(Sprite { traits, shape, is_tile: stated.tile.is_some(), position })
    }

    /// The box from the object's place, before it is turned about that.
    fn unturned_box(&self, stated: &Stated) -> [Point; 2] {
        let Some((tileset, id)) = &stated.tile else {
            return match &stated.outline {
                Some(Outline::Polygon(points) | Outline::Line(points)) => {
                    box_round(points.iter().copied())
                }
                _ => [[0.0; 2], stated.size.map(|side| side.unwrap_or(0.0))],
            };
        };
        let (anchor, size) = if self.slant.is_some() {
            // A tile stands on the one cell whose diamond it fills, however tall its picture is.
            let [down, across] = tileset.anchor.unwrap_or([1.0, 0.5]);
            ([down - across + 0.5, down + across - 0.5], self.cell)
        } else {
            // The tileset's offset is stretched with the tile.
            let own = tileset.sizes.get(id).copied().or(tileset.size).unwrap_or(self.cell);
            let anchor = tileset.anchor.unwrap_or([1.0, 0.0]);
            let side =
                |axis: usize| stated.size[axis].filter(|&side| side != 0.0).unwrap_or(own[axis]);
            ([0, 1].map(|axis| anchor[axis] - tileset.offset[axis] / own[axis]), [0, 1].map(side))
        };
        [0.0, 1.0].map(|end| [0, 1].map(|axis| (end - anchor[axis]) * size[axis]))
    }

    /// Objects turn clockwise on the screen, where an isometric map's axes are slanted.
    fn turned_axes(&self, stated: &Stated) -> [Point; 2] {
        let (sin, cos) = stated.degrees.unwrap_or(0.0).to_radians().sin_cos();
        let turn = |[y, x]: Point| [x * sin + y * cos, x * cos - y * sin];
        match self.slant {
            None => UPRIGHT.map(turn),
            Some(_) if stated.tile.is_some() => UPRIGHT,
            Some(slant) => UPRIGHT.map(|[y, x]| {
                let [down, right] = turn([(x + y) / 2.0, (x - y) * slant / 2.0]);
                [down - right / slant, down + right / slant]
            }),
        }
    }

    fn template(&mut self, name: &str) -> Result<Stated, Diagnostic> {
        if !self.templates.0.contains_key(name) {
            let path = self.folder.join(name);
            let read = with_file(&path, |file| {
                let (template, folder) = (file.root(), path.parent().unwrap_or(self.folder));
                let tilesets = tilesets(template, "tileset", folder, self.files)?;
                let object = template.children("object", "object").next();
                let object = object.ok_or_else(|| Diagnostic::new("it holds no object"))?;
                Stated::of(object, &tilesets, Stated::default())
            });
            let stated = read.map_err(|fault| unreadable("template", name, &fault))?;
            self.templates.0.insert(name.into(), stated);
        }
        Ok(self.templates.0[name].clone())
    }
}

impl Stated {
    fn of(object: Element<'_>, tilesets: &Tilesets, inherited: Self) -> Result<Self, Diagnostic> {
        let id = object.any_number("gid")?.map(|id| tile_id(id as u32)).filter(|&id| id != 0);
        let [height, width] = inherited.size;
        Ok(Self {
            name: object.text("name").map(Into::into).or(inherited.name),
            class: class(object).or(inherited.class),
            size: [object.number("height")?.or(height), object.number("width")?.or(width)],
            degrees: object.number("rotation")?.or(inherited.degrees),
            tile: id.map(|id| tilesets.find(id)).transpose()?.or(inherited.tile),
            outline: outline(object)?.or(inherited.outline),
            field_lists: [vec![properties(object)], inherited.field_lists].concat(),
        })
    }
}

fn outline(object: Element<'_>) -> Result<Option<Outline>, Diagnostic> {
    let has = |key| *object.member(key) == true || object.children(key, key).next().is_some();
    let (polygon, line) = (points(object, "polygon")?, points(object, "polyline")?);
    if !polygon.is_empty() {
        return Ok(Some(Outline::Polygon(polygon)));
    }
    if !line.is_empty() {
        let is_closed = line.len() > 3 && line.first() == line.last();
        return Ok(Some(if is_closed { Outline::Polygon(line) } else { Outline::Line(line) }));
    }
    let others = [
        ("ellipse", Outline::Ellipse),
        ("capsule", Outline::Capsule),
        ("point", Outline::Note),
        ("text", Outline::Note),
    ];
    Ok(others.into_iter().find(|&(key, _)| has(key)).map(|(_, outline)| outline))
}

fn points(object: Element<'_>, key: &'static str) -> Result<Rc<[Point]>, Diagnostic> {
    let mut points = Vec::new();
    // In XML one child lists the points, and in JSON each child is one.
    for child in object.children(key, key) {
        let Some(listed) = child.text("points") else {
            points.push(child.pair(["y", "x"])?);
            continue;
        };
        for point in listed.split_whitespace() {
            let parsed =
                point.split_once(',').and_then(|(x, y)| y.parse().ok().zip(x.parse().ok()));
            let (y, x) = parsed.ok_or_else(|| expected("points", "pairs of numbers"))?;
            points.push([bounded("points", y)?, bounded("points", x)?]);
        }
    }
    Ok(points.into())
}
