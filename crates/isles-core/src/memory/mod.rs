//! Memory that can be refused without an abort, and that is fast to fill.

pub(crate) mod address_space;
pub(crate) mod allocation;
pub(crate) mod buffer;
pub(crate) mod huge_pages;
pub(crate) mod prefetch;
