//! The files that the three solvers read: contest cases, Minesweeper boards and game levels.
//!
//! Every format becomes a series of [`Case`]s in the contests' own alphabet, so that a solver never
//! learns where its grid came from. [`read()`] visits the cases of a file, and [`single`] takes the
//! one grid in a text.

mod boards;
mod case;
pub mod cell;
mod contest;
mod format;
mod game;
mod level;
pub mod moving_ai;
mod read;
mod rows;
mod solve;
#[cfg(test)]
mod tests;
mod window;

pub use boards::link::is_link;
pub use case::{Case, Spot, Writing};
pub use format::Format;
pub use game::{Game, Rules, Start};
pub use read::{read, single};
pub use window::Window;
