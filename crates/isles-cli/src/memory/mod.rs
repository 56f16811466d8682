//! Keeps a run within `--max-memory`, by counting what it really allocates.
//!
//! A request that would pass the limit is refused. Buffers that grow with a grid are asked for in a
//! way that can fail, which ends the work on that file alone. For any other, Rust aborts, and the
//! run ends with the same message and status.

mod allocator;
mod system;

use std::sync::OnceLock;

use isles_io::raster::Bytes;

use allocator::{GRACE, HEAP};

pub const RAISE_LIMIT: &str = "--max-memory raises the limit";

/// The memory that is not allocated: the program's code and its stacks.
const PROGRAM: usize = 5 << 20;
/// What may be allocated under any limit: enough to stream, which takes a million pixels at a time.
const LEAST_CEILING: usize = 12 << 20;

/// The words for a refusal, which are made while there is memory for them.
struct Refusal {
    of_file: String,
    of_run: String,
}

static REFUSAL: OnceLock<Refusal> = OnceLock::new();

/// Holds the process to `limit` bytes from now on. It must be called before any thread is started.
pub fn enforce(limit: u64) {
    let needs = format!("needs more memory than the limit of {}", Bytes(limit));
    let of_run = format!("error: the run {needs}\nhint: {RAISE_LIMIT}\n");
    let _ = REFUSAL.set(Refusal { of_file: format!("it {needs}"), of_run });

    // Lists hold room that they have not touched yet, so a run that really fits the limit may have
    // allocated somewhat more. A seventh more leaves the system's allocator some waste of its own
    // before the peak is a quarter more.
    let limit = usize::try_from(limit).unwrap_or(usize::MAX);
    let ceiling = limit.saturating_add(limit / 7).saturating_sub(PROGRAM + GRACE);
    let ceiling = ceiling.max(LEAST_CEILING);
    HEAP.set_ceiling(ceiling);
    isles_core::limit_spare_memory(ceiling / 16);
    system::tune_allocator(ceiling / 128);
}

/// Makes an abort end the run with `status`, and name the limit if that was its cause.
pub fn catch_aborts(status: i32) {
    system::on_abort(status, || Some(&REFUSAL.get().filter(|_| has_refused())?.of_run));
}

/// Whether the limit has refused a request that is yet to be accounted for.
pub fn has_refused() -> bool {
    HEAP.has_refused()
}

/// Accounts for the latest refusal, if there was one, and gives the words for the file in hand.
///
/// A refusal reaches the surface as whatever error a decoder makes of it, and only this tells why.
pub fn take_refusal() -> Option<&'static str> {
    let refusal = REFUSAL.get().filter(|_| has_refused())?;
    HEAP.forget_refusal();
    Some(&refusal.of_file)
}
