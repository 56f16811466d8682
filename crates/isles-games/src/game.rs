//! What a file is read for, and by which rules.

use super::cell;

/// The question that a file is read for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Game {
    /// Minesweeper boards.
    Mines,
    /// Pictures of dice.
    Dice,
    /// Rooms and levels.
    Reach(Rules),
}

/// How to read a room or a level. The default is the contest's way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// Where the walk starts.
    pub start: Start,
    /// The characters of a level that are walls, in place of its format's own.
    pub walls: Option<String>,
    /// Whether a file in no other format is a level and not a contest file.
    pub is_level: bool,
    /// The layers of an editor's level in which a tile is a wall.
    pub wall_layers: Vec<String>,
    /// Its layers in which a tile is floor. If there are any, all other cells are walls.
    pub floor_layers: Vec<String>,
}

impl Rules {
    /// Whether these are the rules for a level from an editor.
    pub fn names_layers(&self) -> bool {
        !(self.wall_layers.is_empty() && self.floor_layers.is_empty())
    }
}

/// Where a walk starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Start {
    /// At the only cell written with this character.
    Mark(char),
    /// At this 0-based row and column.
    Cell([usize; 2]),
    /// At the only object with this name or class, in an editor's level.
    Object(String),
}

impl Default for Start {
    fn default() -> Self {
        Self::Mark(char::from(cell::START))
    }
}
