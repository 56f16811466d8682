//! End-to-end tests of the `isles` binary.

mod dice;
#[cfg(unix)]
mod docs;
mod habits;
#[cfg(target_os = "linux")]
mod memory;
mod mines;
mod photo;
mod pictures;
mod reach;
mod regions;
mod sandbox;
mod solver_tables;
