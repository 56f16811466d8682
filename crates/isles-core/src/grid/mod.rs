//! What the caller's grid is: its shape, its samples, its neighbours and its output.

pub(crate) mod canvas;
pub(crate) mod layout;
pub(crate) mod neighbourhood;
pub(crate) mod sample_type;
pub(crate) mod samples;
