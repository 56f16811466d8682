//! Measures of regions. Each is a pass of its own over the runs, so only what is asked for is paid for.

mod axes;
mod intensity;
mod nesting;
mod perimeter;
mod table;

pub use axes::Axes;
pub use intensity::Intensity;
pub use nesting::Nesting;
pub use table::{Region, Table};
