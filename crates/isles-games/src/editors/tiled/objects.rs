//! What an object is called and where it lies.
//!
//! Tiled leaves out whatever an object inherits: from its template, and then, for its class, from
//! its tile. The tileset also says which point of a tile its place refers to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use isles_io::text::{Diagnostic, quoted};

use super::tile_data::tile_id;
use crate::editors::document::{Element, bounded, expected, with_file};

/// The least and the greatest y and x.
type Corners = [[f64; 2]; 2];

#[derive(Default)]
struct Tileset {
    /// Where in a tile its place is, as shares of its height and width.
    anchor: Option<[f64; 2]>,
    classes: HashMap<u32, Arc<str>>,
}

/// Tilesets after the id of their first tile, in ascending order.
type Tilesets = Vec<(u32, Rc<Tileset>)>;

/// What an object or a template says for itself.
#[derive(Clone, Default)]
struct Traits {
    name: Option<Arc<str>>,
    class: Option<Arc<str>>,
    size: [Option<f64>; 2],
    degrees: Option<f64>,
    tile: Option<(Rc<Tileset>, u32)>,
    /// The box round a polygon or a line, from the object's place.
    outline: Option<Corners>,
}

/// The files that a map refers to, each of which is read once.
pub struct Library<'a> {
    folder: &'a Path,
    cell: [f64; 2],
    is_isometric: bool,
    tilesets: Tilesets,
    tileset_files: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<String, Traits>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Library<'a> {
    pub fn new(
        map: Element<'_>,
        folder: &'a Path,
        cell: [f64; 2],
        is_isometric: bool,
    ) -> Result<Self, Diagnostic> {
        let mut library = Self {
            folder,
            cell,
            is_isometric,
            tilesets: Vec::new(),
            tileset_files: HashMap::new(),
            templates: HashMap::new(),
            warnings: Vec::new(),
        };
        library.tilesets = library.tilesets_of(map.children("tileset", "tilesets"), folder)?;
        Ok(library)
    }

    /// The names of an object, and its box in the pixels of its layer.
    pub fn resolve(&mut self, object: Element<'_>) -> Result<(Vec<Arc<str>>, Corners), Diagnostic> {
        let inherited = object.text("template").map(|path| self.template(path)).unwrap_or_default();
        let traits = Traits::of(object, &self.tilesets, inherited)?;
        let of_tile = traits.tile.as_ref().and_then(|(tileset, id)| tileset.classes.get(id));
        let class = traits.class.as_ref().filter(|class| !class.is_empty()).or(of_tile);
        let names = traits.name.iter().chain(class).filter(|name| !name.is_empty()).cloned();

        let [[top, left], [bottom, right]] = self.unturned_box(&traits);
        let is_upright = self.is_isometric && traits.tile.is_some();
        let degrees = traits.degrees.filter(|_| !is_upright).unwrap_or(0.0);
        let ((sin, cos), [y, x]) = (degrees.to_radians().sin_cos(), object.pair(["y", "x"])?);
        let turned = [[top, left], [top, right], [bottom, left], [bottom, right]]
            .map(|[down, across]| [y + across * sin + down * cos, x + across * cos - down * sin]);
        Ok((names.collect(), box_round(turned)))
    }

    /// The box from the object's place, before it is turned clockwise about that.
    fn unturned_box(&self, traits: &Traits) -> Corners {
        let Some((tileset, _)) = &traits.tile else {
            return traits
                .outline
                .unwrap_or([[0.0; 2], traits.size.map(|side| side.unwrap_or(0.0))]);
        };
        let (anchor, size) = if self.is_isometric {
            // A tile stands on the one cell whose diamond it fills, however tall its picture is.
            let [down, across] = tileset.anchor.unwrap_or([1.0, 0.5]);
            ([down - across + 0.5, down + across - 0.5], self.cell)
        } else {
            let side = |axis: usize| {
                traits.size[axis].filter(|&side| side != 0.0).unwrap_or(self.cell[axis])
            };
            (tileset.anchor.unwrap_or([1.0, 0.0]), [side(0), side(1)])
        };
        [0.0, 1.0].map(|end| [0, 1].map(|axis| (end - anchor[axis]) * size[axis]))
    }

    fn template(&mut self, name: &str) -> Traits {
        if !self.templates.contains_key(name) {
            let path = self.folder.join(name);
            let read = with_file(&path, |template| {
                let folder = path.parent().unwrap_or(self.folder);
                let tilesets = self.tilesets_of(template.children("tileset", "tileset"), folder)?;
                let object = template.children("object", "object").next();
                let object = object.ok_or_else(|| Diagnostic::new("it holds no object"))?;
                Traits::of(object, &tilesets, Traits::default())
            });
            let traits = read.unwrap_or_else(|fault| {
                self.do_without("template", name, &fault);
                Traits::default()
            });
            self.templates.insert(name.into(), traits);
        }
        self.templates[name].clone()
    }

    fn tilesets_of<'e>(
        &mut self,
        entries: impl Iterator<Item = Element<'e>>,
        folder: &Path,
    ) -> Result<Tilesets, Diagnostic> {
        let mut tilesets = Vec::new();
        for entry in entries {
            let tileset = match entry.text("source") {
                None => Rc::new(Tileset::of(entry)?),
                Some(name) => self.tileset_file(name, folder.join(name)),
            };
            tilesets.push((entry.number("firstgid")?.unwrap_or(1.0) as u32, tileset));
        }
        tilesets.sort_by_key(|&(first, _)| first);
        Ok(tilesets)
    }

    /// A tileset need not be there, but one that is there should be sound.
    fn tileset_file(&mut self, name: &str, path: PathBuf) -> Rc<Tileset> {
        if !self.tileset_files.contains_key(&path) {
            let read = path.exists().then(|| with_file(&path, Tileset::of)).transpose();
            let tileset = read.inspect_err(|fault| self.do_without("tileset", name, fault));
            self.tileset_files
                .insert(path.clone(), Rc::new(tileset.ok().flatten().unwrap_or_default()));
        }
        Rc::clone(&self.tileset_files[&path])
    }

    fn do_without(&mut self, kind: &str, name: &str, fault: &Diagnostic) {
        self.warnings.push(Diagnostic::new(format!(
            "objects lack what they inherit from the {kind} {}, which cannot be read: {fault}",
            quoted(name)
        )));
    }
}

impl Tileset {
    fn of(tileset: Element<'_>) -> Result<Self, Diagnostic> {
        let mut classes = HashMap::new();
        for tile in tileset.children("tile", "tiles") {
            if let (Some(id), Some(class)) = (tile.number("id")?, class(tile)) {
                classes.insert(id as u32, class);
            }
        }
        let alignment = tileset.text("objectalignment").filter(|&name| name != "unspecified");
        let anchor = alignment.map(|name| {
            [["top", "bottom"], ["left", "right"]].map(|sides| {
                sides.iter().position(|side| name.contains(side)).map_or(0.5, |end| end as f64)
            })
        });
        Ok(Self { anchor, classes })
    }
}

impl Traits {
    fn of(object: Element<'_>, tilesets: &Tilesets, inherited: Self) -> Result<Self, Diagnostic> {
        let id = object.any_number("gid")?.map(|id| tile_id(id as u32)).filter(|&id| id != 0);
        let tile = id.map(|id| {
            let holder = tilesets[..tilesets.partition_point(|&(first, _)| first <= id)].last();
            holder.map(|(first, tileset)| (Rc::clone(tileset), id - first)).unwrap_or_default()
        });
        let [height, width] = inherited.size;
        Ok(Self {
            name: object.text("name").map(Into::into).or(inherited.name),
            class: class(object).or(inherited.class),
            size: [object.number("height")?.or(height), object.number("width")?.or(width)],
            degrees: object.number("rotation")?.or(inherited.degrees),
            tile: tile.or(inherited.tile),
            outline: outline(object)?.or(inherited.outline),
        })
    }
}

/// Tiled 1.9 writes `class`, and the versions before and after it `type`.
fn class(element: Element<'_>) -> Option<Arc<str>> {
    let spellings = ["type", "class"].into_iter().filter_map(|key| element.text(key));
    spellings.into_iter().find(|class| !class.is_empty()).map(Into::into)
}

fn outline(object: Element<'_>) -> Result<Option<Corners>, Diagnostic> {
    let mut points = Vec::new();
    // In XML one child lists the points, and in JSON each child is one.
    for child in ["polygon", "polyline"].into_iter().flat_map(|key| object.children(key, key)) {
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
    Ok((!points.is_empty()).then(|| box_round(points)))
}

fn box_round(points: impl IntoIterator<Item = [f64; 2]>) -> Corners {
    points.into_iter().fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[low, high], point| {
        [
            [0, 1].map(|axis| low[axis].min(point[axis])),
            [0, 1].map(|axis| high[axis].max(point[axis])),
        ]
    })
}
