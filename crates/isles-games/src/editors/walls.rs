//! Which tiles, values and objects are the walls and the floor.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use isles_io::text::{Diagnostic, quoted};

use super::document::within;
use super::draft::{Content, Draft, Lattice, Layer, Legend, Sprite, World, area};
use super::shape::Outline;
use crate::cell::{EMPTY, WALL};
use crate::game::Rules;
use crate::scene::{Traits, listed};
use crate::selector::{Selector, separators};

/// The most cells and edges that are visited to fill the objects of a level.
const MOST_WORK: usize = 1 << 30;

/// The rules, once their names have been checked against all levels of a file.
pub struct Plan<'a> {
    pub rules: &'a Rules,
    walls: Vec<Pick<'a>>,
    floors: Vec<Pick<'a>>,
}

/// A layer's name, and those of its values or classes that count. With none, all do.
struct Pick<'a> {
    layer: &'a str,
    values: Vec<&'a str>,
}

/// A level as cells.
pub struct Flat<'a> {
    pub grid: &'a Lattice,
    pub bounds: [Range<i64>; 2],
    pub cells: Vec<u8>,
}

impl<'a> Plan<'a> {
    pub fn new(rules: &'a Rules, worlds: &[World]) -> Result<Self, Diagnostic> {
        let levels = worlds.iter().flat_map(|world| &world.levels);
        let layers: Vec<_> = levels.flat_map(|level| &level.layers).collect();
        if !rules.names_layers() {
            let fault = "name the walls with --wall-layer, --floor-layer or --wall-property";
            return Err(with_layers(fault, layers));
        }
        for property in &rules.wall_properties {
            expect_property(property, &layers)?;
        }
        let picks = |texts: &'a [String], flag: &str| {
            texts.iter().map(|text| Pick::new(text, flag, &layers)).collect::<Result<_, _>>()
        };
        let walls = picks(&rules.wall_layers, "--wall-layer")?;
        Ok(Self { rules, walls, floors: picks(&rules.floor_layers, "--floor-layer")? })
    }

    pub fn flatten<'d>(&self, level: &'d Draft) -> Result<Flat<'d>, Diagnostic> {
        let properties = &self.rules.wall_properties[..];
        let (mut walls, floors) = (select(&self.walls, level)?, select(&self.floors, level)?);
        let is_search = self.walls.is_empty() && !properties.is_empty();
        if is_search {
            for layer in &level.layers {
                if holds_walls(layer, properties)? {
                    walls.push((layer, &[]));
                }
            }
        }
        let named = walls.iter().chain(&floors).map(|&(layer, _)| layer);
        let gridded = named.clone().filter(|layer| !matches!(layer.content, Content::Objects(_)));
        let base = gridded.clone().chain(named).chain(&level.layers).next();
        let grid = &base.ok_or_else(|| Diagnostic::new("the level has no layer"))?.grid;
        if gridded.into_iter().any(|layer| layer.grid.cell != grid.cell) {
            return Err(Diagnostic::new(
                "the layers that were named have cells of different sizes",
            ));
        }

        let bounds = level.bounds(grid)?;
        let count = area(bounds.clone().map(|span| (span.end - span.start) as usize))?;
        let cells = isles_core::filled(if floors.is_empty() { EMPTY } else { WALL }, count);
        let cells = cells.map_err(|_| std::io::Error::from(std::io::ErrorKind::OutOfMemory))?;
        let (mut flat, mut work) = (Flat { grid, bounds, cells }, 0);
        for (layers, cell, properties) in [(floors, EMPTY, &[][..]), (walls, WALL, properties)] {
            for (layer, values) in layers {
                let filter = Filter { values, properties, is_search: is_search && cell == WALL };
                let painted = flat.paint(layer, &filter, cell, &mut work);
                painted.map_err(|fault| within("layer", &layer.name(), &fault))?;
            }
        }
        Ok(flat)
    }
}

/// What counts in a layer.
struct Filter<'a> {
    values: &'a [&'a str],
    properties: &'a [String],
    /// Whether the layer was not named, so that only its tiles count.
    is_search: bool,
}

impl Flat<'_> {
    fn paint(
        &mut self,
        layer: &Layer,
        filter: &Filter<'_>,
        cell: u8,
        work: &mut usize,
    ) -> Result<(), Diagnostic> {
        let ([rows, cols], cells) = (&self.bounds, &mut self.cells);
        let mut set = |[row, col]: [i64; 2]| {
            if rows.contains(&row) && cols.contains(&col) {
                cells[((row - rows.start) * (cols.end - cols.start) + col - cols.start) as usize] =
                    cell;
            }
        };
        let mut verdicts = HashMap::new();
        for (at, id) in layer.cells(self.grid) {
            if verdicts.entry(id).or_insert_with(|| filter.takes_id(layer, id)).clone()? {
                set(at);
            }
        }
        for sprite in layer.sprites().iter().filter(|sprite| filter.takes_object(sprite)) {
            if let Outline::Line(_) = sprite.shape.outline {
                let [row, col] = sprite.shape.span(self.grid).1;
                return Err(Diagnostic::new(format!(
                    "the line at {row},{col} has no inside: close it, or name the classes that count, as in NAME=CLASS"
                )));
            }
            *work += sprite.shape.fill(self.grid, &self.bounds, &mut set);
            if *work > MOST_WORK {
                return Err(Diagnostic::new(format!(
                    "its objects cover more than {MOST_WORK} cells"
                )));
            }
        }
        Ok(())
    }
}

impl Filter<'_> {
    fn takes_id(&self, layer: &Layer, id: u32) -> Result<bool, Diagnostic> {
        match &layer.content {
            Content::Tiles(_, tilesets) if !self.properties.is_empty() => {
                let (tileset, number) = tilesets.find(id)?;
                Ok(tileset.tiles.get(&number).is_some_and(|tile| tile.has_any(self.properties)))
            }
            Content::Values(_, legend) if !self.values.is_empty() => {
                let named = legend.iter().find(|entry| entry.value == id);
                let is_it = |text: &&str| {
                    text.parse() == Ok(id) || named.is_some_and(|entry| entry.is_called(text))
                };
                Ok(self.values.iter().any(is_it))
            }
            Content::Values(..) => Ok(!self.is_search),
            _ => Ok(true),
        }
    }

    fn takes_object(&self, sprite: &Sprite) -> bool {
        let is_chosen = |name: &&str| Selector::new(name).matches(&sprite.traits);
        let counts = if sprite.is_tile {
            self.properties.is_empty() || sprite.traits.has_any(self.properties)
        } else {
            !self.is_search
        };
        counts && (self.values.is_empty() || self.values.iter().any(is_chosen))
    }
}

/// Whether a layer has a tile with one of these properties.
fn holds_walls(layer: &Layer, properties: &[String]) -> Result<bool, Diagnostic> {
    let filter = Filter { values: &[], properties, is_search: true };
    let ids: BTreeSet<_> = layer.cells(&layer.grid).map(|(_, id)| id).collect();
    for id in ids {
        if filter.takes_id(layer, id)? {
            return Ok(true);
        }
    }
    Ok(layer.sprites().iter().any(|sprite| filter.takes_object(sprite)))
}

type Selection<'d, 'a> = Vec<(&'d Layer, &'a [&'a str])>;

fn select<'d, 'a>(
    picks: &'a [Pick<'a>],
    level: &'d Draft,
) -> Result<Selection<'d, 'a>, Diagnostic> {
    let mut found = Vec::new();
    for pick in picks {
        let layers = level.layers.iter().filter(|layer| layer.is_called(pick.layer));
        if layers.clone().next().is_none() {
            return Err(with_layers(
                &format!("there is no layer {}", quoted(pick.layer)),
                &level.layers,
            ));
        }
        found.extend(layers.map(|layer| (layer, &pick.values[..])));
    }
    Ok(found)
}

impl<'a> Pick<'a> {
    fn new(text: &'a str, flag: &str, all: &[&Layer]) -> Result<Self, Diagnostic> {
        let is_layer = |name: &str| all.iter().any(|layer| layer.is_called(name));
        let mut pick = Self { layer: text, values: Vec::new() };
        if let Some((layer, list)) = text.split_once('=').filter(|_| !is_layer(text)) {
            let mut start = 0;
            for end in separators(list, ',').chain([list.len()]) {
                pick.values.push(list[start..end].trim());
                start = end + 1;
            }
            pick.layer = layer;
        }
        let name = quoted(pick.layer);
        if !is_layer(pick.layer) {
            return Err(with_layers(&format!("there is no layer {name}"), all.iter().copied()));
        }
        let layers = all.iter().copied().filter(|layer| layer.is_called(pick.layer));
        let values = values_of(layers.clone());
        let used = values.values().filter(|(_, count)| *count > 0);
        if pick.values.is_empty() && used.clone().count() > 1 {
            return Err(Diagnostic::new(format!(
                "the layer {name} uses the values {}: name those that count, as in {flag} {}=VALUE,VALUE",
                spelled(used.map(|(entry, _)| entry)),
                pick.layer,
            )));
        }
        if !pick.values.is_empty()
            && layers.clone().any(|layer| matches!(layer.content, Content::Tiles(..)))
        {
            return Err(Diagnostic::new(format!(
                "the layer {name} has tiles, and no values or classes: --wall-property chooses among tiles"
            )));
        }
        // A level's own file does not say which values its project defines.
        let has_any_number = layers
            .clone()
            .any(|layer| matches!(&layer.content, Content::Values(_, legend) if legend.is_empty()));
        let objects = layers.flat_map(Layer::sprites).map(|sprite| &sprite.traits);
        for &value in &pick.values {
            let (selector, entries) =
                (Selector::new(value), values.values().map(|(entry, _)| entry));
            let is_known = (has_any_number && value.parse::<u32>().is_ok())
                || entries
                    .clone()
                    .any(|entry| value.parse() == Ok(entry.value) || entry.is_called(value));
            if !is_known && !objects.clone().any(|object| selector.matches(object)) {
                let others = if values.is_empty() {
                    selector.alternatives(objects)
                } else {
                    format!("the values are {}", spelled(entries))
                };
                return Err(Diagnostic::new(format!(
                    "the layer {name} has no {}; {others}",
                    quoted(value)
                )));
            }
        }
        Ok(pick)
    }
}

impl Legend {
    fn is_called(&self, wanted: &str) -> bool {
        [&self.name, &self.group].into_iter().flatten().any(|name| name == wanted)
    }
}

/// The values that IntGrid layers define or use, each with its number of cells.
pub fn values_of<'l>(layers: impl Iterator<Item = &'l Layer>) -> BTreeMap<u32, (Legend, usize)> {
    let mut values = BTreeMap::new();
    for layer in layers {
        let Content::Values(_, legend) = &layer.content else { continue };
        for entry in legend.iter() {
            values.entry(entry.value).or_insert_with(|| (entry.clone(), 0));
        }
        for (_, value) in layer.cells(&layer.grid) {
            values.entry(value).or_insert_with(|| (Legend { value, ..Legend::default() }, 0)).1 +=
                1;
        }
    }
    values
}

/// Values for a message, as in "1 (`dirt`), 2".
pub fn spelled<'l>(entries: impl Iterator<Item = &'l Legend>) -> String {
    let spell = |entry: &Legend| match &entry.name {
        Some(name) => format!("{} ({})", entry.value, quoted(name)),
        None => entry.value.to_string(),
    };
    entries.map(spell).collect::<Vec<_>>().join(", ")
}

/// What the tiles of these layers' tilesets, and their tile objects, are known by.
pub fn tiles_of<'l>(layers: &[&'l Layer]) -> Vec<&'l Traits> {
    let (mut tiles, mut seen) = (Vec::new(), BTreeSet::new());
    for layer in layers {
        tiles.extend(layer.sprites().iter().filter(|one| one.is_tile).map(|one| &one.traits));
        let Content::Tiles(_, tilesets) = &layer.content else { continue };
        for tileset in tilesets.0.iter().filter_map(|(_, tileset)| tileset.as_ref().ok()) {
            if seen.insert(Rc::as_ptr(tileset)) {
                tiles.extend(tileset.tiles.values());
            }
        }
    }
    tiles
}

/// The properties that are true for some of these tiles.
pub fn true_properties<'t>(tiles: &[&'t Traits]) -> BTreeSet<&'t String> {
    let of_tile = |tile: &&'t Traits| {
        let (tile, names) = (*tile, tile.fields().map(|field| &field.name));
        names.filter(move |name| tile.has_any(std::slice::from_ref(name)))
    };
    tiles.iter().flat_map(of_tile).collect()
}

fn expect_property(name: &String, layers: &[&Layer]) -> Result<(), Diagnostic> {
    let known = true_properties(&tiles_of(layers));
    if known.contains(name) {
        return Ok(());
    }
    // A tileset that cannot be read is the likelier cause.
    for layer in layers {
        holds_walls(layer, std::slice::from_ref(name))?;
    }
    let others = if known.is_empty() {
        "nor is any other".into()
    } else {
        format!("those that are: {}", listed(known))
    };
    Err(Diagnostic::new(format!("the property {} is true for no tile; {others}", quoted(name))))
}

fn with_layers<'l>(fault: &str, layers: impl IntoIterator<Item = &'l Layer>) -> Diagnostic {
    let mut seen = BTreeSet::new();
    let names = layers.into_iter().map(Layer::name).filter(|name| seen.insert(name.clone()));
    Diagnostic::new(match listed(names) {
        none if none.is_empty() => format!("{fault}; the level has no layer"),
        names => format!("{fault}; the layers are {names}"),
    })
}
