//! Tests of the picture, volume and text grid formats.
#![cfg(feature = "raster")]

mod damage;
mod geometry;
mod reading;
mod support;
mod text;
mod tiff;
mod tiff_builder;
mod writing;

/// An allocation past this cap fails, as it would under `ulimit -v`.
#[global_allocator]
static ALLOCATOR: cap::Cap<std::alloc::System> = cap::Cap::new(std::alloc::System, 512 << 20);
