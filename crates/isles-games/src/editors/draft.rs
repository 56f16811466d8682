//! A level's layers and objects as an editor has them.
//!
//! Every pair is a row and a column, or y and x.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use isles_io::text::Diagnostic;

use super::shape::Shape;
use super::tilesets::Tilesets;
use crate::scene::{MOST_CELLS, Traits};

/// The most cells in all layers of a file and of those that it refers to.
const MOST_STORED: usize = 2 * MOST_CELLS;

/// Levels that lie in one space.
pub struct World {
    /// Its name, if its file holds several.
    pub name: Option<String>,
    pub levels: Vec<Draft>,
}

#[derive(Default)]
pub struct Draft {
    pub name: Option<String>,
    /// Where it lies in its world, in pixels. An isometric map has no such place.
    pub corner: Option<[f64; 2]>,
    pub depth: i64,
    pub layers: Vec<Layer>,
}

pub struct Layer {
    /// The names of the groups that it is in, and then its own.
    pub path: Vec<Arc<str>>,
    pub grid: Lattice,
    pub content: Content,
}

pub struct Lattice {
    /// The size of a cell and the place of the first, in pixels.
    pub cell: [f64; 2],
    pub offset: [f64; 2],
    /// An infinite map has none.
    pub shape: Option<[usize; 2]>,
}

pub enum Content {
    Tiles(Vec<Chunk>, Rc<Tilesets>),
    /// An IntGrid layer of LDtk.
    Values(Vec<Chunk>, Rc<[Legend]>),
    Objects(Vec<Sprite>),
}

/// What a value of an IntGrid layer is called.
#[derive(Clone, Default)]
pub struct Legend {
    pub value: u32,
    pub name: Option<String>,
    pub group: Option<String>,
}

/// A box of cells, each with a tile's id or a value, or 0.
pub struct Chunk {
    pub corner: [i64; 2],
    pub cols: usize,
    pub ids: Vec<u32>,
}

/// An object.
pub struct Sprite {
    pub traits: Traits,
    pub shape: Shape,
    pub is_tile: bool,
    pub position: (usize, usize),
}

impl Layer {
    /// Whether `name` is its name or its path, or that of a group that it is in.
    pub fn is_called(&self, name: &str) -> bool {
        let mut rest = Some(name);
        self.path.iter().any(|part| {
            let after = rest.and_then(|rest| rest.strip_prefix(&**part));
            rest = after.and_then(|after| after.strip_prefix('/'));
            **part == *name || after == Some("")
        })
    }

    pub fn name(&self) -> String {
        self.path.join("/")
    }

    pub fn sprites(&self) -> &[Sprite] {
        if let Content::Objects(sprites) = &self.content { sprites } else { &[] }
    }

    /// Each cell that is not empty with its id, on the grid `base`.
    pub fn cells(&self, base: &Lattice) -> impl Iterator<Item = ([i64; 2], u32)> {
        let chunks = match &self.content {
            Content::Tiles(chunks, _) | Content::Values(chunks, _) => &chunks[..],
            Content::Objects(_) => &[],
        };
        let shift = [0, 1].map(|axis| {
            ((self.grid.offset[axis] - base.offset[axis]) / base.cell[axis]).round() as i64
        });
        chunks.iter().flat_map(move |chunk| {
            let [top, left] = [0, 1].map(|axis| chunk.corner[axis] + shift[axis]);
            (top..).zip(chunk.ids.chunks(chunk.cols)).flat_map(move |(row, ids)| {
                (left..)
                    .zip(ids)
                    .filter(|&(_, &id)| id != 0)
                    .map(move |(col, &id)| ([row, col], id))
            })
        })
    }
}

impl Draft {
    /// The rows and columns of the level. An infinite map ends with its outermost tiles, and not
    /// with its chunks, whose size is only a setting for saving it.
    pub fn bounds(&self, base: &Lattice) -> Result<[Range<i64>; 2], Diagnostic> {
        if let Some(shape) = base.shape {
            return Ok(shape.map(|side| 0..side as i64));
        }
        let cells = self.layers.iter().flat_map(|layer| layer.cells(base));
        let join = |one: [Range<i64>; 2], other: [Range<i64>; 2]| {
            [0, 1].map(|axis| {
                one[axis].start.min(other[axis].start)..one[axis].end.max(other[axis].end)
            })
        };
        let whole = cells.map(|(cell, _)| cell.map(|at| at..at + 1)).reduce(join);
        whole.ok_or_else(|| Diagnostic::new("the map is infinite, and has no tile"))
    }
}

/// The cells that have been stored. A few bytes can claim any size, or name one file many times.
#[derive(Default)]
pub struct Budget(usize);

impl Budget {
    /// What an object or a layer costs, in cells.
    pub const PER_ITEM: usize = 16;

    /// The number of cells in a chunk of this shape, if there is room for one more.
    pub fn spend(&mut self, shape: [usize; 2]) -> Result<usize, Diagnostic> {
        let cells = area(shape)?;
        self.0 += cells;
        if self.0 > MOST_STORED {
            return Err(Diagnostic::new(format!(
                "the layers may have no more than {MOST_STORED} cells in all"
            )));
        }
        Ok(cells)
    }
}

pub fn area([rows, cols]: [usize; 2]) -> Result<usize, Diagnostic> {
    rows.checked_mul(cols).filter(|&cells| cells <= MOST_CELLS).ok_or_else(|| {
        Diagnostic::new(format!(
            "a level may have no more than {MOST_CELLS} cells, not {rows} x {cols}"
        ))
    })
}
