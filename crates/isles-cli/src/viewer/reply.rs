//! What a request is answered with.

use serde_json::{Value, json};

use crate::failure::{AsFlags, Failure};
use crate::memory::{self, RAISE_LIMIT};

/// The reply to a request, which is an `Err` if it was not done.
pub type Answer<T = Reply> = Result<T, Reply>;

pub struct Reply {
    pub status: u16,
    pub kind: &'static str,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn new(kind: &'static str, body: Vec<u8>) -> Self {
        Self { status: 200, kind, body }
    }

    pub fn json(value: &Value) -> Self {
        Self::new("application/json", value.to_string().into())
    }

    /// Numbers as they lie in memory, which is also how the browser on this computer holds them.
    pub fn numbers<T: bytemuck::NoUninit>(numbers: &[T]) -> Answer {
        let (bytes, mut body) = (bytemuck::cast_slice(numbers), Vec::new());
        isles_core::reserve(&mut body, bytes.len())?;
        body.extend_from_slice(bytes);
        Ok(Self::new("application/octet-stream", body))
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self { status, ..Self::json(&json!({ "error": message })) }
    }

    /// The request is none that the page would make.
    pub fn malformed(message: &str) -> Self {
        Self::error(400, message)
    }

    /// The pixels or the result that the request names have made way for others.
    pub fn gone() -> Self {
        Self::error(410, "that is no longer held")
    }
}

/// The job's refusal, in the words of the command.
impl From<isles::Error> for Reply {
    fn from(error: isles::Error) -> Self {
        let message = match memory::take_refusal() {
            Some(refusal) => format!("{refusal}; {RAISE_LIMIT}"),
            None if error.is_over_limit() => format!("{}; {RAISE_LIMIT}", error.spelled(&AsFlags)),
            None => error.spelled(&AsFlags),
        };
        Self::error(422, &message)
    }
}

impl From<isles_core::Fault> for Reply {
    fn from(fault: isles_core::Fault) -> Self {
        isles::Error::from(fault).into()
    }
}

impl From<Failure> for Reply {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Job(error) => error.into(),
            Failure::Input { fault, .. } => Self::error(422, fault.message()),
            Failure::Fatal(message) => Self::error(422, &message),
            Failure::Stdout(error) => Self::error(500, &error.to_string()),
        }
    }
}
