//! Grids at one bit for each pixel: how they are packed, and the runs that they hold.

pub(crate) mod bitmap;
pub(crate) mod mask;
pub(crate) mod pack;
pub(crate) mod packable;
pub(crate) mod runs;
pub(crate) mod spans;
