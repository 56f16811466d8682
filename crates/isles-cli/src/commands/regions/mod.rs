//! The commands that work on the regions of any grid. [`survey`](crate::survey) finds those.

pub mod clean;
pub mod count;
mod export;
pub mod label;
pub mod measure;
