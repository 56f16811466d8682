//! Measures of regions.
//!
//! ```text
//! Regions -> Objects -> accumulators -> Totals -> each measure's formula -> Columns
//!            (runs)                    (merge)
//! ```
//!
//! The [`catalogue`] has a file for each measure. Only the accumulators that the chosen measures
//! name are gathered, each once, so only what is asked for is paid for.

mod accumulator;
mod blocks;
mod box_tree;
mod catalogue;
mod children;
mod column_name;
mod columns;
mod condition;
mod contacts;
mod contingency;
#[cfg(feature = "io")]
mod given_labels;
mod greys;
mod id_pairs;
mod measure;
mod measuring;
mod nesting;
mod objects;
mod overlap;
mod percentile;
pub(crate) mod run_index;
mod scores;
mod summary;
mod table;
mod totals;
mod true_sizes;
mod unrolling;
mod wire;

pub use blocks::{Chunk, Subtotals};
pub(crate) use catalogue::{label_column, value_column};
pub(crate) use column_name::ColumnName;
pub use columns::{Column, Columns, Kind};
pub use condition::Condition;
pub(crate) use contacts::{Contact, contact_columns};
pub(crate) use contingency::{Contingency, SlabPairs};
pub use greys::GreyValues;
pub use measure::Measure;
pub use measuring::Measuring;
pub use nesting::Nesting;
pub use overlap::{Score, score_inputs};
pub use summary::{summarise, summarise_areas};
pub(crate) use table::touches_border;
pub use table::{Region, Table};
#[cfg(feature = "io")]
pub(crate) use {column_name::OF_CHILDREN, percentile::Place};
