//! Three classic problems, each a short use of the engine.

mod dice;
mod mines;
mod reach;

pub use dice::{Throw, dice};
pub use mines::{Mines, mines};
pub use reach::{Reach, reach};
