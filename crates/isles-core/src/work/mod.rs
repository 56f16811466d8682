//! How a job is shared among threads, and how it is stopped.

pub(crate) mod dense;
pub(crate) mod interrupt;
pub(crate) mod plan;
pub(crate) mod workers;
