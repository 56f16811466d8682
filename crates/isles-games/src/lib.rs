//! The files that the three solvers read: contest cases, Minesweeper boards and game levels.
//!
//! Every format becomes a series of [`Case`]s in the contests' own alphabet, so that a solver never
//! learns where its grid came from. [`read()`] visits the cases of a file, and [`single`] takes the
//! one grid in a text.

#![cfg_attr(not(feature = "levels"), allow(dead_code))]

mod atlas;
mod boards;
mod case;
pub mod cell;
mod contest;
#[cfg(feature = "levels")]
mod editors;
mod features;
mod format;
mod game;
mod level;
mod moving_ai;
mod places;
mod quest;
mod read;
mod scene;
mod selector;
mod solve;
#[cfg(test)]
mod tests;
mod window;

pub use boards::link::is_link;
pub use case::{Case, Spot, Writing};
#[cfg(feature = "levels")]
pub use editors::{list_levels, read_levels};
pub use features::Feature;
pub use format::Format;
pub use game::{Advice, Game, Rules, Start};
pub use quest::{Goal, Lock, Progress, Quest, Sealed, Sightings, Teleporter};
pub use read::{read, single, single_with};
pub use window::Window;
