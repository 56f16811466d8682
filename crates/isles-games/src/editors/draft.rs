//! A level's layers and objects as an editor has them, and the one grid that they make.
//!
//! Every pair is a row and a column, or y and x.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use isles_io::text::{Diagnostic, quoted};

use crate::case::Case;
use crate::cell::{EMPTY, WALL};
use crate::game::{Rules, Start};
use crate::scene::{MOST_CELLS, Object, Scene, listed};

/// The most cells in all of a level's layers together.
const MOST_STORED: usize = 4 * MOST_CELLS;

#[derive(Default)]
pub struct Draft {
    pub name: Option<String>,
    pub layers: Vec<Layer>,
    pub objects: Vec<Sprite>,
    stored: usize,
}

pub struct Layer {
    /// The names of the groups that it is in, and then its own.
    pub path: Vec<Arc<str>>,
    /// A layer of objects or a picture has none.
    pub tiles: Option<Tiles>,
}

pub struct Tiles {
    /// The size of a cell and the place of the first, in pixels.
    pub cell: [f64; 2],
    pub offset: [f64; 2],
    /// An infinite map has none.
    pub shape: Option<[usize; 2]>,
    pub chunks: Vec<Chunk>,
}

/// A box of cells, each with a tile or without.
pub struct Chunk {
    pub corner: [i64; 2],
    pub cols: usize,
    pub has_tile: Vec<bool>,
}

/// An object, by the least and the greatest pixel of its box.
pub struct Sprite {
    pub names: Vec<Arc<str>>,
    pub corners: [[f64; 2]; 2],
    pub position: (usize, usize),
}

impl Layer {
    /// Whether `name` is its name or its path, or that of a group that it is in.
    fn is_called(&self, name: &str) -> bool {
        let mut rest = Some(name);
        self.path.iter().any(|part| {
            let after = rest.and_then(|rest| rest.strip_prefix(&**part));
            rest = after.and_then(|after| after.strip_prefix('/'));
            **part == *name || after == Some("")
        })
    }
}

impl Tiles {
    /// The cells with a tile, on the grid of the layer `base`.
    fn cells(&self, base: &Self) -> impl Iterator<Item = [i64; 2]> {
        let shift = [0, 1]
            .map(|axis| ((self.offset[axis] - base.offset[axis]) / base.cell[axis]).round() as i64);
        self.chunks.iter().flat_map(move |chunk| {
            let [top, left] = [0, 1].map(|axis| chunk.corner[axis] + shift[axis]);
            (top..).zip(chunk.has_tile.chunks(chunk.cols)).flat_map(move |(row, cells)| {
                (left..)
                    .zip(cells)
                    .filter(|&(_, &has_tile)| has_tile)
                    .map(move |(col, _)| [row, col])
            })
        })
    }
}

impl Draft {
    /// The number of cells in a chunk of this shape, if the level has room for one more.
    pub fn make_room(&mut self, shape: [usize; 2]) -> Result<usize, Diagnostic> {
        let cells = area(shape)?;
        self.stored += cells;
        if self.stored > MOST_STORED {
            let message =
                format!("a level's layers may have no more than {MOST_STORED} cells in all");
            return Err(Diagnostic::new(message));
        }
        Ok(cells)
    }

    /// The cells, their shape, and the objects on them.
    pub fn flatten(self, rules: &Rules) -> Result<(Vec<u8>, [usize; 2], Scene), Diagnostic> {
        let (walls, floors) = (self.select(&rules.wall_layers)?, self.select(&rules.floor_layers)?);
        let Some(&base) = walls.iter().chain(&floors).next() else {
            return Err(self.unknown("no layer was named as the walls or the floor"));
        };
        if walls.iter().chain(&floors).any(|tiles| tiles.cell != base.cell) {
            return Err(Diagnostic::new(
                "the layers that were named have cells of different sizes",
            ));
        }
        let bounds = self.bounds(base)?;
        // Rows and columns are the editor's own, unless that would make them negative.
        let origin = bounds.clone().map(|span| span.start.min(0));
        let shape = [0, 1].map(|axis| (bounds[axis].end - origin[axis]) as usize);

        let mut cells = Vec::new();
        cells.try_reserve_exact(area(shape)?).map_err(std::io::Error::from)?;
        cells.resize(shape[0] * shape[1], WALL);
        let mut set = |[row, col]: [i64; 2], cell: u8| {
            if bounds[0].contains(&row) && bounds[1].contains(&col) {
                cells[(row - origin[0]) as usize * shape[1] + (col - origin[1]) as usize] = cell;
            }
        };
        if floors.is_empty() {
            bounds[0]
                .clone()
                .for_each(|row| bounds[1].clone().for_each(|col| set([row, col], EMPTY)));
        }
        for (layers, cell) in [(&floors, EMPTY), (&walls, WALL)] {
            layers.iter().flat_map(|tiles| tiles.cells(base)).for_each(|at| set(at, cell));
        }
        let objects = self.objects.iter().map(|sprite| sprite.on_grid(base, origin)).collect();
        Ok((cells, shape, Scene { name: self.name, objects }))
    }

    fn select(&self, names: &[String]) -> Result<Vec<&Tiles>, Diagnostic> {
        let mut found = Vec::new();
        for name in names {
            let mut layers = self.layers.iter().filter(|layer| layer.is_called(name)).peekable();
            let (before, is_known) = (found.len(), layers.peek().is_some());
            found.extend(layers.filter_map(|layer| layer.tiles.as_ref()));
            match (found.len() > before, is_known) {
                (true, _) => {}
                (_, true) => {
                    return Err(self.unknown(&format!("{} is not a layer of tiles", quoted(name))));
                }
                (_, false) => {
                    return Err(self.unknown(&format!("there is no layer {}", quoted(name))));
                }
            }
        }
        Ok(found)
    }

    fn unknown(&self, fault: &str) -> Diagnostic {
        let layers = self.layers.iter().filter(|layer| layer.tiles.is_some());
        Diagnostic::new(match listed(layers.map(|layer| layer.path.join("/"))) {
            none if none.is_empty() => format!("{fault}; the level has no layer of tiles"),
            names => format!("{fault}; the layers of tiles are {names}"),
        })
    }

    /// The rows and columns of the level. An infinite map ends with its outermost tiles, and not
    /// with its chunks, whose size is only a setting for saving it.
    fn bounds(&self, base: &Tiles) -> Result<[Range<i64>; 2], Diagnostic> {
        if let Some(shape) = base.shape {
            return Ok(shape.map(|side| 0..side as i64));
        }
        let layers = self.layers.iter().filter_map(|layer| layer.tiles.as_ref());
        let cells =
            layers.flat_map(|tiles| tiles.cells(base)).map(|cell| cell.map(|at| at..at + 1));
        let join = |one: [Range<i64>; 2], other: [Range<i64>; 2]| {
            [0, 1].map(|axis| {
                one[axis].start.min(other[axis].start)..one[axis].end.max(other[axis].end)
            })
        };
        cells.reduce(join).ok_or_else(|| Diagnostic::new("the map is infinite, and has no tile"))
    }
}

fn area([rows, cols]: [usize; 2]) -> Result<usize, Diagnostic> {
    rows.checked_mul(cols).filter(|&cells| cells <= MOST_CELLS).ok_or_else(|| {
        Diagnostic::new(format!(
            "a level may have no more than {MOST_CELLS} cells, not {rows} x {cols}"
        ))
    })
}

impl Sprite {
    /// It covers the cells whose middles are in its box. Along an axis on which it is too thin for
    /// that, it covers the cell of its own middle.
    fn on_grid(&self, base: &Tiles, origin: [i64; 2]) -> Object {
        let axes = [0, 1].map(|axis| {
            let [low, high] = self.corners.map(|corner| {
                let cells = (corner[axis] - base.offset[axis]) / base.cell[axis];
                // Rotation leaves errors in the last digits, which must not cross an edge.
                (cells * 4096.0).round() / 4096.0 - origin[axis] as f64
            });
            let middle = low.midpoint(high).floor() as i64;
            let [start, end] = [low, high].map(|edge| (edge + 0.5).floor() as i64);
            (if start < end { start..end } else { middle..middle + 1 }, middle)
        });
        Object {
            names: self.names.clone(),
            middle: axes.clone().map(|(_, middle)| middle),
            span: axes.map(|(span, _)| span),
            position: self.position,
        }
    }
}

/// Settles where the walk starts: in an object's middle, or else in its lowest row of floor.
pub fn place_start(case: &mut Case<'_>, start: &Start) -> Result<(), Diagnostic> {
    let name = match start {
        Start::Cell(_) => return case.place(start),
        Start::Mark(mark) => &mark.to_string(),
        Start::Object(name) => name,
    };
    let cell = match &case.features(&[name])?[..] {
        [] if *start == Start::default() => {
            let objects = case.scene.map(Scene::inventory).unwrap_or_default();
            return Err(Diagnostic::new(format!("a start must be given; {objects}")));
        }
        [] => return Err(case.lacks("start", name)),
        [only] => {
            let is_floor = |&cell: &[usize; 2]| case.get(cell) != Some(WALL);
            // A tall sprite stands on its last row, and its head may lie beyond a wall.
            let lowest =
                || only.cells().filter(is_floor).min_by_key(|&[row, col]| (Reverse(row), col));
            Some(only.cell).filter(is_floor).or_else(lowest).unwrap_or(only.cell)
        }
        [first, second, ..] => {
            let [first, second] =
                [first.cell, second.cell].map(|[row, col]| format!("{row},{col}"));
            let name = quoted(name);
            let message =
                format!("expected one start {name}, found one at {first} and one at {second}");
            return Err(Diagnostic::new(message));
        }
    };
    case.place(&Start::Cell(cell))
}
