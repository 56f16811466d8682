//! The commands that work on the regions of any grid. [`pipeline`](crate::pipeline) finds those.

pub mod clean;
pub mod contacts;
pub mod count;
pub mod distance;
mod export;
pub mod label;
pub mod measure;
pub mod outline;
pub mod overlap;
mod rewrite;
pub mod summary;
