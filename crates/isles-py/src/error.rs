//! The one place where failures become Python exceptions, and signals reach long calls.

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use isles::{Error, Opt, Spelling};
use isles_core::{Fault, interruptible};
use isles_io::text::Diagnostic;
use pyo3::exceptions::{
    PyIndexError, PyMemoryError, PyOverflowError, PyRuntimeError, PyValueError,
};
use pyo3::prelude::*;

/// An exception that is yet to be raised. Making one needs no GIL.
pub struct Failure(Box<PyErr>);

pub type Result<T> = std::result::Result<T, Failure>;

/// How long a call works between two looks for a signal. Each look may have to wait for the GIL.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(40);

/// Does `work` with the GIL released. A signal's handler runs meanwhile, and if it raises, as that
/// of Ctrl-C does, the work stops at the engine's next checkpoint.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    // Calls are compiled for every type of pixel, and this keeps what surrounds them out of that.
    fn run(py: Python<'_>, work: &mut (dyn FnMut() -> Result<()> + Send)) -> Result<()> {
        py.detach(|| guarded(|| interruptible(signal_watcher(), work)?))
    }
    let (mut work, mut result) = (Some(work), None);
    run(py, &mut || work.take().map(|work| work()).transpose().map(|done| result = done))?;
    result.ok_or_else(|| PyRuntimeError::new_err("internal error in isles: no result").into())
}

fn signal_watcher() -> impl FnMut() -> Option<PyErr> {
    // The clock starts at the first checkpoint, which a small job never reaches.
    let (mut looked, mut gets_signals) = (None, true);
    move || {
        if !gets_signals || looked.get_or_insert_with(Instant::now).elapsed() < SIGNAL_INTERVAL {
            return None;
        }
        let look = |py: Python<'_>| {
            py.check_signals()?;
            is_main_thread(py)
        };
        let found = Python::try_attach(look).unwrap_or(Ok(false));
        (looked, gets_signals) = (Some(Instant::now()), matches!(found, Ok(true)));
        found.err()
    }
}

/// Python runs the handlers of signals on its main thread alone.
fn is_main_thread(py: Python<'_>) -> PyResult<bool> {
    let threading = py.import("threading")?;
    let main = threading.call_method0("main_thread")?.getattr("ident")?;
    main.eq(threading.call_method0("get_ident")?)
}

/// Turns a panic into a `RuntimeError`, since PyO3's own `PanicException` would pass through
/// `except Exception`.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(from_panic(&*panic)))
}

fn from_panic(panic: &dyn Any) -> Failure {
    let cause = (panic.downcast_ref::<String>().map(String::as_str))
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("unknown cause");
    PyRuntimeError::new_err(format!(
        "internal error in isles, unless another thread changed the array meanwhile: {cause}"
    ))
    .into()
}

/// Python's spelling of options. It holds the name of the argument that a grid is compared with.
pub struct Keywords<'a>(pub &'a str);

impl Spelling for Keywords<'_> {
    fn option(&self, option: Opt) -> String {
        match option {
            Opt::With => "extra",
            Opt::Against => self.0,
            _ => option.name(),
        }
        .into()
    }

    fn setting(&self, option: Opt, value: &str) -> String {
        let name = self.option(option);
        let is_bare = |c: char| c.is_ascii_uppercase() || c == ',';
        match value {
            "yes" => format!("{name}=True"),
            "no" => format!("{name}=False"),
            _ if value.parse::<f64>().is_ok()
                || value.starts_with('\'')
                || value.chars().all(is_bare) =>
            {
                format!("{name}={value}")
            }
            _ => format!("{name}=\"{value}\""),
        }
    }

    fn command(&self, name: &str) -> String {
        format!("isles.{name}")
    }

    fn nonzero(&self) -> Option<&'static str> {
        Some("image != 0")
    }
}

impl Keywords<'_> {
    pub fn failure(&self, error: &Error) -> Failure {
        let message = error.spelled(self);
        Failure::from(match error.cause() {
            _ if error.is_for_want_of_memory() => PyMemoryError::new_err(message),
            Error::Outside { .. } => PyIndexError::new_err(message),
            Error::LabelOverflow { .. } | Error::IdOverflow { .. } => PyOverflowError::new_err(
                format!("out or the image is of too narrow a type: {message}"),
            ),
            Error::File(cause) | Error::Unwritable { cause, .. } => match cause.io() {
                Some(cause) => io::Error::new(cause.kind(), message).into(),
                None => PyValueError::new_err(message),
            },
            _ => PyValueError::new_err(message),
        })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Keywords("").failure(&error)
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Error::from(fault).into()
    }
}

impl Failure {
    /// A fault in the text that the argument `name` holds.
    pub fn in_text(name: &str, fault: &Diagnostic) -> Self {
        PyValueError::new_err(fault.in_file(name).to_string()).into()
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(Box::new(error))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        *failure.0
    }
}
