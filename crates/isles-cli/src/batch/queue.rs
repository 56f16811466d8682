//! Works on several files at once, and yet hands over their results in order.
//!
//! The workers take the files in rotation, and each has a short channel of its own. The caller's
//! thread follows the same rotation, so no worker can get far ahead and memory stays bounded.
//!
//! Files in progress share the memory limit. One that is refused memory is therefore tried again
//! alone, so that whether it succeeds does not depend on its neighbours.

use std::sync::mpsc::{self, SyncSender};
use std::thread;

use crate::failure::{Failure, Outcome};
use crate::file_arg::FileArg;
use crate::memory;

/// The messages that may wait in a worker's channel.
const BACKLOG: usize = 4;

/// An event or the failure that ended a file; `None` follows each file.
type Message<E> = Option<Outcome<E>>;

/// Where the workers stopped for want of memory.
struct Stall {
    /// The index of the input.
    input: usize,
    /// How many of its events have been consumed.
    events: usize,
}

/// Lets `produce` tell the events of each input, and gives them to `consume` on this thread, followed
/// by the producer's failure if there is one. A failure of `consume` ends the run.
pub fn in_order<'a, E: Send>(
    mut inputs: &'a [FileArg],
    mut workers: usize,
    produce: impl Fn(&'a FileArg, &mut dyn FnMut(E) -> Outcome) -> Outcome + Sync,
    mut consume: impl FnMut(&'a FileArg, Outcome<E>) -> Outcome,
) -> Outcome {
    while !inputs.is_empty() {
        let mut next = Stall { input: 0, events: 0 };
        if workers > 1 {
            match side_by_side(inputs, workers, &produce, &mut consume)? {
                Some(stall) => next = stall,
                None => break,
            }
            memory::take_refusal();
        }
        let input = &inputs[next.input];
        let outcome = produce(input, &mut |event| {
            let is_known = next.events > 0;
            next.events -= usize::from(is_known);
            if is_known { Ok(()) } else { consume(input, Ok(event)) }
        });
        match outcome {
            // It fits by itself, so there were too many at once.
            Ok(()) => workers /= 2,
            Err(failure) => consume(input, Err(failure))?,
        }
        inputs = &inputs[next.input + 1..];
    }
    Ok(())
}

/// Works through the inputs, or up to a stall. By then every worker has ended and freed its memory.
fn side_by_side<'a, E: Send>(
    inputs: &'a [FileArg],
    workers: usize,
    produce: &(impl Fn(&'a FileArg, &mut dyn FnMut(E) -> Outcome) -> Outcome + Sync),
    consume: &mut impl FnMut(&'a FileArg, Outcome<E>) -> Outcome,
) -> Outcome<Option<Stall>> {
    let work = |first: usize, channel: SyncSender<Message<E>>| {
        let send = |message| {
            let sent = channel.send(message);
            sent.map_err(|_| Failure::Fatal("the run has ended".into()))
        };
        (inputs.iter().skip(first).step_by(workers)).try_for_each(|input| {
            produce(input, &mut |event| send(Some(Ok(event))))
                .or_else(|failure| send(Some(Err(failure))))?;
            send(None)
        })
    };
    thread::scope(|scope| {
        let mut channels = Vec::new();
        for first in 0..workers {
            let (sender, receiver) = mpsc::sync_channel(BACKLOG);
            let worker = thread::Builder::new().spawn_scoped(scope, move || work(first, sender));
            worker.map_err(|error| {
                Failure::Fatal(format!("cannot start a thread: {error}; try --threads 1"))
            })?;
            channels.push(receiver);
        }
        for (nth, channel) in (0..inputs.len()).zip(channels.iter().cycle()) {
            for (events, event) in channel.iter().map_while(|message| message).enumerate() {
                if event.is_err() && memory::has_refused() && !inputs[nth..].iter().any(is_pipe) {
                    return Ok(Some(Stall { input: nth, events }));
                }
                consume(&inputs[nth], event)?;
            }
        }
        Ok(None)
    })
}

/// Whether an input can be read only once.
fn is_pipe(input: &FileArg) -> bool {
    isles::Source::from(input.as_ref() as &std::path::Path).is_pipe()
}
