//! What the command and the Python package share beyond the public interface. It may change in any
//! release.

use isles_core::SimdLevel;

pub use crate::choosing::NoiseTest;
pub use crate::choosing::histogram::Bins;
pub use crate::choosing::otsu::{otsu_of_levels, try_otsu};
#[cfg(feature = "drawing")]
pub use crate::drawing::{Canvas, Map, Rgb, TextSize, Undrawable};
pub use crate::input::Joining;
pub use crate::measures::{Block, SCIKIT_IMAGE, Subtotals, check_iou, score_inputs, summarise};
pub use crate::pages::{each_page, table_of_pages};
pub use crate::solvers::SmallGrid;
pub use crate::steps::{
    Effect, STAGES, Sees, Setter, Size, Stage, StepOption, check_steps, conditions,
    measuring_to_keep, passing, sift, stages_of,
};
pub use crate::stream::{SlabReader, StreamedRegions};
use crate::{Columns, Flood, GreyValues, Measuring, Order, Regions, Result, Sample, Score, Table};

/// Whether a [`Table`] holds all that these measures need, so that one pass of a stream gives them.
pub fn table_suffices(measuring: &Measuring) -> bool {
    measuring.measures().iter().all(|measure| measure.merges() && measure.accumulators.is_empty())
}

/// The columns of such a table.
pub fn tabulate(table: Table, measuring: &Measuring) -> Result<Columns> {
    table.tabulate(measuring)
}

/// As [`Regions::tabulate`], but with the entries of the label, area, box and centroid in the rows of
/// one `block`, as their bits. A long table can then lie on huge pages, which its columns alone are
/// too small for.
pub fn tabulate_in(
    regions: &Regions,
    measuring: &Measuring,
    greys: &[GreyValues<'_>],
    block: &mut [u64],
) -> Result<Columns> {
    regions.tabulate_in(measuring, greys, Some(block))
}

/// Writes each region's value, or else its id or its label, into its cells of a grid.
pub fn stamp<T: Sample>(regions: &Regions, cells: &mut [T], order: Order) -> Result<()> {
    regions.stamp(cells, order)
}

/// A score as a table of one row.
pub fn score_row(score: &Score) -> Result<Columns> {
    score.row()
}

/// The least and the greatest sample of a type.
pub fn extremes<T: Sample>() -> [T; 2] {
    [T::LEAST, T::GREATEST]
}

/// A copy of regions, or an error if memory is refused.
pub fn try_clone(regions: &Regions) -> Result<Regions> {
    regions.try_clone()
}

/// The version and the level of vector code, as lines of text.
pub fn configuration() -> String {
    let available: Vec<_> = SimdLevel::available().map(SimdLevel::name).collect();
    let (version, level) = (env!("CARGO_PKG_VERSION"), SimdLevel::best().name());
    format!("isles {version}\nsimd: {level}\nsimd available: {}\n", available.join(" "))
}

/// A bound on the number of stretches of memory that [`Flood::mark`] writes to.
pub fn stretches(flood: &Flood) -> usize {
    flood.stretches()
}
