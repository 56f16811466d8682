//! What can go wrong with a grid file. The messages leave the file's name to the caller.

use std::fmt::Display;
use std::io::{self, ErrorKind};

use super::bytes::Bytes;
use crate::text::{Diagnostic, counted, harmless, quoted};

/// A message lists no more names than this.
pub(super) const MOST_LISTED: usize = 16;

/// The result of reading or writing a grid.
pub type Result<T> = std::result::Result<T, Error>;

/// A reason why a grid cannot be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The operating system refused.
    #[error(transparent)]
    Io(io::Error),
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// Neither the content nor the extension names a format.
    #[error("the format is unknown: neither the content nor the extension names one that is read")]
    UnknownFormat,
    /// The file holds less than its header promises.
    #[error("the file is cut short: it holds less data than its header promises")]
    Cut,
    /// The file breaks the rules of its format.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// A valid file of a kind that is not read.
    #[error("{0} is not supported")]
    Unsupported(String),
    /// A fault in a text file, best shown with [`Diagnostic::in_file`].
    #[error(transparent)]
    Text(#[from] Diagnostic),
    /// The work needs more memory than [`Options::memory_limit`](super::Options) allows.
    #[error("reading it needs {} of memory, and the limit is {}", Bytes(*needed), Bytes(*limit))]
    OverLimit {
        /// The size of the allocation, in bytes.
        needed: u64,
        /// The limit, in bytes.
        limit: u64,
    },
    /// The system refused this many bytes, though they are within the limit.
    #[error("reading it needs {} of memory, more than the system gives", Bytes(*.0))]
    OutOfMemory(u64),
    /// [`View::Mask`](super::View::Mask) met a second non-zero value.
    #[error("it has more than one non-zero value")]
    Ambiguous,
    /// A view that needs numbers met a character that is not a digit.
    #[error("the character {} has no value of its own", quoted(.0))]
    NotANumber(char),
    /// The file has these channels, and [`Options::channel`](super::Options) chooses none.
    #[error("it has {0}")]
    Channels(String),
    /// It has this many time points, and [`Options::frame`](super::Options) chooses none.
    #[error("it has {0} frames")]
    Frames(usize),
    /// The file could be meant in several ways, and a setting would say which.
    #[error("{cause}")]
    Unsettled {
        /// What is in doubt. It names no setting, since each front end spells those in its own way.
        cause: String,
        /// The setting.
        remedy: Remedy,
    },
    /// What was asked for does not suit the data, such as 70,000 labels in a PNG.
    #[error("{0}")]
    Unfit(String),
    /// A decoder panicked.
    #[error("the decoder failed, so the file is probably damaged: {0}")]
    Crashed(String),
}

/// What settles an [`Error::Unsettled`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Reading the pages as the planes of a volume.
    PagesAsVolume,
    /// Saying whether the first row of a text grid names the columns.
    Header,
    /// Saying whether the first column of a text grid names the rows.
    Index,
    /// Saying both.
    HeaderAndIndex,
    /// Reading the pages as separate pictures.
    EachPage,
    /// Laying a second grid on the first pixel for pixel, whatever their geometry says.
    AlignByIndex,
    /// That, or sampling the second grid at the centres of the first's pixels.
    Align,
    /// Saying whether an axis holds pages or channels.
    PagesOrChannel,
    /// Choosing the channel of the intensities, or their luminance.
    IntensityChannel,
    /// Reading the stored numbers.
    StoredValues,
    /// Measuring either the stored numbers or the luminance that is shown.
    StoredOrShown,
    /// Writing a format that holds pixels without data, or taking them for data.
    NoData,
}

impl Error {
    pub(super) fn unsettled(cause: impl Display, remedy: Remedy) -> Self {
        Self::Unsettled { cause: cause.to_string(), remedy }
    }

    pub(super) fn damaged(cause: impl Display) -> Self {
        Self::Damaged(harmless(cause.to_string().trim_end_matches(['.', '\n'])).into_owned())
    }

    pub(super) fn unsupported(kind: impl Display) -> Self {
        Self::Unsupported(kind.to_string())
    }

    pub(super) fn unfit(message: impl Display) -> Self {
        Self::Unfit(message.to_string())
    }

    /// The channel or frame `index` is not among the `count` that there are.
    pub fn missing(what: &str, index: usize, count: usize) -> Self {
        let count = counted(count as u64, what);
        Self::unfit(format!("there is no {what} {index}: it has {count}, counted from 0"))
    }
}

/// The first of the names that a user may choose among.
pub(super) fn listed(names: &[String]) -> String {
    let more = (names.len() > MOST_LISTED).then(|| "and so on".into());
    Vec::from_iter(names.iter().take(MOST_LISTED).map(quoted).chain(more)).join(", ")
}

impl From<io::Error> for Error {
    /// Decompressors report bad data as I/O errors that have no system error code.
    fn from(error: io::Error) -> Self {
        match (error.kind(), error.raw_os_error()) {
            (ErrorKind::UnexpectedEof, None) => Self::Cut,
            (ErrorKind::InvalidData | ErrorKind::InvalidInput, None) => Self::damaged(error),
            _ => Self::Io(error),
        }
    }
}
