//! Connected regions in grids.
