//! What can go wrong in a command, sorted by how much of the run it ends.

use std::fmt::Display;
use std::io;

use isles::internal::{STAGES, Undrawable};
use isles_io::text::Diagnostic;

/// The result of a command, or of its work on one file.
pub type Outcome<T = ()> = Result<T, Failure>;

/// A reason to stop. [`Console`](crate::console::Console) words it and sets the exit status.
#[derive(Debug)]
pub enum Failure {
    /// The file in hand is bad. It is reported by name, and the other files are still processed.
    Input { fault: Diagnostic, hint: Option<&'static str> },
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
        Self::input(in_flags(&error))
    }
}

impl From<Undrawable> for Failure {
    fn from(cause: Undrawable) -> Self {
        Self::input(cause)
    }
}

/// The flag for an option of the library.
pub fn flag(option: &str) -> String {
    format!("--{}", option.replace('_', "-"))
}

/// The library's message, with its options spelled as flags.
pub fn in_flags(error: &isles::Error) -> String {
    use isles::Error::*;
    // What has a space in it is no name, but a description.
    let named = |name: &str| if name.contains(' ') { name.into() } else { flag(name) };
    match error {
        Conflict { option, other, .. } if isles::Measure::named(option).is_ok() => {
            format!("--with {option} cannot go with {}", named(other))
        }
        Conflict { option, other, .. } => {
            format!("{} cannot go with {}", named(option), named(other))
        }
        OptionNeeds { option, needs, .. } => format!("{} needs {}", named(option), named(needs)),
        Value { name, expected, .. } => format!("{} must be {expected}", named(name)),
        MeasureNeeds { measure, needs, .. } => format!("--with {measure} needs {}", flagged(needs)),
        ColumnNeeds { column, needs, .. } => format!("--keep on {column} needs {}", flagged(needs)),
        SpacingRank { given, axes, .. } => {
            format!("--spacing has {given} numbers, but the grid has {axes} axes")
        }
        Id { .. } => format!("--by-label: {error}"),
        _ => error.to_string(),
    }
}

/// Words, with those that name options spelled as flags.
fn flagged(words: &str) -> String {
    let is_option = |word: &str| {
        let mut options = STAGES.iter().flat_map(|stage| stage.options);
        ["by_value", "within"].contains(&word) || options.any(|option| option.name == word)
    };
    let spell =
        |word: &str| if is_option(word.trim_end_matches(',')) { flag(word) } else { word.into() };
    words.split(' ').map(spell).collect::<Vec<_>>().join(" ")
}
