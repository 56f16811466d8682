//! The commands that work on the regions of any grid. Each is one call of the library's job.

pub mod clean;
pub mod contacts;
pub mod count;
pub mod distance;
mod export;
pub mod label;
pub mod measure;
pub mod outline;
pub mod overlap;
pub mod summary;
