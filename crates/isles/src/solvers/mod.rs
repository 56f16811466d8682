//! Three classic problems, each a short use of the engine.

mod bits;
mod chords;
mod dice;
mod memory;
mod mines;
mod reach;
mod small;

pub use chords::{Chords, Move};
pub use dice::{Throw, dice};
pub use mines::{Mines, mines};
pub use reach::{Door, Link, LockedDoor, Reach, reach, reach_with_doors, reach_with_links};
pub use small::SmallGrid;
