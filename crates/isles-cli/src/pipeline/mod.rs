//! From files to regions: what the commands on grids share.
//!
//! ```text
//! Flags -> Settings -> Batch -> SlabSource -> Rule -> OpenGrid -> the command's result
//!                      (files)  (slabs)      (mask)   (regions)
//! ```
//!
//! A [`ReadPlan`](plan::ReadPlan) decides for each grid whether it streams or is held in memory.

mod batch;
mod companion;
mod doubts;
mod explain;
mod filter;
mod flags;
mod folders;
mod foreground;
mod greys;
mod keeping;
mod notes;
mod open_grid;
mod origin;
mod otsu;
mod overlay;
mod plan;
mod progress;
mod queue;
mod rule;
mod second_grid;
mod settings;
mod slab_totals;
mod slabs;
mod step_flags;
mod streaming;
mod values;

pub use batch::Batch;
pub use companion::Companion;
pub use explain::{advice, explain};
pub use flags::Flags;
pub use folders::{expand, expand_by};
pub use greys::{Channels, GreySource};
pub use open_grid::{OpenGrid, resize};
pub use origin::Origin;
pub use plan::Task;
pub use rule::Sample;
pub use settings::Settings;
pub use values::{CellSizes, index};
