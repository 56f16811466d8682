//! What a job has to say. No message is text until a front end has it [spelled](crate::Spelling).

mod file_error;
mod refusal;
mod refusal_text;
mod warning;

pub use file_error::FileError;
pub use refusal::{Asker, Refusal};
pub use warning::Warning;

use isles_io::text::harmless;

use crate::{Error, Opt, Spelling};

/// What a message is about, if that is not simply the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// One frame of several.
    Frame(usize),
    /// One page of several.
    Page(usize),
    /// The file of this name.
    File(String),
    /// The second grid of this option, with its name if it is a file.
    Second(Opt, Option<String>),
}

impl Subject {
    /// What a message calls it.
    pub fn spelled(&self, spelling: &dyn Spelling) -> String {
        match self {
            Self::Frame(frame) => format!("frame {frame}"),
            Self::Page(page) => format!("page {page}"),
            Self::File(name) => harmless(name).into(),
            Self::Second(option, Some(name)) => spelling.setting(*option, &harmless(name)),
            Self::Second(option, None) => spelling.option(*option),
        }
    }

    /// The message of an error about this. A fault in a text file has its line and column.
    pub(crate) fn introduce(&self, cause: &Error, spelling: &dyn Spelling) -> String {
        let name = self.spelled(spelling);
        match cause {
            Error::File(error) if let Some(fault) = error.in_text() => {
                fault.in_file(&name).to_string()
            }
            _ => format!("{name}: {}", cause.spelled(spelling)),
        }
    }
}

impl Error {
    /// The same error, as one about `subject`.
    #[must_use]
    pub fn about(self, subject: Subject) -> Self {
        Self::About(Box::new((subject, self)))
    }

    /// The error itself, whatever it is about.
    pub fn cause(&self) -> &Self {
        match self {
            Self::About(about) => about.1.cause(),
            _ => self,
        }
    }

    pub(super) fn of_file(&self) -> Option<&isles_io::raster::Error> {
        if let Self::File(error) = self { Some(&error.0) } else { None }
    }

    /// Whether memory was short, be it the system's or under a limit.
    pub fn is_for_want_of_memory(&self) -> bool {
        use isles_io::raster::Error::{OutOfMemory, OverLimit};
        match self.cause() {
            Self::File(error) => matches!(*error.0, OutOfMemory(_) | OverLimit { .. }),
            Self::Refused(refusal) => {
                matches!(**refusal, Refusal::Memory { .. } | Refusal::Window { .. })
            }
            error => *error == Self::OutOfMemory,
        }
    }

    /// Whether a higher limit on memory would help.
    pub fn is_over_limit(&self) -> bool {
        match self.cause() {
            Self::File(error) => error.is_over_limit(),
            Self::Refused(refusal) => {
                matches!(**refusal, Refusal::Memory { limit: Some(_), .. } | Refusal::Window { .. })
            }
            _ => false,
        }
    }
}
