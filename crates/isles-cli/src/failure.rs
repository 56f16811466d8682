//! What can go wrong in a command, sorted by how much of the run it ends.

use std::fmt::Display;
use std::io;

use isles::draw::Undrawable;
use isles::{Opt, Spelling};
use isles_io::text::Diagnostic;

/// The result of a command, or of its work on one file.
pub type Outcome<T = ()> = Result<T, Failure>;

/// A reason to stop. [`Console`](crate::console::Console) words it and sets the exit status.
#[derive(Debug)]
pub enum Failure {
    /// The file in hand is bad. It is reported by name, and the other files are still processed.
    Input { fault: Diagnostic, hint: Option<&'static str> },
    /// The same, as the library found it.
    Job(isles::Error),
    /// The run cannot go on: its flags make no sense, or it cannot write an output file.
    Fatal(String),
    /// Standard output takes no more.
    Stdout(io::Error),
}

impl Failure {
    /// A fault of the file in hand as a whole.
    pub fn input(cause: impl Display) -> Self {
        Diagnostic::new(cause.to_string()).into()
    }

    /// Adds to a fault of the input what the user might do about it.
    pub fn with_hint(self, hint: &'static str) -> Self {
        match self {
            Self::Input { fault, .. } => Self::Input { fault, hint: Some(hint) },
            other => other,
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self::Input { fault, hint: None }
    }
}

/// A failure to read. A failure to write must be made [`Failure::Stdout`] or [`Failure::Fatal`].
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::input(error)
    }
}

impl From<isles::Error> for Failure {
    fn from(error: isles::Error) -> Self {
        match &error {
            isles::Error::Unwritable { cause, .. } => match cause.io().map(io::Error::kind) {
                Some(kind @ io::ErrorKind::BrokenPipe) => Self::Stdout(kind.into()),
                _ => fatal(error),
            },
            _ => Self::Job(error),
        }
    }
}

impl From<Undrawable> for Failure {
    fn from(cause: Undrawable) -> Self {
        Self::input(cause)
    }
}

/// The command's spelling of options.
pub struct AsFlags;

impl Spelling for AsFlags {
    fn option(&self, option: Opt) -> String {
        match option {
            Opt::Against => "the second file".into(),
            _ => format!("--{}", option.name().replace('_', "-")),
        }
    }

    fn setting(&self, option: Opt, value: &str) -> String {
        match option {
            Opt::Against => value.into(),
            _ => format!("{} {value}", self.option(option)),
        }
    }

    fn command(&self, name: &str) -> String {
        format!("`isles {name}`")
    }
}

/// An error of the library that ends the run.
pub fn fatal(error: isles::Error) -> Failure {
    Failure::Fatal(error.spelled(&AsFlags))
}
