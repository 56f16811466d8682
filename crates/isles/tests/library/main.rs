//! The library and its engine against a naive breadth-first reference.

mod arguments;
mod cases;
mod cleaning;
mod engine;
mod examples;
mod flood;
mod levels;
mod measures;
mod photo;
mod pitfalls;
mod pixel_shapes;
mod reference;
mod relating;
mod samples;
mod separating;
mod slices;
mod solvers;
mod streams;
