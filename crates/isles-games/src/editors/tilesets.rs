//! What a tile's id stands for.

use std::collections::HashMap;
use std::rc::Rc;

use isles_io::text::Diagnostic;

use crate::scene::Traits;

#[derive(Default)]
pub struct Tileset {
    /// The classes and properties of the tiles that have any.
    pub tiles: HashMap<u32, Traits>,
    /// The size of a tile in pixels, and of those that have their own.
    pub size: Option<[f64; 2]>,
    pub sizes: HashMap<u32, [f64; 2]>,
    /// Where in a tile an object's place is, as shares of its height and width.
    pub anchor: Option<[f64; 2]>,
    /// How far from its place each tile is drawn.
    pub offset: [f64; 2],
}

/// A tileset, or why it cannot be read. That is a fault only once something needs it.
pub type Loaded = Result<Rc<Tileset>, Diagnostic>;

/// Tilesets after the id of their first tile, in ascending order.
#[derive(Default)]
pub struct Tilesets(pub Vec<(u32, Loaded)>);

impl Tilesets {
    /// The tileset of a tile, and its number there.
    pub fn find(&self, id: u32) -> Result<(Rc<Tileset>, u32), Diagnostic> {
        match self.0[..self.0.partition_point(|&(first, _)| first <= id)].last() {
            Some((first, tileset)) => Ok((tileset.clone()?, id - first)),
            None => Ok(Default::default()),
        }
    }
}
