//! What the command and the Python package share beyond the public interface. It may change in any
//! release.

pub use crate::input::Joining;
pub use crate::measures::{Block, SCIKIT_IMAGE, Subtotals};
pub use crate::steps::{Effect, STAGES, Sees, Setter, Stage, StepOption, check_steps, stages_of};
use crate::{Columns, Measuring, Order, Regions, Result, Sample, Table};

/// Whether a [`Table`] holds all that these measures need, so that one pass of a stream gives them.
pub fn table_suffices(measuring: &Measuring) -> bool {
    measuring.measures().iter().all(|measure| measure.merges() && measure.accumulators.is_empty())
}

/// The columns of such a table.
pub fn tabulate(table: Table, measuring: &Measuring) -> Result<Columns> {
    table.tabulate(measuring)
}

/// Writes each region's value, or else its id or its label, into its cells of a grid.
pub fn stamp<T: Sample>(regions: &Regions, cells: &mut [T], order: Order) -> Result<()> {
    regions.stamp(cells, order)
}
