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
    /// The characters of its goals, doors and keys.
    pub marks: String,
    /// The layers of an editor's level that hold walls, each as `NAME` or `NAME=VALUE,VALUE`.
    pub wall_layers: Vec<String>,
    /// Its layers that hold floor. If there are any, all other cells are walls.
    pub floor_layers: Vec<String>,
    /// The properties that make a tile a wall. If there are any, no other tile is one.
    pub wall_properties: Vec<String>,
    /// Whether all levels of a world are one case.
    pub is_world: bool,
    /// How messages name the settings.
    pub advice: Advice,
}

impl Rules {
    /// Whether a text may be in any alphabet, and not only in the contest's.
    pub fn allow_any_alphabet(&self) -> bool {
        self.walls.is_some() || !self.marks.is_empty()
    }

    /// Whether these rules say where the walls of an editor's level are.
    pub fn names_layers(&self) -> bool {
        [&self.wall_layers, &self.floor_layers, &self.wall_properties]
            .iter()
            .any(|names| !names.is_empty())
    }
}

/// What the user of a front end can do about a level in text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Advice {
    /// How to name its walls.
    pub on_walls: &'static str,
    /// How to have every character taken as a cell.
    pub on_layout: &'static str,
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
