//! Turns the panic of a decoder into an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::raster::{Error, Result};
use crate::text::harmless;

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Whether a panic on this thread would become [`Error::Crashed`]. A program's panic hook may ask
/// this, to print nothing for such a panic.
pub fn catches_panics() -> bool {
    GUARDED.get()
}

/// Runs `work`. If it panics, the message is returned as an error.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outer = GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(outer);
    outcome.unwrap_or_else(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref::<&str>().copied());
        match message {
            Some(message) => Err(Error::Crashed(harmless(message).into())),
            // This is no panic, but a job that is being stopped.
            None => panic::resume_unwind(payload),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let outcome = guarded::<()>(|| panic!("row {}", 7));
        assert!(matches!(outcome, Err(Error::Crashed(message)) if message == "row 7"));
    }
}
