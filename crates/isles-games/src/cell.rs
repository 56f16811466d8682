//! The bytes that stand for cells in a [`Case`](super::Case), whatever the file used.

/// A safe cell of a board, the table under the dice, or the floor of a room.
pub const EMPTY: u8 = b'.';
/// A mine.
pub const MINE: u8 = b'*';
/// The face of a die.
pub const DIE: u8 = b'*';
/// A part of a pip.
pub const PIP: u8 = b'X';
/// A wall.
pub const WALL: u8 = b'#';
/// A floor cell that is marked as the start.
pub const START: u8 = b'@';
