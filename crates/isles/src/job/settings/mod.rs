//! What a job is asked to do, before it has seen any grid.

mod columns;
mod job;
mod quantities;
mod second;
mod select;
mod units;
mod vocabulary;

pub(super) use job::set_limit;
pub use job::{Align, Channels, Frames, Job, Pages};
pub use quantities::{Area, PixelSizes};
pub(super) use second::Second;
pub use select::Select;
pub use units::{AreaUnit, TableUnit};
pub use vocabulary::{Form, Group, OptionInfo};
