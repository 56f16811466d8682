//! What can go wrong in the engine.

/// Why the engine could not do a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// With a one-byte error, results are copied at odd offsets, which stalls every small labelling.
#[repr(usize)]
pub enum Fault {
    /// The grid is beyond the limits of [`Frame::new`](crate::Frame::new).
    TooLarge,
    /// The allocator refused a request.
    OutOfMemory,
    /// The second pass of a stream did not repeat the first.
    Changed,
}

/// The result of an engine call.
pub type Result<T> = std::result::Result<T, Fault>;
